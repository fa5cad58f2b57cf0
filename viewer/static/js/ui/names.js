import { h } from "./dom.js";

/** The names of a class often differ only in their last few characters. */
const END_CHARS = 6;

/** A name that loses its middle where it does not fit. Only one in Latin letters is sure to bear being split. */
export function fittedName(/** @type {string} */ name) {
  const splits = name.length > 2 * END_CHARS && /^[ -\u024f]+$/.test(name);
  const parts = splits
    ? [name.slice(0, -END_CHARS), name.slice(-END_CHARS)].map((part) => h("span", {}, part))
    : [name];
  return h("bdi", { class: splits && "split-name", title: name }, ...parts);
}
