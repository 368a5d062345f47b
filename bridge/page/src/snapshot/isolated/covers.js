// Leaves out what a modal dialog or an overlay keeps a person from using.

import { drawnAncestors, rootOf } from "../../dom/isolated/elements.js";
import { DIALOGS } from "./roles.js";
import { everyNode, outermost } from "./shaping.js";

/** A page puts these outside the dialog that they belong to. */
const POPUPS = new Set([...DIALOGS, "menu", "listbox", "alert", "status"]);
/** Of the viewport. */
const SMALLEST_OVERLAY = 0.04;
const NODES_TRIED = 40;

/** The part of the element that is in the viewport. @param {Element} element */
export function partInView(element) {
  const box = Element.prototype.getBoundingClientRect.call(element);
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return width > 0 && height > 0 ? { x: left + width / 2, y: top + height / 2, area: width * height } : null;
}

/** The element whose content a positioned one is laid over, if it is large and fills that. @param {Layer} layer */
function scopeOf({ element, position, outer }) {
  if (position !== "fixed" && position !== "absolute") return null;
  const viewport = innerWidth * innerHeight;
  let area = partInView(element)?.area ?? 0;
  // Monaco 0.52 draws its lines on a painted sheet far larger than the window, which the box around it cuts off.
  if (area >= SMALLEST_OVERLAY * viewport && position === "absolute" && outer)
    if (getComputedStyle(outer.element).overflow !== "visible")
      area = Math.min(area, partInView(outer.element)?.area ?? 0);
  if (area < SMALLEST_OVERLAY * viewport) return null;
  const { pointerEvents, backgroundColor, opacity, visibility } = getComputedStyle(element);
  if (pointerEvents === "none" || visibility !== "visible") return null;
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)";
  if (area >= 0.9 * viewport && (position === "fixed" || isPainted)) return document.documentElement;
  if (!isPainted || !(backgroundColor.startsWith("rgba") || +opacity < 1)) return null;
  return outer && area >= 0.9 * (partInView(outer.element)?.area ?? viewport) ? outer.element : null;
}

/** @param {Element} element @param {Element} overlay @returns {"above" | "below" | "apart" | "unknown"} */
function order(element, overlay) {
  const point = partInView(element);
  if (!point) return "unknown";
  const stack = rootOf(element).elementsFromPoint(point.x, point.y);
  const own = stack.indexOf(element);
  if (own < 0) return "unknown";
  // An overlay in another shadow tree is listed as that tree's host.
  const hosts = drawnAncestors(overlay).flatMap((each) =>
    each instanceof ShadowRoot && each !== rootOf(element) ? [each.host] : [],
  );
  const other = stack.findIndex((each) => each === overlay || hosts.includes(each));
  return other < 0 ? "apart" : own < other ? "above" : "below";
}

/** Null if nothing is seen to lie under it, as with a page's background. @param {TreeNode[]} nodes @param {Element} overlay @param {Element} scope */
function withoutCovered(nodes, overlay, scope) {
  /** @type {Map<Layer, boolean>} */
  const known = new Map();
  // Only what is positioned can be drawn over the overlay, and all that is inside that goes with it.
  /** @param {Layer | null} layer @returns {boolean} */
  const isAbove = (layer) => {
    if (!layer) return false;
    if (!known.has(layer)) {
      const { element, outer } = layer;
      const isOver = () => !Node.prototype.contains.call(element, overlay) && order(element, overlay) === "above";
      known.set(layer, element === overlay || isAbove(outer) || isOver());
    }
    return !!known.get(layer);
  };
  const isInScope = (/** @type {Element} */ element) =>
    scope === document.documentElement || Node.prototype.contains.call(scope, element);
  const isFree = (/** @type {TreeNode} */ node) => !isInScope(node.element) || isAbove(node.layer);
  const suspects = [];
  for (const node of everyNode(nodes)) {
    if (!node.children.length && !isFree(node) && partInView(node.element) && suspects.push(node) === NODES_TRIED)
      break;
  }
  const isUnder = (/** @type {TreeNode} */ { element }) =>
    !Node.prototype.contains.call(element, overlay) && order(element, overlay) === "below";
  if (!suspects.some(isUnder)) return null;
  /** @param {TreeNode[]} these @returns {TreeNode[]} */
  const kept = (these) =>
    these.flatMap((node) => {
      const children = kept(node.children);
      return isFree(node) || (DIALOGS.has(node.role) && children.length) ? [{ ...node, children }] : children;
    });
  return kept(nodes);
}

/** @param {TreeNode[]} all @param {Layer[]} layers @returns {{nodes: TreeNode[], cover: Element | undefined}} */
export function uncovered(all, layers) {
  let [nodes, cover] = [all, /** @type {Element | undefined} */ (undefined)];
  for (const layer of layers) {
    const scope = scopeOf(layer);
    const left = scope && withoutCovered(nodes, layer.element, scope);
    if (left) [nodes, cover] = [left, layer.element];
  }
  const dialogs = outermost(nodes, (node) => DIALOGS.has(node.role)).filter((node) => partInView(node.element));
  const modal = dialogs.findLast((node) => node.element.ariaModal === "true");
  if (modal && !cover) return { nodes: outermost(nodes, (node) => POPUPS.has(node.role)), cover: modal.element };
  // Dialogs often share one overlay, so the dialog tells better which of them is open.
  return { nodes, cover: cover && (dialogs.at(-1)?.element ?? cover) };
}

/** The browser's own modal dialog that is on top. Everything outside it is inert. */
export function nativeModal() {
  const hit = (/** @type {Document | ShadowRoot} */ root) => root.elementFromPoint(innerWidth / 2, innerHeight / 2);
  let element = hit(document);
  while (element?.shadowRoot instanceof ShadowRoot) {
    const inner = hit(element.shadowRoot);
    if (!inner || inner === element || rootOf(inner) !== element.shadowRoot) break;
    element = inner;
  }
  // A hit on the backdrop counts as a hit on its dialog.
  const isModal = (/** @type {Node} */ node) => node instanceof HTMLDialogElement && node.matches(":modal");
  const found = element && drawnAncestors(element).find(isModal);
  return /** @type {Element | undefined} */ (found ?? [...document.querySelectorAll("dialog:modal")].at(-1));
}
