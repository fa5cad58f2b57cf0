import { arrange, fillOnChange, h, setText } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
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
  show({ id, format, standings, crosstable }) {
    const entries = standings.map((standing, index) => ({ ...standing, index }));
    const rows = entries.filter(({ panel }) => !panel);
    const columns = format === "panel" ? entries.filter(({ panel }) => panel) : entries;
    const [roomy, tooWide] = [columns.length <= FEW_COLUMNS, columns.length > MOST_COLUMNS];
    this.element.hidden = !rows.length;
    this.#sheet.hidden = tooWide;
    setText(
      this.#note,
      tooWide
        ? `The crosstable is shown for up to ${MOST_COLUMNS} agents. Click a name in the standings to see its games.`
        : "The points of each agent (row) against each opponent (column). Click a cell to see its games.",
    );
    if (tooWide) return;

    this.#table.classList.toggle("roomy", roomy);
    const headings = columns.map(({ name }) =>
      this.#part(["column", name], () => h("th", { scope: "col" }, h("bdi", {}, name))),
    );
    arrange(this.#head, [this.#part(["corner"], () => h("td")), ...headings]);
    const lines = rows.map(({ name, rank, index }) => {
      const heading = this.#part(["heading", name], () => h("th", { scope: "row" }));
      fillOnChange(heading, rank, () => [h("div", {}, h("small", {}, `${rank}`), h("bdi", {}, name))]);
      const cells = columns.map((opponent) => {
        const cell = this.#part(["cell", name, opponent.name], () =>
          h("td", { class: opponent.name === name && "self" }),
        );
        const tally = crosstable[index][opponent.index];
        fillOnChange(cell, [tally, roomy], () => [tally && meeting(id, name, opponent.name, tally, roomy)]);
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

/** @param {string} event @param {string} player @param {string} opponent @param {Tally} tally @param {boolean} roomy */
function meeting(event, player, opponent, tally, roomy) {
  const lead = 2 * share(tally) - 1;
  const link = h(
    "a",
    {
      href: gamesPath({ event, player, opponent }),
      class: lead > 0 ? "ahead" : lead < 0 && "behind",
      title: `${isolated(player)} against ${isolated(opponent)}: ${inWords(tally)}`,
    },
    points(tally.wins, tally.draws),
    roomy && `–${points(tally.losses, tally.draws)}`,
  );
  link.style.setProperty("--lead", `${Math.abs(lead)}`);
  return link;
}
