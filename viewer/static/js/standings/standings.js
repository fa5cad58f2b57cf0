import { arrange, h, setText } from "../ui/dom.js";
import { prefersStill } from "../ui/preferences.js";
import { gamesPath, share, signed } from "./figures.js";

const MOVE_MS = 600;

/** @type {[look: string, heading: string, text: (standing: Standing) => string | number][]} */
const FIGURES = [
  ["score", "Score", (standing) => `${(100 * share(standing)).toFixed(1)}%`],
  ["count games", "Games", ({ games }) => games],
  ["count", "Won", ({ wins }) => wins],
  ["count", "Drawn", ({ draws }) => draws],
  ["count", "Lost", ({ losses }) => losses],
  ["count forfeits", "Forfeits", ({ forfeits }) => forfeits || ""],
];

/** One agent's line. */
class Row {
  #rank = h("td", { class: "rank" });
  #badge = h("span", { class: "badge" }, "panel");
  #elo = h("b");
  #margin = h("small");
  #interval = h("div", { role: "img" });
  #figures = FIGURES.map(([look]) => h("td", { class: look }));

  /** @param {string} name @param {Record<string, string>} scope */
  constructor(name, scope) {
    const link = h("a", { href: gamesPath({ ...scope, player: name }), title: name }, h("bdi", {}, name), this.#badge);
    this.element = h(
      "tr",
      {},
      this.#rank,
      h("th", { scope: "row", class: "agent" }, link),
      h("td", { class: "elo" }, this.#elo, this.#margin),
      h("td", { class: "interval" }, this.#interval),
      ...this.#figures,
    );
  }

  /** @param {Standing} standing @param {(elo: number) => string} place Where a rating lies on the common scale. */
  show(standing, place) {
    const { rank, panel, elo, elo_low: low, elo_high: high } = standing;
    this.element.classList.toggle("leader", rank === 1 && !panel);
    this.#badge.hidden = !panel;
    setText(this.#rank, panel ? "" : `${rank}`);
    setText(this.#elo, signed(elo));
    setText(this.#margin, `±${Math.round((high - low) / 2)}`);
    this.#interval.title = this.#interval.ariaLabel = `${signed(low)} to ${signed(high)}`;
    Object.assign(this.#interval.style, { left: place(low), right: `calc(100% - ${place(high)})` });
    FIGURES.forEach(([, , text], index) => setText(this.#figures[index], `${text(standing)}`));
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
    const headings = [["rank", "#"], ["agent", "Agent"], ["elo", "Elo"], ["interval", "95% interval"], ...FIGURES];
    const head = h("tr", {}, ...headings.map(([look, text]) => h("th", { scope: "col", class: look }, text)));
    this.element = h("table", { class: "standings", "aria-label": "Standings" }, h("thead", {}, head), this.#body);
  }

  /** @param {Standing[]} standings */
  show(standings) {
    const lowest = Math.min(...standings.map((standing) => standing.elo_low));
    const highest = Math.max(...standings.map((standing) => standing.elo_high));
    const place = (/** @type {number} */ elo) => `${(100 * (elo - lowest)) / (highest - lowest)}%`;
    const tops = new Map([...this.#rows.values()].map(({ element }) => [element, element.offsetTop]));

    const old = this.#rows;
    this.#rows = new Map();
    for (const standing of standings) {
      const row = old.get(standing.name) ?? new Row(standing.name, this.#scope);
      this.#rows.set(standing.name, row);
      row.show(standing, place);
    }
    const elements = [...this.#rows.values()].map(({ element }) => element);
    arrange(this.#body, elements);
    this.element.style.setProperty("--rows", `${standings.length}`);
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
