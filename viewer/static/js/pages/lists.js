// What the lists have in common.

import { withQuery } from "../net/api.js";
import { navigate } from "../router.js";
import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

export const eventPath = (/** @type {string} */ id) => `/event/${encodeURIComponent(id)}`;

/**
 * A page's title, and menus that go into its address as soon as they change.
 * @param {string} title @param {HTMLElement[]} fields
 */
export function listHead(title, ...fields) {
  const apply = async () => {
    const answers = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(filters)));
    const url = withQuery(location.pathname, answers);
    if (!filters.isConnected || url === location.pathname + location.search) return;
    const focused = document.activeElement?.getAttribute("name");
    await navigate(url);
    /** @type {HTMLElement | null} */ (document.querySelector(`.filters [name="${focused}"]`))?.focus();
  };
  const filters = form("filters", apply, ...fields);
  filters.addEventListener("change", apply);
  return h("div", { class: "list-head" }, h("h1", {}, title), filters);
}

/**
 * Links to the pages around this one. `previous` is null where the newer page is the first, and absent if unknown.
 * @param {URLSearchParams} query @param {{next: number | null, previous?: number | null}} page
 */
export function pager(query, { next, previous }) {
  /** @param {number | null} before @param {import("../ui/dom.js").Child[]} label */
  const link = (before, ...label) =>
    h("a", { class: "button", href: withQuery(location.pathname, { ...Object.fromEntries(query), before }) }, ...label);
  const hasNewer = query.has("before");
  return h(
    "div",
    { class: "pager" },
    hasNewer && link(null, icon("first"), "Newest"),
    hasNewer && previous !== undefined && link(previous, icon("previous"), "Newer"),
    next !== null && link(next, "Older", icon("next")),
  );
}
