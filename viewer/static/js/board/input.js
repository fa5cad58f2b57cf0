import { announce } from "../ui/announce.js";
import { setAttributes } from "../ui/dom.js";
import { clamp } from "./brush.js";
import { isLegal } from "./moves.js";

/** A finger easily misses a cell narrower than this many CSS pixels, so there a first tap only aims. */
export const FINGER = 24;
/** Some touch screens do not count taps, so two this close together are taken for a double tap. */
export const DOUBLE_TAP_MS = 300;

/** @type {Record<string, Cell>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} canvas @param {string} label @param {boolean} playable Whether it takes the keyboard. */
export function labelBoard(canvas, label, playable) {
  setAttributes(canvas, {
    "aria-hidden": null,
    role: playable ? "application" : "img",
    tabindex: playable ? 0 : null,
    "aria-label": playable ? `${label}. Arrow keys move the cursor, and Enter plays.` : label,
  });
}

/** Lets a person choose moves on a board by mouse, touch or keyboard. */
export class BoardInput {
  #board;
  /** @type {Offer} */
  #offer = { label: "", sides: [], seated: false };
  /** @type {{cell: Cell, by: "mouse" | "touch" | "keyboard"} | null} */
  #aim = null;
  /** When a click last chose a move. */
  #pickedAt = -Infinity;

  /** @param {import("./board.js").Board} board @param {AbortSignal} signal */
  constructor(board, signal) {
    this.#board = board;
    const { canvas } = board;
    let touched = false;
    canvas.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"), { signal });
    canvas.addEventListener("click", (event) => this.#click(event, touched), { signal });
    canvas.addEventListener(
      "pointermove",
      (event) => {
        if (event.pointerType !== "touch") this.#aimAt(board.locate(event)?.cell, "mouse");
      },
      { signal },
    );
    canvas.addEventListener("pointerleave", () => this.#aim?.by === "mouse" && this.#aimAt(undefined, "mouse"), {
      signal,
    });
    // A click must not take the focus, or the arrow keys would stop stepping through the game.
    canvas.addEventListener("mousedown", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("focus", () => this.#nudge([0, 0]), { signal });
    canvas.addEventListener("blur", () => this.#aimAt(undefined, "keyboard"), { signal });
    canvas.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** Call after each change to the board. @param {Offer} offer */
  offer(offer) {
    this.#offer = offer;
    labelBoard(this.#board.canvas, offer.label, offer.seated);
    this.#reflect();
  }

  get #move() {
    const { picture } = this.#board;
    return (this.#aim && picture?.painter.moveAt(picture.position, ...this.#aim.cell)) ?? null;
  }

  /** @param {Cell | undefined} cell @param {"mouse" | "touch" | "keyboard"} by */
  #aimAt(cell, by) {
    this.#aim = cell ? { cell, by } : null;
    this.#reflect();
  }

  #reflect() {
    const { picture, canvas } = this.#board;
    const outlined = this.#offer.seated && this.#aim?.by !== "mouse";
    const move = this.#offer.pick || outlined ? this.#move : null;
    this.#board.point(move, outlined);
    canvas.style.cursor = move && picture ? (isLegal(picture.position, move) ? "pointer" : "not-allowed") : "";
  }

  /** @param {MouseEvent} event @param {boolean} touched */
  #click(event, touched) {
    const target = this.#board.locate(event);
    // The second half of a double click would play the next turn too, which at one screen is the other person's.
    const isRepeat = touched ? event.timeStamp - this.#pickedAt < DOUBLE_TAP_MS : event.detail > 1;
    if (!target || !this.#offer.pick || isRepeat) return;
    const aiming = touched && target.width < FINGER && `${this.#aim?.cell}` !== `${target.cell}`;
    this.#aimAt(target.cell, touched ? "touch" : "mouse");
    if (aiming) return;
    this.#pickedAt = event.timeStamp;
    this.#pick();
    if (touched) this.#aimAt(undefined, "touch");
  }

  #pick() {
    const move = this.#move;
    if (move) this.#offer.pick?.(move);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.#nudge(ARROWS[event.key]);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat) this.#pick();
    event.preventDefault();
  }

  /** Moves the keyboard's cursor, which starts in the middle, and says what is under it. @param {Cell} step */
  #nudge([dx, dy]) {
    const position = this.#board.picture?.position;
    if (!position) return;
    const [right, bottom] = [position.board[0].length - 1, position.board.length - 1];
    const [x, y] = this.#aim?.cell ?? [right >> 1, bottom >> 1];
    this.#aimAt([clamp(x + dx, 0, right), clamp(y + dy, 0, bottom)], "keyboard");
    const move = this.#move;
    if (!move) return;
    const owner = this.#offer.sides[position.board[move.cell[1]][move.cell[0]] - 1] ?? "empty";
    announce(`${move.name}, ${owner}${isLegal(position, move) ? ", legal" : ""}`);
  }
}
