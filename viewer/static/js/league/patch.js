import { h } from "../ui/dom.js";

/**
 * Makes an element's children look like `children`, and keeps the nodes that it can. So the focus, the selection,
 * scroll positions and open `<details>` outlast an update. Siblings are matched by `data-key`, or else by
 * their first class. A kept element takes over its model's `onclick` property, but keeps its other listeners.
 * @param {Element} element @param {import("../ui/dom.js").Child[]} children
 */
export const patch = (element, ...children) => patchChildren(element, h("div", {}, ...children));

/** @param {Node} node */
const identity = (node) =>
  node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key") ?? node.classList[0]}` : "text";

/** @param {Node} parent @param {Node} model */
function patchChildren(parent, model) {
  const spare = [...parent.childNodes];
  const nodes = [...model.childNodes].map((wanted) => {
    const index = spare.findIndex((node) => identity(node) === identity(wanted));
    return index < 0 ? wanted : patchNode(spare.splice(index, 1)[0], wanted);
  });
  for (const node of spare) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {ChildNode} node @param {ChildNode} model */
function patchNode(node, model) {
  if (node instanceof Text && model instanceof Text && node.data !== model.data) {
    // A selection in a log survives only if the new lines are appended.
    if (model.data.startsWith(node.data)) node.appendData(model.data.slice(node.length));
    else node.data = model.data;
  } else if (node instanceof Element && model instanceof Element) {
    for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
      const value = model.getAttribute(name);
      if (name === "open" || value === node.getAttribute(name)) continue;
      if (value === null) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
    if (node instanceof HTMLElement && model instanceof HTMLElement) node.onclick = model.onclick;
    patchChildren(node, model);
  }
  return node;
}
