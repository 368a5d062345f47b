// Django's picker of two lists. What counts is every option of the second, which it selects only as the form leaves.

import { rootOf } from "../../dom/isolated/elements.js";

/** The list of what is not chosen, if this is the list of what is. @param {Control} control */
export function pickerSource(control) {
  if (control.type !== "select-multiple" || !control.id.endsWith("_to") || !control.form) return undefined;
  const source = rootOf(control).getElementById(control.id.replace(/_to$/, "_from"));
  return source instanceof HTMLSelectElement && source.name === `${control.name}_old` ? source : undefined;
}

/** @param {Control} control */
export function isPickerSource(control) {
  const other = control.id.endsWith("_from") && rootOf(control).getElementById(control.id.replace(/_from$/, "_to"));
  return other instanceof HTMLSelectElement && pickerSource(other) === control;
}

/** The options that the form will send. @param {HTMLSelectElement} select */
export const chosenOptions = (select) => [...(pickerSource(select) ? select.options : select.selectedOptions)];

/** @param {HTMLSelectElement} source @param {HTMLSelectElement} target @param {string[]} values */
export function pick(source, target, values) {
  for (const list of [target, source]) {
    for (const option of list.options) option.selected = values.includes(option.value) === (list === source);
    list.selectedOptions[0]?.dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
  }
}
