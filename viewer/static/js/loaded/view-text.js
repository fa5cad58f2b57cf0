import { fillOnChange, h } from "../ui/dom.js";
import { viewFields } from "./view-fields.js";

/** The fields of a view as text: in place of the board, or else in the panel. */
export class ViewText {
  #fields = h("dl", { "aria-label": "Position" });
  #page = h("div", { class: "text-view" });
  #places;
  #buttons;

  /** @param {TablePlaces} places @param {HTMLElement} buttons @param {AbortSignal} signal */
  constructor(places, buttons, signal) {
    this.#places = places;
    this.#buttons = buttons;
    signal.addEventListener("abort", () => [this.#fields, this.#page, buttons].forEach((part) => part.remove()));
  }

  /** @param {Position} position @param {"text" | "board" | "picture"} kind How the position is shown. */
  show(position, kind) {
    const fields = viewFields(position);
    fillOnChange(this.#fields, fields, () =>
      fields.map(([name, text]) =>
        h("div", {}, h("dt", {}, name), h("dd", { dir: "auto", class: text.includes("\n") && "rows" }, text)),
      ),
    );
    // A picture shows the same as its view, but a screen reader needs the text.
    const look = { text: "fields", board: "fields brief", picture: "unseen" }[kind];
    if (this.#fields.className === look) return;
    this.#fields.className = look;
    this.#fields.tabIndex = kind === "picture" ? -1 : 0;
    const { board, status, panelHead } = this.#places;
    if (kind === "text") {
      this.#page.append(this.#fields, this.#buttons);
      board.after(this.#page);
    } else {
      this.#page.remove();
      panelHead.after(this.#fields);
      status.append(this.#buttons);
    }
  }
}
