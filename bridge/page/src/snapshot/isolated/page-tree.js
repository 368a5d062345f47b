// The tree of the whole document, or of one element.

import { nativeModal, uncovered } from "./covers.js";
import { learnListeners } from "./listeners.js";
import { DIALOGS } from "./roles.js";
import { withFirst } from "./shaping.js";
import { Walk } from "./tree.js";

/** An open dialog, or a menu that floats over the page. @param {TreeNode} node */
const comesFirst = ({ role, layer }) =>
  DIALOGS.has(role) ||
  ((role === "menu" || role === "listbox") && ["absolute", "fixed"].includes(layer?.position ?? ""));

/** `cover` is the dialog or overlay that hides the rest. @param {RowChoice} [chooseRows] */
export function pageTree(chooseRows) {
  const modal = nativeModal();
  const root = modal ?? document.body ?? document.documentElement;
  if (!root) return { nodes: [], cover: undefined, isAbridged: false };
  learnListeners();
  const walk = new Walk(chooseRows);
  const { nodes, cover } = uncovered(walk.nodesOf(root), walk.layers);
  return { nodes: withFirst(nodes, comesFirst), cover: cover ?? modal, isAbridged: walk.isAbridged };
}

/** @param {Element} element */
export const treeOf = (element) => new Walk().nodesOf(element);
