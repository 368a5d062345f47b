// Finds and reads elements, across shadow trees.

import { remembered } from "./remembered.js";

// A control named "elements" or "reset" hides the form's own member of that name, so members come from prototypes.
export const attribute = (/** @type {Element} */ element, /** @type {string} */ name) =>
  Element.prototype.getAttribute.call(element, name);

export const isVisible = (/** @type {Element} */ element) => element.checkVisibility({ visibilityProperty: true });
export const within = (/** @type {Element} */ element, /** @type {string} */ selector) => [
  ...Element.prototype.querySelectorAll.call(element, selector),
];
export const around = (/** @type {Element} */ element, /** @type {string} */ selector) =>
  Element.prototype.closest.call(element, selector);
export const rootOf = (/** @type {Element} */ element) =>
  /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
export const isShown = (/** @type {Element} */ element) =>
  Element.prototype.checkVisibility.call(element, { visibilityProperty: true });

export const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";

export const FRAMES = "iframe, frame, embed, object, fencedframe";

/** The elements of one tree that have an open shadow tree, from `root` down. */
export const hostsIn = remembered((/** @type {Document | Element | ShadowRoot} */ root) => {
  const hosts = [];
  // A walker is several times faster than a list of all elements, which matters on a page with 50,000 of them.
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let each = /** @type {any} */ (root); each; each = walker.nextNode()) {
    if (each.shadowRoot instanceof ShadowRoot) hosts.push(/** @type {Element & {shadowRoot: ShadowRoot}} */ (each));
  }
  return hosts;
});

/** `root` and the open shadow trees inside it. @param {Document | Element | ShadowRoot} root @returns {(Document | Element | ShadowRoot)[]} */
export const treesIn = (root) => [root, ...hostsIn(root).flatMap(({ shadowRoot }) => treesIn(shadowRoot))];

/** @param {string} selector @param {Document | Element} root */
export const everywhere = (selector, root = document) =>
  treesIn(root).flatMap((tree) => [...tree.querySelectorAll(selector)]);

/** The node and all that it is drawn inside of. @param {Node} node */
export function drawnAncestors(node) {
  const nodes = [];
  // A form's field can be named "parentNode".
  for (let each = /** @type {any} */ (node); each; ) {
    nodes.push(each);
    each =
      each instanceof ShadowRoot
        ? each.host
        : ((each instanceof HTMLFormElement ? null : each.assignedSlot) ??
          Reflect.get(Node.prototype, "parentNode", each));
  }
  return nodes;
}

/** @param {Element} link */
export function addressOf(link) {
  const url = URL.parse(attribute(link, "href") ?? "", link.baseURI);
  if (!url || ["javascript:", "data:"].includes(url.protocol)) return "";
  url.username = url.password = "";
  return url.href.slice(0, 2000);
}

export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
