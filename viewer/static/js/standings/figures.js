// Results in words and numbers.

import { withQuery } from "../net/api.js";
import { counted } from "../ui/format.js";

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

/** @param {number} elo */
export function signed(elo) {
  const size = Math.round(Math.abs(elo));
  return size ? `${elo > 0 ? "+" : "−"}${size}` : "0";
}

/** @param {{games: number, scheduled: number | null}} event */
export const gamesSoFar = ({ games, scheduled }) =>
  scheduled !== null && games < scheduled ? `${games} of ${counted(scheduled, "game")}` : counted(games, "game");

/** The history of the games behind a figure. @param {Record<string, string>} filters */
export const gamesPath = (filters) => withQuery("/games", filters);
