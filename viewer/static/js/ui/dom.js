/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Sets attributes, and listeners for keys such as `onclick`. False, null and undefined remove an attribute.
 * @param {Element} element @param {Record<string, unknown>} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : `${value}`);
  }
}

/**
 * Replaces an element's children. Strings become text, never markup.
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  fill(element, ...children);
  return element;
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  fill(element, ...children);
  return element;
}

/** Adds a style sheet, unless the page has it. @param {string} name */
export async function loadStyles(name) {
  const href = `/css/${name}.css`;
  if (document.querySelector(`link[href="${href}"]`)) return;
  const link = document.head.appendChild(h("link", { rel: "stylesheet", href }));
  await new Promise((onload, onerror) => Object.assign(link, { onload, onerror })).catch(() => {
    link.remove();
    throw new Error("the server cannot be reached");
  });
}

/**
 * Sets text only if it differs, since even the same text again would be repainted.
 * @param {Element} element @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Refills an element only when `key` has changed, so that focus, selection and typing in it outlast an update.
 * @param {Element} element @param {unknown} key @param {() => Child[]} build
 */
export function fillOnChange(element, key, build) {
  const text = JSON.stringify(key ?? null);
  if (shownKeys.get(element) === text) return;
  shownKeys.set(element, text);
  fill(element, ...build());
}

/**
 * Makes `children` an element's children, leaving alone those already in place.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
