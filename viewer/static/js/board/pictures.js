// Still pictures of a game, for menus and lists.

import { h } from "../ui/dom.js";
import { prefersDark } from "../ui/preferences.js";
import { Board } from "./board.js";

/** Somewhat more than a rem has on any screen. Far more would be scaled down with jagged edges. */
const PIXELS_PER_REM = 30;

/** @type {WeakMap<Element, () => void>} */
const repaints = new WeakMap();

prefersDark.addEventListener("change", () => {
  for (const canvas of document.querySelectorAll(".piece")) repaints.get(canvas)?.();
});

/** A seat's piece. @param {Game} game @param {number} seat @param {number} [size] In rem. */
export function pieceIcon(game, seat, size = 1) {
  const canvas = h("canvas", { class: "piece", role: "img", "aria-label": game.sides[seat - 1] });
  canvas.style.width = canvas.style.height = `${size}rem`;
  const paint = () => {
    canvas.width = canvas.height = Math.round(size * PIXELS_PER_REM * devicePixelRatio);
    const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    ctx.scale(canvas.width, canvas.width);
    game.painter.piece(ctx, seat, prefersDark.matches);
  };
  repaints.set(canvas, paint);
  paint();
  return canvas;
}

/**
 * A small board, by default of the painter's sample.
 * @param {Game} game @param {AbortSignal} signal @param {Position} [position]
 */
export function thumbnail({ painter, start }, signal, position) {
  const board = new Board(signal);
  board.show({ painter, position: position ?? { ...start, valid_actions: [], ...painter.sample } });
  return board.canvas;
}
