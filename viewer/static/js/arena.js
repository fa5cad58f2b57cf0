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

/** The game of that name, or else the server's default. @param {string | null} [name] @returns {Game} */
export const gameNamed = (name) => arena.games.find((game) => game.name === name) ?? gameNamed(arena.default_game);

/** For a filter. @returns {[string, string][]} */
export const gameChoices = () => [
  ["", "All games"],
  ...arena.games.map(({ name, title }) => /** @type {[string, string]} */ ([name, title])),
];
