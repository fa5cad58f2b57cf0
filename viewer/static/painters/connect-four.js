import { backdrop, blend, box, cells, circle, clamp, diagram, inCell, label, path, strike } from "../js/board/brush.js";

const [COLUMNS, ROWS] = [7, 6];
const HOLE = 0.39;
/** The row above the frame, where a disc is held before it falls. */
const HAND = -1.1;
const DISCS = [
  { face: ["#f4604f", "#cf2c27"], emboss: "#9e1a19" },
  { face: ["#ffdf5e", "#f0b41c"], emboss: "#bb830a" },
];

/** Red is embossed with a ring and Yellow with a star, so that colour is not the only cue. @type {Painter["piece"]} */
function piece(ctx, seat) {
  const { face, emboss } = DISCS[seat - 1];
  circle(ctx, 0.5, 0.5, 0.42, blend(ctx.createLinearGradient(0.3, 0.1, 0.7, 0.9), face));
  if (seat === 1) return circle(ctx, 0.5, 0.5, 0.2, emboss, 0.05);
  const points = Array.from({ length: 10 }, (_, index) => {
    const [angle, radius] = [(index * Math.PI) / 5, index % 2 ? 0.095 : 0.22];
    return [0.5 + radius * Math.sin(angle), 0.5 - radius * Math.cos(angle)];
  });
  path(ctx, points, emboss);
}

/** How far a disc has fallen: it speeds up, lands, and bounces once. @param {number} progress */
function fallen(progress) {
  const landing = 0.72;
  if (progress < landing) return (progress / landing) ** 2;
  return 1 - 0.035 * Math.sin(((progress - landing) / (1 - landing)) * Math.PI);
}

/** The blue frame, through whose holes the discs show. @param {CanvasRenderingContext2D} ctx @param {Scene} scene */
function paintFrame(ctx, { position, small }) {
  const holes = cells(position.board);
  ctx.beginPath();
  ctx.roundRect(-0.16, -0.12, COLUMNS + 0.32, ROWS + 1, 0.22);
  for (const { x, y } of holes) {
    ctx.moveTo(x + 0.5 + HOLE, y + 0.5);
    ctx.arc(x + 0.5, y + 0.5, HOLE, 0, 2 * Math.PI);
  }
  ctx.fillStyle = blend(ctx.createLinearGradient(0, 0, 2, ROWS), ["#3170e0", "#1e50b5"]);
  ctx.fill("evenodd");
  const bevel = blend(ctx.createLinearGradient(0, 0.1, 0, 0.9), ["#143a8a", "#4d88f0"]);
  for (const { x, y } of holes) inCell(ctx, x, y, {}, () => circle(ctx, 0.5, 0.5, HOLE, bevel, 0.04));
  box(ctx, [-1, ROWS + 0.08, COLUMNS + 2, 1], 0, "#173f91");
  for (let x = 0; x < COLUMNS && !small; x++) label(ctx, `${x + 1}`, x + 0.5, ROWS + 0.26, 0.19, "#c5d7fb");
}

/** @type {Partial<Painter>} */
export default {
  view: () => ({ left: -0.32, top: -1.2, side: 7.64 }),
  paint(ctx, scene) {
    const { position, previous, progress, hover, dark } = scene;
    /** @type {Cell[] | undefined} */
    const line = position.winning_line;
    const settled = clamp(progress * 4 - 3);
    backdrop(ctx, dark ? "#1f2630" : "#e6edf7");
    for (const { cell } of scene.legal) {
      const chevron = [-1, 0, 1].map((side) => [cell[0] + 0.5 + 0.11 * side, -0.48 - 0.11 * Math.abs(side)]);
      path(ctx, chevron, dark ? "#56657c" : "#9fb1cf", 0.05);
    }
    if (hover) {
      inCell(ctx, hover.cell[0], HAND, {}, () => piece(ctx, position.current_turn, dark));
      inCell(ctx, ...hover.cell, { alpha: 0.35 }, () => piece(ctx, position.current_turn, dark));
    }
    for (const { x, y, seat } of cells(position.board)) {
      const height = previous.board[y][x] ? y : HAND + (y - HAND) * fallen(progress);

      if (seat) inCell(ctx, x, height, {}, () => piece(ctx, seat, dark));
    }
    paintFrame(ctx, scene);
    for (const [x, y] of line ?? (position.last_move ? [position.last_move] : [])) {
      inCell(ctx, x, y, { alpha: settled }, () => circle(ctx, 0.5, 0.5, HOLE + 0.02, "#fff", 0.06));
    }
    if (line) strike(ctx, line, settled, "#fff", 0.1);
  },
  piece,
  moveAt({ board }, x) {
    if (x < 0 || x >= COLUMNS) return null;
    const lowestGap = board.findLastIndex((row) => !row[x]);
    return { action: x, name: `${x + 1}`, cell: [x, Math.max(0, lowestGap)] };
  },
  explain: (position) => (position.winning_line ? "Four in a row." : "The board is full."),
  sample: { board: diagram("....... ....... ...x... ..xoo.. ..oxx.. .xoxoo.") },
  duration: 420,
};
