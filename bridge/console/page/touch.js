// Fingers on the picture: a tap clicks, a swipe scrolls, two fingers enlarge, and one that rests first drags.

import { $ } from "./dom.js";
import { pointAt, takeKeys, viewport } from "./input.js";
import { pan, zoomBy } from "./zoom.js";

const SLOP = 8;
const RESTING = 500;
const DOUBLE_TAP = 300;
const LEFT = { button: "left", buttons: 1, clickCount: 1 };

const picture = $("#picture");
/** Where each finger last counted. @type {Map<number, PointerEvent>} */
const fingers = new Map();
/** @type {"tap" | "swipe" | "drag" | "pinch"} */
let gesture = "tap";
/** @type {PointerEvent} */
let began;
/** @type {PointerEvent | null} */
let lastTap = null;

/** @param {PointerEvent} a @param {PointerEvent} b */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {PointerEvent} event */
function down(event) {
  if (fingers.size && gesture === "drag") return;
  fingers.set(event.pointerId, (began = event));
  gesture = fingers.size > 1 ? "pinch" : "tap";
}

/** @param {PointerEvent} event */
function move(event) {
  const last = fingers.get(event.pointerId);
  if (!last || (gesture === "tap" && apart(event, began) < SLOP)) return;
  fingers.set(event.pointerId, event);
  if (gesture === "tap") {
    gesture = event.timeStamp - began.timeStamp < RESTING ? "swipe" : "drag";
    if (gesture === "drag") pointAt("mousePressed", began, LEFT);
  }
  const [x, y] = [last.clientX - event.clientX, last.clientY - event.clientY];
  const other = [...fingers.values()].find((each) => each !== event);
  if (gesture === "drag") pointAt("mouseMoved", event, { ...LEFT, clickCount: 0 });
  else if (gesture === "swipe") scroll(pan(x, y));
  else if (other && apart(last, other)) {
    zoomBy(
      apart(event, other) / apart(last, other),
      (event.clientX + other.clientX) / 2,
      (event.clientY + other.clientY) / 2,
    );
    pan(x / 2, y / 2);
  }
}

/** @param {number[]} by In the screen's pixels. */
function scroll([x, y]) {
  const scale = viewport.width / picture.getBoundingClientRect().width;
  if (x || y) pointAt("mouseWheel", began, { buttons: 0, deltaX: x * scale, deltaY: y * scale });
}

/** @param {PointerEvent} event */
function up(event) {
  if (!fingers.delete(event.pointerId)) return;
  if (gesture === "drag") pointAt("mouseReleased", event, { ...LEFT, buttons: 0 });
  if (gesture !== "tap" || event.type === "pointercancel") return;
  const clickCount =
    lastTap && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP && apart(event, lastTap) < 3 * SLOP ? 2 : 1;
  lastTap = event;
  takeKeys();
  pointAt("mouseMoved", began, { buttons: 0 });
  pointAt("mousePressed", began, { ...LEFT, clickCount });
  pointAt("mouseReleased", began, { ...LEFT, clickCount, buttons: 0 });
}

for (const [type, handle] of Object.entries({
  pointerdown: down,
  pointermove: move,
  pointerup: up,
  pointercancel: up,
})) {
  picture.addEventListener(type, (event) => {
    const pointer = /** @type {PointerEvent} */ (event);
    if (pointer.pointerType === "touch") handle(pointer);
  });
}
// Or the browser would follow a tap with a mouse's events of its own.
picture.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
