// Decisions about the tree that need no document: what counts as plain text, and what shares a line.

import { CELLS } from "./roles.js";

const SEPARATOR = " | ";
const MOST_JOINED = 200;

/** Text, and nothing that can be used. @param {TreeNode} node */
export const isPlain = (node) =>
  (node.role === "text" || CELLS.has(node.role)) && !node.usable && !node.children.length && !node.states.length;

/** All the words in a node, in order. @param {TreeNode} node @returns {string} */
export const textIn = (node) =>
  [node.isGuessed ? "" : node.name, ...node.children.map(textIn)].filter(Boolean).join(" ");

/** @param {TreeNode[]} nodes @returns {Generator<TreeNode>} */
export function* everyNode(nodes) {
  const waiting = nodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (let n = node.children.length; n--; ) waiting.push(node.children[n]);
  }
}

/**
 * Splits what is in a control into its words, and the parts that can be used by themselves, such as a tab's close icon.
 * @param {TreeNode[]} nodes
 * @returns {{words: string, pieces: string[], parts: TreeNode[]}}
 */
export function wordsAndParts(nodes) {
  const [words, parts] = [/** @type {string[]} */ ([]), /** @type {TreeNode[]} */ ([])];
  let afterPicture = false;
  const take = (/** @type {TreeNode} */ node) => {
    const isOwn = node.isClickable ? node.isGuessed : node.usable || node.role === "iframe";
    if (isOwn) return void parts.push(node);
    // A picture's text is often its caption once more.
    const isRepeat = afterPicture && node.name === words.at(-1);
    if (node.name && !node.isGuessed && !isRepeat) words.push(...(node.pieces ?? [node.name]));
    afterPicture = node.role === "img";
    node.children.forEach(take);
  };
  nodes.forEach(take);
  return { words: words.join(" "), pieces: words, parts };
}

/**
 * What a container's own line says, and what is left for the lines under it. In a row, each cell of plain text keeps its
 * column. A card takes the text at its ends, and any other container the text that it begins with.
 * @param {TreeNode} node
 * @returns {{name: string, children: TreeNode[]}}
 */
export function compacted(node) {
  const { name, role, children } = node;
  if (name || !children.length) return { name, children };
  if (role === "row") {
    const texts = children.map((cell) => (isPlain(cell) ? cell.name : ""));
    const rest = children.filter((cell) => !isPlain(cell));
    return {
      name: texts
        .slice(0, texts.findLastIndex(Boolean) + 1)
        .join(SEPARATOR)
        .replace(/ {2}/g, " ")
        .trim(),
      children: rest.flatMap((cell) => (CELLS.has(cell.role) && !cell.name && !cell.usable ? cell.children : [cell])),
    };
  }
  const isWhole = node.isItem || node.isClickable;
  const first = children.findIndex((each) => !isPlain(each));
  const last = children.findLastIndex((each) => !isPlain(each) && !each.isItem);
  const hasOneText = children.filter(isPlain).length === 1;
  const [taken, rest] = [/** @type {string[]} */ ([]), /** @type {TreeNode[]} */ ([])];
  let length = 0;
  children.forEach((child, n) => {
    // Text between two controls belongs with one of them, as a label or as part of a sentence.
    const mayJoin = isWhole ? hasOneText || first < 0 || n < first || n > last : n === 0;
    if (mayJoin && isPlain(child) && (!taken.length || length + child.name.length <= MOST_JOINED)) {
      taken.push(child.name);
      length += child.name.length;
    } else rest.push(child);
  });
  return { name: taken.join(SEPARATOR), children: rest };
}

/** The nodes for which `keeps` holds, each with all that is in it. A node that is not kept leaves its place to those. @param {TreeNode[]} nodes @param {(node: TreeNode) => boolean} keeps @returns {TreeNode[]} */
export const outermost = (nodes, keeps) =>
  nodes.flatMap((node) => (keeps(node) ? [node] : outermost(node.children, keeps)));

/** Moves the nodes for which `isFirst` holds to the front, the last of them foremost. @param {TreeNode[]} nodes @param {(node: TreeNode) => boolean} isFirst */
export function withFirst(nodes, isFirst) {
  /** @type {TreeNode[]} */
  const first = [];
  /** @param {TreeNode[]} these @returns {TreeNode[]} */
  const without = (these) =>
    these.filter((node) => {
      if (isFirst(node)) return !first.unshift(node);
      if (node.children.length) node.children = without(node.children);
      return true;
    });
  const rest = without(nodes);
  return [...first, ...rest];
}
