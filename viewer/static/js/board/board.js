import { h } from "../ui/dom.js";
import { prefersDark, prefersStill } from "../ui/preferences.js";
import { box } from "./brush.js";
import { allMoves, isLegal } from "./moves.js";
import { paintValues, rateMoves } from "./values.js";

/** Below this width, in CSS pixels, coordinates could not be read. */
const SMALL = 280;

/**
 * @typedef {object} Picture
 * @property {Painter} painter
 * @property {Position} position
 * @property {boolean} [hints] Whether to mark the legal moves.
 * @property {boolean} [choosing] Whether a person is to choose one of them.
 * @property {Map<string, number>} [values] What the last mover made of the moves that it had.
 * @property {Position} [before] The position in which it had them.
 * @property {string} [move] The last move. The position of a loaded game does not tell it.
 * @property {(ctx: CanvasRenderingContext2D) => void} [overlay] Draws over the pieces.
 */

/** A square canvas that shows a position. It draws only when something has changed, and at most once a frame. */
export class Board {
  canvas = h("canvas", { class: "board", "aria-hidden": "true" });
  /** @type {Picture | null} */
  picture = null;
  /** @type {{move: Move, outlined: boolean} | null} */
  #pointer = null;
  /** @type {Marks | undefined} */
  #marks;
  /** @type {{from: Position, start: number} | null} */
  #animation = null;
  #scheduled = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const redraw = () => this.#schedule();
    const observer = new ResizeObserver(redraw);
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    // Zooming, or a move to another screen, can change the pixel density and leave the canvas's size alone.
    addEventListener("resize", redraw, { signal });
    prefersDark.addEventListener("change", redraw, { signal });
  }

  /** @param {Picture} picture @param {boolean} [animate] Whether the position follows from the one on show. */
  show(picture, animate = false) {
    const shown = /** @type {Record<string, unknown> | null} */ (this.picture);
    if (Object.entries(picture).every(([key, value]) => shown?.[key] === value)) return;
    const from = this.picture?.position;
    if (from && looks(from) !== looks(picture.position)) {
      this.#animation = animate && !prefersStill.matches ? { from, start: performance.now() } : null;
    }
    this.picture = picture;
    this.#schedule();
  }

  /** Previews a move. @param {Move | null} move @param {boolean} [outlined] Whether to draw a cursor around it. */
  point(move, outlined = false) {
    const pointer = move && { move, outlined };
    if (JSON.stringify(pointer) === JSON.stringify(this.#pointer)) return;
    this.#pointer = pointer;
    this.#schedule();
  }

  /** Shows what a person is choosing in a loaded game. @param {Marks} marks */
  mark(marks) {
    if (JSON.stringify(marks) === JSON.stringify(this.#marks)) return;
    this.#marks = marks;
    this.#schedule();
  }

  shake() {
    if (!prefersStill.matches) this.canvas.animate({ translate: ["0", "-5px", "5px", "-3px", "2px", "0"] }, 260);
  }

  /**
   * A point of the window in the painter's units, the cell there, and a cell's width in CSS pixels.
   * @param {{clientX: number, clientY: number}} point
   */
  locate({ clientX, clientY }) {
    if (!this.picture) return null;
    const bounds = this.canvas.getBoundingClientRect();
    const { left, top, side } = this.picture.painter.view(this.picture.position);
    const width = bounds.width / side;
    const point = { x: left + (clientX - bounds.left) / width, y: top + (clientY - bounds.top) / width };
    /** @type {Cell} */
    const cell = [Math.floor(point.x), Math.floor(point.y)];
    return { point, cell, width };
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      if (this.picture && this.canvas.clientWidth) this.#draw(this.picture);
    });
  }

  /** @param {Picture} picture */
  #draw(picture) {
    const { painter, position, overlay } = picture;
    const elapsed = performance.now() - (this.#animation?.start ?? 0);
    if (elapsed >= painter.duration) this.#animation = null;
    const ctx = prepare(this.canvas, painter.view(position));
    const moment = {
      previous: this.#animation?.from ?? position,
      progress: this.#animation ? elapsed / painter.duration : 1,
      dark: prefersDark.matches,
      small: this.canvas.clientWidth < SMALL,
    };
    if (painter.frame) {
      painter.frame(ctx, picture, moment, this.#marks);
      overlay?.(ctx);
    } else {
      this.#paintNative(ctx, picture, moment);
    }
    if (this.#animation) this.#schedule();
  }

  /** @param {CanvasRenderingContext2D} ctx @param {Picture} picture @param {Moment} moment */
  #paintNative(ctx, { painter, position, hints, choosing = false, values, before = position, overlay }, moment) {
    const pointed = this.#pointer?.move;
    const { side } = painter.view(position);
    ctx.save();
    painter.paint(ctx, {
      ...moment,
      position,
      legal: hints ? allMoves(painter, position).filter((move) => isLegal(position, move)) : [],
      choosing,
      hover: choosing && pointed && isLegal(position, pointed) ? pointed : null,
    });
    ctx.restore();
    overlay?.(ctx);
    if (values?.size) paintValues(ctx, rateMoves(allMoves(painter, before), values, position.board), side);
    if (pointed && this.#pointer?.outlined) {
      const bounds = [pointed.cell[0] + 0.03, pointed.cell[1] + 0.03, 0.94, 0.94];
      box(ctx, bounds, 0.1, "#111", side * 0.011);
      box(ctx, bounds, 0.1, "#fff", side * 0.005);
    }
  }
}

/** The same for positions that are drawn alike. @param {Position} position */
const looks = ({ board, arena }) => JSON.stringify([board, arena?.picture]);

/**
 * Clears a canvas, gives it one pixel for each of the screen's, and sets its units to cells.
 * @param {HTMLCanvasElement} canvas @param {View} view
 */
function prepare(canvas, { left, top, side }) {
  const pixels = Math.round(canvas.getBoundingClientRect().width * devicePixelRatio);
  if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const scale = pixels / side;
  ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  ctx.clearRect(left, top, side, side);
  return ctx;
}
