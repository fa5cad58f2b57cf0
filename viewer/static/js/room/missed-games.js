// Games that ended while their player was not looking. Each is kept until the player has been told.

import { kept, keptUnder } from "../ui/preferences.js";
import { savePlan } from "./plan.js";

const stored = (/** @type {string} */ id) => kept("localStorage", `missed:${id}`, /** @type {OwnGame | null} */ (null));

/** @returns {OwnGame[]} The newest first, since ids follow the time. */
export const missedGames = () => keptUnder("missed:").sort((a, b) => (a.id < b.id ? 1 : -1));

export const forgetMissedGame = (/** @type {string} */ id) => stored(id).remove();

/**
 * Notes that a plan's game has ended, unless `update` shows that it goes on.
 * @param {Plan} plan @param {Update | null} update @param {boolean} seen Whether the player sees how it ended.
 */
export function noteEnding(plan, update, seen) {
  const { game } = plan;
  const own = update?.game_id === game?.id ? update : null;
  if (!game || (own && !own.result)) return;
  if (!seen) stored(game.id).set({ ...game, result: own?.result });
  savePlan(Object.assign(plan, { game: undefined, lastGameId: game.id }));
}
