import { h, setAttributes, setText } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { button } from "../blocks.js";
import { sentence, sizeText } from "../words.js";
import { droppedItems, pickedItems } from "./files.js";

/** Takes files that are dropped anywhere on the page, or chosen with its buttons. */
export class DropZone {
  #title = h("b");
  #detail = h("p", { class: "quiet" });
  /** @type {HTMLElement[]} */
  #buttons;

  /** @param {(items: import("./files.js").Item[]) => void} take @param {AbortSignal} signal */
  constructor(take, signal) {
    const pickers = [{ multiple: true }, { webkitdirectory: true }].map((kind) => {
      const input = h("input", { type: "file", hidden: true, ...kind });
      input.addEventListener("change", () => {
        const files = [...(input.files ?? [])];
        // Otherwise the same choice again would be no change.
        input.value = "";
        take(pickedItems(files));
      });
      return input;
    });
    this.#buttons = ["Choose a zip or files", "Choose a folder"].map((text, index) =>
      button(text, () => this.#buttons[index].hasAttribute("aria-disabled") || pickers[index].click()),
    );
    const choices = h("div", { class: "buttons" }, ...this.#buttons, ...pickers);
    this.element = h("div", { class: "drop-zone" }, icon("download"), this.#title, this.#detail, choices);

    // A file that misses the zone would make the browser leave the page.
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      /** @param {DragEvent} event */
      const handle = (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        this.element.classList.toggle("over", type === "dragover");
        if (type === "drop" && this.element.isConnected) take(droppedItems(event.dataTransfer));
      };
      addEventListener(type, handle, { signal });
    }
  }

  /** @param {Team} team @param {boolean} isSending */
  show({ refusal, uploads_left: left, upload_size: size }, isSending) {
    const allowance = `A folder, a zip, a tar or loose files, up to ${sizeText(size)}. ${counted(left, "upload")} left for now.`;
    setText(this.#title, refusal ? "You cannot upload now" : "Drop your agent here");
    setText(this.#detail, refusal ? sentence(refusal) : allowance);
    this.element.classList.toggle("refusing", Boolean(refusal));
    for (const one of this.#buttons) setAttributes(one, { "aria-disabled": (Boolean(refusal) || isSending) && "true" });
  }
}
