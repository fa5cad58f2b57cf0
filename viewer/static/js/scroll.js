// Where each entry of the tab's history was scrolled to. The browser cannot restore that by itself, since a page is
// built, and may go on growing, after the address has changed.

import { kept } from "./ui/preferences.js";

/** @typedef {{top: number, parts: {look: string, nth: number, left: number, top: number}[]}} Scroll */

const stored = (/** @type {string} */ entry) =>
  kept("sessionStorage", `scroll:${entry}`, /** @type {Scroll} */ ({ top: 0, parts: [] }));

/** A name for the history's present entry. @returns {string} */
export function historyEntry() {
  if (!history.state?.entry) history.replaceState({ entry: `${Math.random()}` }, "");
  return history.state.entry;
}

/** Notes the window's position, and that of each part with scroll bars. @param {string} entry @param {Element} page */
export function saveScroll(entry, page) {
  const scrolled = [...page.querySelectorAll("div[class]")].filter((part) => part.scrollLeft || part.scrollTop);
  const parts = scrolled.map((part) => ({
    look: part.className,
    nth: [...page.getElementsByClassName(part.className)].indexOf(part),
    left: part.scrollLeft,
    top: part.scrollTop,
  }));
  stored(entry).set({ top: scrollY, parts });
}

/**
 * Tries again whenever the page grows, until it has got there or the reader takes over. A new entry starts at the top.
 * @param {string} entry @param {Element} page @param {AbortSignal} left
 */
export function restoreScroll(entry, page, left) {
  const { top, parts } = stored(entry).get();
  const growth = new ResizeObserver(scroll);
  const stop = () => growth.disconnect();
  function scroll() {
    for (const { look, nth, ...position } of parts) page.getElementsByClassName(look)[nth]?.scrollTo(position);
    scrollTo(0, top);
    if (Math.abs(scrollY - top) < 1) stop();
  }
  growth.observe(page);
  left.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal: left, passive: true });
  scroll();
}
