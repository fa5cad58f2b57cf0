import { fetchRoomGame } from "../net/api.js";
import { Link, REFUSED } from "../net/link.js";
import { Seat } from "../net/seat.js";
import { Timeline } from "../table/timeline.js";
import { prefersStill } from "../ui/preferences.js";
import { planFor } from "./plan.js";

/** A built-in agent's reply waits until the person's own move has had this long to play out. */
const REPLY_PAUSE_MS = 650;
/** Unpaced agents make thousands of moves a second. The page shows an update this often at most, and drops old ones. */
const LEAST_PAUSE_MS = 40;
const LONGEST_BACKLOG = 4;

/**
 * @typedef {object} RoomListener
 * @property {() => void} changed
 * @property {(before: Update, update: Update) => void} advanced
 * @property {(text: string) => void} warn
 * @property {(reason: string) => void} refused The room cannot be watched.
 */

/** What is known of a live room, and the connections that keep it so. It touches no DOM. */
export class Room {
  /** @type {Update | null} */
  update = null;
  /** When the update arrived, by `performance.now()`. */
  updatedAt = 0;
  /** @type {Seat[]} */
  seats;
  #watching = true;
  #fetching = false;
  /** @type {{update: Update, arrived: number}[]} Updates that wait for the pause to end. */
  #backlog = [];
  #pause = 0;
  #listener;
  #spectator;

  /** @param {string} code @param {Plan} plan @param {RoomListener} listener @param {AbortSignal} signal */
  constructor(code, plan, listener, signal) {
    this.code = code;
    this.plan = plan;
    this.timeline = new Timeline(listener.changed);
    this.#listener = listener;
    this.#spectator = this.#watch();
    this.seats = plan.seats.map((ticket) => this.#seat(ticket));
    this.#spectator.open();
    this.seats[0]?.open();
    signal.addEventListener("abort", () => this.#leave());
  }

  get connected() {
    return this.#watching && this.seats.every((seat) => seat.connected || !seat.number);
  }

  get ownSeats() {
    return this.seats.map((seat) => seat.number).filter(Boolean);
  }

  /** The person at this screen who is to move. */
  get mover() {
    const { update } = this;
    return update?.status === "playing" ? this.seats.find((seat) => seat.isToMove(update.moves)) : undefined;
  }

  /** Where one person sits at this screen, the other player. */
  get opponent() {
    return (this.seats.length === 1 && this.update?.players[2 - this.seats[0].number]) || null;
  }

  /** Whether every person at this screen is ready for the next game. */
  get ready() {
    return this.ownSeats.every((seat) => this.update?.players[seat - 1]?.ready);
  }

  /** Has every person at this screen ask for the same thing. @param {string} action */
  request(action) {
    for (const seat of this.seats) seat.send(action);
  }

  #watch() {
    let refusal = "the server refused the connection";
    return new Link({
      hello: () => ({ client: "frontend", room: this.code, ...this.plan.watch }),
      receive: (message) => {
        if (message.type === "update") this.#receive(message);
        else if (message.type === "error") refusal = message.message;
      },
      closed: (code) => {
        this.#watching = false;
        if (code === REFUSED) this.#listener.refused(refusal);
        else this.#listener.changed();
        return code !== REFUSED;
      },
    });
  }

  /** @param {Plan["seats"][0]} ticket */
  #seat(ticket) {
    let first = true;
    const seat = new Seat(this.code, ticket, {
      changed: this.#listener.changed,
      warn: this.#listener.warn,
      seated: () => {
        this.#save();
        // People at one screen arrive one by one, since the first to arrive moves first.
        if (first) this.seats[this.seats.indexOf(seat) + 1]?.open();
        first = false;
      },
      lost: (reason) => {
        for (const other of this.seats.splice(0)) other.leave(false);
        this.plan.seats = [];
        this.#save();
        if (this.update?.open) this.#listener.warn(reason);
        else this.#listener.refused(reason);
      },
    });
    return seat;
  }

  /** @param {Update} update */
  #receive(update) {
    this.#watching = true;
    this.#backlog = [...this.#backlog, { update, arrived: performance.now() }].slice(-LONGEST_BACKLOG);
    if (!this.#pause) this.#catchUp();
  }

  #catchUp() {
    const next = this.#backlog.shift();
    this.#pause = 0;
    if (!next) return;
    this.#adopt(next.update, next.arrived);
    const pauseMs = this.#awaitsComputer && !prefersStill.matches ? REPLY_PAUSE_MS : LEAST_PAUSE_MS;
    this.#pause = setTimeout(() => this.#catchUp(), pauseMs);
  }

  get #awaitsComputer() {
    const { update, opponent, ownSeats } = this;
    return opponent?.kind === "builtin" && update?.status === "playing" && !ownSeats.includes(update.current_turn);
  }

  /** @param {Update} update @param {number} arrived */
  #adopt(update, arrived) {
    const before = this.update;
    Object.assign(this, { update, updatedAt: arrived });
    this.timeline.follow(update);
    this.#listener.changed();
    if (before) this.#listener.advanced(before, update);
    this.#fillGaps();
  }

  /** Fetches the moves that no update showed: those from before the page joined, and those skipped since. */
  async #fillGaps() {
    const { update } = this;
    const from = this.timeline.firstGap;
    if (this.#fetching || from < 0 || !update?.open || !update.game_id) return;
    this.#fetching = true;
    const replay = await fetchRoomGame(this.code, from).catch(() => null);
    this.#fetching = false;
    if (replay) this.timeline.fill(replay, from);
    this.#listener.changed();
    if (this.update !== update) this.#fillGaps();
  }

  /** Going to another page in mid-game may be a slip, so then the seat is left to be held, and Back returns to it. */
  #leave() {
    clearTimeout(this.#pause);
    this.#spectator.close();
    for (const seat of this.seats) seat.leave(this.update?.status !== "playing");
    if (this.seats.length) this.#save();
  }

  #save() {
    planFor(this.code).set(this.plan);
  }
}
