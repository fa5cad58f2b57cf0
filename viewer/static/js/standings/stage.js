import { arena } from "../arena.js";
import { run } from "../run/state.js";
import { capitalised } from "../ui/format.js";

/** Whether this server is playing the event's games. @param {ArenaEvent} event */
export const isLive = ({ id, state }) => id === arena.event && !run.ending && state !== "finished";

/** How far an event has got, in a word. @param {ArenaEvent} event */
export function stageOf(event, live = isLive(event)) {
  if (live) return "Live";
  const isCutShort = event.id === arena.event && event.state === "unfinished" && run.ending !== "finished";
  return capitalised((isCutShort && run.ending) || event.state);
}
