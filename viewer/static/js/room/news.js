import { isSolo } from "../arena.js";
import { skipNotice } from "../table/move-list.js";
import { announce } from "../ui/announce.js";
import { isolated, movesOf } from "../ui/format.js";
import { playMove, playTune } from "../ui/sound.js";
import { roomStatus, troubles } from "./status.js";

/**
 * Tells what has changed between two updates, by sound, by notice and to screen readers.
 * @param {import("./room.js").Room} room @param {Game} game @param {Update} before @param {Update} update
 * @param {(text: string) => void} notify
 */
export function tellNews(room, game, before, update, notify) {
  if (!room.update) return;
  const { ownSeats } = room;
  if (update.game_id !== before.game_id) {
    if (update.status !== "playing") return;
    if (ownSeats.length === 1 && !isSolo(game)) notify(`New game: you play ${game.sides[ownSeats[0] - 1]}`);
    else announce("New game");
    return;
  }

  const [known, moves] = [movesOf(before).length, movesOf(update)];
  if (moves.length > known) {
    playMove(moves.length, update);
    const mover = game.sides[before.current_turn - 1];
    if (update.skipped) notify(skipNotice(update, game));
    else if (moves[known] === "pass" && moves.length === known + 1 && !update.result) notify(`${mover} passes`);
    announce(`${mover} ${moves[known] ? moves.slice(known).join(", then ") : "has moved"}`);
  } else if (moves.length < known) {
    announce("Move taken back");
  }

  update.players.forEach((player, index) => {
    const was = before.players[index];
    if (!update.open || !player || !was || ownSeats.includes(index + 1)) return;
    const change = {
      here: "is back",
      away: update.status === "playing" ? "lost the connection" : "is away",
      gone: "has left",
    }[player.presence ?? "here"];
    if (player.presence !== was.presence) notify(`${isolated(player.name)} ${change}`);
    else if (player.restart && !was.restart) notify(`${isolated(player.name)} asks to start again`);
    else if (player.kind === "human" && update.result && before.result && player.ready && !was.ready) {
      notify(`${isolated(player.name)} wants a rematch`);
    }
  });

  const told = troubles(before);
  for (const trouble of troubles(update)) if (!told.includes(trouble)) notify(trouble);

  if (update.result && !before.result && update.result.reason !== "aborted") {
    const { title, detail, tone } = roomStatus(room, update, game);
    notify(title);
    announce(detail ?? "");
    playTune(tone === "loss" ? "loss" : update.result.winner ? "win" : "draw");
  }
}
