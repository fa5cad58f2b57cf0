import { gameNamed, withoutSpareSeat } from "../arena.js";
import { Link, REFUSED } from "../net/link.js";
import { Seat } from "../net/seat.js";
import { gameTitle, movesOf } from "../ui/format.js";
import { prefersStill } from "../ui/preferences.js";
import { Feed } from "./feed.js";
import { forgetMissedGame, noteEnding } from "./missed-games.js";
import { claimPlan, forgetPlan, planToWatch, presenceOf, savePlan, seatedPlans } from "./plan.js";

/** A built-in agent's reply waits until the person's own move has had this long to play out. */
const REPLY_PAUSE_MS = 650;

/**
 * @typedef {object} RoomListener
 * @property {boolean} [inFront] Whether the room is the page on show.
 * @property {() => void} changed
 * @property {(before: Update, update: Update) => void} [advanced]
 * @property {(text: string) => void} [warn]
 * @property {(reason: string) => void} [refused] The room cannot be watched.
 */

/** What is known of a live room, and the connections that keep it so. It touches no DOM, and can outlast its page. */
export class Room {
  /** @type {Seat[]} */
  seats = [];
  /** @type {Plan | undefined} Seats that another tab of this browser has in the room. */
  otherTabsPlan;
  /** @type {RoomListener} */
  listener = { changed() {} };
  /** @type {Update | null} The feed shows it a moment later. */
  #newest = null;
  #watching = true;
  #spectator;

  /** @param {Plan} plan */
  constructor(plan) {
    this.code = plan.room;
    this.plan = plan;
    /** @type {Feed} */
    this.feed = new Feed({
      changed: () => this.listener.changed(),
      advanced: (before, update) => this.listener.advanced?.(before, update),
      pauseMs: () => (this.#awaitsComputer && !prefersStill.matches ? REPLY_PAUSE_MS : 0),
      mayStayBehind: () => !this.seats.length,
    });
    this.timeline = this.feed.timeline;
    this.#spectator = this.#watch();
    this.#spectator.open();
    this.#sit(plan);
  }

  /** The update on show; null until there is one, and every person at this screen knows their seat. */
  get update() {
    return this.seats.every((seat) => seat.number) ? this.feed.update : null;
  }

  get connected() {
    return this.#watching && this.seats.every((seat) => seat.connected);
  }

  get ownSeats() {
    return this.seats.map((seat) => seat.number);
  }

  /** Whether the people at this screen are in the middle of a game. */
  get inGame() {
    return this.seats.length > 0 && this.plan.game !== undefined;
  }

  /** The person at this screen who is to move. */
  get mover() {
    const { update } = this;
    return update?.status === "playing" ? this.seats.find((seat) => seat.isToMove(update)) : undefined;
  }

  /** Where one person sits at this screen, the other player. */
  get opponent() {
    return (this.seats.length === 1 && this.update?.players[2 - this.seats[0].number]) || null;
  }

  /** Whether every person at this screen is ready for the next game. */
  get ready() {
    return this.ownSeats.every((seat) => this.update?.players[seat - 1]?.ready);
  }

  /** The requests that the referee has yet to confirm. */
  get outbox() {
    return this.seats.flatMap((seat) => seat.outbox);
  }

  /** Has every person at this screen ask for the same thing. @param {string} action */
  request(action) {
    for (const seat of this.seats) seat.send({ action });
  }

  /** Takes the seats over from another tab, which may have been closed. */
  takeOver() {
    const plan = seatedPlans().find(({ key }) => key === this.otherTabsPlan?.key);
    this.otherTabsPlan = undefined;
    if (plan) this.#sit(plan);
    this.feed.goLive();
  }

  /** Gives the seats up for good. */
  leave() {
    forgetPlan(this.plan);
    this.#stand(true);
  }

  /** Ends the connections. The referee holds the seats, and the plan leads back to them. */
  close() {
    this.listener = { changed() {} };
    this.feed.stop();
    this.#spectator.close();
    for (const seat of this.seats) seat.leave(false);
  }

  #watch() {
    let refusal = "the server refused the connection";
    return new Link({
      // While the room is not open, the server shows the game that the hello names.
      hello: () => ({ client: "frontend", room: this.code, ...(this.plan.watch ?? tableOf(this.#newest)) }),
      receive: (message) => {
        if (message.type === "update") this.#receive(withoutSpareSeat(message));
        else if (message.type === "error") refusal = message.message;
      },
      closed: (code) => {
        this.#watching = false;
        if (code === REFUSED) this.listener.refused?.(refusal);
        else this.listener.changed();
        return code !== REFUSED;
      },
    });
  }

  /** @param {Plan} plan */
  #sit(plan) {
    this.plan = plan;
    this.feed.lastGameId ??= plan.lastGameId;
    if (!plan.seats.length) return;
    delete plan.dismissed;
    claimPlan(plan);
    this.seats = plan.seats.map((claim) => this.#seat(claim));
    this.seats[0].open();
  }

  /** Goes on as a spectator. @param {boolean} forGood */
  #stand(forGood) {
    for (const seat of this.seats.splice(0)) seat.leave(forGood);
    this.plan = planToWatch(this.code);
    claimPlan(this.plan);
  }

  /** @param {SeatClaim} claim */
  #seat(claim) {
    const { plan } = this;
    let first = true;
    const seat = new Seat(claim, {
      // Whoever has lost their seat joins again, or opens the room again, but no game starts until they ask for it.
      hello: () =>
        plan.visiting && claim.number
          ? null
          : { human: true, hold: true, room: this.code, ready: !plan.game && !plan.lastGameId, ...claim.hello },
      changed: () => this.listener.changed(),
      warn: (text) => this.listener.warn?.(text),
      save: () => savePlan(plan),
      seated: () => {
        this.#noteGame();
        // People at one screen arrive one by one, since the first to arrive moves first.
        if (first) this.seats[this.seats.indexOf(seat) + 1]?.open();
        first = false;
      },
      moved: () => {
        this.#stand(false);
        this.otherTabsPlan = plan;
        this.listener.warn?.("another tab is now using your seat");
      },
      lost: (reason) => {
        noteEnding(plan, null, false);
        this.leave();
        if (claim.number || this.#newest?.open) this.listener.warn?.(reason);
        else this.listener.refused?.(reason);
        if (this.#newest) this.feed.receive(this.#newest);
      },
    });
    return seat;
  }

  /** @param {Update} update */
  #receive(update) {
    if (!this.#newest && !this.plan.key && this.listener.inFront) this.#lookForOwnSeats(update);
    this.#watching = true;
    this.#newest = update;
    noteEnding(this.plan, update, this.#showsEnding(update));
    this.#noteGame();
    const isAboutToOpen = !update.open && update.status === "waiting" && (this.seats.length || this.plan.watch);
    if (isAboutToOpen) this.listener.changed();
    else this.feed.receive(update);
  }

  /** A new tab takes this browser's seats back at once, unless another tab is using them. @param {Update} update */
  #lookForOwnSeats(update) {
    const plans = seatedPlans().filter(({ room }) => room === this.code);
    const unused = plans.find((plan) => presenceOf(plan, update) !== "here");
    if (unused) this.#sit(unused);
    else this.otherTabsPlan = plans[0];
  }

  /** Keeps the game in the plan, so that its player is told how it ended whatever happens to this page. */
  #noteGame() {
    const [{ plan }, update] = [this, this.#newest];
    if (!this.seats.length || !this.connected || update?.status !== "playing" || !update.game_id) return;
    const title = gameTitle(gameNamed(update.game), update.options);
    const game = { id: update.game_id, title, seats: this.ownSeats };
    if (JSON.stringify(game) === JSON.stringify(plan.game)) return;
    if (plan.lastGameId && this.listener.inFront) forgetMissedGame(plan.lastGameId);
    savePlan(Object.assign(plan, { game }));
  }

  /** Whether the page shows how the plan's game ended, and will go on showing it. @param {Update} update */
  #showsEnding({ open, status, game_id: id, result, players }) {
    const { game } = this.plan;
    if (!game || !open || !this.listener.inFront) return false;
    if (id !== game.id) return status === "playing" && this.connected;
    const isCutShort = result?.reason === "aborted" && !players.some((player) => player?.restart);
    return !isCutShort && game.seats.every((seat) => players[seat - 1]?.presence !== "gone");
  }

  get #awaitsComputer() {
    const { update, opponent, ownSeats } = this;
    return opponent?.kind === "builtin" && update?.status === "playing" && !ownSeats.includes(update.current_turn);
  }
}

/** The keys of a hello that ask for the same game as this room's. @param {Update | null} update */
export const tableOf = (update) =>
  update && {
    game: update.game,
    options: update.options,
    exact_options: true,
    opening: movesOf(update).slice(0, update.opening_plies).join(" "),
  };
