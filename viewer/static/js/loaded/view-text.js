import { fillOnChange, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { viewFields } from "./view-fields.js";

/** A longer value gets a smaller font. */
const SHORT_TEXT = 60;

/** The fields of a view as text: in place of the board, or else in the panel. */
export class ViewText {
  #fields = h("dl", { "aria-label": "Position" });
  #secrecy = h("p", { class: "secrecy" }, icon("lock"), "The rest of this game is secret for now.");
  #page = h("div", { class: "text-view" });
  #places;
  #buttons;
  #kind = "";

  /** @param {TablePlaces} places @param {HTMLElement} buttons @param {AbortSignal} signal */
  constructor(places, buttons, signal) {
    this.#places = places;
    this.#buttons = buttons;
    signal.addEventListener("abort", () => [this.#fields, this.#page, buttons].forEach((part) => part.remove()));
  }

  /**
   * @param {Position} position @param {"text" | "board" | "picture"} kind How the position is shown.
   * @param {boolean} [secret] Whether the viewer is kept from what the players see.
   */
  show(position, kind, secret) {
    this.#secrecy.hidden = !secret;
    const fields = viewFields(position);
    fillOnChange(this.#fields, fields, () =>
      fields.map(([name, text]) => h("div", {}, h("dt", {}, name), fieldValue(text))),
    );
    // Text with several lines needs all of the board's place. It keeps it, so that the buttons do not jump about.
    const isDrawing = this.#kind === "drawing" || fields.some(([, text]) => text.includes("\n"));
    this.#arrange(kind === "text" && isDrawing ? "drawing" : kind);
  }

  /** Takes the keyboard's focus, near the buttons. @param {FocusOptions} options */
  focus(options) {
    (this.#kind === "text" ? this.#buttons : this.#fields).focus(options);
  }

  /** @param {"text" | "drawing" | "board" | "picture"} kind */
  #arrange(kind) {
    if (kind === this.#kind) return;
    this.#kind = kind;
    // A picture shows the same as its view, but a screen reader needs the text.
    this.#fields.className = { text: "fields", drawing: "fields", board: "fields brief", picture: "unseen" }[kind];
    this.#fields.tabIndex = kind === "picture" ? -1 : 0;
    const { board, status, panelHead } = this.#places;
    if (kind === "text" || kind === "drawing") {
      this.#page.append(this.#fields, this.#secrecy);
      board.after(this.#page);
    } else {
      this.#page.remove();
      panelHead.after(this.#fields);
    }
    (kind === "text" ? this.#page : status).append(this.#buttons);
  }
}

/** A text of several lines may be a drawing, so its font shrinks and its lines stay whole. @param {string} text */
function fieldValue(text) {
  const lines = text.split("\n");
  if (lines.length === 1) return h("dd", { dir: "auto", class: text.length > SHORT_TEXT && "long" }, text);
  const element = h("dd", { class: "rows" }, text);
  element.style.setProperty("--lines", `${lines.length}`);
  element.style.setProperty("--columns", `${Math.max(1, ...lines.map((line) => line.length))}`);
  return element;
}
