// Describes an element by what a person sees of it, so that it can be found on another day and among other rows.

import { CELLS, DIALOGS } from "./roles.js";
import { everyNode, textIn } from "./shaping.js";

const isContext = (/** @type {TreeNode} */ node) => node.isItem || DIALOGS.has(node.role);
const kindOf = (/** @type {TreeNode} */ node) =>
  node.role === "row" ? "row" : DIALOGS.has(node.role) ? "dialog" : "card";

/** A row has a text for each cell, and a card or a dialog one for each thing in it. @param {TreeNode} node */
export function cellsOf(node) {
  const texts = node.children.map((child) => textIn(child) || child.value);
  return node.role === "row" ? texts : [node.name, ...texts].filter(Boolean);
}

/** Each node, with the nearest row, card or dialog that it is or is in. @param {TreeNode[]} nodes @param {TreeNode} [context] @returns {[TreeNode, TreeNode | undefined][]} */
const withContexts = (nodes, context) =>
  nodes.flatMap((node) => {
    const own = isContext(node) ? node : context;
    return [[node, own], ...withContexts(node.children, own)];
  });

/** A row or a card is known by its cells, and any other clickable box by its words. @param {TreeNode} node */
const nameOf = (node) => (isContext(node) ? "" : node.name || (node.isClickable ? textIn(node) : ""));

/** @param {TreeNode[]} nodes @param {(node: TreeNode) => boolean} isIt @returns {Description | null} */
export function describe(nodes, isIt) {
  const [node, context] = withContexts(nodes).find(([each]) => isIt(each)) ?? [];
  if (!node) return null;
  return {
    role: node.role,
    name: nameOf(node),
    within: context ? { kind: kindOf(context), cells: cellsOf(context) } : null,
  };
}

/** Every node that fits. Each of the description's cells must be the whole text of a cell, in any column. @param {TreeNode[]} nodes @param {Description} description */
export function matching(nodes, { role, name, within }) {
  const fits = (/** @type {TreeNode | undefined} */ context) =>
    within ? !!context && kindOf(context) === within.kind && holds(context, within.cells) : true;
  return withContexts(nodes)
    .filter(([node, context]) => node.role === role && nameOf(node) === name && fits(context))
    .map(([node]) => node);
}

/** @param {TreeNode} item @param {string[]} texts */
function holds(item, texts) {
  const cells = cellsOf(item);
  return texts.every((text) => cells.includes(text));
}

/**
 * The rows of each list that has one with all of `texts` as cells. A list's headers count as such a row.
 * @param {TreeNode[]} nodes @param {string[]} texts
 * @param {(item: TreeNode) => unknown} listOf gives the same for the items of one list
 * @returns {{headers: string[], rows: string[][], items: TreeNode[]}[]}
 */
export function listsHolding(nodes, texts, listOf) {
  /** @type {Map<unknown, TreeNode[]>} */
  const lists = new Map();
  for (const node of everyNode(nodes)) {
    if (!node.isItem) continue;
    const list = listOf(node);
    if (!lists.get(list)?.push(node)) lists.set(list, [node]);
  }
  const isHeader = (/** @type {TreeNode} */ { children }) =>
    children.some(({ role }) => role === "columnheader") &&
    children.every((each) => each.role === "columnheader" || (CELLS.has(each.role) && !textIn(each)));
  return [...lists.values()]
    .filter((items) => items.some((item) => holds(item, texts)))
    .map((items) => {
      const header = items.findLast(isHeader);
      return {
        headers: header ? cellsOf(header) : [],
        rows: items.filter((item) => !isHeader(item)).map(cellsOf),
        items,
      };
    });
}
