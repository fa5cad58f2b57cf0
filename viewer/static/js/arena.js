import plain from "./board/plain-painter.js";
import { fetchServer } from "./net/api.js";

/** What the server offers. It is filled in before any page is shown. */
export const arena = /** @type {Arena} */ ({});

export async function loadArena() {
  const server = await fetchServer();
  const games = server.games.map(async (game) => {
    const own = await import(`../painters/${game.name}.js`).catch((error) => console.error(error));
    return { ...game, painter: { ...plain, ...own?.default } };
  });
  Object.assign(arena, server, { games: await Promise.all(games) });
}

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

/** For a filter. @returns {[string, string][]} */
export const gameChoices = () => [
  ["", "All games"],
  ...arena.games.map(({ name, title }) => /** @type {[string, string]} */ ([name, title])),
];
