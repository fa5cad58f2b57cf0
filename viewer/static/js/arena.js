import plain from "./board/plain-painter.js";
import { fetchServer } from "./net/api.js";
import { loadStyles } from "./ui/dom.js";

/** What the server offers. It is filled in before any page is shown. */
export const arena = /** @type {Arena} */ ({});

export async function loadArena() {
  const server = await fetchServer();
  // A loaded game is what the server was started for, so menus list it first.
  const listed = server.games.toSorted((a, b) => Number(!a.digest) - Number(!b.digest));
  const games = listed.map(async (game) => {
    if (game.digest) {
      return (await Promise.all([import("./loaded/game.js"), loadStyles("loaded")]))[0].offeredGame(game);
    }
    const own = await import(`../painters/${game.name}.js`).catch((error) => console.error(error));
    return { ...game, painter: { ...plain, ...own?.default } };
  });
  Object.assign(arena, server, { games: await Promise.all(games) });
}

/** Whether visitors can start games on this server. */
export const seatsVisitors = () => !arena.event && !arena.read_only;

/** The server takes a game's other names too, whatever their letter case and punctuation. @param {string} text */
export function gameNameFor(text) {
  const letters = (/** @type {string} */ name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return arena.games.find(({ name, aliases }) => [name, ...aliases].map(letters).includes(letters(text)))?.name ?? text;
}

/** The game of that name, or else the server's default. @param {string | null} [name] @returns {Game} */
export function gameNamed(name) {
  const meant = gameNameFor(name ?? "");
  return arena.games.find((game) => game.name === meant) ?? gameNamed(arena.default_game);
}

/** Whether one player plays the game alone. @param {StoredGame} game */
export const isSolo = ({ sides }) => sides.length === 1;

/** Whether a game can go back to an earlier position, or start from one. @param {Game} game */
export const canRewind = (game) => !game.chance && !game.hidden && !isSolo(game);

/** An update always lists two players, and a solo game has no seat for the second. @param {Update} update */
export const withoutSpareSeat = (update) => ({
  ...update,
  players: update.players.slice(0, gameNamed(update.game).sides.length),
});

/**
 * Reloads the page if the server has been started again with a loaded game that the page does not know.
 * @param {Update} update @returns {boolean} Whether it does.
 */
export function reloadsFor(update) {
  const isNew = update.arena !== undefined && !arena.games.some(({ name }) => name === update.game);
  if (isNew) location.reload();
  return isNew;
}

/** The games that the server offers, and then those that it has only records of. @returns {StoredGame[]} */
export const knownGames = () =>
  [...arena.games, ...arena.stored_games].filter(
    (game, index, all) => all.findIndex(({ name }) => name === game.name) === index,
  );

/** For a filter. @returns {[string, string][]} */
export const gameChoices = (games = knownGames()) => [
  ["", "All games"],
  ...games.map(({ name, title }) => /** @type {[string, string]} */ ([name, title])),
];
