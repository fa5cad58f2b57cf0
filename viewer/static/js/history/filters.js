import { gameChoices, isSolo, knownGames } from "../arena.js";
import { field, form, select } from "../ui/controls.js";
import { h, setAttributes } from "../ui/dom.js";

/** A pause in typing, after which a name is looked for. */
const PAUSE_MS = 250;

const RESULTS = {
  "": "Any result",
  first: "First player won",
  second: "Second player won",
  draw: "Draw",
  forfeit: "Forfeit",
  aborted: "Aborted",
  won: "This player won",
  lost: "This player lost",
};
const NEED_A_PLAYER = ["won", "lost"];
const NEED_TWO_SEATS = ["first", "second", "draw", ...NEED_A_PLAYER];

const COUNTS = { "": "Counted", false: "Not counted", all: "All" };

/** The history's form. It stays in place while the list changes, so that nothing typed into it is lost. */
export class Filters {
  #result;
  #names;
  #event;
  #timer = 0;

  /**
   * @param {URLSearchParams} query @param {ArenaEvent | null} event The one that the list is limited to.
   * @param {() => void} onchange
   */
  constructor(query, event, onchange) {
    this.#event = event;
    const apply = (afterMs = 0) => {
      clearTimeout(this.#timer);
      this.#offerWhatFits();
      this.#timer = setTimeout(onchange, afterMs);
    };
    this.#result = select("result", Object.entries(RESULTS), query.get("result"));
    this.#names = ["player", "opponent"].map((name) =>
      h("input", {
        name,
        type: "search",
        value: query.get(name),
        placeholder: "Name",
        autocomplete: "off",
        autocapitalize: "none",
      }),
    );
    this.element = form(
      "filters",
      () => apply(),
      event
        ? h("input", { type: "hidden", name: "event", value: query.get("event") })
        : field("Game", select("game", gameChoices(), query.get("game"))),
      field("Player", this.#names[0]),
      field("Opponent", this.#names[1]),
      field("Result", this.#result),
      (Boolean(event?.set_aside) || query.has("counts")) &&
        field("Games", select("counts", Object.entries(COUNTS), query.get("counts"))),
      // With two text fields, Enter needs a button to press.
      h("button", { hidden: true }),
    );
    this.element.addEventListener("input", ({ target }) => apply(target instanceof HTMLInputElement ? PAUSE_MS : 0));
    this.#offerWhatFits();
  }

  /** Those that have a value. */
  get query() {
    const entries = [...new FormData(this.element)].map(([key, value]) => [key, `${value}`.trim()]);
    return new URLSearchParams(entries.filter(([, value]) => value));
  }

  #offerWhatFits() {
    const hasPlayer = this.#names[0].value.trim() !== "";
    const chosen = this.#event?.game ?? this.query.get("game");
    const solo = knownGames().some((game) => game.name === chosen && isSolo(game));
    for (const option of this.#result.options) {
      const hidden = solo && NEED_TWO_SEATS.includes(option.value);
      setAttributes(option, { hidden, disabled: hidden || (!hasPlayer && NEED_A_PLAYER.includes(option.value)) });
      if (hidden && option.selected) this.#result.value = "";
    }
    const opponent = this.#names[1];
    opponent.disabled = solo;
    opponent.closest("label")?.toggleAttribute("hidden", solo);
  }
}
