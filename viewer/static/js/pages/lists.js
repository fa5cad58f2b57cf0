// What the lists have in common.

import { withQuery } from "../net/api.js";
import { navigate } from "../router.js";
import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

export const eventPath = (/** @type {string} */ id) => `/event/${encodeURIComponent(id)}`;

/**
 * A page's title, and filters that go into its address as soon as they change.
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
  // After a moment, so that a Tab has reached the next field.
  filters.addEventListener("change", () => setTimeout(apply));
  return h("div", { class: "list-head" }, h("h1", {}, title), filters);
}

/** Links to the first page and the next. @param {URLSearchParams} query @param {number | null} next */
export function pager(query, next) {
  const href = (/** @type {number | null} */ before) =>
    withQuery(location.pathname, { ...Object.fromEntries(query), before });
  return h(
    "div",
    { class: "pager" },
    query.has("before") && h("a", { class: "button", href: href(null) }, icon("first"), "Newest"),
    next !== null && h("a", { class: "button", href: href(next) }, "Older", icon("next")),
  );
}
