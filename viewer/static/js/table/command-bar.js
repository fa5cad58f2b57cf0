import { arena } from "../arena.js";
import { withQuery } from "../net/api.js";
import { fillOnChange, h, setAttributes } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @type {Command} */
export const STANDINGS = { label: "Standings", icon: "crown", href: "/" };

/** The row of things to do next. Its elements outlast updates, so that a click or the focus is never lost to one. */
export class CommandBar {
  element = h("div", { class: "commands" });
  /** @type {Command[]} */
  #commands = [];

  /** @param {Command[]} commands */
  show(commands) {
    this.#commands = commands;
    const hadFocus = this.element.contains(document.activeElement);
    const looks = commands.map(({ label, primary, href }) => [label, primary, !href]);
    fillOnChange(this.element, looks, () => commands.map((command, index) => this.#build(command, index)));
    commands.forEach(({ href, disabled }, index) =>
      setAttributes(this.element.children[index], { href, "aria-disabled": disabled && "true" }),
    );
    if (hadFocus && !this.element.contains(document.activeElement)) {
      /** @type {HTMLElement | null} */ (this.element.firstElementChild)?.focus({ preventScroll: true });
    }
  }

  /** @param {Command} command @param {number} index */
  #build({ label, icon: symbol, primary, href, downloads }, index) {
    const look = { class: primary ? "button primary" : "button" };
    const content = [symbol && icon(symbol), h("span", {}, label)];
    if (href) return h("a", look, ...content);
    if (downloads) {
      const links = downloads.map((file) => h("a", { href: file.href, download: true }, file.label));
      const menu = h("details", { class: "menu" }, h("summary", look, ...content), h("div", {}, ...links));
      menu.lastElementChild?.addEventListener("click", () => (menu.open = false));
      menu.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
      return menu;
    }
    const onclick = (/** @type {MouseEvent} */ { detail: clicks }) => {
      const { disabled, run } = this.#commands[index];
      // The second half of a double click would land on the button that confirms the first.
      if (!disabled && clicks < 2) run?.();
    };
    return h("button", { ...look, onclick }, ...content);
  }
}

/**
 * Leads to a new game from the position on show. An event's server seats nobody, and leads to its standings instead.
 * @param {Game} game @param {Options} options @param {import("./timeline.js").Timeline} timeline
 * @param {boolean} finished Whether the rules have ended the game, so that nothing can follow its last position.
 * @returns {Command}
 */
export function playFromHere(game, options, { moves, ply, atEnd }, finished) {
  if (arena.event) return STANDINGS;
  const command = { label: "Play from here", icon: "branch" };
  if (finished && atEnd) return { ...command, disabled: true };
  const query = { game: game.name, options: JSON.stringify(options), opening: moves.slice(0, ply).join(" ") };
  return { ...command, href: withQuery("/play", query) };
}
