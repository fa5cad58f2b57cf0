import { fetchRooms, poll } from "../net/api.js";
import { RoomCards } from "../room/room-cards.js";
import { h } from "../ui/dom.js";

const largeScreen = matchMedia("(width >= 100rem) and (height >= 58rem)");
/** More would be too small to follow, and their names could not be read. The lobby has them all. */
const mostBoards = () => (largeScreen.matches ? 12 : 6);
/** Often enough to show each move at a pace that people can follow. */
const POLL_MS = 250;

const SECRET_MAPS = "All agents play the same maps, so the maps stay secret until the tournament is over.";

const byNumber = new Intl.Collator("en", { numeric: true });

/**
 * The boards of this server's event, in a grid that fills its space.
 * @param {{kind: string, seats: number}} event @param {AbortSignal} signal
 */
export function liveBoards({ kind, seats }, signal, pollMs = POLL_MS) {
  const cards = new RoomCards(signal);
  const note = kind === "tournament" && seats === 1 && h("p", { class: "footnote" }, SECRET_MAPS);
  const element = h("section", { class: "live-boards", "aria-label": "Live boards" }, cards.element, note);
  /** @param {{rooms: Update[]} | null} page */
  function show(page) {
    if (!page) return;
    const columns = Math.ceil(Math.sqrt(page.rooms.length)) || 1;
    element.style.setProperty("--columns", `${columns}`);
    element.style.setProperty("--lines", `${Math.ceil(page.rooms.length / columns) || 1}`);
    cards.show(page.rooms.toSorted((a, b) => byNumber.compare(a.room, b.room)));
  }
  poll(() => fetchRooms({ limit: mostBoards() }), signal, show, pollMs);
  return element;
}
