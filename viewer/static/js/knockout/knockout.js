// A knockout on a projector: its round or its winner, the bracket, and a board for each tie that is being played.

import { fetchRooms, poll } from "../net/api.js";
import { RoomCards } from "../room/room-cards.js";
import { namesOf } from "../table/outcome.js";
import { fillOnChange, h } from "../ui/dom.js";
import { rounds, roundName, tiePoints } from "./bracket.js";

/** More could not be followed from the back of a room. The lobby has them all. */
const MOST_BOARDS = 4;
const POLL_MS = 250;
/** How long a round's last boards stay, so that the room sees how their games ended. */
const LINGER_MS = 4000;
/** While it is played, only this many rounds are shown, so that the names are large. */
const LIVE_ROUNDS = { alone: 3, besideBoards: 2 };

export class Knockout {
  headline = h("p", { class: "headline", role: "status" });
  element = h("section", { class: "bracket", "aria-label": "Bracket", tabindex: 0 });
  /** @type {ArenaEvent} */
  #event;
  #hasBoards = false;

  /** @param {ArenaEvent} event */
  constructor(event) {
    this.#event = event;
  }

  /** @param {ArenaEvent} event @param {boolean} live */
  show(event, live) {
    this.#event = event;
    const { bracket = [] } = event;
    const current = bracket.findIndex((ties) => ties.some((tie) => !tie.winner));
    const winner = bracket.at(-1)?.[0].winner;
    fillOnChange(this.headline, [current, winner], () =>
      winner ? ["Winner: ", h("bdi", {}, winner)] : [roundName(bracket[current])],
    );
    const most = live ? LIVE_ROUNDS[this.#hasBoards ? "besideBoards" : "alone"] : bracket.length;
    const first = Math.max(0, Math.min(winner ? Infinity : current, bracket.length - most));
    const shown = bracket.slice(first, first + most);
    fillOnChange(this.element, [shown, live], () => {
      this.element.style.setProperty("--rounds", `${shown.length}`);
      this.element.style.setProperty("--ties", `${shown[0].length}`);
      return rounds(event, shown, live ? bracket[current] : null);
    });
  }

  /** @param {AbortSignal} signal */
  boards(signal) {
    const cards = new RoomCards(signal, (update, index) => this.#pointsOf(update, index));
    const element = h("section", { class: "tie-boards", "aria-label": "Live boards" }, cards.element);
    let [rooms, lastSeen] = [/** @type {Update[]} */ ([]), 0];
    /** @param {{rooms: Update[]} | null} page */
    const show = (page) => {
      if (!page || signal.aborted) return;
      const seated = page.rooms.filter((room) => this.#tieIndex(room) >= 0);
      if (seated.length) lastSeen = performance.now();
      if (seated.length || performance.now() - lastSeen > LINGER_MS) rooms = seated;
      element.dataset.boards = `${rooms.length}`;
      this.#hasBoards = rooms.length > 0;
      this.show(this.#event, true);
      cards.show(rooms.toSorted((a, b) => this.#tieIndex(a) - this.#tieIndex(b)));
    };
    poll(() => fetchRooms({ limit: MOST_BOARDS }), signal, show, POLL_MS);
    return element;
  }

  get #ties() {
    return this.#event.bracket?.flat() ?? [];
  }

  /** @param {Update} room */
  #tieIndex(room) {
    const names = namesOf(room);
    return this.#ties.findIndex(({ players }) => names.every((name) => name && players.includes(name)));
  }

  /** A player's points in its tie. @param {Update} room @param {number} index */
  #pointsOf(room, index) {
    const tie = this.#ties[this.#tieIndex(room)];
    return tie ? tiePoints(this.#event, tie, tie.players.indexOf(namesOf(room)[index])) : "";
  }
}
