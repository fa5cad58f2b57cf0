import { paintArrows } from "../board/arrows.js";
import { paintValues } from "../board/values.js";
import { Grid } from "./grid.js";
import { cellAround } from "./strokes.js";

/** The size of a label's text in cells, and the least in CSS pixels that can be read. */
const [USUAL_SIZE, LEAST_PIXELS] = [0.3, 8.5];
/** The room that a label needs, as multiples of that size. */
const [WIDTH, HEIGHT] = [3.1, 1.5];

/**
 * Puts an agent's values on the last cells of their actions, and draws the best action as arrows. Where labels would
 * cover each other, the higher value is shown.
 * @param {CanvasRenderingContext2D} ctx @param {Surface} before Where the actions were valid. @param {Surface} surface
 * @param {Map<string, number>} values @param {string} [played] Among equal values, this action's comes first.
 */
export function labelActions(ctx, before, surface, values, played) {
  const { side } = surface.view;
  const size = Math.max(USUAL_SIZE, (LEAST_PIXELS * side) / ctx.canvas.clientWidth);
  const rated = [...values]
    .sort((a, b) => b[1] - a[1] || Number(b[0] === played) - Number(a[0] === played))
    .map(([action, value]) => ({ route: before.route(action), value }))
    .filter(({ route }) => route.length);
  /** @type {import("../board/values.js").Rated[]} */
  const labels = [];
  for (const { route, value } of rated) {
    const end = route[route.length - 1];
    const [x, y] = cellAround(end);
    if (labels.some(({ cell }) => Math.abs(cell[0] - x) < WIDTH * size && Math.abs(cell[1] - y) < HEIGHT * size)) {
      continue;
    }
    const taken = !(surface instanceof Grid) || surface.pieceOn(surface.spotNamed(end.name)) !== null;
    labels.push({ cell: [x, y], value, taken });
  }
  paintArrows(ctx, rated[0]?.route.map(cellAround) ?? [], "#ffd84d", "#14181c80");
  paintValues(ctx, labels, side, size);
}
