// Noughts and crosses on paper, for the games that are played with them.

import { cells, clamp, inCell, ink, path } from "./brush.js";

const LIGHT = {
  paper: "#fffdf7",
  tile: "#f1ecdf",
  line: "#3b3f45",
  faint: "#d5cebb",
  text: "#7c7665",
  glow: "#fbeeb4",
};
const DARK = { paper: "#262b30", tile: "#31373e", line: "#aab3bc", faint: "#4c555e", text: "#939ca6", glow: "#4d4a31" };

export const palette = (/** @type {boolean} */ dark) => (dark ? DARK : LIGHT);

export const markColour = (/** @type {number} */ seat, /** @type {boolean} */ dark) =>
  (dark ? ["#6cb2ff", "#ff9466"] : ["#2268cc", "#dd5526"])[seat - 1];

/**
 * An X or an O in cell (0, 0), as far as the pen has got.
 * @param {CanvasRenderingContext2D} ctx @param {number} seat @param {boolean} dark
 */
export function mark(ctx, seat, dark, progress = 1) {
  const [colour, width] = [markColour(seat, dark), 0.11];
  if (seat === 2) {
    ctx.beginPath();
    ctx.arc(0.5, 0.5, 0.26, -Math.PI / 2, (2 * progress - 0.5) * Math.PI);
    return ink(ctx, colour, width);
  }
  [1, -1].forEach((direction, stroke) => {
    const length = 0.46 * clamp(2 * progress - stroke);
    const x = 0.5 - 0.23 * direction;
    const [from, to] = [[x, 0.27], [x + length * direction, 0.27 + length]]; // prettier-ignore
    if (length) path(ctx, [from, to], colour, width);
  });
}

/** @type {Painter["piece"]} */
export function markPiece(ctx, seat, dark) {
  ctx.transform(1.3, 0, 0, 1.3, -0.15, -0.15);
  mark(ctx, seat, dark);
}

/**
 * The four lines of a 3×3 board whose corner is cell (0, 0).
 * @param {CanvasRenderingContext2D} ctx @param {number} inset @param {string} colour @param {number} width
 */
export function hash(ctx, inset, colour, width) {
  ctx.beginPath();
  for (const at of [1, 2]) {
    ctx.moveTo(at, inset);
    ctx.lineTo(at, 3 - inset);
    ctx.moveTo(inset, at);
    ctx.lineTo(3 - inset, at);
  }
  ink(ctx, colour, width);
}

/**
 * Every mark of a scene, and the one that a click would make.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene @param {(x: number, y: number) => number} alphaAt
 */
export function marks(ctx, { position, previous, progress, hover, dark }, alphaAt) {
  for (const { x, y, seat } of cells(position.board)) {
    const drawn = previous.board[y][x] === seat ? 1 : progress;
    if (seat) inCell(ctx, x, y, { alpha: alphaAt(x, y) }, () => mark(ctx, seat, dark, drawn));
  }
  if (hover) inCell(ctx, ...hover.cell, { alpha: 0.35 }, () => mark(ctx, position.current_turn, dark));
}
