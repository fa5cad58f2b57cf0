// What an analysis says of a move, in words.

import { h } from "../ui/dom.js";

/** The signs are those of chess, so that colour is not the only cue. */
export const MARKS = {
  blunder: { title: "Blunder", sign: "??" },
  likely_blunder: { title: "Likely blunder", sign: "??" },
  mistake: { title: "Mistake", sign: "?" },
};

/** Whether another move was worth more to a player who could choose. @param {ReviewedMove} move */
export const hasBetter = ({ move, best, loss }) => loss !== null && best !== move;

/** "a proven win (+6)", "about 62% (+3.5)". @param {Value} value */
function worth({ result, score, exact }) {
  // A half goes away from zero, as in the terminal.
  const margin = score ? ` (${score > 0 ? "+" : "−"}${Math.round(10 * Math.abs(score)) / 10})` : "";
  if (exact) return `a proven ${["loss", "draw", "win"][result + 1]}${margin}`;
  return `about ${Math.min(99, Math.max(1, Math.round(50 + 50 * result)))}%${margin}`;
}

/** @param {ReviewedMove} reviewed @param {string[]} sides @returns {Status} */
export function moveStatus(reviewed, sides) {
  const { number, seat, move, best, before, after, loss, mark } = reviewed;
  const otherwise = loss === null ? "" : "No better move was found.";
  const advice = hasBetter(reviewed) ? `The best move, ${best}, gives ${worth(before)}.` : otherwise;
  return {
    title: `Move ${number}${mark ? `: ${MARKS[mark].title.toLowerCase()}` : ""}`,
    detail: `${move} gives ${sides[seat - 1]} ${worth(after)}. ${advice}`.trim(),
    tone: mark ? (mark === "mistake" ? "warning" : "loss") : undefined,
  };
}

/** A marked move's line in the move list. @param {ReviewedMove} move */
export const moveNote = ({ mark, best }) =>
  h("span", { class: `verdict ${mark}` }, mark && `${MARKS[mark].title}. Best was ${best}.`);
