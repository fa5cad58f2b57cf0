import { backdrop, cells, circle, coordinates, framed, grid, inCell, letter } from "./brush.js";

const MARGIN = 0.4;

/** @type {Painter["piece"]} */
function piece(ctx, seat) {
  circle(ctx, 0.5, 0.5, 0.38, seat === 1 ? "#222" : "#fff");
  circle(ctx, 0.5, 0.5, 0.38, "#222", 0.03);
}

/**
 * Discs on a square grid, played as `[x,y]` and written `a1`. Every painter takes from here whatever it leaves out.
 * @type {Painter}
 */
export default {
  view: (position) => framed(position, MARGIN),
  paint(ctx, scene) {
    const { board, last_move: last, current_turn: mover } = scene.position;
    backdrop(ctx, "#d9d4c7");
    grid(ctx, 0, board.length + 1, "#555", 0.02);
    coordinates(ctx, scene, MARGIN, "#555");
    for (const { x, y, seat } of cells(board)) {
      if (seat) inCell(ctx, x, y, {}, () => this.piece(ctx, seat, scene.dark));
    }
    for (const { cell } of scene.legal) circle(ctx, cell[0] + 0.5, cell[1] + 0.5, 0.08, "#0004");
    if (last) circle(ctx, last[0] + 0.5, last[1] + 0.5, 0.45, "#555", 0.03);
    if (scene.hover) inCell(ctx, ...scene.hover.cell, { alpha: 0.5 }, () => this.piece(ctx, mover, scene.dark));
  },
  piece,
  moveAt: ({ board }, x, y) =>
    board[y]?.[x] === undefined ? null : { action: [x, y], name: `${letter(x)}${y + 1}`, cell: [x, y] },
  tally: ({ score }, seat) => (score ? { value: score[seat - 1], unit: "points" } : null),
  advantage: () => "",
  explain: () => "",
  choices: [],
  sample: {},
  duration: 0,
};
