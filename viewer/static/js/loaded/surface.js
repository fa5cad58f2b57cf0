import { Grid } from "./grid.js";
import { Picture } from "./picture.js";

/** @type {WeakMap<Position, (Grid | Picture)[]>} By seat, with the spectators' first. */
const known = new WeakMap();

/**
 * A position's board or picture; null if it has neither, and is shown as text.
 * @param {Position} position @param {number} [seat] Whose picture it is, or 0 for the spectators'.
 */
export function surfaceOf(position, seat = 0) {
  const { board_style: style, picture, seat_pictures: own } = position.arena ?? {};
  const shapes = own?.[seat - 1] ?? picture;
  if (!style && !shapes) return null;
  const surfaces = known.get(position) ?? [];
  known.set(position, surfaces);
  return (surfaces[seat] ??= style ? new Grid(position) : new Picture(shapes ?? [], actionsOf(position)));
}

/** In a loaded game, every action is a name. @param {Position} position */
export const actionsOf = (position) => /** @type {string[]} */ (position.valid_actions);
