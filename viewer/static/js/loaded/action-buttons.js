import { fill, fillOnChange, h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** More actions than this get a search box, and a list that grows by `BATCH` as it is scrolled. */
const FEW = 20;
const BATCH = 100;
/** One button with a name up to this long fits beside the status. */
const SHORT_NAME = 12;

/** A button for each action that cannot be played on the board alone, and one that cancels. */
export class ActionButtons {
  #search = h("input", {
    type: "search",
    placeholder: "Find a move",
    "aria-label": "Find a move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  #list = h("div", { class: "action-list" });
  #more = h("small");
  element = h("div", { class: "actions", role: "group", "aria-label": "Moves to choose from", tabindex: -1 });
  /** @type {string[]} */
  #actions = [];
  #cancel;
  #play;

  /** @param {(action: string) => void} play @param {() => void} cancel */
  constructor(play, cancel) {
    this.#play = play;
    this.#cancel = h("button", { class: "button", onclick: cancel }, icon("close"), "Cancel");
    this.#search.addEventListener("input", () => this.#showMatches());
    this.#list.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.#list;
      if (scrollTop + 2 * clientHeight >= scrollHeight) this.#showMore();
    });
    this.#search.addEventListener("keydown", ({ key, repeat }) => {
      const matches = this.#matches;
      if (key === "Enter" && !repeat && (matches.length === 1 || matches[0] === this.#typed)) play(matches[0]);
    });
  }

  /** @param {string[]} actions @param {boolean} begun Whether a part of the action has been chosen. */
  show(actions, begun) {
    fillOnChange(this.element, [actions, begun], () => {
      this.#actions = actions;
      this.#search.value = "";
      this.#showMatches();
      return [
        actions.length > FEW && this.#search,
        actions.length > 0 && this.#list,
        begun && this.#cancel,
        this.#more,
      ];
    });
    this.element.classList.toggle("none", !actions.length && !begun);
    this.element.classList.toggle("wide", actions.length + Number(begun) > 1 || actions[0]?.length > SHORT_NAME);
  }

  focusFirst() {
    /** @type {HTMLElement | null} */ (this.element.querySelector("input, button"))?.focus();
  }

  get #typed() {
    return this.#search.value.trim();
  }

  /** An exact match comes first, since it may be a part of thousands of other names. */
  get #matches() {
    const [typed, lower] = [this.#typed, this.#typed.toLowerCase()];
    const others = this.#actions.filter((action) => action !== typed && action.toLowerCase().includes(lower));
    return this.#actions.includes(typed) ? [typed, ...others] : others;
  }

  #showMatches() {
    fill(this.#list);
    this.#list.scrollTop = 0;
    this.#showMore();
  }

  #showMore() {
    const [matches, shown] = [this.#matches, this.#list.children.length];
    // The second half of a double click would play the next turn too.
    const press = (/** @type {string} */ action) => (/** @type {MouseEvent} */ event) =>
      event.detail > 1 || this.#play(action);
    const buttons = matches
      .slice(shown, shown + BATCH)
      .map((action) => h("button", { class: "button primary", onclick: press(action) }, action));
    this.#list.append(...buttons);
    const more = matches.length > BATCH ? `${matches.length} moves. Scroll, or type a part of a name.` : "";
    setText(this.#more, this.#typed && !matches.length ? "No legal move has that name." : more);
  }
}
