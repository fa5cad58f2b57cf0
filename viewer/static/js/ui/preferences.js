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
      if (storage === "localStorage") changes.dispatchEvent(new Event("change"));
    },
    remove() {
      unsaved.delete(key);
      if (storedKeys(storage).includes(key)) window[storage].removeItem(key);
      if (storage === "localStorage") changes.dispatchEvent(new Event("change"));
    },
  };
}

/** @type {Map<string, string>} */
const unsaved = new Map();
const changes = new EventTarget();

/** @param {"localStorage" | "sessionStorage"} storage */
function storedKeys(storage) {
  try {
    return Object.keys(window[storage]);
  } catch {
    return [];
  }
}

/** The values in localStorage whose keys start so. @param {string} prefix @returns {any[]} */
export function keptUnder(prefix) {
  const keys = new Set([...storedKeys("localStorage"), ...unsaved.keys()].filter((key) => key.startsWith(prefix)));
  return [...keys].flatMap((key) => kept("localStorage", key, []).get());
}

/** Tells of each change to localStorage, by this tab or by another. @param {() => void} listener */
export function onKeptChange(listener) {
  // Later, so that the listener sees all of a change that takes several steps.
  changes.addEventListener("change", () => queueMicrotask(listener));
  addEventListener("storage", listener);
}

export const muted = kept("localStorage", "muted", /** @type {boolean} */ (false));
export const ownName = kept("localStorage", "name", `Guest ${10 + Math.floor(Math.random() * 90)}`);
// A made-up name is kept like a chosen one, so that it is the same next time.
ownName.set(ownName.get());
