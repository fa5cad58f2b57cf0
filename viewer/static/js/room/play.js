import { arena, canRewind, isSolo } from "../arena.js";
import { isLegal } from "../board/moves.js";
import { fetchPreview, withQuery } from "../net/api.js";
import { playFromHere, STANDINGS } from "../table/command-bar.js";
import { ownName } from "../ui/preferences.js";
import { enterRoom } from "./plan.js";
import { passQuestion, resignQuestion, restartQuestion } from "./questions.js";
import { tableOf } from "./room.js";

/** @typedef {import("./questions.js").Question} Question */

/** A friend's hello describes the whole room, so that either of the two can open it again. @param {Update} update */
export function takeSeat(update) {
  const { room, unlisted } = update;
  const seats = [{ hello: { ...tableOf(update), unlisted, name: ownName.get() } }];
  enterRoom(room, unlisted ? { seats, invite: "friend" } : { seats, visiting: true });
}

/** What the people at this screen can do in a room, be they players or spectators. */
export class Play {
  #room;
  #listener;
  /** @type {Question | null} */
  #question = null;

  /**
   * @param {import("./room.js").Room} room @param {{changed(): void, rejected(reason: string): void}} listener
   * @param {AbortSignal} signal
   */
  constructor(room, listener, signal) {
    this.#room = room;
    this.#listener = listener;
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#ask(null), { signal });
  }

  get question() {
    const { update, timeline } = this.#room;
    return update && timeline.atEnd && this.#question?.stands(update) ? this.#question : null;
  }

  /**
   * Plays a move, or says why not. An illegal one is never sent, since three would forfeit the game.
   * @param {Update} update @param {Game} game @param {Picked} move
   * @param {Position} [position] The mover's own, where the update keeps the legal moves secret.
   */
  async pick(update, game, move, position = update) {
    if (isLegal(position, move)) {
      const values = [move.action].flat();
      const fields = game.action_fields.map((field, index) => [field, values[index]]);
      return this.#room.mover?.answer({ action: "move", ...Object.fromEntries(fields) });
    }
    if (game.loaded) return this.#listener.rejected(`No legal move starts at ${move.name}`);
    const preview = await fetchPreview(update, move.name).catch(() => null);
    this.#listener.rejected(`${move.name} is not allowed${preview?.legal === false ? `: ${preview.reason}` : ""}`);
  }

  /** @param {Update} update @param {Game} game @returns {Command[]} */
  commands(update, game) {
    const room = this.#room;
    const { seats, timeline, feed } = room;
    if (this.question) return this.#answers(this.question);
    const fromHere = playFromHere(game, update.options, timeline, update.result?.reason === "finished", {
      room: room.code,
    });
    const newGame = { label: "New game", icon: "plus", href: withQuery("/play", { game: game.name }) };
    const goLive = { icon: "last", primary: true, run: () => feed.goLive() };
    const takeOver = room.otherTabsPlan && update.open && { label: "Play in this tab", run: () => room.takeOver() };
    const view = game.hidden && seats.length === 1 ? seats[0].number : null;
    const replay = {
      label: "Replay",
      icon: "history",
      ...(update.result ? { href: withQuery(`/game/${update.game_id}`, { view }) } : { disabled: true }),
    };
    if (feed.behind) return [{ ...goLive, label: "Go to the live game" }, replay];
    if (update.status === "waiting") {
      if (arena.event) return [STANDINGS];
      if (!seats.length) return takeOver ? [takeOver, newGame] : [newGame];
      const cancel = { ...newGame, label: "Cancel", icon: "close", run: () => room.leave() };
      return room.ready ? [cancel] : [this.#ready("Start the game"), cancel];
    }
    if (!timeline.atEnd) return [{ ...goLive, label: "Back to the game" }, ...fromHere];
    const again = isSolo(game) ? "Play again" : "Rematch";
    if (seats.length) return update.result ? [this.#ready(again), replay, newGame] : this.#inPlay(update, game);
    const free = !arena.event && update.open && update.players.some((player) => player?.presence === "gone");
    if (free) return [{ label: "Take the free seat", primary: true, run: () => takeSeat(update) }, replay];
    return [...(takeOver ? [{ ...takeOver, primary: true }] : fromHere), replay];
  }

  /** @param {Question} question @returns {Command[]} */
  #answers({ yes }) {
    const agree = () => {
      yes.run?.();
      this.#ask(null);
    };
    return [
      { label: "Keep playing", takesFocus: true, run: () => this.#ask(null) },
      { ...yes, primary: true, run: agree },
    ];
  }

  /** @param {string} label @returns {Command} */
  #ready(label) {
    const room = this.#room;
    // A second `ready` would count for the game after the next.
    const asked = room.ready || room.outbox.some(({ action }) => action === "ready");
    return {
      label: asked ? "Waiting…" : label,
      icon: "restart",
      primary: true,
      disabled: asked || !room.connected,
      run: () => room.request("ready"),
    };
  }

  /** @param {Update} update @param {Game} game @returns {Command[]} */
  #inPlay(update, game) {
    const room = this.#room;
    const { opponent, ownSeats, timeline, mover } = room;
    const pass = async () => mover && this.#ask(await passQuestion(mover, update, game));
    const resigner = room.seats.find((seat) => seat.number === update.current_turn) ?? room.seats[0];
    const asked = ownSeats.some((seat) => update.players[seat - 1]?.restart);
    const hasMoved = timeline.steps.some(
      (step, ply) => ply > timeline.openingPlies && ownSeats.includes(step?.mover ?? 0),
    );
    return [
      update.can_pass && { label: "Pass", icon: "pass", disabled: !mover, run: pass },
      (opponent?.kind === "builtin" || ownSeats.length === 2) &&
        canRewind(game) && {
          label: "Take back",
          icon: "undo",
          disabled: !hasMoved,
          repeats: true,
          run: () => room.seats[0].send({ action: "take_back" }),
        },
      {
        label: asked ? "Asked…" : "Restart",
        icon: "restart",
        primary: opponent?.restart,
        disabled: asked,
        run: () => this.#ask(restartQuestion(room, update)),
      },
      { label: "Resign", icon: "flag", run: () => this.#ask(resignQuestion(resigner, update, game)) },
    ].filter((command) => typeof command === "object");
  }

  /** @param {Question | null} question */
  #ask(question) {
    this.#question = question;
    this.#listener.changed();
  }
}
