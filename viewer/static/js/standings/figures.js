// Results in words and numbers. Whatever is rounded comes from the server, as the terminal prints it.

import { withQuery } from "../net/api.js";
import { counted, isolated } from "../ui/format.js";

/** More leaders than this are only counted. */
const MOST_NAMED = 3;

/** @param {Tally} tally */
const gamesIn = ({ wins, draws, losses }) => wins + draws + losses;

/** The share of the points, from 0 to 1. @param {Tally} tally */
export const share = (tally) => (tally.wins + tally.draws / 2) / gamesIn(tally);

/** Points as a crosstable has them: 0, ½, 7½. @param {number} wins @param {number} draws */
export function points(wins, draws) {
  const whole = wins + Math.floor(draws / 2);
  return draws % 2 ? `${whole || ""}½` : `${whole}`;
}

/** @param {Tally} tally */
export const inWords = ({ wins, draws, losses }) => `${wins} won, ${draws} drawn, ${losses} lost`;

/** @param {{games: number, scheduled: number | null}} event */
export const gamesSoFar = ({ games, scheduled }) =>
  scheduled !== null && games < scheduled ? `${games} of ${counted(scheduled, "game")}` : counted(games, "game");

/** The history of the games behind a figure. @param {Record<string, string>} filters */
export const gamesPath = (filters) => withQuery("/games", filters);

/** An event's result so far, in a sentence; empty if it has none. @param {ArenaEvent} event */
export function headline({ games, state, conclusion, standings, printed, bracket }) {
  const winner = bracket?.at(-1)?.[0].winner;
  if (bracket) return winner ? `The winner is ${isolated(winner)}.` : "There is no winner yet.";
  if (!games) return "";
  if (conclusion.length) return conclusion[0];
  const leaders = standings.filter(({ rank, panel }) => rank === 1 && !panel).map(({ name }) => isolated(name));
  const soFar = state === "unfinished" ? " so far" : "";
  const { mean, score } = printed[standings.findIndex(({ panel }) => !panel)] ?? {};
  const result = mean === undefined ? `${score} of the points` : `a mean score of ${mean}`;
  if (leaders.length === 1) return `${leaders[0]} is first${soFar}, with ${result}.`;
  const who = leaders.length > MOST_NAMED ? counted(leaders.length, "agent") : leaders.join(" and ");
  return `${who} share first place${soFar}.`;
}
