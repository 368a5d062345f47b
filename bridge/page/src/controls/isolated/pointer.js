// Where the pointer has to go. A point is in pixels from the top left corner of the target.

import { drawnAncestors, FRAMES, isVisible, within } from "../../dom/isolated/elements.js";
import { controlFor, targets } from "./targets.js";

const USABLE = `a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], [onclick], dialog, ${FRAMES}`;
/** How far a control's decoration may reach past it, in pixels. */
const DECORATION_MARGIN = 48;

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/** The part of the element that neither the window nor a box around it cuts off. @param {Element} element */
export function partInView(element) {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  for (const each of drawnAncestors(element)) {
    if (!(each instanceof Element) || (each !== element && each.matches("html, body"))) continue;
    const { overflow, position } = getComputedStyle(each);
    if (each === element || overflow !== "visible") {
      const box = each.getBoundingClientRect();
      [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
      [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
    }
    if (position === "fixed") break;
  }
  return right > left && bottom > top ? new DOMRect(left, top, right - left, bottom - top) : null;
}

/** @param {Element} element */
function bringIntoView(element) {
  const [part, whole] = [partInView(element), element.getBoundingClientRect()];
  // A canvas that is larger than its box stays where it is, since points are measured in the part that shows.
  if (!part || part.height < Math.min(whole.height, 40))
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return partInView(element);
}

/** Whether `hit` belongs to the control: it is in one of its labels, or in a small box that holds no other control.
 * @param {Element} hit @param {Element} control @param {Element[]} labels */
function standsFor(hit, control, labels) {
  const around = drawnAncestors(hit).filter((each) => each instanceof Element);
  const nearest = around.find((each) => labels.includes(each) || each.contains(control) || each.matches(USABLE));
  if (!nearest || labels.includes(nearest)) return !!nearest;
  if (!nearest.contains(control) || within(nearest, USABLE).some((each) => each !== control)) return false;
  const [outer, inner] = [hit.getBoundingClientRect(), control.getBoundingClientRect()];
  return !hit.contains(control) && control.matches("input, select") && outer.height <= inner.height + DECORATION_MARGIN;
}

/** What `standInPoint` last found. @type {Element | null} */
let standIn = null;

/** For a control that is hidden or covered by its own label or decoration, a point on that. Otherwise null. @param {string} id */
export function standInPoint(id) {
  const control = /** @type {Control | undefined} */ (targets.get(id));
  if (!control?.labels || control.matches(":disabled")) return null;
  const labels = [...control.labels].filter(isVisible);
  for (const each of [control, ...labels]) {
    const part = bringIntoView(each);
    // The middle of a label may be a link, as in "I accept the terms".
    for (const across of each === control ? [0.5] : [0.5, 0.05, 0.95, 0.25, 0.75]) {
      if (!part) break;
      const [x, y] = [part.left + part.width * across, part.top + part.height / 2];
      standIn = elementAt(x, y);
      if (standIn && drawnAncestors(standIn).includes(control)) return null;
      const corner = control.getBoundingClientRect();
      if (standIn && standsFor(standIn, control, labels)) return [x - corner.left, y - corner.top];
    }
  }
  return null;
}

/** False if it has moved, or if something in a document around this one covers it. */
export const isOverStandIn = () => !!standIn?.matches(":hover");

/** What `dropPoint` last found, in the window. @type {[number, number]} */
let droppedAt = [0, 0];

export const isFrameAtDropPoint = () => !!elementAt(...droppedAt)?.matches(FRAMES);

/**
 * Where a drag ends, or why it cannot.
 * @param {string} id @param {{x: number, y: number, in_percent: boolean}} point in the part of the target that shows
 */
export function dropPoint(id, { x, y, in_percent }) {
  const element = targets.get(id);
  const part = element?.isConnected && bringIntoView(element);
  if (!element || !part) return { problem: "the place to drop it is not visible" };
  const [dx, dy] = in_percent ? [(part.width * x) / 100, (part.height * y) / 100] : [x, y];
  if (dx > part.width || dy > part.height)
    return {
      problem: `the place to drop it shows only ${Math.floor(part.width)} by ${Math.floor(part.height)} pixels`,
    };
  const [left, top] = [part.left + Math.min(dx, part.width - 1), part.top + Math.min(dy, part.height - 1)];
  droppedAt = [left, top];
  if (isFrameAtDropPoint()) return { problem: "a frame covers the place to drop it" };
  const corner = element.getBoundingClientRect();
  return { point: [left - corner.left, top - corner.top] };
}

/** False if something in a document around this one is under the pointer. */
export const hasPointer = () => document.documentElement.matches(":hover");

/** Null if it is not something that can be ticked. @param {string} id @returns {boolean | "mixed" | null} */
export function isTicked(id) {
  const element = targets.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  if (control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type))
    return control.indeterminate ? "mixed" : control.checked;
  const state = element.ariaChecked ?? element.ariaPressed;
  return state === null ? null : state === "mixed" ? state : state === "true";
}
