import {
  backdrop,
  box,
  cells,
  circle,
  clamp,
  coordinates,
  diagram,
  framed,
  inCell,
  path,
  strike,
} from "../js/board/brush.js";
import { hash, mark, markColour, markPiece, marks, palette } from "../js/board/marks.js";
import { plural } from "../js/ui/format.js";

const MARGIN = 0.42;
const DRAWN = 3;
const TILE = [0.06, 0.06, 2.88, 2.88];

/**
 * The nine tiles. Those that may be played in are lit and outlined.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene
 */
function paintTiles(ctx, { position, dark }) {
  const colours = palette(dark);
  const targets = /** @type {Cell[]} */ (position.valid_actions);
  for (const { x, y } of cells(position.macro_board)) {
    const active = targets.some((cell) => Math.floor(cell[0] / 3) === x && Math.floor(cell[1] / 3) === y);
    inCell(ctx, 3 * x, 3 * y, {}, () => {
      box(ctx, TILE, 0.16, colours.tile);
      if (active) {
        box(ctx, TILE, 0.16, `${markColour(position.current_turn, dark)}1f`);
        box(ctx, [0.08, 0.08, 2.84, 2.84], 0.15, markColour(position.current_turn, dark), 0.04);
      }
      hash(ctx, 0.22, dark ? "#ffffff26" : "#00000026", 0.025);
    });
  }
}

/**
 * A large mark on each closed sub-board, in cells of `macro_board`.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene
 */
function paintOwners(ctx, { position, previous, progress, dark }) {
  for (const { x, y, seat } of cells(position.macro_board)) {
    const drawn = previous.macro_board[y][x] === seat ? 1 : progress;
    if (seat === DRAWN) {
      for (const bar of [0.4, 0.6]) {
        const ends = [0.28, 0.72].map((end) => [x + end, y + bar]);
        path(ctx, ends, palette(dark).text, 0.08);
      }
    } else if (seat) {
      inCell(ctx, x, y, { scale: 1.1 }, () => mark(ctx, seat, dark, drawn));
    }
  }
  if (position.winning_line) strike(ctx, position.winning_line, clamp(progress * 3 - 2), palette(dark).line, 0.05);
}

/** @type {Partial<Painter>} */
export default {
  view: (position) => framed(position, MARGIN),
  paint(ctx, scene) {
    const { position, dark } = scene;
    const { last_move: last } = position;
    const colours = palette(dark);
    backdrop(ctx, colours.paper);
    coordinates(ctx, scene, MARGIN, colours.text);
    paintTiles(ctx, scene);
    if (last) {
      const bounds = [last[0] + 0.1, last[1] + 0.1, 0.8, 0.8];
      box(ctx, bounds, 0.12, colours.glow);
      box(ctx, bounds, 0.12, colours.text, 0.02);
    }
    for (const { cell } of scene.legal) {
      circle(ctx, cell[0] + 0.5, cell[1] + 0.5, 0.05, `${markColour(position.current_turn, dark)}66`);
    }
    marks(ctx, scene, (x, y) => (position.macro_board[Math.floor(y / 3)][Math.floor(x / 3)] ? 0.18 : 1));
    ctx.scale(3, 3);
    paintOwners(ctx, scene);
  },
  piece: markPiece,
  tally(position, seat) {
    const value = cells(position.macro_board).filter((cell) => cell.seat === seat).length;
    return { value, unit: plural(value, "board") };
  },
  explain: (position) => (position.winning_line ? "Three boards in a row." : "Nobody has three boards in a row."),
  sample: {
    board: diagram("x...o..o. .x.....o. o.x..x.o. .o.x..... ....x.o.. x....x..x ooo...x.. .x..o.... ..x...o.x"),
    macro_board: diagram("x.o .x. o.."),
  },
  duration: 280,
};
