// Scrolls by script, since a wheel would turn over whichever box or frame is under the pointer.

import { drawnAncestors } from "../../dom/isolated/elements.js";
import { sleep } from "../../shared/waiting.js";
import { targets } from "./targets.js";

/** The page hears of a scroll, and an editor draws its text, with the next frame. A hidden tab has no frames. */
export const nextFrames = () =>
  Promise.race([
    new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    sleep(TIMING.animation),
  ]);

/** @param {Node} node @returns {node is Element} */
function scrolls(node) {
  if (!(node instanceof Element) || node.scrollHeight <= node.clientHeight + 1) return false;
  // The body's overflow is the window's, unless the root has one of its own.
  if (node === document.body && getComputedStyle(document.documentElement).overflowY === "visible") return false;
  return ["auto", "scroll"].includes(getComputedStyle(node).overflowY);
}

/** Scrolls the target, or the nearest box around it that can be. False if that did not move.
 * @param {string} id @param {"up" | "down" | "top" | "bottom"} where */
export async function scrollTarget(id, where) {
  const element = targets.get(id);
  const box = element && (drawnAncestors(element).find(scrolls) ?? document.scrollingElement);
  if (!box) return false;
  const [from, height, whole] = [box.scrollTop, box.clientHeight, box.scrollHeight];
  box.scrollBy({ top: { up: -height, down: height, top: -whole, bottom: whole }[where], behavior: "instant" });
  const moved = box.scrollTop !== from;
  await nextFrames();
  return moved;
}
