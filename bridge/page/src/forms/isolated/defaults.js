// Puts a form back to its defaults, which keeps one call's values out of the next.

import { navigationEntry } from "../../dom/isolated/document.js";
import { attribute } from "../../dom/isolated/elements.js";
import { emit } from "../../shared/channel.js";
import { controlsOf, isOrdinary, isToggle, keyOf } from "./fields.js";
import { setState, stateOf } from "./state.js";

/** For each control that a call or a person has changed: its state before, and the state they left it in.
 * @type {WeakMap<Control, {before: string, left: string}>} */
const edits = new WeakMap();
/** The prefilled state of each control whose form has since saved another. @type {WeakMap<Control, string>} */
const savedOver = new WeakMap();
/** @type {WeakSet<HTMLFormElement>} */
const usedForms = new WeakSet();

/**
 * Undoes what earlier calls and people entered. What the page itself has put there since is its default, and stays.
 * @param {HTMLFormElement} form
 * @param {Control[]} [spared] those that stay as they are
 */
export function restoreDefaults(form, spared = []) {
  // After back or forward the browser has put the last submission's values into a document that never saw the call.
  const refilled = !usedForms.has(form) && navigationEntry()?.type === "back_forward";
  usedForms.add(form);
  // In an ordinary form the spared controls are now a person's draft, which the next call leaves too.
  if (isOrdinary(form)) for (const control of spared) edits.delete(control);
  const controls = controlsOf(form).filter((control) => !spared.includes(control));
  const wanted = controls.map((control) => {
    const state = refilled ? stateOf(control, true) : defaultOf(control);
    edits.delete(control);
    return state === stateOf(control) ? undefined : state;
  });
  if (wanted.some((state) => state !== undefined)) emit("restoring");
  controls.forEach((control, n) => wanted[n] !== undefined && setState(control, wanted[n]));
}

/** The state that the control starts the next call in. @param {Control} control */
export function defaultOf(control) {
  const edit = edits.get(control);
  return edit?.left === stateOf(control) ? edit.before : stateOf(control);
}

/** The site has taken what the form holds, so what the page had filled in is out of date. @param {HTMLFormElement} form */
export function noteSaved(form) {
  const controls = controlsOf(form);
  const showsARecord = controls.some(
    (control) => !isToggle(control) && !(control instanceof HTMLSelectElement) && defaultOf(control),
  );
  for (const control of controls) {
    const before = defaultOf(control);
    let prefilled = !!before;
    if (isToggle(control)) prefilled = before === "true" || showsARecord;
    if (control instanceof HTMLSelectElement)
      prefilled = showsARecord || ![[], [control.options[0]?.value]].some((none) => JSON.stringify(none) === before);
    if (prefilled && before !== stateOf(control)) savedOver.set(control, before);
    else savedOver.delete(control);
  }
}

/** The fields that a call leaves out, and that would undo an earlier one. @param {HTMLFormElement} form @param {string[]} given */
export function staleFields(form, given) {
  const stale = controlsOf(form).filter(
    (control) => !control.disabled && savedOver.get(control) === defaultOf(control),
  );
  return [...new Set(stale.map((control) => keyOf(control).toWellFormed()))].filter(
    (name) => name && !given.includes(name),
  );
}

/** Gives a lookup of each control's state as it is now. For one that is added later, that is its markup's.
 * @param {HTMLFormElement} form */
function rememberStates(form) {
  const states = new Map(controlsOf(form).map((control) => [control, stateOf(control)]));
  return (/** @type {Control} */ control) => states.get(control) ?? stateOf(control, true);
}

/**
 * Notes the form's state now; the function that it returns records what has changed since.
 * @param {HTMLFormElement} form
 */
export function trackEdits(form) {
  const stateBefore = rememberStates(form);
  return () => {
    for (const control of controlsOf(form)) {
      const first = edits.get(control)?.before ?? stateBefore(control);
      if (first !== stateOf(control)) edits.set(control, { before: first, left: stateOf(control) });
    }
  };
}

/**
 * Notes the form's state now; the function that it returns gives the controls of each field that has changed since.
 * @param {HTMLFormElement} form
 */
export function trackChanges(form) {
  const stateBefore = rememberStates(form);
  return () => {
    const controls = controlsOf(form);
    const changed = controls.filter((control) => stateBefore(control) !== stateOf(control));
    const groups = new Set(changed.filter(({ type }) => type === "radio").map(keyOf));
    return controls.filter((control) => changed.includes(control) || groups.has(keyOf(control)));
  };
}

/** Records what a person enters into a declared form between calls. In an ordinary one it is their draft, and stays. */
export function trackTyping() {
  /** @type {(() => void) | undefined} */
  let record;
  addEventListener(
    "focusin",
    (event) => {
      const { form } = /** @type {Control} */ (event.composedPath()[0]);
      record = form instanceof HTMLFormElement && attribute(form, "toolname") ? trackEdits(form) : undefined;
    },
    true,
  );
  addEventListener("input", (event) => event.isTrusted && record?.());
}
