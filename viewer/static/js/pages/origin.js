// The position that "Play from here" starts a game from.

import { thumbnail } from "../board/pictures.js";
import { fetchGame, fetchPreview, fetchRoomGame, withQuery } from "../net/api.js";
import { h } from "../ui/dom.js";
import { counted, gameTitle, splitMoves } from "../ui/format.js";

/**
 * @typedef {object} Origin
 * @property {Options} options
 * @property {string[]} moves
 * @property {Position} position
 * @property {number} seat The side to suggest.
 * @property {string} [note] How it differs from the game that it is taken from.
 * @property {{label: string, href: string}} [otherwise] The game's own position, where this one is different.
 */

/**
 * The query has `options` and `opening`. With `better`, that move takes the place of the opening's last.
 * @param {Game} game @param {URLSearchParams} query @returns {Promise<Origin | null>}
 */
export async function readOrigin(game, query) {
  if (!query.has("options") && !query.has("opening")) return null;
  const options = JSON.parse(query.get("options") ?? "{}");
  const [played, better] = [splitMoves(query.get("opening") ?? ""), query.get("better")];
  if (game.loaded) return recordedOrigin(game, query, options, played);

  /** Null where the game is over. @param {string[]} line @returns {Promise<Origin | null>} */
  async function after(line) {
    const preview = await fetchPreview({ game: game.name, options, moves: line.join(" ") });
    if (!preview.legal || preview.over) return null;
    return { options, moves: line, position: preview.position, seat: preview.position.current_turn };
  }

  const origin = await after(reopened(better ? played.slice(0, -1) : played));
  if (!origin) throw new Error("no game can start from that position");
  if (!better) return origin;

  const [corrected, original] = await Promise.all([after([...origin.moves, better]), after(reopened(played))]);
  const [side, mistake] = [game.sides[origin.seat - 1], played.at(-1)];
  return {
    ...(corrected ?? origin),
    seat: origin.seat,
    note: corrected
      ? `${side} plays ${better} instead of ${mistake}.`
      : `${side} played ${mistake} here. The better move, ${better}, ends the game.`,
    otherwise: original ? continueAfter(mistake, query) : undefined,
  };
}

/**
 * The server previews no position of a loaded game, so it comes from the game `from`, which may still be in its `room`.
 * The position after a better move is in no record, so that game starts just before the mistake.
 * @param {Game} game @param {URLSearchParams} query @param {Options} options @param {string[]} played
 * @returns {Promise<Origin>}
 */
async function recordedOrigin(game, query, options, played) {
  const [id, room, better] = ["from", "room", "better"].map((key) => query.get(key) ?? "");
  const live = room ? await fetchRoomGame(room, 0).catch(() => null) : null;
  const replay = live?.id === id ? live : await fetchGame(id).catch(() => null);
  const recorded = splitMoves(replay?.moves ?? "");
  const moves = better ? played.slice(0, -1) : played;
  const position = played.every((move, index) => move === recorded[index]) && replay?.positions[moves.length];
  if (!position) throw new Error("that position is no longer in its game");
  const origin = { options, moves, position, seat: position.current_turn };
  if (!better) return origin;
  const [side, mistake] = [game.sides[origin.seat - 1], played.at(-1)];
  const endsGame = replay?.reason === "finished" && played.length === recorded.length;
  const note = `${side} played ${mistake} here. The better move is ${better}.`;
  return { ...origin, note, otherwise: endsGame ? undefined : continueAfter(mistake, query) };
}

/** @param {string | undefined} mistake @param {URLSearchParams} query */
const continueAfter = (mistake, query) => ({
  label: `Continue after ${mistake} instead`,
  href: withQuery(location.pathname, { ...Object.fromEntries(query), better: null }),
});

/**
 * Two passes end a game here, but a record may go on after them. Without them, the position is the same.
 * @param {string[]} moves
 */
function reopened(moves) {
  let end = moves.length;
  while (moves[end - 1] === "pass" && moves[end - 2] === "pass") end -= 2;
  return moves.slice(0, end);
}

/** @param {Game} game @param {Origin} origin @param {AbortSignal} signal */
export function originSummary(game, { options, moves, position, note, otherwise }, signal) {
  const toMove = game.sides[position.current_turn - 1];
  return h(
    "div",
    { class: "origin" },
    thumbnail(game, signal, position),
    h(
      "div",
      {},
      h("h2", {}, gameTitle(game, options)),
      note && h("p", {}, h("b", {}, note)),
      h("p", {}, `From the position after ${counted(moves.length, "move")}, with ${toMove} to move.`),
      otherwise && h("p", {}, h("a", { href: otherwise.href }, otherwise.label)),
      h("a", { href: withQuery(location.pathname, { game: game.name }) }, "Start from the beginning instead"),
    ),
  );
}
