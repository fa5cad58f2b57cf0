import { clamp } from "../board/brush.js";
import { movesOf, splitMoves } from "../ui/format.js";

/** A game's positions so far, and the one being looked at. */
export class Timeline {
  /** @type {string | null} */
  id = null;
  /** @type {string[]} Each is "" while they are secret. */
  moves = [];
  secret = false;
  /** @type {(Step | undefined)[]} The start, then one for each move. A live game has gaps until they are fetched. */
  steps = [];
  openingPlies = 0;
  /** @type {number | null} Null follows the newest position. */
  #held = null;
  #onseek;

  /** @param {() => void} onseek */
  constructor(onseek) {
    this.#onseek = onseek;
  }

  get ply() {
    return this.#held ?? this.moves.length;
  }

  get atEnd() {
    return this.#held === null;
  }

  /** The first ply that is not fully known, or -1. */
  get firstGap() {
    return this.steps.findIndex((step, ply) => !step || (ply > 0 && !step.mover) || (step.secret && !this.secret));
  }

  /** @param {number} ply */
  seek(ply) {
    const target = clamp(ply, 0, this.moves.length);
    if (!this.steps[target]) return;
    this.#held = target < this.moves.length ? target : null;
    this.#onseek();
  }

  /**
   * Moves on to a live update, which may have skipped moves, taken some back, or begun a new game.
   * @param {Update} update
   */
  follow(update) {
    const [moves, secret] = [movesOf(update), update.moves === undefined];
    const known = this.id && update.game_id === this.id ? this.#agreement(moves) + 1 : 0;
    const latest = this.steps[moves.length];
    this.steps = this.steps.slice(0, known);
    this.steps[moves.length] =
      known > moves.length && latest
        ? { ...latest, position: update }
        : step(
            update,
            this.steps[moves.length - 1]?.position.current_turn ?? 0,
            update.last_time_ms,
            update.last_info,
            secret,
          );
    if (this.#held !== null && this.#held >= Math.min(known, moves.length)) this.#held = null;
    Object.assign(this, { id: update.game_id, moves, secret, openingPlies: update.opening_plies });
  }

  /**
   * Fills the gaps from a replay of the same game whose positions start at ply `from`. A former secret is a gap too.
   * @param {Replay} replay
   */
  fill(replay, from = 0) {
    if (replay.id !== this.id) return;
    const last = this.#agreement(recordedMoves(replay));
    const { secret = false } = replay;
    for (let ply = from; ply <= last; ply++) {
      const known = this.steps[ply]?.secret && !secret ? undefined : this.steps[ply];
      if (known?.mover) continue;
      const move = ply - 1;
      this.steps[ply] = step(
        // A live position stays, since the replay of a loaded game has no `valid_actions`.
        known?.position ?? replay.positions[ply - from],
        replay.movers[move] ?? 0,
        replay.times_ms[move],
        replay.info[move],
        secret,
      );
    }
  }

  /** @param {Replay} replay A finished game. */
  load(replay) {
    const { id, secret = false, opening_plies: openingPlies } = replay;
    Object.assign(this, { id, moves: recordedMoves(replay), secret, openingPlies });
    this.fill(replay);
  }

  /** How many of the first moves can be the same here and in `moves`. @param {string[]} moves */
  #agreement(moves) {
    const parting = this.moves.findIndex(
      (move, index) => index >= moves.length || (move && moves[index] && move !== moves[index]),
    );
    return parting < 0 ? this.moves.length : parting;
  }
}

/** @param {Replay} replay */
const recordedMoves = ({ secret, movers, moves }) => (secret ? movers.map(() => "") : splitMoves(moves));

/**
 * @param {Position} position @param {number} mover
 * @param {number | null | undefined} timeMs @param {unknown} info @param {boolean} secret @returns {Step}
 */
const step = (position, mover, timeMs, info, secret) => ({
  secret,
  position,
  mover,
  timeMs: timeMs ?? null,
  thought: readThought(info),
});

/** An agent may put anything in `info`. @param {any} info @returns {Thought} */
function readThought(info) {
  const number = (/** @type {any} */ value) => (Number.isFinite(value) ? value : undefined);
  const note = info?.note ?? "";
  const values =
    typeof info?.values === "object" && !Array.isArray(info.values) ? Object.entries(info.values ?? {}) : [];
  return {
    eval: number(info?.eval),
    depth: number(info?.depth),
    nodes: number(info?.nodes),
    note: typeof note === "string" ? note : JSON.stringify(note),
    values: new Map(values.filter(([, value]) => Number.isFinite(value))),
  };
}
