import { compact } from "../ui/format.js";
import { box, label } from "./brush.js";

/** More than this many labels would bury the board. */
const MOST = 24;

/**
 * Labels the best of the moves that an agent considered. The very best is dark on light, and the rest light on dark.
 * @param {CanvasRenderingContext2D} ctx @param {Move[]} moves @param {Map<string, number>} values
 * @param {number[][]} board As it is drawn: a label makes way for the piece that has landed on its cell.
 * @param {number} side The canvas's width in cells.
 */
export function paintValues(ctx, moves, values, board, side) {
  const rated = moves
    .flatMap(({ name, cell }) => {
      const value = values.get(name.toLowerCase());
      return value === undefined ? [] : [{ cell, value }];
    })
    .sort((a, b) => b.value - a.value)
    .slice(0, MOST);
  const size = Math.min(0.3, side * Math.max(0.021, 10 / ctx.canvas.clientWidth));
  for (const { cell, value } of rated) {
    const text = compact(value);
    const best = value === rated[0].value;
    const [width, height] = [size * (0.56 * text.length + 0.8), size * 1.45];
    const [x, y] = [cell[0] + 0.5, cell[1] + (board[cell[1]][cell[0]] ? 0.97 - height / 2 : 0.5)];
    box(ctx, [x - width / 2, y - height / 2, width, height], height / 2, best ? "#ffd84d" : "#14181cc4");
    label(ctx, text, x, y, size, best ? "#1d1a0c" : "#fff");
  }
}
