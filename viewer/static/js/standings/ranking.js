import { fillOnChange, h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { Standings } from "./standings.js";

/** A tournament's standings. */
export class Ranking {
  #standings;

  /** @param {ArenaEvent} event */
  constructor(event) {
    this.#standings = new Standings({ event: event.id }, event);
    this.element = h("div", { class: "card" }, this.#standings.element);
  }

  /** @param {ArenaEvent} event */
  show({ standings, printed, left_out: leftOut }) {
    const absent = new Set(leftOut.map(({ name }) => name));
    const badge = (/** @type {Standing} */ { name, panel }) => (absent.has(name) ? "left out" : panel ? "panel" : "");
    this.#standings.show(standings.map((row, index) => ({ ...row, printed: printed[index], badge: badge(row) })));
  }
}

/** The entries that do not have all their games in the standings, and why. */
export class Absentees {
  #yetToPlay = h("section", { class: "yet-to-play" });
  #leftOut = h("section", { class: "left-out" });
  element = h("div", {}, this.#yetToPlay, this.#leftOut);

  /** @param {ArenaEvent} event */
  show({ yet_to_play: yetToPlay, left_out: entries, bracket }) {
    // A bracket shows who has yet to play.
    const names = bracket ? [] : yetToPlay;
    fillOnChange(this.#yetToPlay, names, () =>
      listed(
        "No games yet",
        names.map((name) => h("li", {}, h("bdi", {}, name))),
      ),
    );
    fillOnChange(this.#leftOut, entries, () =>
      listed(
        "Left out",
        entries.map((entry) => leftOutItem(entry, !bracket)),
      ),
    );
  }
}

/** @param {string} title @param {HTMLElement[]} items */
const listed = (title, items) => (items.length ? [h("h2", {}, title), h("ul", {}, ...items)] : []);

/** @param {ArenaEvent["left_out"][number]} entry @param {boolean} ranksByGames */
function leftOutItem({ name, problem, games }, ranksByGames) {
  const standing = ranksByGames && games > 0 && `. It is ranked by the ${counted(games, "game")} that it had finished.`;
  return h("li", {}, h("b", {}, h("bdi", {}, name)), `: ${problem}`, standing);
}
