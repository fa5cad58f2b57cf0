import { arrange, fillOnChange, h, setText } from "../ui/dom.js";
import { compact, isolated, scoreText } from "../ui/format.js";
import { gamesPath, inWords, points, share } from "./figures.js";

/** Up to this many columns, there is room for level names and for both sides' points. */
const FEW_COLUMNS = 8;
/** Beyond this many, nobody could read it, and its cells would slow the page. */
const MOST_COLUMNS = 64;

/** Who scored what against whom. Its cells outlast updates, so that a click is never lost to one. */
export class Crosstable {
  #head = h("tr");
  #body = h("tbody");
  #table = h("table", { class: "crosstable", "aria-label": "Crosstable" }, h("thead", {}, this.#head), this.#body);
  #sheet = h("div", { class: "card sheet" }, this.#table);
  #note = h("p", { class: "footnote" });
  element = h("section", { class: "meetings" }, h("h2", {}, "Crosstable"), this.#sheet, this.#note);
  /** @type {Map<string, HTMLElement>} */
  #parts = new Map();

  /** @param {ArenaEvent} event */
  show({ id, format, standings, crosstable, ranked_by: rankedBy }) {
    const entries = standings.map((standing, index) => ({ ...standing, index }));
    const rows = entries.filter(({ panel }) => !panel);
    const columns = format === "panel" ? entries.filter(({ panel }) => panel) : entries;
    const [roomy, tooWide] = [columns.length <= FEW_COLUMNS, columns.length > MOST_COLUMNS];
    const figure = rankedBy === "score" ? "mean score" : "points";
    this.element.hidden = !rows.length;
    this.#sheet.hidden = tooWide;
    setText(
      this.#note,
      tooWide
        ? `The crosstable is shown for up to ${MOST_COLUMNS} agents. Click a name in the standings to see its games.`
        : `The ${figure} of each agent (row) against each opponent (column). Click a cell to see its games.`,
    );
    if (tooWide) return;

    this.#table.classList.toggle("roomy", roomy);
    const headings = columns.map(({ name }) =>
      this.#part(["column", name], () => h("th", { scope: "col" }, h("bdi", {}, name))),
    );
    arrange(this.#head, [this.#part(["corner"], () => h("td")), ...headings]);
    const largestMean = Math.max(...crosstable.flat().map((cell) => Math.abs(cell?.mean ?? 0)));
    const lines = rows.map(({ name, rank, index }) => {
      const heading = this.#part(["heading", name], () => h("th", { scope: "row" }));
      fillOnChange(heading, rank, () => [h("div", {}, h("small", {}, `${rank}`), h("bdi", {}, name))]);
      const cells = columns.map((opponent) => {
        const cell = this.#part(["cell", name, opponent.name], () =>
          h("td", { class: opponent.name === name && "self" }),
        );
        const tally = crosstable[index][opponent.index];
        fillOnChange(cell, [tally, roomy, largestMean], () => [
          tally && meeting({ event: id, player: name, opponent: opponent.name }, tally, roomy, largestMean),
        ]);
        return cell;
      });
      const line = this.#part(["row", name], () => h("tr"));
      arrange(line, [heading, ...cells]);
      return line;
    });
    arrange(this.#body, lines);
  }

  /** The element with this key, which is built once. @param {string[]} key @param {() => HTMLElement} build */
  #part(key, build) {
    const text = JSON.stringify(key);
    const part = this.#parts.get(text) ?? build();
    this.#parts.set(text, part);
    return part;
  }
}

/**
 * @param {{event: string, player: string, opponent: string}} games @param {Meeting} tally @param {boolean} roomy
 * @param {number} largestMean It gets the strongest colour.
 */
function meeting(games, tally, roomy, largestMean) {
  const { wins, draws, losses, mean } = tally;
  const lead = mean === undefined ? 2 * share(tally) - 1 : mean / (largestMean || 1);
  const result = mean === undefined ? inWords(tally) : `a mean score of ${scoreText(mean)}; ${inWords(tally)}`;
  const bothPoints = [points(wins, draws), roomy && points(losses, draws)].filter(Boolean).join("–");
  const link = h(
    "a",
    {
      href: gamesPath(games),
      class: lead > 0 ? "ahead" : lead < 0 && "behind",
      title: `${isolated(games.player)} against ${isolated(games.opponent)}: ${result}`,
    },
    mean === undefined ? bothPoints : compact(mean),
  );
  link.style.setProperty("--lead", `${Math.abs(lead)}`);
  return link;
}
