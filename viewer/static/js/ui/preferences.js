export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * A JSON value that the browser keeps. Where storage is blocked or full, it lasts as long as the page.
 * @template T
 * @param {"localStorage" | "sessionStorage"} storage @param {string} key @param {T} fallback
 */
export function kept(storage, key, fallback) {
  return {
    /** @returns {T} */
    get() {
      try {
        return JSON.parse(unsaved.get(key) ?? window[storage].getItem(key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {T} value */
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {
        unsaved.set(key, JSON.stringify(value));
      }
    },
  };
}

/** @type {Map<string, string>} */
const unsaved = new Map();

export const muted = kept("localStorage", "muted", /** @type {boolean} */ (false));
export const ownName = kept("localStorage", "name", `Guest ${10 + Math.floor(Math.random() * 90)}`);
// A made-up name is kept like a chosen one, so that it is the same next time.
ownName.set(ownName.get());
