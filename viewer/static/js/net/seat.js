import { BACK_SOON, Link, NORMAL_CLOSE, REFUSED } from "./link.js";
import { OwnView } from "./own-view.js";

/**
 * @typedef {object} SeatListener
 * @property {() => object | null} hello What to join with while the claim has no key; null not to join.
 * @property {() => void} changed
 * @property {() => void} save The claim has changed.
 * @property {() => void} seated
 * @property {(text: string) => void} warn
 * @property {() => void} moved Another tab has taken the seat over.
 * @property {(reason: string) => void} lost The seat is not to be had.
 */

/**
 * One person's connection to the referee. The page draws from a spectator's updates, except for a seat's secrets.
 * A request stays in the claim's outbox until the referee has confirmed it, and goes again on each new connection.
 */
export class Seat {
  /** 1 or 2; 0 until the referee has said. */
  number = 0;
  connected = false;
  /** @type {ChatLine[] | null} The chat of an unlisted room, which spectators do not get. */
  chat = null;
  view = new OwnView();
  /** @type {Position | null} The state that awaits this person's answer. */
  #turn = null;
  /** @type {Fault | null} */
  #error = null;
  #claim;
  #listener;
  #link;

  /** @param {SeatClaim} claim @param {SeatListener} listener */
  constructor(claim, listener) {
    this.#claim = claim;
    this.#listener = listener;
    this.#link = new Link({
      hello: () => ({
        client: "agent",
        protocol: 1,
        ...(claim.resumeKey ? { resume_key: claim.resumeKey } : listener.hello()),
      }),
      receive: (message) => this.#receive(message),
      closed: (code) => this.#closed(code),
    });
  }

  open() {
    this.#link.open();
  }

  /** The requests that the referee has yet to confirm. */
  get outbox() {
    return this.#claim.outbox ?? [];
  }

  /** Whether this person is to move in an update. The two sockets may be a moment apart. @param {Update} update */
  isToMove({ moves, turn_id: id }) {
    const turn = this.#turn;
    const isSameTurn = turn && (moves === undefined ? turn.turn_id === id : turn.moves === moves);
    return isSameTurn && !this.outbox.some((request) => request.turn_id === turn.turn_id);
  }

  /** Answers the present turn, once. @param {{action: string, move?: string}} action */
  answer(action) {
    const turn = this.#turn;
    this.#turn = null;
    if (!turn) return;
    if (action.move) this.view.noteMove(turn, action.move);
    this.send({ ...action, turn_id: turn.turn_id });
  }

  /** @param {SeatRequest} request */
  send(request) {
    const claim = this.#claim;
    // By the time, so that the numbers still rise when the seat has been in another tab.
    claim.lastRequest = Math.max(Date.now(), (claim.lastRequest ?? 0) + 1);
    const numbered = { ...request, request_number: claim.lastRequest };
    claim.outbox = [...this.outbox, numbered];
    this.#listener.save();
    if (this.connected) this.#transmit([numbered]);
    this.#listener.changed();
  }

  /** @param {boolean} forGood Otherwise the referee holds the seat. */
  leave(forGood) {
    this.#link.close(forGood ? NORMAL_CLOSE : BACK_SOON);
  }

  /** The answer to the ping confirms the requests. @param {SeatRequest[]} requests */
  #transmit(requests) {
    for (const request of requests) this.#link.send(request);
    this.#link.ping();
  }

  /** @param {(request: SeatRequest) => boolean} keeps */
  #pruneOutbox(keeps) {
    if (this.outbox.every(keeps)) return;
    this.#claim.outbox = this.outbox.filter(keeps);
    this.#listener.save();
  }

  /** @param {any} message */
  #receive(message) {
    this.#error = message.type === "error" ? message : null;
    if (message.type === "setup") {
      this.#sit(message);
    } else if (message.type === "state" || message.type === "game_over") {
      this.#turn = message.type === "state" && message.current_turn === this.number ? message : null;
      if (message.type === "state" && message.moves === undefined) this.view.receive(message);
    } else if (message.type === "chat_log") {
      this.chat = message.lines;
    } else if (message.type === "pong") {
      if (!this.outbox.length) return;
      this.#pruneOutbox((request) => Number(request.request_number) > message.request_number);
    } else if (this.#error && this.connected && this.#error.code !== "stale_turn") {
      this.#listener.warn(message.message);
    }
    this.#listener.changed();
  }

  /** @param {{player_id: number, name: string, resume_key: string}} setup */
  #sit({ player_id: number, name, resume_key: resumeKey }) {
    // The ping also tells the referee that this person knows of the game.
    this.#transmit(this.connected ? [] : this.outbox);
    this.number = number;
    this.connected = true;
    this.#turn = null;
    this.view.interrupt();
    Object.assign(this.#claim, { number, name, resumeKey });
    this.#listener.save();
    this.#listener.seated();
  }

  /** @param {number} code */
  #closed(code) {
    const error = code === REFUSED ? this.#error : null;
    this.connected = false;
    this.#turn = this.#error = null;
    const expired = error?.code === "unauthorized" && this.#claim.resumeKey;
    if (expired) {
      delete this.#claim.resumeKey;
      // All but chat was meant for a game that is over.
      this.#pruneOutbox(({ action }) => action === "chat");
    }
    // Whoever hears that the seat has moved or is lost calls `leave`, which ends the retries.
    if (code === NORMAL_CLOSE) this.#listener.moved();
    else if (expired && !this.#listener.hello()) this.#listener.lost("you lost your seat while you were away");
    else if (error && !expired) this.#listener.lost(error.message);
    this.#listener.changed();
    return true;
  }
}
