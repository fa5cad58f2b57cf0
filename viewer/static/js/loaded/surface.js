import { Grid } from "./grid.js";
import { Picture } from "./picture.js";
import { hasBoard } from "./view-fields.js";

/** @type {WeakMap<Position, Grid | Picture>} */
const known = new WeakMap();

/** A position's board or picture; null if it has neither, and is shown as text. @param {Position} position */
export function surfaceOf(position) {
  const shapes = position.arena?.picture;
  if (!hasBoard(position) && !shapes) return null;
  const surface = known.get(position) ?? (shapes ? new Picture(shapes, actionsOf(position)) : new Grid(position));
  known.set(position, surface);
  return surface;
}

/** In a loaded game, every action is a name. @param {Position} position */
export const actionsOf = (position) => /** @type {string[]} */ (position.valid_actions);
