import { arena } from "../arena.js";
import { isLegal } from "../board/moves.js";
import { fetchPreview, withQuery } from "../net/api.js";
import { playFromHere, STANDINGS } from "../table/command-bar.js";
import { ownName } from "../ui/preferences.js";
import { enterRoom } from "./plan.js";
import { passQuestion, resignQuestion } from "./questions.js";

/** @typedef {import("./questions.js").Question} Question */

/** @param {string} code */
export const takeSeat = (code) => enterRoom(code, { seats: [{ hello: { name: ownName.get() } }] });

/** What the people at this screen can do in a room, be they players or spectators. */
export class Play {
  #room;
  #listener;
  /** @type {Question | null} */
  #question = null;

  /** @param {import("./room.js").Room} room @param {{changed(): void, rejected(reason: string): void}} listener */
  constructor(room, listener) {
    this.#room = room;
    this.#listener = listener;
  }

  get question() {
    const { update, timeline } = this.#room;
    return update && timeline.atEnd && this.#question?.stands(update) ? this.#question : null;
  }

  /**
   * Plays a move, or says why not. An illegal one is never sent, since three would forfeit the game.
   * @param {Update} update @param {Game} game @param {Move} move
   */
  async pick(update, game, move) {
    if (isLegal(update, move)) {
      const values = [move.action].flat();
      const fields = game.action_fields.map((field, index) => [field, values[index]]);
      return this.#room.mover?.answer({ action: "move", ...Object.fromEntries(fields) });
    }
    const preview = await fetchPreview(update, move.name).catch(() => null);
    this.#listener.rejected(`${move.name} is not allowed${preview?.legal === false ? `: ${preview.reason}` : ""}`);
  }

  /** @param {Update} update @param {Game} game @returns {Command[]} */
  commands(update, game) {
    const { seats, timeline } = this.#room;
    if (this.question) return this.#answers(this.question);
    const fromHere = playFromHere(game, update.options, timeline, update.result?.reason === "finished");
    const newGame = { label: "New game", icon: "plus", href: withQuery("/play", { game: game.name }) };
    if (update.status === "waiting") {
      if (arena.event) return [STANDINGS];
      const cancel = { ...newGame, label: "Cancel", icon: "close" };
      return !seats.length ? [newGame] : this.#room.ready ? [cancel] : [this.#ready("Start the game"), cancel];
    }
    if (!timeline.atEnd) {
      return [{ label: "Back to the game", icon: "last", primary: true, run: () => timeline.seek(Infinity) }, fromHere];
    }
    const replay = {
      label: "Replay",
      icon: "history",
      ...(update.result ? { href: `/game/${update.game_id}` } : { disabled: true }),
    };
    if (seats.length) return update.result ? [this.#ready("Rematch"), replay, newGame] : this.#inPlay(update, game);
    const free = !arena.event && update.open && update.players.some((player) => player?.presence === "gone");
    return [free ? { label: "Take the free seat", primary: true, run: () => takeSeat(update.room) } : fromHere, replay];
  }

  /** @param {Question} question @returns {Command[]} */
  #answers({ yes }) {
    const agree = () => {
      yes.run?.();
      this.#ask(null);
    };
    return [
      { label: "Keep playing", run: () => this.#ask(null) },
      { ...yes, primary: true, run: agree },
    ];
  }

  /** @param {string} label @returns {Command} */
  #ready(label) {
    const room = this.#room;
    return {
      label: room.ready ? "Waiting…" : label,
      icon: "restart",
      primary: true,
      disabled: room.ready || !room.connected,
      run: () => room.request("ready"),
    };
  }

  /** @param {Update} update @param {Game} game @returns {Command[]} */
  #inPlay(update, game) {
    const room = this.#room;
    const { opponent, ownSeats, timeline, mover } = room;
    const pass = async () => mover && this.#ask(await passQuestion(mover, update, game));
    const asked = ownSeats.some((seat) => update.players[seat - 1]?.restart);
    const hasMoved = timeline.steps.some((step, ply) => ply > timeline.openingPlies && step?.mover === ownSeats[0]);
    return [
      update.can_pass && { label: "Pass", icon: "pass", disabled: !mover, run: pass },
      opponent?.kind === "builtin" && {
        label: "Take back",
        icon: "undo",
        disabled: !hasMoved,
        run: () => room.request("take_back"),
      },
      {
        label: asked ? "Asked…" : "Restart",
        icon: "restart",
        primary: opponent?.restart,
        disabled: asked,
        run: () => room.request("restart"),
      },
      { label: "Resign", icon: "flag", run: () => this.#ask(resignQuestion(mover ?? room.seats[0], update, game)) },
    ].filter((command) => typeof command === "object");
  }

  /** @param {Question | null} question */
  #ask(question) {
    this.#question = question;
    this.#listener.changed();
  }
}
