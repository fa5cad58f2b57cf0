// One frame of a `board`: its cells, the last move, the pieces, and what a person is choosing.

import { circle, inCell, ink } from "../board/brush.js";
import { inkOn, readColour } from "./colours.js";
import { Grid } from "./grid.js";
import { spritesBetween } from "./motion.js";
import { outline, paintCells } from "./paint-cells.js";
import { paintPiece } from "./pieces.js";

/** @typedef {import("./grid.js").GridCell} GridCell */
/** @typedef {import("./motion.js").Sprite} Sprite */
/** @typedef {CanvasRenderingContext2D} Context */

const LAST_MOVE = "#ffd52e73";
const CHOSEN = "#2f9e6399";
const AIMED = "#2f9e6359";
const HINT = "#17663f";

/** @param {Context} ctx @param {Grid} grid @param {LoadedFrame} frame */
export function paintGrid(ctx, grid, frame) {
  const { seats, small, move = "", marks, mover, progress } = frame;
  const previous = frame.previous instanceof Grid ? frame.previous : grid;
  const named = (/** @type {string[]} */ names) => names.flatMap((name) => grid.spotNamed(name) ?? []);
  const [chosen, next, last] = [named(marks.chosen), named(marks.next), lastCells(grid, frame)];
  const aim = grid.spotNamed(marks.aim ?? "");
  const target = aim && next.includes(aim) ? aim : undefined;

  paintCells(ctx, grid, seats, small);
  tint(ctx, grid, last, LAST_MOVE);
  tint(ctx, grid, chosen, CHOSEN);
  if (target) tint(ctx, grid, [target], AIMED);

  const standing = spritesBetween(previous, grid, move, progress, marks.stepsShown);
  const sprites = carry(standing, grid, chosen, frame);
  const taken = new Set(sprites.map(({ x, y }) => `${x} ${y}`));
  const isTaken = (/** @type {GridCell} */ { x, y }) => taken.has(`${x} ${y}`);
  // Where any empty cell will do, as in Hex, a dot on each would say nothing.
  const empty = grid.spots.filter((cell) => !grid.pieceOn(cell));
  const anyWillDo = !chosen.length && empty.every((cell) => marks.next.includes(cell.name));
  for (const cell of next) {
    if (isTaken(cell)) circle(ctx, cell.x, cell.y, 0.445, `${HINT}${chosen.length ? "" : "99"}`, 0.06);
    else if (!anyWillDo) circle(ctx, cell.x, cell.y, 0.13, `${HINT}b3`);
  }
  const placesDiscs = !Object.values(grid.drawing.pieces ?? {}).some((piece) => piece.seat);
  if (target && placesDiscs && !chosen.length && !isTaken(target)) {
    sprites.push({ piece: { seat: mover }, x: target.x, y: target.y, alpha: 0.55 });
  }
  for (const sprite of sprites) {
    inCell(ctx, sprite.x - 0.5, sprite.y - 0.5, sprite, () => paintPiece(ctx, sprite.piece, grid, seats));
  }
  if (last.length === 1 && isTaken(last[0])) dot(ctx, last[0], grid.pieceOn(last[0]), seats);
  if (aim && marks.outlined) cursor(ctx, grid, aim);
}

/**
 * The last action's cells. If it names none, as `swap` does, then the one cell that it filled.
 * @param {Grid} grid @param {LoadedFrame} frame
 */
function lastCells(grid, { move = "", before }) {
  const route = grid.route(move);
  if (route.length || !(before instanceof Grid)) return route;
  const filled = grid.spots.filter(
    (cell) => grid.pieceOn(cell) && before.spotNamed(cell.name)?.content !== cell.content,
  );
  return filled.length === 1 ? filled : [];
}

/**
 * Moves the mover's piece from the first chosen cell to the pointer that drags it, or else to the last chosen cell.
 * @param {Sprite[]} sprites @param {Grid} grid @param {GridCell[]} chosen @param {LoadedFrame} frame
 * @returns {Sprite[]}
 */
function carry(sprites, grid, chosen, { marks: { drag }, mover }) {
  const piece = grid.pieceOn(chosen[0]);
  if (piece?.seat !== mover) return sprites;
  const dragged = chosen.length === 1 && drag;
  const to = dragged || chosen[chosen.length - 1];
  const others = sprites.filter(({ x, y }) => ![chosen[0], to].some((place) => place.x === x && place.y === y));
  return [...others, { piece, x: to.x, y: to.y, scale: dragged ? 1.15 : 1 }];
}

/** @param {Context} ctx @param {Grid} grid @param {GridCell[]} cells @param {string} colour */
function tint(ctx, grid, cells, colour) {
  for (const cell of new Set(cells)) {
    if (grid.drawing.board_style === "lines") {
      circle(ctx, cell.x, cell.y, 0.49, colour);
    } else {
      ctx.beginPath();
      outline(ctx, grid.corners(cell));
      ink(ctx, colour);
    }
  }
}

/**
 * Marks a disc that was just put down.
 * @param {Context} ctx @param {GridCell} cell @param {Piece | null} piece @param {string[]} seats
 */
function dot(ctx, { x, y }, piece, seats) {
  const colour = piece?.seat && !piece.text && (readColour(piece.fill, seats) ?? readColour(piece.seat, seats));
  if (colour) circle(ctx, x, y - 0.01, 0.09, inkOn(colour));
}

/** @param {Context} ctx @param {Grid} grid @param {GridCell} cell */
function cursor(ctx, grid, cell) {
  ctx.beginPath();
  outline(ctx, grid.corners(cell, 0.94));
  ink(ctx, "#111", grid.view.side * 0.011);
  ink(ctx, "#fff", grid.view.side * 0.005);
}
