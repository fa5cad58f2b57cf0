import { compact } from "../ui/format.js";
import { box, label } from "./brush.js";

/** More than this many labels would bury the board. */
const MOST = 24;

/** @typedef {{cell: Cell, value: number, taken: boolean}} Rated A label makes way for a piece on its cell. */

/**
 * The moves that have a value. The native games read a move's name in any letter case.
 * @param {Move[]} moves @param {Map<string, number>} values @param {number[][]} board As it is drawn.
 * @returns {Rated[]}
 */
export function rateMoves(moves, values, board) {
  const byName = new Map([...values].map(([name, value]) => [name.toLowerCase(), value]));
  return moves.flatMap(({ name, cell }) => {
    const value = byName.get(name.toLowerCase());
    return value === undefined ? [] : [{ cell, value, taken: board[cell[1]][cell[0]] !== 0 }];
  });
}

/**
 * Labels the best of the moves that an agent considered. The very best is dark on light, and the rest light on dark.
 * @param {CanvasRenderingContext2D} ctx @param {Rated[]} moves @param {number} side The canvas's width in cells.
 * @param {number} [largest] The largest size of the text, in cells.
 */
export function paintValues(ctx, moves, side, largest = 0.3) {
  const rated = moves.toSorted((a, b) => b.value - a.value).slice(0, MOST);
  const size = Math.min(largest, side * Math.max(0.021, 10 / ctx.canvas.clientWidth));
  for (const { cell, value, taken } of rated) {
    const text = compact(value);
    const best = value === rated[0].value;
    const [width, height] = [size * (0.56 * text.length + 0.8), size * 1.45];
    const [x, y] = [cell[0] + 0.5, cell[1] + (taken ? 0.97 - height / 2 : 0.5)];
    box(ctx, [x - width / 2, y - height / 2, width, height], height / 2, best ? "#ffd84d" : "#14181cc4");
    label(ctx, text, x, y, size, best ? "#1d1a0c" : "#fff");
  }
}
