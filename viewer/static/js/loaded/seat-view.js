import { PROTOCOL_FIELDS } from "./view-fields.js";

/** @type {WeakMap<Position, Position[]>} By seat. The page draws a position again only if it is another object. */
const known = new WeakMap();

/**
 * A spectator's position with a seat's view and picture in place of its own, as far as it has them.
 * @param {Position} position @param {number} seat 0 for the spectators.
 */
export function seenBy(position, seat) {
  const { arena = {} } = position;
  const [view, picture] = [arena.seat_views?.[seat - 1], arena.seat_pictures?.[seat - 1]];
  if (!view && !picture) return position;
  const kept = Object.entries(position).filter(([name]) => !view || PROTOCOL_FIELDS.has(name));
  const bySeat = known.get(position) ?? [];
  known.set(position, bySeat);
  return (bySeat[seat] ??= /** @type {Position} */ ({
    ...Object.fromEntries(kept),
    ...view,
    arena: { ...arena, picture: picture ?? arena.picture },
  }));
}
