// The person's mouse and keyboard, sent to the tab in order.

import { post } from "./api.js";
import { $, complain } from "./dom.js";

const BUTTONS = ["left", "middle", "right"];
/** @type {Record<string, [string, number]>} */
const EDITS = { deleteContentBackward: ["Backspace", 8], insertLineBreak: ["Enter", 13] };
const DOUBLE_PRESS = 500;
const BATCH = 500;
const PATIENCE = 20_000;

const picture = $("#picture", HTMLImageElement);
// A real text field, because only one of those gets pastes, input methods and a phone's keyboard.
const keys = $("#keys", HTMLTextAreaElement);
/** The size of the tab, in its own pixels. */
export const viewport = { width: 1, height: 1 };

let target = { principal: "", tab: "" };
/** @type {Record<string, any>[]} */
let queue = [];
let sending = false;
let held = false;
let lastEscape = -Infinity;

export const isTyping = () => document.activeElement === keys;

/** Leaving the field first sends a word that is still being composed. @param {string} inputMode */
function focusKeys(inputMode) {
  keys.blur();
  keys.inputMode = inputMode;
  keys.focus({ preventScroll: true });
}

/** For a tap, which must not bring up a phone's keyboard over the picture, nor put it away. */
export function takeKeys() {
  if (!isTyping()) focusKeys("none");
  else if (keys.value) focusKeys(keys.inputMode);
}

/** Says whether the tab is another. What was meant for one tab never reaches the next. @param {typeof target} next */
export function aim(next) {
  if (next.tab === target.tab) return false;
  [target, queue, held] = [next, [], false];
  if (isTyping()) $("#control").focus();
  return true;
}

/** @param {Record<string, any>} gesture */
async function send(gesture) {
  if (!target.tab) return;
  const last = queue.at(-1);
  if (last?.type === gesture.type && gesture.type === "mouseMoved") queue.pop();
  if (last?.type === gesture.type && gesture.type === "mouseWheel") {
    gesture.deltaX += last?.deltaX;
    gesture.deltaY += last?.deltaY;
    queue.pop();
  }
  queue.push(gesture);
  if (sending) return;
  sending = true;
  while (queue.length) {
    const [gestures, to] = [queue.splice(0, BATCH), target];
    await post("input", { gestures }, to, PATIENCE).catch((error) => {
      if (to !== target) return;
      queue = [];
      // A click that closes a popup leaves nothing to take its release.
      if (gestures.some(({ type }) => type === "keyDown" || type === "text" || type === "mousePressed"))
        complain(error);
    });
  }
  sending = false;
}

/** As the DevTools protocol counts them. @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = (event) => +event.altKey + 2 * +event.ctrlKey + 4 * +event.metaKey + 8 * +event.shiftKey;

/** @param {string} type @param {MouseEvent} event @param {object} more */
export function pointAt(type, event, more) {
  const box = picture.getBoundingClientRect();
  if (!box.width) return;
  const x = ((event.clientX - box.left) / box.width) * viewport.width;
  const y = ((event.clientY - box.top) / box.height) * viewport.height;
  send({ type, x, y, buttons: event.buttons & 7, modifiers: modifiersOf(event), ...more });
}

/** @param {MouseEvent} event */
const click = (event) => ({ button: BUTTONS[event.button] ?? "none", clickCount: Math.min(3, event.detail) });

picture.addEventListener("mousedown", (event) => {
  event.preventDefault();
  keys.focus({ preventScroll: true });
  held = true;
  pointAt("mousePressed", event, click(event));
});
// On the window, so that a drag may leave the picture.
addEventListener("mouseup", (event) => {
  if (held) pointAt("mouseReleased", event, click(event));
  held &&= event.buttons > 0;
});
addEventListener("mousemove", (event) => {
  if (held || event.target === picture)
    pointAt("mouseMoved", event, { button: held && event.buttons & 1 ? "left" : "none" });
});
picture.addEventListener("contextmenu", (event) => event.preventDefault());
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  const unit = [1, 32, viewport.height][event.deltaMode];
  pointAt("mouseWheel", event, { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
});

/** @param {KeyboardEvent} event */
function sendKey(event) {
  const { key, code, keyCode } = event;
  const pastes =
    ((event.ctrlKey || event.metaKey) && key.toLowerCase() === "v") || (event.shiftKey && key === "Insert");
  // These come back as text, in an input event.
  if (pastes || event.isComposing || keyCode === 229 || key === "Dead" || key === "Unidentified") return;
  event.preventDefault();
  const down = event.type === "keydown";
  if (down && !event.repeat) {
    if (key === "Escape" && event.timeStamp - lastEscape < DOUBLE_PRESS) return $("#control").focus();
    lastEscape = key === "Escape" ? event.timeStamp : -Infinity;
  }
  // Windows reports AltGr as Ctrl+Alt, which would make a shortcut of "@".
  const modifiers = event.getModifierState("AltGraph") ? modifiersOf(event) & ~3 : modifiersOf(event);
  send({ type: down ? "keyDown" : "keyUp", key, code, windowsVirtualKeyCode: keyCode, modifiers });
}

function sendText() {
  if (keys.value) send({ type: "text", text: keys.value });
  keys.value = "";
}

keys.addEventListener("keydown", sendKey);
keys.addEventListener("keyup", sendKey);
keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || sendText());
keys.addEventListener("compositionend", sendText);
// A phone's keyboard may name no key.
keys.addEventListener("beforeinput", (event) => {
  const [key, windowsVirtualKeyCode] = EDITS[event.inputType] ?? [];
  if (!key || keys.value) return;
  event.preventDefault();
  for (const type of ["keyDown", "keyUp"]) send({ type, key, code: key, windowsVirtualKeyCode });
});
$("#control").onclick = () => focusKeys("text");
