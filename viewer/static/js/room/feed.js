import { gameNamed } from "../arena.js";
import { fetchGame, fetchRoomGame } from "../net/api.js";
import { Timeline } from "../table/timeline.js";

/** Unpaced agents make thousands of moves a second. The page shows an update this often at most, and drops old ones. */
const LEAST_PAUSE_MS = 40;
const LONGEST_BACKLOG = 4;
const RETRY_MS = 2000;

/**
 * @typedef {object} FeedListener
 * @property {() => void} changed
 * @property {(before: Update, update: Update) => void} advanced
 * @property {() => number} pauseMs How long the update on show should stay, if longer than usual.
 * @property {() => boolean} mayStayBehind Whether the viewer can do without the next game.
 */

/** Turns a room's updates into the game on show, at a pace that people can follow and with no move missing. */
export class Feed {
  /** @type {Update | null} */
  update = null;
  /** When the update arrived, by `performance.now()`. */
  updatedAt = 0;
  /** @type {string | undefined} The game before the one on show. */
  lastGameId;
  /** @type {{update: Update, arrived: number} | null} The room's present, while the viewer stays in an earlier game. */
  #ahead = null;
  /** @type {{update: Update, arrived: number}[]} Updates that wait for the pause to end. */
  #backlog = [];
  #pause = 0;
  #retry = 0;
  #fetching = false;
  #stopped = false;
  #listener;

  /** @param {FeedListener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.timeline = new Timeline(listener.changed);
  }

  /** Whether the room has gone on to another game, while the viewer had stepped back in this one. */
  get behind() {
    return this.#ahead !== null;
  }

  /** @param {Update} update */
  receive(update) {
    this.#backlog = [...this.#backlog, { update, arrived: performance.now() }].slice(-LONGEST_BACKLOG);
    if (!this.#pause) this.#showNext();
  }

  /** Goes to the newest position of the room's present game. */
  goLive() {
    const ahead = this.#ahead;
    this.#ahead = null;
    if (ahead) this.#show(ahead.update, ahead.arrived);
    this.timeline.seek(Infinity);
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#retry);
    clearTimeout(this.#pause);
  }

  #showNext() {
    const next = this.#backlog.shift();
    this.#pause = 0;
    if (!next) return;
    const { update, timeline } = this;
    const isAnotherGame = update?.game_id && next.update.game_id !== update.game_id;
    if (this.#ahead || (isAnotherGame && !timeline.atEnd && this.#listener.mayStayBehind())) {
      if (!this.#ahead && update) this.#complete(update);
      this.#ahead = next;
      this.#listener.changed();
    } else {
      this.#show(next.update, next.arrived);
    }
    this.#pause = setTimeout(() => this.#showNext(), Math.max(LEAST_PAUSE_MS, this.#listener.pauseMs()));
  }

  /** @param {Update} update @param {number} arrived */
  #show(update, arrived) {
    const before = this.update;
    if (before?.game_id && before.game_id !== update.game_id) this.lastGameId = before.game_id;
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
    if (this.#stopped || this.#fetching || this.behind || from < 0 || !update?.game_id) return;
    // A game tells its secrets at its end, when its room may close or go on to the next game at once.
    const isStored = gameNamed(update.game).hidden && update.result && update.result.reason !== "aborted";
    if (!isStored && !update.open) return;
    this.#fetching = true;
    const replay = await (isStored ? fetchGame(update.game_id) : fetchRoomGame(update.room, from)).catch(() => null);
    this.#fetching = false;
    if (replay) this.timeline.fill(replay, isStored ? 0 : from);
    this.#listener.changed();
    clearTimeout(this.#retry);
    if (this.update !== update) this.#fillGaps();
    else if (!replay) this.#retry = setTimeout(() => this.#fillGaps(), RETRY_MS);
  }

  /** Fetches the end of the game on show, which the updates may have skipped. @param {Update} update */
  async #complete(update) {
    const replay = await fetchGame(`${update.game_id}`).catch(() => null);
    if (!replay || this.update !== update) return;
    this.timeline.load(replay);
    const moves = replay.secret ? undefined : replay.moves;
    this.update = { ...update, ...replay.positions.at(-1), moves, status: "over", result: replay };
    this.#listener.changed();
  }
}
