// Form controls and small blocks that several pages use.

import { announce } from "./announce.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { ownName } from "./preferences.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {[value: string, ...content: Child[]]} Choice */

/**
 * Radio buttons that look like one bar.
 * @param {string} legend @param {string} name @param {Choice[]} choices @param {string} chosen
 */
export function radios(legend, name, choices, chosen, look = "segments") {
  const buttons = choices.map(([value, ...content]) =>
    h("label", {}, h("input", { type: "radio", name, value, checked: value === chosen }), ...content),
  );
  return h("fieldset", { class: "field" }, h("legend", {}, legend), h("div", { class: look }, ...buttons));
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {string} name @param {Choice[]} choices @param {string | null} chosen */
export const select = (name, choices, chosen) =>
  h("select", { name }, ...choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

export function nameField() {
  const input = h("input", {
    name: "name",
    value: ownName.get(),
    maxlength: 64,
    required: true,
    pattern: ".*\\S.*",
    autocomplete: "nickname",
  });
  input.addEventListener("input", () => input.value.trim() && ownName.set(input.value.trim()));
  return field("Your name", input);
}

/**
 * A form that is handled in the page.
 * @param {string} look @param {(data: FormData) => void} submit @param {Child[]} children
 */
export function form(look, submit, ...children) {
  const element = h("form", { class: look }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(new FormData(element));
  });
  return element;
}

/** Text with a button that copies it. @param {string} text @param {string} what */
export function copyable(text, what) {
  // Each word is kept whole, or a line could break between the dashes of a flag.
  const code = h("code", {}, ...text.split(" ").flatMap((word, index) => [index > 0 && " ", h("span", {}, word)]));
  const button = h(
    "button",
    { type: "button", class: "icon-button", "aria-label": `Copy ${what}`, title: "Copy" },
    icon("copy"),
  );
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    // A page shared over plain HTTP has no `navigator.clipboard`.
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    if (!copied && !document.execCommand("copy")) return;
    announce("Copied");
    fill(button, icon("check"));
    setTimeout(() => fill(button, icon("copy")), 1500);
  });
  return h("div", { class: "copyable" }, code, button);
}

/**
 * Buttons that each show one panel.
 * @param {[title: string, panel: HTMLElement][]} panels @param {() => void} [onchange]
 */
export function tabs(panels, onchange) {
  const buttons = panels.map(([title], index) => h("button", { type: "button", onclick: () => open(index) }, title));
  const mark = (/** @type {number} */ chosen) =>
    panels.forEach(([, panel], index) => {
      panel.hidden = index !== chosen;
      buttons[index].setAttribute("aria-pressed", `${index === chosen}`);
    });
  const open = (/** @type {number} */ chosen) => {
    mark(chosen);
    onchange?.();
  };
  mark(0);
  return { bar: h("div", { class: "tabs" }, ...buttons), buttons };
}

/**
 * What stands in for a page or list with nothing to show.
 * @param {string} title @param {string} text @param {Child[]} more
 */
export const emptyState = (title, text, ...more) =>
  h("div", { class: "empty" }, icon("board"), h("h2", {}, title), h("p", {}, text), ...more);

/** @param {string} href @param {string} text */
export const linkButton = (href, text) => h("a", { class: "button primary", href }, text);
