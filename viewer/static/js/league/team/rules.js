import { withQuery } from "../../net/api.js";
import { copyable } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { capitalised } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { card, printout, quiet } from "../blocks.js";

/** @type {Record<string, string>} */
const LANGUAGES = { javascript: "JavaScript", js: "JavaScript", cpp: "C++" };

/** What a team needs to write its agent. @param {LeagueRules} rules */
export const rulesCards = ({ limits, installed, kits }) => [
  kits.length > 0 &&
    card(
      "Starter kit",
      quiet("An agent that already plays. Change it, and upload its folder."),
      h("div", { class: "buttons" }, ...kits.map(kitLink)),
    ),
  card(
    "Upload from a terminal",
    copyable("arena submit DIR --url LINK", "the command"),
    quiet("DIR is your agent’s folder. LINK is your team’s secret link, in quotes."),
  ),
  card(
    "Limits",
    h(
      "dl",
      { class: "limits" },
      ...limits.map(([name, value]) => h("div", {}, h("dt", {}, capitalised(name)), h("dd", {}, value))),
    ),
  ),
  card(
    "What is installed",
    installed === null ? quiet("The league is finding out…") : printout("Installed", installed),
  ),
];

/** @param {string} lang */
const kitLink = (lang) =>
  h(
    "a",
    { class: "button", href: withQuery("/api/league/kit", { lang }), download: true },
    icon("download"),
    LANGUAGES[lang] ?? capitalised(lang),
  );
