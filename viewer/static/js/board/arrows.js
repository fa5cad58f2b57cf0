import { ink } from "./brush.js";

const HEAD = 0.2;
/** How far an arrow's tail and tip are from the centres of their cells, which may have a piece, a label or a ring. */
const [TAIL, TIP] = [0.15, 0.46];

/**
 * An arrow from each cell to the next. It has a rim, so that it shows on any board.
 * @param {CanvasRenderingContext2D} ctx @param {Cell[]} cells @param {string} colour @param {string} rim
 */
export function paintArrows(ctx, cells, colour, rim) {
  ctx.beginPath();
  cells.slice(1).forEach(([toX, toY], index) => {
    const [x, y] = cells[index];
    const length = Math.hypot(toX - x, toY - y);
    if (!length) return;
    ctx.save();
    ctx.translate(x + 0.5, y + 0.5);
    ctx.rotate(Math.atan2(toY - y, toX - x));
    ctx.moveTo(TAIL, 0);
    ctx.lineTo(length - TIP, 0);
    ctx.moveTo(length - TIP - HEAD, -0.8 * HEAD);
    ctx.lineTo(length - TIP, 0);
    ctx.lineTo(length - TIP - HEAD, 0.8 * HEAD);
    ctx.restore();
  });
  ink(ctx, rim, 0.12);
  ink(ctx, colour, 0.07);
}
