import { form } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { button, note } from "../blocks.js";
import { sentence } from "../words.js";

/** @typedef {import("../../ui/dom.js").Child} Child */
/** @typedef {{label: string, run: (answers: FormData) => Promise<unknown>}} Choice */

/**
 * Shows a card over the page. It closes when a choice has worked, and shows the error otherwise.
 * @param {string} title @param {Child[]} content @param {Choice[]} choices Enter in a field takes the first.
 */
export function openDialog(title, content, ...choices) {
  const failure = h("div", { role: "alert" });
  let isBusy = false;

  /** @param {Choice} choice */
  async function choose({ run }) {
    if (isBusy) return;
    isBusy = true;
    try {
      await run(new FormData(fields));
      dialog.close();
    } catch (error) {
      fill(failure, note("danger", sentence(/** @type {Error} */ (error).message)));
    }
    isBusy = false;
  }

  const [first, ...others] = choices;
  const buttons = h(
    "div",
    { class: "buttons" },
    // It comes first and so has the focus, since one more key press must do no harm.
    button(first ? "Cancel" : "Close", () => dialog.close()),
    ...others.map((choice) => button(choice.label, () => choose(choice))),
    first && h("button", { class: "button primary" }, first.label),
  );
  const fields = form("box", () => choose(first), h("h2", {}, title), ...content, failure, buttons);
  const dialog = h("dialog", { class: "card", "aria-label": title, onclose: () => dialog.remove() }, fields);
  // There, it goes when the page is left.
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
}
