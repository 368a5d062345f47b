// Reads and sets what a field holds.

import { elementsOf, isToggle, keyOf, NOT_FILLED } from "./fields.js";
import { isMachineToken } from "./hidden-tokens.js";
import { chosenOptions, isPickerSource, pick, pickerSource } from "./two-list-pickers.js";

/** @param {Control} control @param {boolean} [initial] the state that the markup gives it */
export function stateOf(control, initial = false) {
  if (control instanceof HTMLSelectElement) {
    const options =
      initial && !pickerSource(control)
        ? [...control.options].filter((o) => o.defaultSelected)
        : chosenOptions(control);
    return JSON.stringify(options.map((o) => o.value));
  }
  if (control instanceof HTMLInputElement && isToggle(control))
    return `${initial ? control.defaultChecked : control.checked}`;
  return initial ? control.defaultValue : control.value;
}

/**
 * `form.reset()` would not do: React keeps a controlled input's default equal to its value, and hears only events.
 * @param {Control} control
 * @param {string} state
 */
export function setState(control, state) {
  if (stateOf(control) === state) return;
  const reach = { bubbles: true, composed: true };
  if (control instanceof HTMLSelectElement) {
    const [chosen, source] = [JSON.parse(state), pickerSource(control)];
    if (source) return pick(source, control, chosen);
    for (const option of control.options) option.selected = chosen.includes(option.value);
  } else if (control instanceof HTMLInputElement && isToggle(control)) {
    if (control.type === "checkbox" || state === "true") return control.click();
    control.checked = false;
  } else {
    control.value = state;
  }
  control.dispatchEvent(new Event("input", reach));
  // Older pages check a field, and enable their button, when a key comes up.
  if (!isToggle(control) && !(control instanceof HTMLSelectElement))
    control.dispatchEvent(new KeyboardEvent("keyup", { ...reach, key: "Unidentified" }));
  control.dispatchEvent(new Event("change", reach));
}

/**
 * Chromium ticks a box without the click that React listens for. This one is no MouseEvent, so it ticks nothing.
 * @param {HTMLFormElement} form
 * @returns {() => void} stops it
 */
export function tellReactOfToggles(form) {
  const stop = new AbortController();
  EventTarget.prototype.addEventListener.call(
    form,
    "change",
    ({ target }) => {
      if (target instanceof HTMLInputElement && isToggle(target))
        target.dispatchEvent(new Event("click", { bubbles: true }));
    },
    { signal: stop.signal, capture: true },
  );
  EventTarget.prototype.addEventListener.call(form, "submit", () => stop.abort(), { signal: stop.signal });
  return () => stop.abort();
}

/** The fields that a person would care about, whether or not they are sent just now. @param {HTMLFormElement} form */
export const fieldsOf = (form) =>
  elementsOf(form).filter((each) => {
    if (!keyOf(each) || !each.matches("input, select, textarea") || isMachineToken(each) || isPickerSource(each))
      return false;
    return each.type === "hidden" ? each.value : !NOT_FILLED.includes(each.type);
  });

export const isChosen = (/** @type {Control} */ control) => !isToggle(control) || stateOf(control) === "true";
export const valuesIn = (/** @type {Control} */ control) =>
  control instanceof HTMLSelectElement
    ? chosenOptions(control).map(({ value }) => value)
    : isChosen(control)
      ? [control.value]
      : [];
