import { paintArrows } from "../board/arrows.js";
import { circle, inCell, label } from "../board/brush.js";
import { allMoves } from "../board/moves.js";
import { prefersDark } from "../ui/preferences.js";
import { hasBetter, MARKS } from "./words.js";

/** A badge's fill, and its rim and sign. Only a proven one is filled, as in the graph. */
const BADGES = {
  blunder: ["#c92a1c", "#fff"],
  likely_blunder: ["#fff", "#c92a1c"],
  mistake: ["#fff", "#835200"],
};

/**
 * Rings the better move, and puts a badge on a marked one. Both have two tones, so that they show on any board.
 * @param {CanvasRenderingContext2D} ctx @param {Painter} painter
 * @param {Position} before The position in which the move was made. @param {ReviewedMove} reviewed
 */
export function paintAdvice(ctx, painter, before, reviewed) {
  const { seat, move, best, mark } = reviewed;
  const route = (/** @type {string} */ name) =>
    painter.route?.(before, name) ??
    allMoves(painter, before).flatMap((move) => (move.name === name ? [move.cell] : []));
  const [better, played] = [hasBetter(reviewed) && route(best).at(-1), route(move).at(-1)];
  const pixel = painter.view(before).side / ctx.canvas.clientWidth;
  if (better) {
    const [x, y] = better;
    const width = Math.max(2.5 * pixel, Math.min(0.09, 6 * pixel));
    if (painter.route) paintArrows(ctx, route(best), "#4dffa0", "#06301b");
    else inCell(ctx, x, y, { scale: 0.7, alpha: 0.55 }, () => painter.piece(ctx, seat, prefersDark.matches));
    circle(ctx, x + 0.5, y + 0.5, 0.42, "#06301b", width + 2.5 * pixel);
    circle(ctx, x + 0.5, y + 0.5, 0.42, "#4dffa0", width);
  }
  if (mark && played) {
    const [fill, ink] = BADGES[mark];
    const radius = Math.max(8 * pixel, Math.min(0.22, 18 * pixel));
    const [x, y] = [played[0] + 0.82, played[1] + 0.18];
    circle(ctx, x, y, radius, fill);
    circle(ctx, x, y, radius, ink, 1.5 * pixel);
    label(ctx, MARKS[mark].sign, x, y, 1.2 * radius, ink);
  }
}
