import { historyEntry, restoreScroll, saveScroll } from "./scroll.js";
import { emptyState, linkButton } from "./ui/controls.js";
import { fill, h, setAttributes } from "./ui/dom.js";
import { capitalised } from "./ui/format.js";

/** @typedef {() => Promise<{default: (route: Route) => Node | Promise<Node>}>} Page Loads a page's module. */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Record<string, Page>} */
let pages = {};
let visit = new AbortController();
let onshow = () => {};
/** The entry of the history whose page is on show; empty while the next page is being built. */
let shownEntry = "";

/**
 * @param {Record<string, Page>} routes By the path's first segment, which src/lib.rs must list too.
 * @param {() => void} onchange Called for each new page.
 */
export function startRouter(routes, onchange) {
  [pages, onshow] = [routes, onchange];
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => shownEntry && saveScroll(shownEntry, main));
  addEventListener("popstate", show);
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    const modified = event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || modified || link.origin !== location.origin || link.hasAttribute("download")) return;
    event.preventDefault();
    navigate(link.href);
  });
  return show();
}

/** @param {string} url */
export async function navigate(url) {
  const same = new URL(url, location.href).href === location.href;
  history[same ? "replaceState" : "pushState"](null, "", url);
  await show();
  main.focus({ preventScroll: true });
}

/** Makes the address say what the page shows already. @param {string} url */
export const rewriteUrl = (url) => history.replaceState(history.state, "", url);

/** @param {string} title */
export function setTitle(title) {
  const text = title ? `${title} · Board Arena` : "Board Arena";
  if (document.title !== text) document.title = text;
}

/** @param {string} title @param {string} cause */
export function showFailure(title, cause) {
  setTitle(title);
  fill(
    main,
    h("h1", { class: "unseen" }, "Error"),
    emptyState(title, `${capitalised(cause)}.`, linkButton("/", "Back to the arena")),
  );
}

async function show() {
  if (shownEntry) saveScroll(shownEntry, main);
  shownEntry = "";
  // The last page stays on show until the next is built.
  main.setAttribute("aria-busy", "true");
  visit.abort();
  onshow();
  const { signal } = (visit = new AbortController());
  const [, name, id = ""] = location.pathname.split("/");
  for (const link of document.querySelectorAll("header nav a")) {
    setAttributes(link, { "aria-current": link.getAttribute("href") === `/${name}` && "page" });
  }
  try {
    if (!Object.hasOwn(pages, name)) throw new Error("there is no such page");
    const { default: build } = await pages[name]();
    signal.throwIfAborted();
    const page = await build({ id: decodeURIComponent(id), query: new URLSearchParams(location.search), signal });
    if (!signal.aborted) fill(main, page);
  } catch (error) {
    if (!signal.aborted) showFailure("This page cannot be shown", /** @type {Error} */ (error).message);
  }
  if (signal.aborted) return;
  main.removeAttribute("aria-busy");
  restoreScroll((shownEntry = historyEntry()), main, signal);
}
