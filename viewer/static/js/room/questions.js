// What a person is asked to confirm.

import { fetchPreview } from "../net/api.js";
import { scoreLine } from "../table/outcome.js";
import { isolated } from "../ui/format.js";

/**
 * @typedef {object} Question
 * @property {Status} status
 * @property {Command} yes
 * @property {(now: Update) => boolean} stands Whether it still makes sense.
 * @property {Position} [imagined] What the board would look like.
 */

/** @param {import("../net/seat.js").Seat} seat @param {Update} update @param {Game} game @returns {Question} */
export function resignQuestion(seat, update, { sides }) {
  const [own, other] = [sides[seat.number - 1], sides[2 - seat.number]];
  const [title, detail] = other
    ? [`Resign as ${own}?`, `${other} will win this game.`]
    : ["Resign?", "Your score will be no better than the worst that you could get by playing on."];
  return {
    status: { title, detail, tone: "warning" },
    yes: { label: "Yes, resign", icon: "flag", run: () => seat.send({ action: "resign", turn_id: update.turn_id }) },
    stands: (now) => now.game_id === update.game_id && !now.result,
  };
}

/** @param {import("./room.js").Room} room @param {Update} update @returns {Question} */
export function restartQuestion(room, update) {
  const { opponent } = room;
  const condition =
    opponent?.kind === "human" && !opponent.restart ? `If ${isolated(opponent.name)} agrees, this` : "This";
  return {
    status: { title: "Start again?", detail: `${condition} game ends with no result.`, tone: "warning" },
    yes: { label: "Yes, restart", icon: "restart", run: () => room.request("restart") },
    stands: (now) => now.game_id === update.game_id && !now.result,
  };
}

/**
 * Shows the count first, since this pass may end the game, or let the opponent end it.
 * @param {import("../net/seat.js").Seat} seat @param {Update} update @param {Game} game @returns {Promise<Question>}
 */
export async function passQuestion(seat, update, { sides }) {
  const ownEnding = await endingByPass(update, update.moves);
  const ending = ownEnding ?? (await endingByPass(update, `${update.moves} pass`));
  const condition = ownEnding ? "This pass ends the game:" : `If ${sides[2 - seat.number]} passes too,`;
  const forecast = ending ? `${condition} ${count(ending, sides)}. ` : "";
  return {
    status: {
      title: ownEnding ? "Pass, and end the game?" : "Pass?",
      detail: `${forecast}All stones count as alive, so capture dead ones first.`,
      tone: "warning",
    },
    yes: { label: "Yes, pass", icon: "pass", run: () => seat.answer({ action: "pass" }) },
    stands: (now) => now.game_id === update.game_id && now.moves === update.moves && !now.result,
    imagined: ending?.position,
  };
}

/**
 * How the game would end if a pass followed `moves`; null if it would go on.
 * @param {Update} update @param {string} [moves]
 */
async function endingByPass({ game, options }, moves = "") {
  const preview = await fetchPreview({ game, options, moves }, "pass").catch(() => null);
  return preview?.legal && preview.over ? preview : null;
}

/** @param {{winner: number | null, position: Position}} ending @param {string[]} sides */
function count({ winner, position: { score } }, sides) {
  const verdict = winner ? `${sides[winner - 1]} wins` : "it is a draw";
  return score ? `${verdict} ${scoreLine(score, winner)}` : verdict;
}
