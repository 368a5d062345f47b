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

/** `cover` is the dialog or overlay that hides the rest. */
export function pageTree() {
  const modal = nativeModal();
  const root = modal ?? document.body ?? document.documentElement;
  if (!root) return { nodes: [], cover: undefined };
  learnListeners();
  const walk = new Walk();
  const { nodes, cover } = uncovered(walk.nodesOf(root), walk.layers);
  return { nodes: withFirst(nodes, comesFirst), cover: cover ?? modal };
}

/** @param {Element} element */
export const treeOf = (element) => new Walk().nodesOf(element);
