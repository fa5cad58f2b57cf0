// A board without its pieces: the cells, the coloured edges and the coordinates.

import { blend, box, ink, label, letter } from "../board/brush.js";
import { readColour } from "./colours.js";

/** @typedef {import("./grid.js").Grid} Grid */
/** @typedef {import("./grid.js").GridCell} GridCell */
/** @typedef {CanvasRenderingContext2D} Context */

const WOOD = ["#e9cb8e", "#d8b06a"];
const LIGHT_WOOD = ["#f1e2c2", "#e6d1a8"];
const DARK_WOOD = ["#bd9468", "#aa7f54"];
const LINE = "#5c431f";
/** Coordinates that are closer than this many CSS pixels would touch. */
const LABEL_GAP = 11;

/** Each edge of the board: which cells are on it, and the corners that it runs through on a square and a hexagon. */
const EDGES = /** @type {const} */ ({
  left: { along: "column", outermost: Math.min, square: [3, 0], hexagon: [3, 4, 5] },
  right: { along: "column", outermost: Math.max, square: [1, 2], hexagon: [0, 1, 2] },
  top: { along: "row", outermost: Math.min, square: [0, 1], hexagon: [5, 0, 1] },
  bottom: { along: "row", outermost: Math.max, square: [2, 3], hexagon: [2, 3, 4] },
});

/** @param {Context} ctx @param {Grid} grid @param {string[]} seats Their colours. @param {boolean} small */
export function paintCells(ctx, grid, seats, small) {
  const { left, top, right, bottom } = grid.bounds;
  const wood = (/** @type {string[]} */ tones) => blend(ctx.createLinearGradient(left, top, right, bottom), tones);
  const style = grid.drawing.board_style;
  if (style === "lines") {
    const { left, top, side } = grid.view;
    box(ctx, [left, top, side, side], 0, wood(WOOD));
  }
  paintEdges(ctx, grid, seats);
  if (style === "hexagons") {
    ctx.beginPath();
    for (const cell of grid.spots) outline(ctx, grid.corners(cell));
    ink(ctx, wood(LIGHT_WOOD));
    ink(ctx, "#a58a5c", 0.04);
  } else if (style === "checkered") {
    // The bottom left square is dark, as in chess.
    const dark = grid.spots.filter(({ column, row }) => (column + grid.rows - row) % 2);
    fillCrisply(ctx, grid.spots.map(square), wood(LIGHT_WOOD));
    fillCrisply(ctx, dark.map(square), wood(DARK_WOOD));
  } else if (style === "lines") {
    if (grid.drawing.edge_colours) fillCrisply(ctx, grid.spots.map(square), wood(WOOD));
    const lines = grid.spots.flatMap(({ x, y, column, row }) => [
      [x, y, grid.cellAt(column + 1, row) ? 1 : 0, 0],
      [x, y, 0, grid.cellAt(column, row + 1) ? 1 : 0],
    ]);
    fillCrisply(ctx, lines, LINE, 0.025);
  } else {
    const borders = grid.spots.flatMap(({ x, y }) => [
      ...[-0.5, 0.5].map((shift) => [x - 0.5, y + shift, 1, 0]),
      ...[-0.5, 0.5].map((shift) => [x + shift, y - 0.5, 0, 1]),
    ]);
    fillCrisply(ctx, grid.spots.map(square), wood(WOOD));
    fillCrisply(ctx, borders, "#8f6f3a", 0.022);
  }
  if (!small) paintCoordinates(ctx, grid, style === "lines" ? "#6b4c1d" : "#b4c0c8");
}

/** Adds a closed shape to the path. @param {Context} ctx @param {number[][]} points */
export function outline(ctx, points) {
  points.forEach(([x, y], index) => (index ? ctx.lineTo(x, y) : ctx.moveTo(x, y)));
  ctx.closePath();
}

const square = (/** @type {GridCell} */ { x, y }) => [x - 0.5, y - 0.5, 1, 1];

/**
 * Fills rectangles on whole pixels, so that no seam shows between squares and all lines look alike.
 * @param {Context} ctx @param {number[][]} rectangles @param {string | CanvasGradient} paint
 * @param {number} [thickness] Is added to each, which turns one with no width into a line.
 */
function fillCrisply(ctx, rectangles, paint, thickness) {
  const { a: scale, e: left, f: top } = ctx.getTransform();
  const extra = thickness ? Math.max(1, Math.round(thickness * scale)) : 0;
  const snap = (/** @type {number} */ origin, /** @type {number} */ at) => Math.round(origin + at * scale - extra / 2);
  ctx.save();
  ctx.resetTransform();
  ctx.beginPath();
  for (const [x, y, width, height] of rectangles) {
    const [fromX, fromY] = [snap(left, x), snap(top, y)];
    ctx.rect(fromX, fromY, snap(left, x + width) - fromX + extra, snap(top, y + height) - fromY + extra);
  }
  ctx.restore();
  ctx.save();
  // In a thumbnail, lines of a whole pixel would hide the board.
  if (thickness) ctx.globalAlpha *= Math.min(1, Math.max(0.35, thickness * scale));
  ink(ctx, paint);
  ctx.restore();
}

/**
 * Thick lines, whose inner halves the cells then cover.
 * @param {Context} ctx @param {Grid} grid @param {string[]} seats
 */
function paintEdges(ctx, grid, seats) {
  const lines = Object.entries(EDGES).flatMap(([edge, { along, outermost, square, hexagon }]) => {
    const colour = readColour(grid.drawing.edge_colours?.[edge], seats);
    if (!colour) return [];
    const limit = outermost(...grid.spots.map((cell) => cell[along]));
    return grid.spots
      .filter((cell) => cell[along] === limit)
      .map((cell) => ({ colour, points: (grid.isHexagonal ? hexagon : square).map((at) => grid.corners(cell)[at]) }));
  });
  /** @param {number[][]} points @param {string} strokeStyle @param {number} lineWidth */
  const stroke = (points, strokeStyle, lineWidth) => {
    Object.assign(ctx, { strokeStyle, lineWidth, lineJoin: "round", lineCap: grid.isHexagonal ? "round" : "square" });
    ctx.beginPath();
    for (const [x, y] of points) ctx.lineTo(x, y);
    ctx.stroke();
  };
  const width = grid.isHexagonal ? 0.38 : 0.24;
  // A pale rim shows a black edge on the dark table.
  for (const { points } of lines) stroke(points, "#8d979e", width + 0.04);
  for (const { points, colour } of lines) stroke(points, colour, width);
}

/**
 * The letters are on the side of row 1, and the numbers on the left.
 * @param {Context} ctx @param {Grid} grid @param {string} paint
 */
function paintCoordinates(ctx, grid, paint) {
  const { spots, margin, bounds, view, isHexagonal, drawing } = grid;
  const stride = Math.ceil((LABEL_GAP * view.side) / ctx.canvas.clientWidth);
  const size = 0.06 + 0.015 * view.side;
  const gap = drawing.edge_colours ? 0.1 + margin / 2 : margin / 2;
  const down = drawing.rows_from_bottom ? 1 : -1;
  // On a hexagonal board with missing corners, the top left side has letters, and no room for numbers.
  const right = isHexagonal && down < 0 && !grid.cellAt(0, 0) ? 1 : -1;
  const [byRow, byColumn] = [right < 0 ? spots : spots.toReversed(), down < 0 ? spots : spots.toReversed()];
  for (let column = 0; column < grid.columns; column += stride) {
    const cell = byColumn.find((cell) => cell.column === column);
    if (!cell) continue;
    const { x, y } = isHexagonal
      ? grid.centre(column, cell.row + down * (0.62 + gap))
      : { x: cell.x, y: (down < 0 ? bounds.top : bounds.bottom) + down * gap };
    label(ctx, letter(column), x, y, size, paint);
  }
  for (let row = 0; row < grid.rows; row += stride) {
    const cell = byRow.find((cell) => cell.row === row);
    if (!cell) continue;
    const x = isHexagonal ? cell.x + right * (0.5 + gap) : bounds.left - gap;
    label(ctx, `${grid.rowNumber(row)}`, x, cell.y, size, paint);
  }
}
