import { arena, canRewind } from "../arena.js";
import { withQuery } from "../net/api.js";
import { fillOnChange, h, setAttributes } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @type {Command} */
export const STANDINGS = { label: "Standings", icon: "crown", href: "/" };

/** The row of things to do next. Its elements outlast updates, so that a click or the focus is never lost to one. */
export class CommandBar {
  element = h("div", { class: "commands", tabindex: -1 });
  /** @type {Command[]} */
  #commands = [];
  /** The label of the command that took the first click of a double click. */
  #clicked = "";
  #byKeyboard = false;
  #board;

  /** @param {HTMLElement} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {Command[]} commands */
  show(commands) {
    const { element } = this;
    const focused = [...element.children].findIndex((child) => child.contains(document.activeElement));
    const label = this.#commands[focused]?.label;
    this.#commands = commands;
    const looks = commands.map(({ label, primary, href }) => [label, primary, !href]);
    fillOnChange(element, looks, () => commands.map((command, index) => this.#build(command, index)));
    commands.forEach(({ href, disabled }, index) =>
      setAttributes(element.children[index], { href, "aria-disabled": disabled && "true" }),
    );
    if (label && !element.contains(document.activeElement)) this.#refocus(label);
    if (this.#byKeyboard && document.activeElement === element) this.#board.focus({ preventScroll: true });
  }

  /** Never to a command that nobody chose, since one more key press would run it. @param {string} label */
  #refocus(label) {
    const index = this.#commands.findIndex((command) => command.takesFocus || command.label === label);
    /** @type {HTMLElement} */ (this.element.children[index] ?? this.element).focus({ preventScroll: true });
  }

  /** @param {Command} command @param {number} index */
  #build({ label, icon: symbol, primary, href, downloads }, index) {
    const look = { class: primary ? "button primary" : "button" };
    const content = [symbol && icon(symbol), h("span", {}, label)];
    if (downloads) {
      const links = downloads.map((file) => h("a", { href: file.href, download: true }, file.label));
      const menu = h("details", { class: "menu" }, h("summary", look, ...content), h("div", {}, ...links));
      menu.lastElementChild?.addEventListener("click", () => (menu.open = false));
      menu.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
      return menu;
    }
    const onclick = (/** @type {MouseEvent} */ event) => {
      const { disabled, repeats, run } = this.#commands[index];
      this.#byKeyboard = event.detail === 0;
      if (event.detail < 2) this.#clicked = label;
      // The second half of a double click may land on a command that has only just taken this place.
      const isSlip = event.detail > 1 && !(repeats && label === this.#clicked);
      if (disabled || isSlip) event.preventDefault();
      else run?.();
    };
    return h(href ? "a" : "button", { ...look, onclick }, ...content);
  }
}

/**
 * Leads to a new game from the position on show. An event's server seats nobody, and leads to its standings instead.
 * @param {Game} game @param {Options} options @param {import("./timeline.js").Timeline} timeline
 * @param {boolean} finished Whether the rules have ended the game, so that nothing can follow its last position.
 * @param {{better?: string, room?: string}} more A move to offer in place of the last one on show, and the game's room.
 * @returns {Command[]} Empty where the server cannot start such a game.
 */
export function playFromHere(game, options, { id, moves, ply, atEnd }, finished, { better, room }) {
  if (arena.event) return [STANDINGS];
  if (arena.read_only) return [];
  if (game.loaded && !(canRewind(game) && offersSame(game, options))) return [];
  const command = { label: "Play from here", icon: "branch" };
  if (finished && atEnd && !better) return [{ ...command, disabled: true }];
  const query = { game: game.name, options: JSON.stringify(options), opening: moves.slice(0, ply).join(" "), better };
  return [{ ...command, href: withQuery("/play", { ...query, ...(game.loaded && { from: id, room }) }) }];
}

/**
 * Whether this server has the rules of a loaded game, and lets a visitor play it with these options.
 * @param {Game} game @param {Options} options
 */
const offersSame = ({ digest, choices = {}, options: usual }, options) =>
  digest && Object.entries(options).every(([name, value]) => name in choices || value === usual[name]);
