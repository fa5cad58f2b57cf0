import { h } from "./dom.js";

/** A longer name may not fit on one line next to a board. */
const LONG_NAME = 14;

/** For a place with only one short line, where a long name would be cut. @param {string} name @param {string} side */
export const nameOrSide = (name, side) => (name.length > LONG_NAME ? side : name);

/**
 * A name for a narrow place. The names of a class may differ in any one character, so a long one is in two halves that
 * can take a line each. If that is not enough, it loses its middle. Only Latin letters are sure to bear being split.
 * @param {string} name
 */
export function fittedName(name) {
  if (name.length <= LONG_NAME || !/^[ -\u024f]+$/.test(name)) return h("bdi", { title: name }, name);
  const cut = placeToCut(name);
  const end = h("span", { dir: "rtl" }, h("span", { dir: "ltr" }, name.slice(cut)));
  return h("bdi", { class: "split-name", title: name }, h("span", {}, name.slice(0, cut)), end);
}

/** After a separator near the middle, or else in the middle. @param {string} name */
function placeToCut(name) {
  const middle = name.length >> 1;
  return [0, 1, -1, 2, -2].map((step) => middle + step).find((at) => /[-_ .,:]/.test(name[at - 1])) ?? middle;
}
