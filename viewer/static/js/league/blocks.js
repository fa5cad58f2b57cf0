// Small blocks that several of a league's pages use.

import { emptyState } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isRated, ratingText } from "./words.js";

/** @typedef {import("../ui/dom.js").Child} Child */

export const NO_ANSWER = "The server does not answer. This page will continue automatically.";

export const reconnecting = () =>
  h("div", {}, h("h1", { class: "unseen" }, "League"), emptyState("Reconnecting…", NO_ANSWER));

/** @param {"info" | "warning" | "danger"} tone @param {Child[]} text */
export const note = (tone, ...text) =>
  h("div", { class: `callout ${tone}` }, icon(tone === "info" ? "eye" : "warning"), h("p", {}, ...text));

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  h("section", { class: "card box", "data-key": title }, h("h2", {}, title), ...children);

/** @param {Child[]} text */
export const quiet = (...text) => h("p", { class: "quiet" }, ...text);

/** @param {string} label @param {string} value @param {Child} [detail] */
export const stat = (label, value, detail) =>
  h("div", { class: "card stat" }, h("span", {}, label), h("b", {}, value), h("small", {}, detail));

/**
 * What a program has printed. It can have the focus, so that the keyboard scrolls it.
 * @param {string} label @param {string} text
 */
export const printout = (label, text) =>
  h("pre", { class: "printout", tabindex: 0, role: "group", "aria-label": label }, text);

/** @param {string} text @param {() => unknown} run @param {Record<string, unknown>} [attributes] */
export const button = (text, run, attributes) =>
  Object.assign(h("button", { type: "button", class: "button", ...attributes }, text), { onclick: () => void run() });

/** @param {Rating} rating @returns {Child[]} */
export function ratingWithInterval(rating) {
  const { value, interval } = ratingText(rating);
  return [h("b", { class: isRated(rating) && !rating.settled && "unsettled" }, value), " ", h("small", {}, interval)];
}

/**
 * A table whose rows become blocks on a phone. Each cell then shows its column's heading.
 * @param {string} label @param {string[]} headings
 * @param {{key: string | number, look?: string | false, cells: (Child | Child[])[]}[]} rows
 */
export function listTable(label, headings, rows) {
  /** @param {Child | Child[]} content @param {number} column */
  const cell = (content, column) =>
    column
      ? h("td", { "data-heading": column < headings.length - 1 && headings[column] }, ...[content].flat())
      : h("th", { scope: "row" }, ...[content].flat());
  return h(
    "table",
    { class: "list-table", "aria-label": label },
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
    h(
      "tbody",
      {},
      ...rows.map(({ key, look, cells }) => h("tr", { "data-key": key, class: look }, ...cells.map(cell))),
    ),
  );
}
