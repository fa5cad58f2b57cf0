import { gameNamed } from "../arena.js";
import { setTitle, showFailure } from "../router.js";
import { Table } from "../table/table.js";
import { capitalised, gameTitle } from "../ui/format.js";
import { playTune } from "../ui/sound.js";
import { Chat } from "./chat.js";
import { coverFor } from "./covers.js";
import { tellNews } from "./news.js";
import { roomPath } from "./plan.js";
import { Play } from "./play.js";
import { Room } from "./room.js";
import { roomStatus } from "./status.js";

/**
 * A table that follows a room, and seats the people of `plan` in it.
 * @param {string} code @param {Plan} plan @param {AbortSignal} signal
 * @param {boolean} [featured] Whether it is shown unasked, on another page. It then keeps quiet.
 */
export function liveTable(code, plan, signal, featured = false) {
  const notify = (/** @type {string} */ text) => table.notify(text);
  const room = new Room(
    code,
    plan,
    {
      changed: render,
      advanced: (before, update) => featured || tellNews(room, gameNamed(update.game), before, update, notify),
      warn: (text) => notify(capitalised(text)),
      refused: (reason) => featured || showFailure("This room cannot be entered", reason),
    },
    signal,
  );
  const play = new Play(room, {
    changed: render,
    rejected(reason) {
      table.shake();
      playTune("illegal");
      notify(reason);
    },
  });
  const chat = new Chat((text) => room.seats[0]?.send("chat", { text }), notify);
  const table = new Table(room.timeline, signal, chat);

  function render() {
    const { update, timeline, opponent, ownSeats } = room;
    // Until the room opens, the update shows the server's default game and not the one that was asked for.
    const opening = !update?.open && update?.status === "waiting" && (room.seats.length || plan.watch);
    if (!update || opening || signal.aborted) return;
    const game = gameNamed(update.game);
    const { question } = play;
    const playing = update.status === "playing";
    const title = gameTitle(game, update.options);
    const status = question?.status ?? roomStatus(room, update, game);
    const series = update.players.map((player) => player?.wins ?? 0);
    const withAgent = plan.invite === "agent" || update.players.some((player) => player && player.kind !== "human");
    table.show({
      game,
      title,
      caption: {
        text: `${series.some(Boolean) ? `Series ${series.join("–")} · ` : ""}Room ${code}`,
        href: featured ? roomPath(code) : undefined,
      },
      players: update.players,
      result: update.result,
      status,
      commands: play.commands(update, game),
      // The computer's thoughts would spoil a game against it.
      thinking: withAgent && opponent?.kind !== "builtin",
      ownSeats,
      pick: room.mover && timeline.atEnd && !question ? (move) => play.pick(update, game, move) : undefined,
      clocks:
        playing && room.connected && update.thinking_ms !== null
          ? { running: update.current_turn, since: room.updatedAt }
          : undefined,
      imagined: question?.imagined,
      cover: coverFor(room, update),
    });
    chat.show(update.chat, ownSeats.length > 0);
    if (!featured) setTitle(ownSeats.length ? `${status.title} · ${title}` : title);
  }

  return table.element;
}
