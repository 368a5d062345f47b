// Ends a search as a person would, who does not send one that has already run as they typed.

import { isShown, rootOf } from "../../dom/isolated/elements.js";
import { linesIn } from "../../reading/isolated/alerts.js";
import { pageText } from "../../reading/isolated/rendered.js";
import { buttonKey, defaultButton } from "./chosen-button.js";
import { controlsOf, keyOf, typedFields } from "./fields.js";

/** The page's lines before each call filled its search. @type {WeakMap<Call, string[]>} */
const linesBefore = new WeakMap();

/** @param {Call} call */
export function noteUnfilledPage(call) {
  linesBefore.set(call, linesIn(pageText()));
}

/** The page as it was before the filling, if the filling has changed it. @param {Call} call */
export function linesBeforeReaction(call) {
  const before = linesBefore.get(call);
  return before && !call.lookupFailed && before.join("\n") !== linesIn(pageText()).join("\n") ? before : undefined;
}

/** Whether the page lets the key go on to submit the form. @param {Control} field */
function pressEnter(field) {
  const key = { key: "Enter", code: "Enter", keyCode: 13, which: 13, bubbles: true, cancelable: true, composed: true };
  const send = (/** @type {string} */ type, more = {}) =>
    field.dispatchEvent(new KeyboardEvent(type, { ...key, ...more }));
  const submits = send("keydown") && send("keypress", { charCode: 13 });
  send("keyup");
  return submits;
}

/** @param {Call} call @param {HTMLFormElement} form @param {() => void} submit */
export function finishSearch(call, form, submit) {
  const [button, hasReacted] = [defaultButton(form), !!call.earlierLines];
  const filled = controlsOf(form).filter((each) => call.given.includes(keyOf(each)));
  const field = typedFields(form).findLast((each) => filled.includes(each) && isShown(each));
  const byEnter = !button || (hasReacted && button.type === "submit" && !call.given.includes(buttonKey(form)));
  if (field && byEnter && (!pressEnter(field) || call.leaving)) return;

  // The browser sends no field that lacks a name, so its own submission would only wipe the matches.
  const over = new AbortController();
  if (hasReacted && filled.length && !filled.some(({ name }) => name))
    rootOf(form).addEventListener("submit", (event) => event.preventDefault(), { signal: over.signal });
  submit();
  over.abort();
}
