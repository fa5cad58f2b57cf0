import { isLegal } from "../board/moves.js";
import { fetchPreview, withQuery } from "../net/api.js";
import { playFromHere } from "../table/command-bar.js";
import { scoreLine } from "../table/outcome.js";
import { ownName } from "../ui/preferences.js";
import { enterRoom } from "./plan.js";

/**
 * Something to confirm. It lapses when the game moves on.
 * @typedef {{turn: string, status: Status, yes: Command, imagined?: Position}} Question
 */

const turnOf = (/** @type {Update} */ update) => `${update.game_id} ${update.status} ${update.moves}`;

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
    return update && timeline.atEnd && this.#question?.turn === turnOf(update) ? this.#question : null;
  }

  /** Plays a move, or says why not. An illegal one is never sent, since three would forfeit the game. @param {Update} update @param {Game} game @param {Move} move */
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
    if (this.question) return [{ label: "Keep playing", run: () => this.#ask(null) }, this.question.yes];
    const fromHere = playFromHere(game, update.options, timeline, update.result?.reason === "finished");
    const newGame = { label: "New game", icon: "plus", href: withQuery("/play", { game: game.name }) };
    if (update.status === "waiting")
      return [{ ...newGame, label: seats.length ? "Cancel" : "New game", icon: seats.length ? "close" : "plus" }];
    if (!timeline.atEnd)
      return [{ label: "Back to the game", icon: "last", primary: true, run: () => timeline.seek(Infinity) }, fromHere];
    const replay = {
      label: "Replay",
      icon: "history",
      ...(update.result ? { href: `/game/${update.game_id}` } : { disabled: true }),
    };
    if (seats.length) return update.result ? [this.#rematch(update), replay, newGame] : this.#inPlay(update, game);
    const free = update.open && update.players.some((player) => player?.presence === "gone");
    return [free ? { label: "Take the free seat", primary: true, run: () => takeSeat(update.room) } : fromHere, replay];
  }

  /** @param {Update} update @returns {Command} */
  #rematch(update) {
    const room = this.#room;
    const asked = room.ownSeats.every((seat) => update.players[seat - 1]?.ready);
    return {
      label: asked ? "Waiting…" : "Rematch",
      icon: "restart",
      primary: true,
      disabled: asked,
      run: () => room.request("ready"),
    };
  }

  /** @param {Update} update @param {Game} game @returns {Command[]} */
  #inPlay(update, game) {
    const room = this.#room;
    const { opponent, ownSeats, timeline } = room;
    const asked = ownSeats.some((seat) => update.players[seat - 1]?.restart);
    const hasMoved = timeline.steps.some((step, ply) => ply > timeline.openingPlies && step?.mover === ownSeats[0]);
    return [
      update.can_pass && { label: "Pass", icon: "pass", disabled: !room.mover, run: () => this.#askPass(update, game) },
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
      { label: "Resign", icon: "flag", run: () => this.#askResign(update, game) },
    ].filter((command) => typeof command === "object");
  }

  /** @param {Update} update @param {Game} game */
  #askResign(update, { sides }) {
    const seat = this.#room.mover ?? this.#room.seats[0];
    this.#ask({
      turn: turnOf(update),
      status: {
        title: `Resign as ${sides[seat.number - 1]}?`,
        detail: `${sides[2 - seat.number]} will win this game.`,
        tone: "warning",
      },
      yes: { label: "Yes, resign", icon: "flag", primary: true, run: () => seat.send("resign") },
    });
  }

  /** Shows the count first: this pass may end the game, or let the opponent end it. @param {Update} update @param {Game} game */
  async #askPass(update, { sides }) {
    const pass = () => this.#room.mover?.answer({ action: "pass" });
    const own = await fetchPreview(update, "pass").catch(() => null);
    const ends = own?.legal && own.over;
    const count = ends
      ? own
      : await fetchPreview({ ...update, moves: `${update.moves} pass`.trim() }, "pass").catch(() => null);
    const counted = count?.legal && count.over ? count : null;
    const score = counted?.position.score ? ` ${scoreLine(counted.position.score, counted.winner)}` : "";
    const verdict = counted && `${counted.winner ? `${sides[counted.winner - 1]} wins` : "it is a draw"}${score}`;
    const condition = ends ? "This pass ends the game:" : `If ${sides[2 - update.current_turn]} passes too,`;
    this.#ask({
      turn: turnOf(update),
      status: {
        title: ends ? "Pass, and end the game?" : "Pass?",
        detail: `${verdict ? `${condition} ${verdict}. ` : ""}Every stone on the board counts as alive, so capture dead ones first.`,
        tone: "warning",
      },
      yes: { label: "Yes, pass", icon: "pass", primary: true, run: pass },
      imagined: counted?.position,
    });
  }

  /** @param {Question | null} question */
  #ask(question) {
    this.#question = question;
    this.#listener.changed();
  }
}
