// A number for each element that a snapshot has shown. The bridge makes its references from these.

import { addressOf, attribute } from "../../dom/isolated/elements.js";
import { markOf } from "../../shared/text.js";
import { isEditorsInput } from "./fields.js";
import { watchedRows, watchRowOf } from "./long-lists.js";
import { pageTree, treeOf } from "./page-tree.js";
import { compacted, everyNode } from "./shaping.js";

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
let [last, sweepAt] = [0, 50_000];

/** @param {Element} element */
export function numberOf(element) {
  const known = numbers.get(element);
  if (known) return known;
  if (elements.size > sweepAt) {
    for (const [number, held] of elements) if (!held.deref()) elements.delete(number);
    sweepAt = Math.max(sweepAt, 2 * elements.size);
  }
  numbers.set(element, ++last);
  elements.set(last, new WeakRef(element));
  return last;
}

/** @param {number} number @param {Element} element which stands for that number from now on */
export function renumber(number, element) {
  numbers.set(element, number);
  elements.set(number, new WeakRef(element));
}

/** @param {number} number */
export const elementNumbered = (number) => elements.get(number)?.deref();

/** The name that tells whether it is still the same thing. A container's text may change, unless it is a row or a card. @param {TreeNode} node */
export function lastingName(node) {
  // Ace 1.45 names its input after the row that the cursor is in.
  if (node.role === "textbox" && isEditorsInput(node.element, getComputedStyle(node.element))) return "";
  return node.isItem || node.isClickable ? compacted(node).name : node.name;
}

/** Where a link leads, if that is another page or route. One to "#edit" is a button by another name. @param {TreeNode} node */
export const destinationOf = ({ role, element }) =>
  role === "link" && !/^(#(?![/!])|$)/.test(attribute(element, "href") ?? "") ? addressOf(element) : "";

/** Changes with the node's role or name, and with a link's address. @param {TreeNode} node */
export const signatureOf = (node) => markOf(`${node.role} ${lastingName(node)} ${destinationOf(node)}`);

/** The element's node, if it is still shown with the role and name that it had. @param {number} number @param {string} signature */
export function nodeFor(number, signature) {
  const element = elementNumbered(number);
  if (!element?.isConnected) return undefined;
  watchRowOf(element);
  const findIn = (/** @type {TreeNode[]} */ nodes) => {
    for (const node of everyNode(nodes)) if (node.element === element && signatureOf(node) === signature) return node;
    return undefined;
  };
  // A few names come from outside the element, such as that of a shape with a label beside it.
  return findIn(treeOf(element)) ?? findIn(pageTree(watchedRows).nodes);
}

/** @param {number} number @param {string} signature */
export const isCurrent = (number, signature) => !!nodeFor(number, signature);
