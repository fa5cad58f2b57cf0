import { namesOf, outcome } from "../table/outcome.js";
import { isolated } from "../ui/format.js";

/** @typedef {import("./room.js").Room} Room */

/**
 * What is going on in a room, in a headline and a sentence.
 * @param {Room} room @param {Update} update @param {Game} game @returns {Status}
 */
export function roomStatus(room, update, game) {
  if (!room.connected) {
    return {
      title: "Reconnecting…",
      detail: "The server does not answer. This page will carry on by itself.",
      tone: "warning",
    };
  }
  if (update.result) return finalStatus(room, update, update.result, game);
  if (update.status === "playing" && update.open) return turnStatus(room, update, game);
  if (update.players.every(Boolean)) {
    return { title: "Both seats are taken", detail: "The game starts when both players are ready." };
  }
  const title = update.open || room.seats.length ? "Waiting for an opponent" : "Waiting for players";
  return { title, detail: "The game starts as soon as both seats are taken." };
}

/** @param {Update} update @param {Game} game */
export const skipNotice = ({ skipped }, { sides }) =>
  skipped ? `${sides[skipped - 1]} has no move, and is skipped.` : "";

/** @param {Room} room @param {Update} update @param {Game} game @returns {Status} */
function turnStatus(room, update, game) {
  const { ownSeats, opponent, timeline } = room;
  const seat = update.current_turn;
  const [side, name] = [game.sides[seat - 1], isolated(namesOf(update)[seat - 1])];
  const away = update.players.find((player) => player?.presence === "away");
  if (away) {
    return {
      title: `${isolated(away.name)} lost the connection`,
      detail: "The seat is held for a short while; after that the game is forfeited.",
      tone: "warning",
    };
  }
  const own = ownSeats.includes(seat);
  const last = timeline.steps.at(-1)?.mover;
  const detail = [
    !timeline.atEnd && `You are looking at move ${timeline.ply} of ${timeline.moves.length}.`,
    opponent?.restart && `${isolated(opponent.name)} asks to start again.`,
    skipNotice(update, game),
    last &&
      `${game.sides[last - 1]} ${timeline.moves.at(-1) === "pass" ? "passed" : `played ${timeline.moves.at(-1)}`}.`,
    own && ownSeats.length === 1 ? `You play ${side}.` : `${name} plays ${side}.`,
  ].find(Boolean);
  const title = own && ownSeats.length === 1 ? "Your turn" : opponent ? `${name} is thinking…` : `${side} to move`;
  return { title, detail: detail || "", tone: room.mover ? "turn" : undefined };
}

/** @param {Room} room @param {Update} update @param {Result} result @param {Game} game @returns {Status} */
function finalStatus({ opponent, ownSeats }, update, result, game) {
  const { title, detail } = outcome(game, result, namesOf(update), update);
  const news = [
    !update.open && "The room has closed.",
    opponent?.presence === "gone" && result.reason !== "disconnect" && `${isolated(opponent.name)} has left.`,
    opponent?.kind === "human" && opponent.ready && `${isolated(opponent.name)} wants a rematch.`,
  ].find(Boolean);
  const told = news ? `${detail} ${news}` : detail;
  if (!opponent || !result.winner) return { title, detail: told, tone: "over" };
  return result.winner === ownSeats[0]
    ? { title: "You win", detail: told, tone: "win" }
    : { title: "You lose", detail: told, tone: "loss" };
}
