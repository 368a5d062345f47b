// The element of an act that names none.

import { FRAMES, focused } from "../../dom/isolated/elements.js";
import { treeOf } from "../../snapshot/isolated/page-tree.js";
import { numberOf } from "../../snapshot/isolated/references.js";
import { everyNode } from "../../snapshot/isolated/shaping.js";
import { targets } from "./targets.js";

/**
 * Makes the focused element the target `id`. If that is a frame, `frame` says which of `owners`, and is otherwise -1.
 * @param {string} id @param {Element[]} owners the elements of its frames
 */
export function targetFocus(id, ...owners) {
  const element = focused() ?? document.documentElement;
  targets.set(id, element);
  const found = { number: numberOf(element), frame: owners.indexOf(element) };
  if (element.matches("html, body") || element.matches(FRAMES))
    return { ...found, role: "page", name: (document.title || location.pathname).toWellFormed() };
  const node = [...everyNode(treeOf(element))].find((each) => each.element === element);
  return { ...found, role: node?.role || "element", name: (node?.name ?? "").slice(0, 1000).toWellFormed() };
}

/** @param {Element} element */
export const hasFocus = (element) => element === (focused() ?? document.documentElement);
