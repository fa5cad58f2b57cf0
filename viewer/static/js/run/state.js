import { arena } from "../arena.js";

/** What the server of a match, a tournament or a rating has said of its end. `changes` tells of each step. */
export const run = {
  /** @type {RunNews["ending"] | null} */
  ending: null,
  /** @type {ArenaEvent | null} The final result. */
  event: null,
  /** Whether the server has gone, after it sent that. */
  stopped: false,
  changes: new EventTarget(),
};

/** An event's server keeps its processors for the games, until they are over. */
export const serverAnalyses = () => !arena.event || (run.ending !== null && !run.stopped);
