import { svg } from "./dom.js";

/** @type {Record<string, string>} Outlines on a grid of 24 by 24. */
const PATHS = {
  board: "M4 4h16v16H4zM4 12h16M12 4v16M7 8a1 1 0 1 0 2 0a1 1 0 1 0-2 0M15 16a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  branch: "M7 21V4M4 7l3-3 3 3M7 17c0-5 4-6 12-6M16 8l3 3-3 3",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  computer: "M3.5 5h17v11h-17zM8 20h8M12 16v4",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  crown: "M5 18L3.5 8l5 4L12 5.5l3.5 6.5 5-4L19 18z",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  eye: "M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  first: "M7 6v12M17 6l-6 6 6 6",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  graph: "M4 4v16h16M7.5 14l4-6 3.5 7 4.5-6",
  history: "M3.5 12a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0M12 7.5V12l3 2",
  last: "M17 6v12M7 6l6 6-6 6",
  link: "M9.5 7.5H7a4.5 4.5 0 0 0 0 9h2.5M14.5 7.5H17a4.5 4.5 0 0 1 0 9h-2.5M8.5 12h7",
  lock: "M5.5 11h13v9h-13zM8 11V8a4 4 0 0 1 8 0v3M12 14.5v2",
  muted: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9.5l5 5M21 9.5l-5 5",
  next: "M9.5 6l6 6-6 6",
  pass: "M4 12h15M13.5 6.5L19 12l-5.5 5.5",
  people:
    "M5.8 8a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0M3 19.5a6 5.5 0 0 1 12 0M16 5a3.2 3.2 0 0 1 0 6M18 14.8c2 .9 3 2.5 3 4.7",
  plus: "M12 5v14M5 12h14",
  previous: "M14.5 6l-6 6 6 6",
  restart: "M19.5 13A7.5 7.5 0 1 1 18 8M19 3.5V8.5h-5",
  send: "M4 4.5L20.5 12 4 19.5 7 12zM7 12h6",
  sound: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM15.5 9.5a3.5 3.5 0 0 1 0 5M18.2 6.5a7.5 7.5 0 0 1 0 11",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h11a4.8 4.8 0 0 1 0 9.6h-4",
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17h0",
};

/** @param {string} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
