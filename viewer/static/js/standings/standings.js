import { arrange, h, setText } from "../ui/dom.js";
import { prefersStill } from "../ui/preferences.js";
import { gamesPath } from "./figures.js";

const MOVE_MS = 600;

/**
 * A standing with its figures as text. `player` is the name that its games are stored under, if that is another.
 * @typedef {Standing & {printed: PrintedStanding, badge: string, player?: string}} Line
 */

/** @type {[look: string, heading: string, text: (line: Line) => string | number][]} */
const FIGURES = [
  ["score", "Score", ({ printed }) => printed.score],
  ["count games", "Games", ({ games }) => games],
  ["count", "Won", ({ wins }) => wins],
  ["count", "Drawn", ({ draws }) => draws],
  ["count", "Lost", ({ losses }) => losses],
  ["forfeits", "Forfeits", ({ forfeits }) => forfeits || ""],
];

/** One agent's line. */
class Row {
  #rank = h("td", { class: "rank" });
  #badge = h("span", { class: "badge" });
  #elo = h("b");
  #interval = h("small");
  #bar = h("div");
  #figures = FIGURES.map(([look]) => h("td", { class: look }));

  /** @param {Line} line @param {Record<string, string>} scope */
  constructor({ name, player = name }, scope) {
    const link = h("a", { href: gamesPath({ ...scope, player }) }, h("bdi", {}, name), this.#badge);
    this.element = h(
      "tr",
      {},
      this.#rank,
      h("th", { scope: "row", class: "agent" }, link),
      h("td", { class: "elo" }, this.#elo, " ", this.#interval),
      h("td", { class: "interval", "aria-hidden": "true" }, this.#bar),
      ...this.#figures,
    );
  }

  /** @param {Line} line @param {(elo: number) => string} place Where a rating lies on the common scale. */
  show(line, place) {
    const { rank, panel, badge, printed, elo_low: low, elo_high: high } = line;
    this.element.classList.toggle("leader", rank === 1 && !panel);
    this.#badge.hidden = !badge;
    setText(this.#badge, badge);
    setText(this.#rank, panel ? "" : `${rank}`);
    setText(this.#elo, printed.elo);
    setText(this.#interval, low === high ? "fixed" : printed.interval);
    Object.assign(this.#bar.style, { left: place(low), right: `calc(100% - ${place(high)})` });
    FIGURES.forEach(([, , text], index) => setText(this.#figures[index], `${text(line)}`));
  }
}

/** A ranking. An agent keeps its row, which slides to its new place. */
export class Standings {
  #body = h("tbody");
  /** @type {Map<string, Row>} */
  #rows = new Map();
  #scope;

  /** @param {Record<string, string>} scope The history's filters that keep the games which count here. */
  constructor(scope) {
    this.#scope = scope;
    const heading = (/** @type {string} */ look, /** @type {import("../ui/dom.js").Child[]} */ ...text) =>
      h("th", { scope: "col", class: look }, ...text);
    const head = h(
      "tr",
      {},
      heading("rank", "#"),
      heading("agent", "Agent"),
      heading("elo", "Elo ", h("small", {}, "95% interval")),
      h("td", { class: "interval", "aria-hidden": "true" }),
      ...FIGURES.map(([look, text]) => heading(look, text)),
    );
    this.element = h("table", { class: "standings", "aria-label": "Standings" }, h("thead", {}, head), this.#body);
  }

  /** @param {Line[]} standings */
  show(standings) {
    const lowest = Math.min(...standings.map((standing) => standing.elo_low));
    const highest = Math.max(...standings.map((standing) => standing.elo_high));
    const place = (/** @type {number} */ elo) => `${(100 * (elo - lowest)) / (highest - lowest || 1)}%`;
    const tops = new Map([...this.#rows.values()].map(({ element }) => [element, element.offsetTop]));

    const old = this.#rows;
    this.#rows = new Map();
    for (const standing of standings) {
      const row = old.get(standing.name) ?? new Row(standing, this.#scope);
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
