import { pieceIcon } from "../board/pictures.js";
import { arrange, h, setAttributes } from "../ui/dom.js";
import { compact, duration } from "../ui/format.js";

const HEADINGS = ["", "Move", "Eval", "Depth", "Nodes", "Time"];

/** @param {Position} position @param {Game} game */
export const skipNotice = ({ skipped }, { sides }) =>
  skipped ? `${sides[skipped - 1]} cannot move, so the turn is skipped.` : "";

/** The moves, each with what its player reported. A click goes to that move. */
export class MoveList {
  #list = h("ol", { tabindex: 0, "aria-label": "Moves" });
  element = h(
    "div",
    { class: "moves" },
    h("div", { class: "move headings", "aria-hidden": "true" }, ...HEADINGS.map((text) => h("span", {}, text))),
    this.#list,
  );
  /**
   * A step's thought stays the same object for as long as its move stands.
   * @type {WeakMap<Thought, {move: string, row: HTMLElement}>}
   */
  #rows = new WeakMap();
  /** @type {HTMLElement | undefined} */
  #current;
  /** @type {Commentary["notes"]} */
  #notes;
  #timeline;

  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
    new ResizeObserver(() => this.#reveal()).observe(this.#list);
  }

  /**
   * @param {Game} game @param {string[]} moves Each is "" if the viewer may not know it.
   * @param {boolean} thinking Whether to show what the players reported. @param {Commentary["notes"]} notes
   */
  show(game, moves, thinking, notes) {
    const { steps, ply } = this.#timeline;
    this.element.classList.toggle("brief", !thinking);
    const rows = steps.map((step, at) => {
      if (!step?.mover) return undefined;
      const known = this.#rows.get(step.thought);
      return known?.move === moves[at - 1] ? known.row : this.#row(game, step, at, moves[at - 1]);
    });
    const shown = rows.filter((row) => row !== undefined);
    const grew = shown.length !== this.#list.children.length;
    arrange(this.#list, shown);
    const noted = notes !== this.#notes;
    if (noted) {
      this.#notes?.forEach((note) => note.remove());
      notes?.forEach((note, at) => rows[at]?.append(note));
      this.#notes = notes;
    }
    if (rows[ply] === this.#current && !noted && !(grew && this.#timeline.atEnd)) return;
    if (this.#current) setAttributes(this.#current, { "aria-current": null });
    this.#current = rows[ply];
    this.#current?.setAttribute("aria-current", "step");
    this.#reveal();
  }

  /** Scrolls the list alone; `scrollIntoView` would drag a phone's whole page along. */
  #reveal() {
    const list = this.#list;
    // The newest move has no row until the moves before it have been fetched.
    const row = this.#current ?? (this.#timeline.ply ? list.lastElementChild : null);
    const { offsetTop, offsetHeight } = row instanceof HTMLElement ? row : { offsetTop: 0, offsetHeight: 0 };
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  }

  /** @param {Game} game @param {Step} step @param {number} ply @param {string} move */
  #row(game, { position, mover, timeMs, thought }, ply, move) {
    const { openingPlies } = this.#timeline;
    const figure = (/** @type {number | undefined} */ value, sign = "") =>
      h("span", { class: "thought" }, value !== undefined && `${value > 0 ? sign : ""}${compact(value)}`);
    const row = h(
      "li",
      { class: "move", onclick: () => this.#timeline.seek(ply) },
      h("span", {}, `${ply}`),
      h("b", {}, pieceIcon(game, mover), move || h("i", {}, "secret")),
      figure(thought.eval, "+"),
      figure(thought.depth),
      figure(thought.nodes),
      h("span", {}, ply <= openingPlies ? "opening" : timeMs !== null && duration(timeMs)),
      thought.note && h("span", { class: "thought note", dir: "auto", title: thought.note }, thought.note),
      // Where a game writes the skipped turn as a move, that has a row of its own.
      position.skipped && position.skipped !== mover ? h("span", { class: "skip" }, skipNotice(position, game)) : null,
    );
    this.#rows.set(thought, { move, row });
    return row;
  }
}
