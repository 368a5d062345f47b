// Which element of the tree a person's input is for, and how it is described.

import { drawnAncestors } from "../../dom/isolated/elements.js";
import { amongItsLike } from "../../snapshot/isolated/descriptions.js";
import { watchedRows, watchRowOf } from "../../snapshot/isolated/long-lists.js";
import { pageTree } from "../../snapshot/isolated/page-tree.js";
import { placesOf } from "../../snapshot/isolated/surroundings.js";

const TICKED = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/** The tree as it is at one moment. It can still describe an element once the page has changed or removed that. */
export class PageNow {
  #places;
  #byElement;

  /** @param {Element} touched its row is looked at even in a very long list */
  constructor(touched) {
    watchRowOf(touched);
    this.#places = placesOf(pageTree(watchedRows).nodes);
    this.#byElement = Map.groupBy(
      this.#places.map(({ node }) => node),
      (node) => node.element,
    );
  }

  /** @param {Element} element */
  nodeOf(element) {
    const nodes = this.#byElement.get(element);
    return nodes?.find((node) => node.usable) ?? nodes?.[0];
  }

  /** The innermost thing that can be used, or else the innermost that can be read. @param {Element} element */
  nodeAround(element) {
    const nodes = drawnAncestors(element)
      .flatMap(
        (each) =>
          this.nodeOf(each) ??
          (each instanceof HTMLLabelElement && this.nodeOf(/** @type {Element} */ (each.control))) ??
          [],
      )
      .filter((node) => !!node);
    return (
      nodes.find((node) => node.usable) ?? nodes.find((node) => node.isItem || (node.name && !node.children.length))
    );
  }

  /** @param {TreeNode} node @returns {TaughtTarget} */
  target(node) {
    return amongItsLike(/** @type {Place} */ (this.#places.find((each) => each.node === node)), this.#places);
  }
}

/** What a click on it does. @param {TreeNode} node */
export function clickOn({ role, states }) {
  if (!TICKED.has(role)) return "click";
  return states.includes("checked") && !role.endsWith("radio") ? "uncheck" : "check";
}

/** @param {Event} event */
export const elementOf = (event) =>
  /** @type {Element} */ (event.composedPath().find((each) => each instanceof Element) ?? document.documentElement);
