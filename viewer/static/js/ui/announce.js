import { h } from "./dom.js";

/** Says something to screen readers. @param {string} text */
export function announce(text) {
  const log = /** @type {HTMLElement} */ (document.getElementById("announcements"));
  log.append(h("p", {}, text));
  if (log.children.length > 10) log.firstElementChild?.remove();
}
