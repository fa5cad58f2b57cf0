import { Link, NORMAL_CLOSE, REFUSED } from "./link.js";

/** Any code but 1000 has the seat held for a while. */
const BACK_SOON = 4000;

/**
 * @typedef {object} SeatListener
 * @property {() => void} changed
 * @property {() => void} seated The seat was taken, and its ticket has a new key.
 * @property {(text: string) => void} warn
 * @property {(reason: string) => void} lost The seat is not to be had.
 */

/** One person's connection to the referee. The page draws from a spectator's updates; this only acts. */
export class Seat {
  /** 1 or 2; 0 until the referee has said. */
  number = 0;
  connected = false;
  /** @type {{turn_id: number, moves: string} | null} The state that awaits this person's answer. */
  #turn = null;
  /** @type {{code: string, message: string} | null} */
  #error = null;
  #ticket;
  #listener;
  #link;

  /** @param {string} room @param {Plan["seats"][0]} ticket @param {SeatListener} listener */
  constructor(room, ticket, listener) {
    this.#ticket = ticket;
    this.#listener = listener;
    this.#link = new Link({
      hello: () => ({
        client: "agent",
        protocol: 1,
        ...(ticket.resumeKey ? { resume_key: ticket.resumeKey } : { human: true, room, ...ticket.hello }),
      }),
      receive: (message) => this.#receive(message),
      closed: (code) => this.#closed(code),
    });
  }

  open() {
    this.#link.open();
  }

  /** Whether this person is to move after `moves`. The two sockets may be a moment apart. @param {string} moves */
  isToMove(moves) {
    return this.#turn?.moves === moves;
  }

  /** Answers the present turn, once. @param {object} action */
  answer(action) {
    if (this.#turn) this.#link.send({ ...action, turn_id: this.#turn.turn_id });
    this.#turn = null;
    this.#listener.changed();
  }

  /** @param {string} action @param {object} [more] */
  send(action, more) {
    this.#link.send({ action, ...more });
  }

  /** @param {boolean} forGood Otherwise the referee holds the seat for a while. */
  leave(forGood) {
    if (forGood) delete this.#ticket.resumeKey;
    this.#link.close(forGood ? NORMAL_CLOSE : BACK_SOON);
  }

  /** @param {any} message */
  #receive(message) {
    this.#error = message.type === "error" ? message : null;
    if (message.type === "setup") {
      this.number = message.player_id;
      this.connected = true;
      this.#turn = null;
      this.#ticket.resumeKey = message.resume_key;
      this.#listener.seated();
    } else if (message.type === "state" || message.type === "game_over") {
      this.#turn = message.type === "state" && message.current_turn === this.number ? message : null;
    } else if (this.#error && this.connected) {
      this.#listener.warn(message.message);
    }
    this.#listener.changed();
  }

  /** @param {number} code */
  #closed(code) {
    const error = this.#error;
    this.connected = false;
    this.#turn = this.#error = null;
    // A key that holds no seat any more is no obstacle to joining afresh.
    const expired = error?.code === "unauthorized";
    if (expired) delete this.#ticket.resumeKey;
    const final = !expired && (code === REFUSED || code === NORMAL_CLOSE);
    if (final) this.#listener.lost(error?.message ?? "your seat was taken over in another tab");
    this.#listener.changed();
    return !final;
  }
}
