// The result of a match, a rating or a tuning: what its command prints, and a picture of it.

import { gameNamed } from "../arena.js";
import { fillOnChange, h } from "../ui/dom.js";
import { capitalised, isolated } from "../ui/format.js";
import { gamesPath, inWords, points } from "./figures.js";
import { commonScale } from "./interval-bar.js";

export class Verdict {
  #sentences = h("section", { class: "conclusion", "aria-label": "Conclusion" });
  #picture = h("div");
  #head = h("tr");
  #body = h("tbody");
  #table = h("table", { class: "results", "aria-label": "Results" }, h("thead", {}, this.#head), this.#body);
  element = h("div", {}, this.#sentences, h("div", { class: "card verdict-card" }, this.#picture, this.#table));

  /** @param {ArenaEvent} event */
  show(event) {
    const { id, kind, conclusion, table, place, standings } = event;
    if (!table) return;
    const names = table.rows.map(([name]) => name);
    fillOnChange(this.#sentences, conclusion, () => conclusion.map((sentence) => h("p", {}, sentence)));
    fillOnChange(this.#picture, [place, standings], () => [picture(event, names)]);
    this.#table.style.setProperty("--figures", `${table.header.length - 1}`);
    fillOnChange(this.#head, table.header, () =>
      table.header.map((text) => h("th", { scope: "col" }, capitalised(text))),
    );
    // The links outlast updates, so that a click is never lost to one.
    fillOnChange(this.#body, names, () =>
      table.rows.map(([player, ...figures]) => {
        const link = h("a", { href: gamesPath({ event: id, player }) }, h("bdi", {}, player));
        // A tuning's rows are its parameters.
        return h("tr", {}, h("th", { scope: "row" }, kind === "tuning" ? player : link), ...figures.map(() => h("td")));
      }),
    );
    const figures = table.rows.flatMap((row) => row.slice(1));
    this.#body
      .querySelectorAll("td")
      .forEach((cell, index) => fillOnChange(cell, figures[index], () => [figures[index]]));
  }
}

/** @param {ArenaEvent} event @param {string[]} names Those of its table. */
function picture(event, names) {
  const { kind, place, standings, ranked_by: rankedBy } = event;
  if (kind === "tuning") return null;
  if (rankedBy === "score") return meanBars(event);
  const tally = standings.find(({ name }) => name === names[0]);
  return kind === "match"
    ? tally && scoreBar(names, tally)
    : place && ladder(gameNamed(event.game).ladder.length, place);
}

/** @param {ArenaEvent} event */
function meanBars({ standings, printed }) {
  const place = commonScale(standings);
  const lines = standings.flatMap((standing, index) => {
    const bar = h("div", { class: "interval-bar" });
    place(bar, standing);
    const track = h("div", { class: "track", role: "img", "aria-label": printed[index].interval }, bar);
    return [h("bdi", {}, standing.name), h("b", {}, printed[index].mean), track];
  });
  return h("div", { class: "mean-bars" }, h("small", {}, "Mean score, and the 95% interval"), ...lines);
}

/** @param {string[]} names @param {Tally} tally The first one's. */
function scoreBar(names, tally) {
  const { wins, draws, losses } = tally;
  const parts = Object.entries({ wins, draws, losses }).map(([look, games]) => {
    const part = h("span", { class: look });
    part.style.flexGrow = `${games}`;
    return part;
  });
  return h(
    "div",
    { class: "score-bar" },
    h("bdi", {}, names[0]),
    h("b", {}, `${points(wins, draws)}–${points(losses, draws)}`),
    h("bdi", {}, names[1]),
    h("div", { role: "img", "aria-label": `${isolated(names[0])}: ${inWords(tally)}` }, ...parts),
  );
}

/** The levels in a row, with the agent's place and its interval. @param {number} levels @param {Place} place */
function ladder(levels, { level, level_low: low, level_high: high }) {
  const across = (/** @type {number} */ at) => (100 * (at - 1)) / (levels - 1);
  const [interval, estimate] = [h("span", { class: "range" }), h("span", { class: "estimate" })];
  Object.assign(interval.style, { left: `${across(low)}%`, right: `${100 - across(high)}%` });
  estimate.style.left = `${across(level)}%`;
  const steps = Array.from({ length: levels }, (_, index) => h("span", {}, `${index + 1}`));
  return h(
    "div",
    { class: "ladder", role: "img", "aria-label": "Its place among the levels, and the 95% interval" },
    h("small", {}, "Its level, and the 95% interval"),
    h("div", { class: "track" }, interval, estimate),
    h("div", { class: "steps" }, ...steps),
  );
}
