import { radios } from "../ui/controls.js";
import { fillOnChange, h } from "../ui/dom.js";

/** The seat that an address chooses with `view`; 0 for the spectators. @param {URLSearchParams} query */
export const seatInQuery = (query) => [0, 1, 2].find((seat) => `${seat}` === query.get("view"));

/** Chooses whose view of a finished game is shown. */
export class ViewSwitch {
  element = h("div", { class: "view-switch" });
  /** @type {((seat: number) => void) | undefined} */
  #choose;
  #timeline;

  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
    this.element.addEventListener("change", ({ target }) =>
      this.#choose?.(Number(/** @type {HTMLInputElement} */ (target).value)),
    );
    // A click must not take the focus, or the arrow keys would stop stepping through the game.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {import("./table.js").TableView} view */
  show({ game: { sides }, seat = 0, chooseSeat }) {
    this.#choose = chooseSeat;
    const differ = (/** @type {Drawing} */ arena = {}) => arena.seat_pictures ?? arena.seat_views;
    const names =
      chooseSeat && this.#timeline.steps.some((step) => differ(step?.position.arena)) ? ["Spectators", ...sides] : [];
    /** @type {import("../ui/controls.js").Choice[]} */
    const choices = names.map((name, index) => [`${index}`, h("span", {}, name)]);
    fillOnChange(this.element, names, () => [names.length > 0 && radios("View", "view", choices, "")]);
    this.element.querySelectorAll("input").forEach((input, index) => (input.checked = index === seat));
  }
}
