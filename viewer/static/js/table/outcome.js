// A result in words.

import { capitalised, isolated } from "../ui/format.js";

/** @type {Record<string, string>} What the loser did. */
export const FORFEITS = {
  resign: "resigned",
  timeout: "ran out of time",
  illegal_move: "made illegal moves",
  disconnect: "left the game",
  crash: "crashed",
};

const SET_ASIDE = {
  old_version: "an old version of an entry played it",
  not_entered: "one of its players is no longer in the tournament",
  not_scheduled: "it is no longer on the schedule",
  no_result: "it has no result",
};

/** Empty for a game that counts, or is of no event. @param {Result} result */
export const setAsideNote = ({ set_aside: cause }) => (cause ? `Not counted: ${SET_ASIDE[cause]}.` : "");

/** @param {{players: (Player | null)[]}} table */
export const namesOf = ({ players }) => players.map((player) => player?.name ?? "");

/** @param {Result} result @param {string[]} names */
export function verdict({ winner, reason }, names) {
  if (winner) return `${isolated(names[winner - 1])} wins`;
  return { finished: "Draw", crash: "Both crashed", aborted: "Game aborted" }[reason] ?? "No result";
}

/** The score, the winner's first. @param {number[]} score @param {number | null} winner */
export const scoreLine = (score, winner) => (winner === 2 ? score.toReversed() : score).join("–");

/**
 * @param {Game} game @param {Result} result @param {string[]} names @param {Position} final
 * @returns {Status}
 */
export function outcome({ sides, painter }, result, names, final) {
  const { winner, reason, detail } = result;
  const title = verdict(result, names);
  if (result.recorded_result) {
    const why = reason === "finished" ? " The board score may be different." : "";
    return { title, detail: `The record gives the result as ${isolated(result.recorded_result)}.${why}`, tone: "over" };
  }
  if (reason === "finished") {
    const score = final.score ? `, ${scoreLine(final.score, winner)}` : "";
    const ending = `${winner ? `${sides[winner - 1]} has won` : "The game is a draw"}${score}.`;
    return { title, detail: `${ending} ${painter.explain(final, sides)}`.trim(), tone: "over" };
  }
  if (reason === "crash" && !winner) {
    return { title, detail: `It counts as a draw${detail ? `: ${detail}` : ""}.`, tone: "over" };
  }
  const cause = winner && Object.hasOwn(FORFEITS, reason) ? `${sides[2 - winner]} ${FORFEITS[reason]}` : "";
  const said = [cause, reason !== "disconnect" && detail].filter(Boolean).join(": ");
  const otherwise = reason === "unknown" ? "The record does not say how the game ended" : "Nobody wins or loses";
  return { title, detail: `${capitalised(said || otherwise)}.`, tone: "over" };
}
