import {
  backdrop,
  blend,
  box,
  cells,
  circle,
  diagram,
  easeOut,
  framed,
  grid,
  inCell,
  label,
  path,
  shadow,
} from "../js/board/brush.js";
import { counted } from "../js/ui/format.js";

const LETTERS = "ABCDEFGHJKLMNOPQRST";
const RADIUS = 0.475;
const LINE = "#4a3415";
const STONES = [
  { shine: ["#686c72", "#232528", "#0b0b0c"], flat: "#17181a" },
  { shine: ["#ffffff", "#f3f1ea", "#c9c6bb"], flat: "#fbfaf6" },
];

const margin = (/** @type {Position} */ { board }) => 0.12 + 0.034 * board.length;

/** @type {Painter["piece"]} */
function piece(ctx, seat) {
  circle(
    ctx,
    0.5,
    0.5,
    RADIUS,
    blend(ctx.createRadialGradient(0.35, 0.32, 0.02, 0.45, 0.44, 0.58), STONES[seat - 1].shine),
  );
}

/** Straight-grained wood, the same on every draw. @param {CanvasRenderingContext2D} ctx @param {number} size */
function paintWood(ctx, size) {
  backdrop(ctx, blend(ctx.createLinearGradient(0, 0, size, size), ["#ebc67e", "#e2b769", "#d8a857"]));
  const noise = (/** @type {number} */ seed) => Math.abs(Math.sin(seed * seed * 7.31) * 91) % 1;
  for (let vein = 0; vein < 90; vein++) {
    const x = ((vein + noise(vein)) / 80 - 0.06) * size;
    const points = Array.from({ length: 13 }, (_, step) => [
      x + 0.004 * size * Math.sin(step * 0.55 + vein * 0.13),
      (step / 10 - 0.1) * size,
    ]);
    path(
      ctx,
      points,
      `rgb(140 86 20 / ${0.02 + 0.06 * noise(vein + 100)})`,
      size * (0.001 + 0.005 * noise(vein + 200)),
    );
  }
}

/** @param {number} size */
function starPoints(size) {
  const edge = size < 12 ? 2 : 3;
  const middle = (size - 1) / 2;
  const lines = size < 7 ? [] : size >= 15 && size % 2 ? [edge, middle, size - 1 - edge] : [edge, size - 1 - edge];
  return [...lines.flatMap((x) => lines.map((y) => [x, y])), ...(size % 2 ? [[middle, middle]] : [])];
}

/** @param {CanvasRenderingContext2D} ctx @param {Scene} scene */
function paintBoard(ctx, { position, small }) {
  const size = position.board.length;
  paintWood(ctx, size);
  grid(ctx, 0.5, size, LINE, 0.012 + 0.001 * size);
  for (const [x, y] of starPoints(size)) circle(ctx, x + 0.5, y + 0.5, 0.045 + 0.003 * size, LINE);
  const [offset, font] = [margin(position) * 0.48, 0.021 * size];
  for (let line = 0; line < size && !small; line++) {
    label(ctx, LETTERS[line], line + 0.5, size + offset, font, "#6b4c1d");
    label(ctx, `${size - line}`, -offset, line + 0.5, font, "#6b4c1d");
  }
}

/** New stones are set down, and captured ones fade away. @param {CanvasRenderingContext2D} ctx @param {Scene} scene */
function paintStones(ctx, { position, previous, progress, dark }) {
  const stones = cells(position.board).flatMap(({ x, y, seat }) => {
    const before = previous.board[y][x];
    if (!seat) return before ? [{ x, y, seat: before, alpha: 1 - progress, scale: 1 - 0.4 * progress }] : [];
    const alpha = before === seat ? 1 : easeOut(progress * 2);
    return [{ x, y, seat, alpha, scale: 1.2 - 0.2 * alpha }];
  });
  for (const stone of stones) inCell(ctx, stone.x, stone.y, stone, () => shadow(ctx, RADIUS));
  for (const stone of stones) inCell(ctx, stone.x, stone.y, stone, () => piece(ctx, stone.seat, dark));
}

/**
 * Once counted, a square marks each point of territory and a cross each neutral one. In play nearly every point is
 * legal, so the person to move gets a cross on the forbidden ones instead.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene
 */
function paintEmptyPoints(ctx, { position, legal, choosing }) {
  const allowed = new Set(legal.map((move) => `${move.cell}`));
  for (const { x, y } of cells(position.board).filter((cell) => !cell.seat)) {
    const owner = position.ownership?.[y][x];
    if (owner) {
      box(ctx, [x + 0.33, y + 0.33, 0.34, 0.34], 0.05, STONES[owner - 1].flat);
    } else if (position.ownership || (choosing && !allowed.has(`${x},${y}`))) {
      for (const slant of [0.09, -0.09]) {
        const ends = [-1, 1].map((end) => [x + 0.5 + end * slant, y + 0.5 + end * 0.09]);
        path(ctx, ends, position.ownership ? "#85622b" : "#a8321f", 0.04);
      }
    }
  }
}

/** @type {Partial<Painter>} */
export default {
  view: (position) => framed(position, margin(position)),
  paint(ctx, scene) {
    const { board, last_move: last, current_turn: mover } = scene.position;
    paintBoard(ctx, scene);
    paintEmptyPoints(ctx, scene);
    paintStones(ctx, scene);
    if (last) circle(ctx, last[0] + 0.5, last[1] + 0.5, 0.22, STONES[board[last[1]][last[0]] === 1 ? 1 : 0].flat, 0.06);
    if (scene.hover) inCell(ctx, ...scene.hover.cell, { alpha: 0.6 }, () => piece(ctx, mover, scene.dark));
  },
  piece,
  moveAt: ({ board }, x, y) =>
    board[y]?.[x] === undefined ? null : { action: [x, y], name: `${LETTERS[x]}${board.length - y}`, cell: [x, y] },
  tally: ({ ownership, score, captures }, seat) =>
    ownership && score ? { value: score[seat - 1], unit: "points" } : { value: captures[seat - 1], unit: "captured" },
  advantage: ({ handicap, komi }, seat) =>
    seat === 1 ? (handicap ? `handicap ${handicap}` : "") : komi === undefined ? "" : `komi ${komi}`,
  explain({ board, ownership, komi }, sides) {
    if (!ownership) return "";
    const count = (/** @type {number[][]} */ points, /** @type {number} */ seat) =>
      points.flat().filter((owner) => owner === seat).length;
    const [black, white] = [1, 2].map((seat) => {
      const stones = count(board, seat);
      return `${sides[seat - 1]}: ${counted(stones, "stone")} + ${count(ownership, seat) - stones} territory`;
    });
    return `${black}. ${white} + ${komi} komi. Neutral: ${count(ownership, 0)}.`;
  },
  choices: [{ option: "size", label: "Board size", values: [5, 7, 9, 13, 19], text: (size) => `${size}×${size}` }],
  sample: { board: diagram("....... ..xo.o. .x.xo.. ..xo... .xxoo.. ..xxo.. .......") },
  duration: 280,
};
