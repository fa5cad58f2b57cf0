import { gameNamed, reloadsFor } from "../arena.js";
import { withQuery } from "../net/api.js";
import { rewriteUrl, setTitle, showFailure } from "../router.js";
import { Table } from "../table/table.js";
import { seatInQuery } from "../table/view-switch.js";
import { capitalised, gameTitle } from "../ui/format.js";
import { playTune } from "../ui/sound.js";
import { Chat } from "./chat.js";
import { coverFor } from "./covers.js";
import { tellNews } from "./news.js";
import { roomPath } from "./plan.js";
import { Play } from "./play.js";
import { Screen } from "./screen.js";
import { roomStatus, seriesScore, troubles } from "./status.js";

const UNSEEN = "You were not on this page then, so you see what spectators saw.";

/**
 * A table that shows a room, and lets the people at this screen play in it.
 * @param {import("./room.js").Room} room @param {AbortSignal} signal
 * @param {boolean} [featured] Whether it is shown unasked, on another page. It then keeps quiet.
 */
export function liveTable(room, signal, featured = false) {
  const notify = (/** @type {string} */ text) => table.notify(text);
  const rejected = (/** @type {string} */ reason) => {
    table.shake();
    playTune("illegal");
    notify(reason);
  };
  const play = new Play(room, { changed: render, rejected }, signal);
  const chat = new Chat((text) => room.seats[0]?.send({ action: "chat", text }), notify);
  const table = new Table(room.timeline, signal, chat);
  const screen = new Screen(room);
  let chosenSeat = seatInQuery(new URLSearchParams(location.search));
  room.listener = {
    inFront: !featured,
    changed: render,
    advanced: (before, update) => featured || tellNews(room, gameNamed(update.game), before, update, notify),
    warn: (text) => notify(capitalised(text)),
    refused: (reason) => featured || showFailure("You cannot enter this room", reason),
  };

  /** @param {number | undefined} seat */
  function chooseSeat(seat) {
    chosenSeat = seat;
    if (!featured) rewriteUrl(withQuery(location.pathname, { view: seat }));
    render();
  }

  /** Whose view to show. @param {Update} update */
  function seatOnShow(update) {
    const { ownSeats, timeline } = room;
    if (timeline.secret) return screen.holder(update)?.number;
    if (update.result && chosenSeat !== undefined) return chosenSeat;
    if (ownSeats.length < 2) return ownSeats[0];
    // Two people at one screen each see their own picture on their turn.
    return update.result && gameNamed(update.game).hidden ? 0 : timeline.steps[timeline.ply]?.position.current_turn;
  }

  function render() {
    const { code, plan, update, feed, timeline, opponent, seats, ownSeats } = room;
    if (!update || signal.aborted || reloadsFor(update)) return;
    // A person's next game should end on their own view, whichever seat they then have.
    if (seats.length && update.status === "playing" && chosenSeat !== undefined) return chooseSeat(undefined);
    const game = gameNamed(update.game);
    const { question } = play;
    const sight = screen.holder(update)?.view.sightOf(update);
    const own = sight?.positionAt(timeline.ply);
    const title = gameTitle(game, update.options);
    const status = question?.status ?? roomStatus(room, update, game);
    if (sight && !own && !timeline.atEnd) status.detail += ` ${UNSEEN}`;
    const withAgent = plan.invite === "agent" || update.players.some((player) => player && player.kind !== "human");
    const clocksRun = update.status === "playing" && update.thinking_ms !== null && room.connected && !feed.behind;
    table.show({
      game,
      options: update.options,
      title,
      caption: {
        text: [seriesScore(update, ownSeats, game), `Room ${code}`].filter(Boolean).join(" · "),
        href: featured ? roomPath(code) : undefined,
      },
      players: update.players,
      result: update.result,
      status,
      troubles: troubles(update),
      lastGameId: feed.lastGameId === update.game_id ? undefined : feed.lastGameId,
      commands: play.commands(update, game),
      // The computer's thoughts would spoil a game against it.
      thinking: withAgent && opponent?.kind !== "builtin",
      ownSeats,
      seat: seatOnShow(update),
      chooseSeat: update.result ? chooseSeat : undefined,
      sight,
      pick: room.mover && timeline.atEnd && !question ? (move) => play.pick(update, game, move, own) : undefined,
      clocks: clocksRun ? { running: update.current_turn, since: feed.updatedAt } : undefined,
      imagined: question?.imagined,
      cover: coverFor(room, update),
      ...screen.handover(update, game),
      ...(question && { status }),
    });
    chat.show({
      lines: update.unlisted && seats.length ? seats[0].chat : update.chat,
      unsent: room.outbox.flatMap(({ text }) => text ?? []),
      access: seats.length ? "write" : update.unlisted ? "none" : "read",
    });
    if (!featured) setTitle(seats.length ? `${status.title} · ${title}` : title);
  }

  render();
  return table.element;
}
