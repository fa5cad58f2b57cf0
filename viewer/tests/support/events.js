import { Agent } from "./agent.js";

export const MARKUP = "<b>x</b>";

/** Writes a tic-tac-toe tournament of two games for each pairing. */
export function tournament(server, agents, settings) {
  const keys = (table) => Object.entries(table).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  const head = keys({ game: "tic-tac-toe", games: 2, openings: "none", ...settings });
  return server.write("class.toml", [...head, ...agents.flatMap((agent) => ["[[agents]]\n", ...keys(agent)])].join(""));
}

export const teams = (count) =>
  Array.from({ length: count }, (_, index) => ({ name: `team-${index}`, builtin: "random" }));

/** A stored tic-tac-toe game that ended before its first move. */
export function record(id, players, winner, more) {
  const unplayed = { moves: "", opening_plies: 0, board: Array(3).fill([0, 0, 0]), times_ms: [], info: [] };
  return JSON.stringify({
    format: 1,
    id,
    game: "tic-tac-toe",
    options: {},
    players,
    winner,
    reason: "resign",
    ...unplayed,
    ...more,
  });
}

/** Starts a tournament between two scripted agents, whose games go as the test says. */
export async function remoteFinal(server, games, ...flags) {
  const entries = ["ada", MARKUP].map((name) => ({ name, remote: true }));
  await server.watch("tournament", tournament(server, entries, { games }), "--port=0", "--jobs=1", ...flags);
  const urls = await Promise.all(entries.map(({ name }) => server.printed(new RegExp(`(?<=${name} +)ws:\\S+`))));
  return () => Promise.all(urls.map((url) => Agent.join(url)));
}

/** The loser resigns on its own turn, since an agent that owes a move is given no new game. */
export async function lose(loser, winner) {
  const { current_turn: turn } = await loser.next(({ type }) => type === "state");
  if (turn !== loser.setup.player_id) {
    await winner.move();
    await loser.next(({ type }) => type === "state");
  }
  loser.send({ action: "resign" });
  await winner.gameOver();
}

export const names = (me) => me.page.locator(".standings tbody th bdi");

/** The cells of each row that is on show. */
export const cells = (rows) =>
  rows.evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).filter(Boolean)));
