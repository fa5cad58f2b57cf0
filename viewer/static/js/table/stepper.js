import { h, setAttributes } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @type {{label: string, icon: string, key: string, by: number}[]} */
const STEPS = [
  { label: "First position", icon: "first", key: "Home", by: -Infinity },
  { label: "Previous move", icon: "previous", key: "ArrowLeft", by: -1 },
  { label: "Next move", icon: "next", key: "ArrowRight", by: 1 },
  { label: "Last position", icon: "last", key: "End", by: Infinity },
];

/** Buttons, a slider and keys that go back and forth through a game. */
export class Stepper {
  #timeline;
  #slider = h("input", { type: "range", min: 0, "aria-label": "Move number" });
  #buttons = STEPS.map((step) =>
    h(
      "button",
      { class: "icon-button", "aria-label": step.label, title: step.label, onclick: () => this.#go(step.by) },
      icon(step.icon),
    ),
  );
  element = h("div", { class: "stepper" }, ...this.#buttons.slice(0, 2), this.#slider, ...this.#buttons.slice(2));

  /** @param {import("./timeline.js").Timeline} timeline @param {AbortSignal} signal */
  constructor(timeline, signal) {
    this.#timeline = timeline;
    this.#slider.addEventListener("input", () => timeline.seek(this.#slider.valueAsNumber));
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  show() {
    const { ply, moves } = this.#timeline;
    setAttributes(this.#slider, {
      max: moves.length,
      "aria-valuetext": ply ? [`Move ${ply}`, moves[ply - 1]].filter(Boolean).join(", ") : "Start",
    });
    this.#slider.value = `${ply}`;
    this.#slider.style.setProperty("--filled", `${moves.length ? ply / moves.length : 0}`);
    // A button that was truly disabled would lose the keyboard's focus on reaching the end.
    STEPS.forEach(({ by }, index) =>
      setAttributes(this.#buttons[index], { "aria-disabled": `${ply === (by < 0 ? 0 : moves.length)}` }),
    );
  }

  /** @param {number} by */
  #go(by) {
    this.#timeline.seek(this.#timeline.ply + by);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = STEPS.find(({ key }) => key === event.key);
    const typing = /** @type {Element} */ (event.target).matches("input:not([type=checkbox]), select");
    if (!step || typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#go(step.by);
  }
}
