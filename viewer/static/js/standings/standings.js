import { arrange, h, setText } from "../ui/dom.js";
import { prefersStill } from "../ui/preferences.js";
import { gamesPath } from "./figures.js";
import { commonScale, hasEstimate } from "./interval-bar.js";

const MOVE_MS = 600;

/**
 * A standing with its figures as text. `player` is the name that its games are stored under, if that is another.
 * `look` has more classes for its row.
 * @typedef {Omit<Standing, keyof Tally> & Partial<Tally> & LineText} Line
 * @typedef {{printed: PrintedStanding, badge: string, player?: string, look?: string}} LineText
 */

/** @typedef {[look: string, heading: string, text: (line: Line) => string | number | undefined]} Column */

/** @type {Column[]} */
const TALLY = [
  ["count", "Won", ({ wins }) => wins],
  ["count", "Drawn", ({ draws }) => draws],
  ["count", "Lost", ({ losses }) => losses],
];
/** @type {Column} */
const FORFEITS = ["forfeits", "Forfeits", ({ forfeits }) => forfeits || ""];
/** @type {Column} */
const GAMES = ["score", "Games", ({ games }) => games];

/** For standings that have no wins and losses. */
export const WITHOUT_TALLY = [GAMES, FORFEITS];

/**
 * The columns after the interval. Even a phone shows the first and the last.
 * @param {Scoring} scoring @returns {Column[]}
 */
function columnsFor({ ranked_by: rankedBy, seats }) {
  if (rankedBy === "score") return seats === 1 ? WITHOUT_TALLY : [GAMES, ...TALLY, FORFEITS];
  return [
    ["score", "Score", ({ printed }) => printed.score],
    ["count games", "Games", ({ games }) => games],
    ...TALLY,
    FORFEITS,
  ];
}

/** One agent's line. */
class Row {
  #rank = h("td", { class: "rank" });
  #badge = h("span", { class: "badge" });
  #value = h("b");
  #interval = h("small");
  #bar = h("div", { class: "interval-bar" });
  #columns;
  #figures;

  /** @param {Line} line @param {Record<string, string>} scope @param {Column[]} columns */
  constructor({ name, player = name }, scope, columns) {
    this.#columns = columns;
    this.#figures = columns.map(([look]) => h("td", { class: look }));
    const link = h("a", { href: gamesPath({ ...scope, player }) }, h("bdi", {}, name), this.#badge);
    this.element = h(
      "tr",
      {},
      this.#rank,
      h("th", { scope: "row", class: "agent" }, link),
      h("td", { class: "rating" }, this.#value, " ", this.#interval),
      h("td", { class: "interval", "aria-hidden": "true" }, this.#bar),
      ...this.#figures,
    );
  }

  /** @param {Line} line @param {(bar: HTMLElement, standing: Figures) => void} place */
  show(line, place) {
    const { rank, panel, badge, printed, look = "", elo_low: low, elo_high: high } = line;
    this.element.className = look;
    this.element.classList.toggle("leader", rank === 1 && !panel);
    this.#badge.hidden = !badge;
    setText(this.#badge, badge);
    setText(this.#rank, panel ? "" : `${rank}`);
    setText(this.#value, printed.mean ?? printed.elo ?? "");
    setText(this.#interval, low !== undefined && low === high ? "fixed" : printed.interval);
    this.#bar.hidden = !hasEstimate(line);
    place(this.#bar, line);
    this.#columns.forEach(([, , text], index) => setText(this.#figures[index], `${text(line)}`));
  }
}

/** A ranking. An agent keeps its row, which slides to its new place. */
export class Standings {
  #body = h("tbody");
  /** @type {Map<string, Row>} */
  #rows = new Map();
  #scope;
  #columns;

  /**
   * @param {Record<string, string>} scope The history's filters that keep the games which count here.
   * @param {Scoring} scoring
   */
  constructor(scope, scoring, columns = columnsFor(scoring)) {
    this.#columns = columns;
    this.#scope = scope;
    const heading = (/** @type {string} */ look, /** @type {import("../ui/dom.js").Child[]} */ ...text) =>
      h("th", { scope: "col", class: look }, ...text);
    const head = h(
      "tr",
      {},
      heading("rank", "#"),
      heading("agent", "Agent"),
      heading("rating", scoring.ranked_by === "score" ? "Mean score " : "Elo ", h("small", {}, "95% interval")),
      h("td", { class: "interval", "aria-hidden": "true" }),
      ...this.#columns.map(([look, text]) => heading(look, text)),
    );
    this.element = h("table", { class: "standings", "aria-label": "Standings" }, h("thead", {}, head), this.#body);
  }

  /** @param {Line[]} standings @param {number} [reach] As for `commonScale`. */
  show(standings, reach) {
    const place = commonScale(standings.filter(hasEstimate), reach);
    const tops = new Map([...this.#rows.values()].map(({ element }) => [element, element.offsetTop]));

    const old = this.#rows;
    this.#rows = new Map();
    for (const standing of standings) {
      const row = old.get(standing.name) ?? new Row(standing, this.#scope, this.#columns);
      this.#rows.set(standing.name, row);
      row.show(standing, place);
    }
    const elements = [...this.#rows.values()].map(({ element }) => element);
    arrange(this.#body, elements);
    this.element.style.setProperty("--rows", `${standings.length}`);
    const longest = Math.max(...standings.map(({ printed }) => printed.interval.length));
    this.element.style.setProperty("--interval-length", `${longest}`);
    this.element.classList.toggle("faultless", !standings.some(({ forfeits }) => forfeits));

    if (prefersStill.matches) return;
    const shifts = elements.map((element) => (tops.get(element) ?? element.offsetTop) - element.offsetTop);
    shifts.forEach((shift, index) => {
      if (!shift) return;
      // Those who rise pass over those who fall.
      const zIndex = shift > 0 ? 1 : 0;
      const frames = { translate: [`0 ${shift}px`, "0 0"], zIndex: [zIndex, zIndex] };
      elements[index].animate(frames, { duration: MOVE_MS, easing: "ease-in-out" });
    });
  }
}
