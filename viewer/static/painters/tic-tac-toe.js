import { backdrop, box, circle, clamp, coordinates, diagram, framed, strike } from "../js/board/brush.js";
import { hash, markPiece, marks, palette } from "../js/board/marks.js";

const MARGIN = 0.19;

/** @type {Partial<Painter>} */
export default {
  view: (position) => framed(position, MARGIN),
  paint(ctx, scene) {
    const colours = palette(scene.dark);
    const { last_move: last } = scene.position;
    /** @type {Cell[] | undefined} */
    const line = scene.position.winning_line;
    backdrop(ctx, colours.paper);
    coordinates(ctx, scene, MARGIN * 0.85, colours.text);
    for (const [x, y] of line ?? (last ? [last] : [])) {
      box(ctx, [x + 0.07, y + 0.07, 0.86, 0.86], 0.08, line ? colours.glow : colours.tile);
    }
    hash(ctx, 0.06, colours.line, 0.03);
    for (const { cell } of scene.legal) circle(ctx, cell[0] + 0.5, cell[1] + 0.5, 0.03, colours.faint);
    marks(ctx, scene, () => 1);
    if (line) strike(ctx, line, clamp(scene.progress * 3 - 2), colours.line, 0.045);
  },
  piece: markPiece,
  explain: (position) => (position.winning_line ? "Three in a row." : "The board is full."),
  sample: { board: diagram("x.o .xo o.x") },
  duration: 260,
};
