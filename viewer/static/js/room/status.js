import { arena, isSolo } from "../arena.js";
import { skipNotice } from "../table/move-list.js";
import { forfeiter, namesOf, outcome, SECRET_EVENT } from "../table/outcome.js";
import { capitalised, counted, isolated } from "../ui/format.js";
import { nameOrSide } from "../ui/names.js";

/** @typedef {import("./room.js").Room} Room */

const MOVED_ON = "The next game has started in this room.";
const SECRET_GAME = "The moves and the players’ own views stay secret until the game is over.";

/**
 * What is going on in a room, in a headline and a sentence.
 * @param {Room} room @param {Update} update @param {Game} game @returns {Status}
 */
export function roomStatus(room, update, game) {
  if (!room.connected) {
    const resigns = room.outbox.some(({ action }) => action === "resign");
    const promise = resigns
      ? "Your resignation will be sent when it answers."
      : "This page will continue automatically.";
    return { title: "Reconnecting…", detail: `The server does not answer. ${promise}`, tone: "warning" };
  }
  if (update.result) return finalStatus(room, update, update.result, game);
  if (room.feed.behind) return { title: "This game is over", detail: MOVED_ON, tone: "over" };
  if (update.status === "playing" && update.open) return turnStatus(room, update, game);
  return waitingStatus(room, update, game);
}

/**
 * The score of the series, in an order that does not change when the players swap seats.
 * @param {Update} update @param {number[]} ownSeats @param {Game} game
 */
export function seriesScore({ players }, ownSeats, { sides }) {
  const wins = players.map((player) => player?.wins ?? 0);
  if (!wins.some(Boolean)) return "";
  const leader = wins[0] > wins[1] ? 0 : 1;
  const first = ownSeats.length === 1 ? ownSeats[0] - 1 : leader;
  const score = `Series ${wins[first]}–${wins[1 - first]}`;
  if (ownSeats.length === 1 || wins[0] === wins[1]) return score;
  return `${score} for ${isolated(nameOrSide(players[leader]?.name ?? "", sides[leader]))}`;
}

/** What the referee has told agents that they did wrong, since many never show it. @param {Update} update */
export function troubles({ players, turned_away: refusal }) {
  const faults = players.flatMap((player) =>
    player?.kind === "agent" && player.fault ? `${isolated(player.name)}: ${player.fault.message}` : [],
  );
  return refusal ? [...faults, `An agent was refused: ${refusal.message}`] : faults;
}

/** @param {Room} room @param {Update} update */
const absentee = ({ ownSeats }, { players }) =>
  players.find((player, index) => player?.presence === "away" && !ownSeats.includes(index + 1));

/** @param {Room} room @param {Update} update @param {Game} game @returns {Status} */
function waitingStatus(room, update, game) {
  const away = absentee(room, update);
  if (away) return { title: `${isolated(away.name)} is away`, detail: "Their seat is kept until they come back." };
  if (update.players.every(Boolean)) {
    if (isSolo(game)) return { title: "The seat is taken", detail: "The game starts when the player is ready." };
    return { title: "Both seats are taken", detail: "The game starts when both players are ready." };
  }
  if (update.turned_away) {
    return { title: "An agent was refused", detail: `${capitalised(update.turned_away.message)}.`, tone: "warning" };
  }
  if (arena.event && !update.open) {
    return { title: "No game is being played here", detail: "Finished games are in the history." };
  }
  if (isSolo(game)) return { title: "Waiting for a player", detail: "The game starts as soon as one joins." };
  const title = update.open || room.seats.length ? "Waiting for an opponent" : "Waiting for players";
  return { title, detail: "The game starts as soon as both seats are taken." };
}

/** @param {Room} room @param {Update} update @param {Game} game @returns {Status} */
function turnStatus(room, update, game) {
  const { ownSeats, opponent, timeline } = room;
  const seat = update.current_turn;
  const [side, name] = [game.sides[seat - 1], isolated(namesOf(update)[seat - 1])];
  const away = absentee(room, update);
  if (away) {
    return {
      title: `${isolated(away.name)} lost the connection`,
      detail: "Their seat is kept for a while. If they do not come back, the game ends.",
      tone: "warning",
    };
  }
  const own = ownSeats.includes(seat);
  const [last, move] = [timeline.steps.at(-1)?.mover, timeline.moves.at(-1)];
  const deed = move === "pass" ? "passed" : move ? `played ${move}` : "has moved";
  const detail = [
    !timeline.atEnd && `You are looking at move ${timeline.ply} of ${timeline.moves.length}.`,
    opponent?.restart && `${isolated(opponent.name)} asks to start again.`,
    skipNotice(update, game),
    timeline.secret && !ownSeats.length && (arena.event && !arena.league && isSolo(game) ? SECRET_EVENT : SECRET_GAME),
    isSolo(game) && `${counted(timeline.moves.length, "move")} so far.`,
    last && `${game.sides[last - 1]} ${deed}.`,
    own && ownSeats.length === 1 ? `You play ${side}.` : `${name} plays ${side}.`,
  ].find(Boolean);
  const thinker = isolated(nameOrSide(namesOf(update)[seat - 1], side));
  const others = isSolo(game) ? `${thinker} is playing` : opponent ? `${thinker} is thinking…` : `${side} to move`;
  const title = own && ownSeats.length === 1 ? "Your turn" : others;
  return { title, detail: detail || "", tone: room.mover ? "turn" : undefined };
}

/** @param {Room} room @param {Update} update @param {Result} result @param {Game} game @returns {Status} */
function finalStatus({ opponent, ownSeats, feed, timeline }, update, result, game) {
  const loser = forfeiter(game, result) - 1;
  const agentLeft = result.reason === "disconnect" && update.players[loser]?.kind === "agent";
  const how = agentLeft && result.detail ? `${game.sides[loser]} forfeits: ${result.detail}.` : undefined;
  const { title, detail } = outcome(game, result, namesOf(update), update, how);
  const news = [
    feed.behind && MOVED_ON,
    timeline.secret && SECRET_EVENT,
    !update.open && "The room has closed.",
    opponent?.presence === "gone" && result.reason !== "disconnect" && `${isolated(opponent.name)} has left.`,
    opponent?.presence === "away" && `${isolated(opponent.name)} is away.`,
    opponent?.kind === "human" && opponent.ready && `${isolated(opponent.name)} wants a rematch.`,
  ].find(Boolean);
  const told = news ? `${detail} ${news}` : detail;
  if (!opponent || !result.winner) return { title, detail: told, tone: "over" };
  return result.winner === ownSeats[0]
    ? { title: "You win", detail: told, tone: "win" }
    : { title: "You lose", detail: told, tone: "loss" };
}
