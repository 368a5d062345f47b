// The tree as the lines of a snapshot. The bridge chooses among them, and gives them their references.

import { secretValues } from "../../reading/isolated/secrets.js";
import { partInView } from "./covers.js";
import { rowsThatMayHave, watchedRows } from "./long-lists.js";
import { pageTree } from "./page-tree.js";
import { destinationOf, nodeFor, numberOf, signatureOf } from "./references.js";
import { CELLS, DIALOGS } from "./roles.js";
import { compacted, isPlain } from "./shaping.js";
import { scrollStates } from "./tree.js";

const HEADS = new Set(["link", "heading", "clickable"]);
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
  /** @param {TreeNode} node @param {number} depth @param {boolean} [headsItem] */
  function add(node, depth, headsItem = false) {
    const { element, role, usable } = node;
    const staysApart = inDetail && !(node.children.length === 1 && isPlain(node.children[0]));
    const { name, children } = staysApart ? node : compacted(node);
    const saysNothing = !name && !usable && !node.states.length && !node.value && role !== "iframe";
    if (saysNothing && (CELLS.has(role) || role === "text" || !children.length)) {
      for (const child of children) add(child, depth);
      return;
    }
    // An item that begins with its title or its link needs no line of its own.
    if (saysNothing && node.isItem && !inDetail && (children.length === 1 || HEADS.has(children[0].role))) {
      children.forEach((child, n) => void add(child, n ? depth + 1 : depth, !n));
      return;
    }
    const number = numbered.has(element) ? 0 : numberOf(element);
    numbered.add(element);
    const states = node.isClickable && role !== "clickable" ? ["clickable", ...node.states] : node.states;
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
      headsItem || node.isItem || DIALOGS.has(role),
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
 * @param {{within: [number, string] | null, rows: "all" | "watched", find: string}} asked `within` is an element's number and signature
 * @param {Element[]} owners
 */
export function snapshotLines({ within, rows, find }, ...owners) {
  const node = within && nodeFor(...within);
  if (within && !node) return "null";
  const chooseRows = rows === "watched" ? watchedRows : find ? rowsThatMayHave(find) : undefined;
  const { nodes, cover, isAbridged } = node
    ? { nodes: [node], cover: undefined, isAbridged: false }
    : pageTree(chooseRows);
  return JSON.stringify({
    lines: linesOf(nodes, owners, !!node),
    cover: cover ? numberOf(cover) : 0,
    goes_on: !node && !cover && !isAbridged && !find && hasUndrawnEnd(nodes),
    is_abridged: isAbridged,
    secrets: secretValues(),
  });
}
