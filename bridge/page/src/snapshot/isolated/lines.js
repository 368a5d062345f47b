// The tree as the lines of a snapshot. The bridge chooses among them, and gives them their references.

import { secretValues } from "../../reading/isolated/secrets.js";
import { partInView } from "./covers.js";
import { pageTree } from "./page-tree.js";
import { destinationOf, nodeFor, numberOf, signatureOf } from "./references.js";
import { CELLS, CONTAINERS, DIALOGS } from "./roles.js";
import { compacted, isPlain } from "./shaping.js";
import { scrollStates } from "./tree.js";

const LONGEST_TEXT = 20_000;
const cut = (/** @type {string} */ text) => (text ? text.slice(0, LONGEST_TEXT).toWellFormed() : "");

/**
 * Each line has the fields of `Line` in tabs/elements.py, in their order.
 * @param {TreeNode[]} nodes
 * @param {Element[]} owners the elements of the document's frames
 * @param {boolean} inDetail whether each cell and each text has a line of its own
 */
function linesOf(nodes, owners, inDetail) {
  /** @type {unknown[][]} */
  const lines = [];
  /** Several runs of text can lie in one element, and only the first line has its reference. @type {Set<Element>} */
  const numbered = new Set();
  /** @param {TreeNode} node @param {number} depth */
  function add(node, depth) {
    const { element, role, usable } = node;
    const staysApart = inDetail && !(node.children.length === 1 && isPlain(node.children[0]));
    const { name, children } = staysApart ? node : compacted(node);
    const saysNothing =
      !name && !usable && !node.states.length && (CELLS.has(role) || (role === "row" && children.length < 2));
    if (saysNothing || (role === "text" && !name)) {
      for (const child of children) add(child, depth);
      return;
    }
    const number = numbered.has(element) ? 0 : numberOf(element);
    numbered.add(element);
    const states = usable && (CONTAINERS.has(role) || CELLS.has(role)) ? ["clickable", ...node.states] : node.states;
    const isLoadable = role === "iframe" && /^https?:/.test(Reflect.get(element, "src") ?? "");
    lines.push([
      depth,
      number,
      signatureOf(node),
      role,
      cut(name),
      isLoadable ? ["has address"] : states,
      cut(node.value),
      node.options?.map(cut) ?? [],
      destinationOf(node),
      usable,
      node.isItem || DIALOGS.has(role),
      node.repeat,
      !!partInView(element),
      role === "iframe" ? owners.indexOf(element) : -1,
    ]);
    for (const child of children) add(child, depth + 1);
  }
  for (const node of nodes) add(node, 0);
  return lines;
}

/** A list that draws only the rows in view leaves the rest of the page's height empty. @param {TreeNode[]} nodes */
function hasUndrawnEnd(nodes) {
  const page = document.scrollingElement;
  if (!page || !scrollStates(page).includes("more below")) return false;
  /** @param {TreeNode[]} these @returns {number} */
  const bottomOf = (these) =>
    these.slice(-20).reduce((lowest, { element, children }) => {
      const own = children.length ? bottomOf(children) : Element.prototype.getBoundingClientRect.call(element).bottom;
      return Math.max(lowest, own);
    }, 0);
  return page.scrollHeight - page.scrollTop - bottomOf(nodes) > 2 * innerHeight;
}

/**
 * As JSON, which crosses to the bridge far faster than a value. Null if the element that is asked for has gone or changed.
 * @param {[number, string] | null} within an element's number and signature
 * @param {Element[]} owners
 */
export function snapshotLines(within, ...owners) {
  const node = within && nodeFor(...within);
  if (within && !node) return "null";
  const { nodes, cover } = node ? { nodes: [node], cover: undefined } : pageTree();
  return JSON.stringify({
    lines: linesOf(nodes, owners, !!node),
    cover: cover ? numberOf(cover) : 0,
    goes_on: !node && !cover && hasUndrawnEnd(nodes),
    secrets: secretValues(),
  });
}

/** Waits for a dialog that is sliding in or fading out, since what it covers depends on where it ends. */
export async function whenStill() {
  const endsSoon = (/** @type {Animation} */ each) =>
    each.playState === "running" && Number(each.effect?.getComputedTiming().endTime) <= TIMING.animation;
  const moves = (/** @type {Animation} */ each) =>
    !(each instanceof CSSTransition) ||
    !/color|shadow|border|outline|background|fill|stroke/.test(each.transitionProperty);
  const deadline = performance.now() + TIMING.animation;
  for (;;) {
    const [running, left] = [
      document.getAnimations().filter((each) => endsSoon(each) && moves(each)),
      deadline - performance.now(),
    ];
    if (!running.length || left <= 0) return;
    const ended = Promise.allSettled(running.map((each) => each.finished));
    await Promise.race([ended, new Promise((done) => setTimeout(done, left))]);
    // The page's own handler for the end of one step often starts the next.
    await new Promise((done) => setTimeout(done));
  }
}
