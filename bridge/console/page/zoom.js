// Enlarging the picture, and moving about in it. The tab itself is not changed.

import { $ } from "./dom.js";

const MOST = 5;
const STEP = 2.5;

const frame = $("#frame");
const picture = $("#picture");
let zoom = 1;

/** What is at `x`, `y` on the screen stays there. @param {number} factor @param {number} x @param {number} y */
export function zoomBy(factor, x, y) {
  const before = picture.getBoundingClientRect();
  zoom = Math.max(1, Math.min(MOST, zoom * factor));
  $("#stage").style.setProperty("--zoom", String(zoom));
  $("#zoom").ariaPressed = String(zoom > 1);
  if (!before.width) return;
  const after = picture.getBoundingClientRect();
  const grown = after.width / before.width;
  frame.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
}

/** Moves as far as the picture goes, and returns the rest. @param {number} x @param {number} y */
export function pan(x, y) {
  const within = (/** @type {number} */ by, /** @type {number} */ at, /** @type {number} */ most) =>
    Math.max(-at, Math.min(most - at, by));
  const left = within(x, frame.scrollLeft, frame.scrollWidth - frame.clientWidth);
  const top = within(y, frame.scrollTop, frame.scrollHeight - frame.clientHeight);
  frame.scrollBy(left, top);
  return [x - left, y - top];
}

export const fit = () => zoomBy(1 / MOST, 0, 0);

$("#zoom").onclick = () => {
  const { left, top, width } = frame.getBoundingClientRect();
  if (zoom > 1) fit();
  else zoomBy(STEP, left + width / 2, top);
};
