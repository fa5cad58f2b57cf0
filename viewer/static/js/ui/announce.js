import { h } from "./dom.js";

const theLog = () => /** @type {HTMLElement} */ (document.getElementById("announcements"));

/** Takes back all that was said, since a screen reader can still go through it. */
export const clearAnnouncements = () => theLog().replaceChildren();

/** Says something to screen readers. @param {string} text */
export function announce(text) {
  const log = theLog();
  log.append(h("p", {}, text));
  if (log.children.length > 10) log.firstElementChild?.remove();
}
