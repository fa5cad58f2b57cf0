// Works out how pieces move from two boards and the cells of an action, since the rules do not say.

import { clamp, easeOut } from "../board/brush.js";

/** @typedef {import("./grid.js").Grid} Grid */
/** @typedef {import("./grid.js").GridCell} GridCell */
/** @typedef {{piece: Piece, x: number, y: number, alpha?: number, scale?: number}} Sprite */

/** The part of the animation that a slide takes, if something else follows it. */
const SLIDE = 0.6;

/**
 * The pieces at one moment between two boards, the lowest first. The piece on the action's first cell slides. A new
 * piece on a later cell, such as an arrow in Amazons, flies there from it. Any other change fades.
 * @param {Grid} before @param {Grid} grid @param {string} action @param {number} progress From 0 to 1.
 * @param {number} stepsShown How many steps the person has moved the piece by hand.
 * @returns {Sprite[]}
 */
export function spritesBetween(before, grid, action, progress, stepsShown) {
  const was = (/** @type {GridCell} */ cell) => before.spotNamed(cell.name);
  const changed = (/** @type {GridCell} */ cell) => progress < 1 && was(cell)?.content !== cell.content;
  const route = grid.route(action);
  const mover = route.length > 1 ? before.pieceOn(was(route[0])) : null;
  const isMover = (/** @type {Piece | null} */ piece) => mover && piece && piece.seat === mover.seat;
  const landing = route.findLastIndex((cell, index) => index > 0 && changed(cell) && isMover(grid.pieceOn(cell)));
  const slides = landing > 0;
  const slide = route.slice(Math.min(stepsShown, landing), landing + 1);
  const thrown = slides ? route.slice(landing + 1) : [];
  const slideEnd = slide.length < 2 ? 0 : thrown.length ? SLIDE : 1;
  const later = thrown.length ? clamp((progress - slideEnd) / (1 - slideEnd)) : progress;

  /** @type {Sprite[][]} */
  const [resting, moving] = [[], []];
  for (const cell of grid.spots) {
    const [piece, old, { x, y }] = [grid.pieceOn(cell), before.pieceOn(was(cell)), cell];
    if (old && changed(cell) && !(slides && cell === route[0])) resting.push({ piece: old, x, y, alpha: 1 - progress });
    if (!piece) continue;
    if (!changed(cell)) resting.push({ piece, x, y });
    else if (slides && cell === route[landing]) {
      moving.push({ piece, ...along(slide, slideEnd ? progress / slideEnd : 1) });
    } else if (thrown.includes(cell)) {
      resting.push({ piece, ...along([route[landing], cell], later), scale: easeOut(later) });
    } else resting.push({ piece, x, y, alpha: easeOut(2 * later), scale: 1.2 - 0.2 * easeOut(2 * later) });
  }
  return [...resting, ...moving];
}

/** @param {GridCell[]} cells @param {number} progress */
function along(cells, progress) {
  const travelled = easeOut(progress) * (cells.length - 1);
  const [from, to, part] = [cells[Math.floor(travelled)], cells[Math.ceil(travelled)], travelled % 1];
  return { x: from.x + part * (to.x - from.x), y: from.y + part * (to.y - from.y) };
}
