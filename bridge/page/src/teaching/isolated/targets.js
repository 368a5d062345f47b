// Which element of the tree a person's input is for, and how it is described.

import { drawnAncestors } from "../../dom/isolated/elements.js";
import { describe } from "../../snapshot/isolated/matching.js";
import { pageTree } from "../../snapshot/isolated/page-tree.js";
import { numberOf } from "../../snapshot/isolated/references.js";
import { everyNode } from "../../snapshot/isolated/shaping.js";

const TICKED = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/** The tree as it is at one moment. It can still describe an element once the page has changed or removed that. */
export class PageNow {
  #nodes = pageTree().nodes;
  #byElement = Map.groupBy(everyNode(this.#nodes), (node) => node.element);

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
    return {
      number: numberOf(node.element),
      description: /** @type {Description} */ (describe(this.#nodes, (each) => each === node)),
      states: node.states,
      options: node.options ?? [],
    };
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
