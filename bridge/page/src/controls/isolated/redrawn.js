// Many pages draw a part anew after each key, so the button of a later step is replaced by a copy of itself.

import { drawnAncestors } from "../../dom/isolated/elements.js";
import { treeOf } from "../../snapshot/isolated/page-tree.js";
import { elementNumbered, renumber, signatureOf } from "../../snapshot/isolated/references.js";
import { everyNode } from "../../snapshot/isolated/shaping.js";

/** Each target and the boxes around it, from the inside out. @type {WeakMap<Element, {box: Element, text: string, parts: WeakSet<Node>}[]>} */
const places = new WeakMap();
/** A page that has replaced more boxes than this has gone on to show something else. */
const MOST_REPLACED = 6;

/** @param {Element} element */
const boxesOf = (element) =>
  [...new Set([element, ...drawnAncestors(element)])].filter((each) => each instanceof Element);
/** @param {Element} box @returns {string} */
const textOf = (box) => Reflect.get(Node.prototype, "textContent", box) ?? "";

/** @param {Element} element */
export function notePlace(element) {
  const boxes = boxesOf(element).slice(0, MOST_REPLACED + 1);
  places.set(
    element,
    boxes.map((box) => ({
      box,
      text: textOf(box),
      parts: new WeakSet(Reflect.get(Node.prototype, "childNodes", box)),
    })),
  );
}

/**
 * Whether the element has gone and a copy now has its number. That has its role and name, and is the only such in the
 * nearest box that has stayed. What was replaced along with it reads as it did, so it is no other row's or card's.
 * @param {number} number @param {string} signature
 */
export function passNumberToCopy(number, signature) {
  const element = elementNumbered(number);
  const place = (element && places.get(element)) ?? [];
  const depth = place.findIndex(({ box }) => box.isConnected);
  if (depth < 1) return false;
  const [stayed, replaced] = [place[depth].box, place[depth - 1]];
  const alike = [...everyNode(treeOf(stayed))].filter((node) => signatureOf(node) === signature);
  if (alike.length !== 1) return false;
  const boxes = boxesOf(alike[0].element);
  if (boxes[depth] !== stayed || textOf(boxes[depth - 1]) !== replaced.text) return false;
  // Of two alike, the one that is left is no copy of the one that has gone.
  if (place[depth].parts.has(boxes[depth - 1])) return false;
  renumber(number, alike[0].element);
  return true;
}
