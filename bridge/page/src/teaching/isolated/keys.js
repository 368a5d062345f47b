// A person's keys. Those that edit a field belong to its value, and those that only move the focus are no steps.

import { nextFrames } from "../../controls/isolated/scrolling.js";
import { around, attribute, focused, rootOf } from "../../dom/isolated/elements.js";
import { asksPassword } from "../../reading/isolated/sign-in-fields.js";
import { arriveAt, beforeTyping, entryOf, leaveField, textIn } from "./fields.js";
import { amend, begin, keepIfThePageReacts, latestStep, withdraw } from "./steps.js";
import { clickOn, elementOf, PageNow } from "./targets.js";

const NO_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified)$/;
const MOVES_THE_CARET = /^(Arrow\w+|Home|End|Page\w+)$/;
const EDITS = /^([vxzy]|Backspace|Delete)$/i;

/** @param {KeyboardEvent} event */
const hasCommand = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;

/** As an act names it. @param {KeyboardEvent} event */
function nameOf(event) {
  const { key, altKey, shiftKey, ctrlKey, metaKey } = event;
  const held = [
    (ctrlKey || metaKey) && "ControlOrMeta",
    altKey && "Alt",
    shiftKey && (key.length > 1 || ctrlKey || metaKey) && "Shift",
  ];
  return [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (!event.key || event.isComposing || NO_KEYS.test(event.key)) return;
  const element = elementOf(event);
  if (entryOf(element)) inAField(event, element);
  else elsewhere(event, element);
}

/** @param {KeyboardEvent} event @param {Element} field */
async function inAField(event, field) {
  const { key } = event;
  const at = arriveAt(field);
  const isOneLine = at.entry === "line" || at.entry === "picker";
  const picksFromAList = at.entry === "line" && /^Arrow(Up|Down)$/.test(key) && attribute(field, "type") !== "number";
  if (MOVES_THE_CARET.test(key) && !picksFromAList) return;
  if (hasCommand(event) && /^[ac]$/i.test(key)) return;
  const isForThePage = hasCommand(event)
    ? !EDITS.test(key)
    : at.entry !== "code" && (picksFromAList || /^(Enter|Tab|Escape|F\d+)$/.test(key));
  if (!isForThePage) return beforeTyping(field);

  leaveField();
  const option = key === "Enter" ? activeOption(field) : undefined;
  if (option) return void begin(field, { action: "click", target: option, ends_a_choice: true });
  const before = textIn(field);
  const is_idle = !(key === "Enter" && (isOneLine || hasCommand(event)));
  const target = (key === "Enter" && isOneLine && withSuggestion(field)) || at.target;
  const step = begin(field, { action: "press", text: nameOf(event), target, is_idle });
  if (!is_idle || at.entry === "choice") return;
  if (key === "Escape" || picksFromAList) return keepIfThePageReacts(step);
  await nextFrames();
  // In a box for several lines, Enter adds a line unless the page takes it as "send".
  if (!isOneLine && field.isConnected && textIn(field).length > before.length) {
    withdraw(step);
    if (latestStep() === step) {
      Object.assign(arriveAt(field), { held: before });
      beforeTyping(field);
    }
  } else if (event.defaultPrevented || !field.isConnected) amend(step, { is_idle: false });
}

/** The field as it is now, if its list suggests the very text that was typed. @param {Element} field */
function withSuggestion(field) {
  if (!around(field, "[aria-controls], [aria-owns]")) return undefined;
  const page = new PageNow(field);
  const node = page.nodeOf(field);
  const target = node && page.target(node);
  return target?.suggestion ? target : undefined;
}

/** The suggestion that Enter is about to take. Its text says which one it is, where a count of arrow keys would not. @param {Element} field */
function activeOption(field) {
  const option = rootOf(field).getElementById(attribute(field, "aria-activedescendant") ?? "");
  if (!option) return undefined;
  const page = new PageNow(option);
  const node = page.nodeOf(option);
  return node?.usable ? page.target(node) : undefined;
}

/** @param {KeyboardEvent} event @param {Element} element */
async function elsewhere(event, element) {
  const { key } = event;
  // Such a key may be part of a password, typed before its field had the focus.
  if (key.length === 1 && (latestStep()?.problem === "field" || (key !== " " && asksPassword()))) return;
  leaveField();
  if (key === "Tab") return;
  const page = new PageNow(element);
  const node = element.matches("html, body") ? undefined : page.nodeOf(element);
  const target = node && page.target(node);
  const clicks =
    key === " "
      ? "button, summary, input"
      : key === "Enter"
        ? "button, summary, a[href], input:not([type=checkbox], [type=radio])"
        : "";
  if (node && clicks && element.matches(clicks) && !element.matches("[readonly]") && !hasCommand(event))
    return void begin(element, { action: clickOn(node), target });

  const step = begin(element, { action: "press", text: nameOf(event), target, is_idle: true });
  keepIfThePageReacts(step);
  if (!element.matches("input[type=radio]")) return;
  // An arrow key ticks the next button of the group.
  await nextFrames();
  const ticked = focused() !== element && page.nodeOf(focused() ?? element);
  if (ticked && ticked.role === "radio")
    amend(step, { action: "check", text: "", target: page.target(ticked), is_idle: false });
}

/** For `beforeinput`, `paste` and `cut`. @param {Event} event */
export function onEdit(event) {
  const [field, step] = [elementOf(event), latestStep()];
  if (/^insert(LineBreak|Paragraph)$/.test(/** @type {InputEvent} */ (event).inputType ?? "")) return;
  if (entryOf(field)) return void beforeTyping(field);
  if (event.type !== "beforeinput") return;
  // A closed shadow tree hides its field, which may be one for a password.
  if (step?.action === "press") withdraw(step);
  if (step?.problem !== "field") begin(field, { action: "type", problem: "field" });
}
