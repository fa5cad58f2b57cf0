import { h } from "../ui/dom.js";

/** A line break, unless the next line is indented or an item of a list. */
const WRAP = /\n(?![ \t]|[-*•] |\d+[.)] )/g;

/** A game's rules as paragraphs. @param {Game} game */
export const rulesParagraphs = ({ rules = "" }) =>
  rules
    .split(/\n\s*\n/)
    .filter((text) => text.trim())
    .map((text) => h("p", { dir: "auto" }, text.replace(WRAP, " ")));
