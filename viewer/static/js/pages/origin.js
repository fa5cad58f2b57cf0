// The position that "Play from here" starts a game from.

import { thumbnail } from "../board/pictures.js";
import { fetchPreview, withQuery } from "../net/api.js";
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
  const href = withQuery(location.pathname, { ...Object.fromEntries(query), better: null });
  return {
    ...(corrected ?? origin),
    seat: origin.seat,
    note: corrected
      ? `${side} plays ${better} instead of ${mistake}.`
      : `${side} played ${mistake} here. The better move, ${better}, ends the game.`,
    otherwise: original ? { label: `Continue after ${mistake} instead`, href } : undefined,
  };
}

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
