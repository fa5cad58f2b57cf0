// How long a tab stays connected to a room: while its page is on show, and beyond that until the game ends.

import { Room } from "./room.js";

/** @type {Room | null} The game that this tab is in, while it shows another page. */
let background = null;

/** @param {Room | null} room */
function keepInBackground(room) {
  background?.close();
  background = room;
  if (room) room.listener = { changed: () => room.inGame || keepInBackground(null) };
}

/**
 * The room of a plan, for a page that is left when `signal` is aborted.
 * @param {Plan} plan @param {AbortSignal} signal
 */
export function visitRoom(plan, signal) {
  const room = background?.plan.key === plan.key ? background : new Room(plan);
  if (room === background) background = null;
  else if (plan.seats.length) keepInBackground(null);
  signal.addEventListener("abort", () => (room.inGame ? keepInBackground(room) : room.close()));
  return room;
}
