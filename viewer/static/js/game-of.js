import { arena } from "./arena.js";
import { storedGame } from "./loaded/game.js";

/**
 * The game of a record, an event or a leaderboard. The server may not offer it, or may offer other rules of that name.
 * @param {{game: string, rules?: RulesLabel}} stored @returns {Game}
 */
export function gameOf({ game: name, rules }) {
  const offered = arena.games.find((game) => game.name === name);
  if (offered && (!rules || rules.digest === offered.digest)) return offered;
  const about = rules ?? arena.stored_games.find((game) => game.name === name);
  return storedGame({ title: name, sides: ["First", "Second"], ...about, name });
}
