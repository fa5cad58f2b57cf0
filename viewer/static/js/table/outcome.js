// A result in words.

import { isSolo } from "../arena.js";
import { capitalised, isolated, scoreText } from "../ui/format.js";

/** @type {Record<string, string>} What the loser did. */
export const FORFEITS = {
  resign: "resigned",
  timeout: "ran out of time",
  illegal_move: "made illegal moves",
  disconnect: "left the game",
  crash: "crashed",
};

/** Why a game can be secret even after its end. */
export const SECRET_EVENT = "All agents play the same maps, so the moves stay secret until the event is finished.";

const SET_ASIDE = {
  old_version: "an old version of an entry played it",
  not_entered: "one of its players is no longer in the tournament",
  not_scheduled: "it is no longer on the schedule",
  void: "it was voided",
  no_result: "it has no result",
};

/** Empty for a game that counts, or is of no event. @param {Result} result */
export const setAsideNote = ({ set_aside: cause }) => (cause ? `Not counted: ${SET_ASIDE[cause]}.` : "");

/** @param {{players: (Player | null)[]}} table */
export const namesOf = ({ players }) => players.map((player) => player?.name ?? "");

/** @param {Result} result @param {string[]} names One in a solo game. @param {number[] | null} [payoffs] */
export function verdict({ winner, reason }, names, payoffs) {
  if (names.length === 1 && payoffs) return `Score ${scoreText(payoffs[0])}`;
  if (winner) return `${isolated(names[winner - 1])} wins`;
  return { finished: "Draw", crash: "Both crashed", aborted: "Game aborted" }[reason] ?? "No result";
}

/** The score, the winner's first. @param {number[]} score @param {number | null} winner */
export const scoreLine = (score, winner) => (winner === 2 ? score.toReversed() : score).join("–");

/** The seat that forfeited the game, or 0. @param {Game} game @param {Result} result */
export function forfeiter(game, { winner, reason }) {
  if (!Object.hasOwn(FORFEITS, reason)) return 0;
  return isSolo(game) ? 1 : winner ? 3 - winner : 0;
}

/** Who forfeited, and how; empty if nobody did. @param {Game} game @param {Result} result */
export function forfeitLine(game, result) {
  const seat = forfeiter(game, result);
  return seat ? `${game.sides[seat - 1]} ${FORFEITS[result.reason]}` : "";
}

/** Both sides' scores, where the amount matters; else empty. @param {Game} game @param {number[] | null} [payoffs] */
export const payoffLine = (game, payoffs) =>
  game.ranked_by === "score" && !isSolo(game) && payoffs
    ? game.sides.map((side, index) => `${side}: ${scoreText(payoffs[index])}`).join(", ")
    : "";

/**
 * @param {Game} game @param {Result} result @param {string[]} names @param {Position} final
 * @param {string} [how] Stands in for the usual sentence on how the game ended.
 * @returns {Status}
 */
export function outcome(game, result, names, final, how = ending(game, result, final)) {
  const { payoffs } = final.arena ?? {};
  const scores = payoffLine(game, payoffs);
  return { title: verdict(result, names, payoffs), detail: scores ? `${how} ${scores}.` : how, tone: "over" };
}

/** @param {Game} game @param {Result} result @param {Position} final */
function ending(game, result, final) {
  const [{ sides, painter }, { winner, reason, detail }] = [game, result];
  if (result.recorded_result) {
    const why = reason === "finished" ? " The board score may be different." : "";
    return `The record gives the result as ${isolated(result.recorded_result)}.${why}`;
  }
  if (reason === "finished") {
    if (isSolo(game)) return "The game was played to its end.";
    const score = final.score && game.ranked_by !== "score" ? `, ${scoreLine(final.score, winner)}` : "";
    const said = `${winner ? `${sides[winner - 1]} has won` : "The game is a draw"}${score}.`;
    return `${said} ${painter.explain(final, sides)}`.trim();
  }
  const cause = forfeitLine(game, result);
  if (reason === "crash" && !cause) return `It counts as a draw${detail ? `: ${detail}` : ""}.`;
  const said = [cause, reason !== "disconnect" && detail].filter(Boolean).join(": ");
  const otherwise = reason === "unknown" ? "The record does not say how the game ended" : "Nobody wins or loses";
  return `${capitalised(said || otherwise)}.`;
}
