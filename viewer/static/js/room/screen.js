import { clearAnnouncements } from "../ui/announce.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** @typedef {import("../net/seat.js").Seat} Seat */

/** Whose secrets a page may show. Two people at one screen hand it to each other, and it is covered meanwhile. */
export class Screen {
  /** @type {{seat: Seat, gameId: string | null} | null} Who has said that they are the one who looks. */
  #taken = null;
  #room;

  /** @param {import("./room.js").Room} room */
  constructor(room) {
    this.#room = room;
  }

  /** The person who looks at the screen in a game with secrets. @param {Update} update */
  holder(update) {
    const { seats, timeline } = this.#room;
    if (!timeline.secret || update.status !== "playing") return undefined;
    if (seats.length === 1) return seats[0];
    return seats.find((seat) => seat === this.#taken?.seat && update.game_id === this.#taken.gameId);
  }

  /**
   * What a table shows while the person to move does not have the screen; null at all other times.
   * @param {Update} update @param {Game} game @returns {Partial<import("../table/table.js").TableView> | null}
   */
  handover(update, { sides }) {
    const { seats, timeline, connected } = this.#room;
    const [holder, next] = [this.holder(update), seats.find((seat) => seat.number === update.current_turn)];
    if (seats.length < 2 || !timeline.secret || update.status !== "playing" || !next || holder === next) return null;
    const [name, side] = [isolated(update.players[next.number - 1]?.name ?? ""), sides[next.number - 1]];
    const status = (/** @type {string} */ detail) => connected && { status: { title: `${side} to move`, detail } };
    if (holder) {
      return {
        ...status(`This is still your view. When you have seen enough, hand the screen to ${name}.`),
        commands: [{ label: "Hide and hand over", icon: "people", primary: true, run: () => this.#give(null) }],
        pick: undefined,
      };
    }
    const take = () => this.#give({ seat: next, gameId: update.game_id });
    const build = () => {
      clearAnnouncements();
      return handoverCard(name, side, take);
    };
    return {
      ...status("Both players’ views are hidden."),
      cover: { key: [update.game_id, next.number, name], build },
      pick: undefined,
    };
  }

  /** @param {{seat: Seat, gameId: string | null} | null} taken */
  #give(taken) {
    this.#taken = taken;
    // This also shows the change.
    this.#room.timeline.seek(Infinity);
  }
}

/** @param {string} name @param {string} side @param {() => void} take */
const handoverCard = (name, side, take) =>
  h(
    "section",
    { class: "card handover" },
    icon("people"),
    h("h2", {}, `Hand the screen to ${name}`),
    h("p", {}, `${name === side ? "" : `${name} plays ${side}. `}The other player must look away.`),
    h("button", { class: "button primary large", onclick: take }, "Show my view"),
  );
