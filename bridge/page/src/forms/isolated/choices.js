// What a list, or a group of boxes, offers to choose from.

import { fieldLabel } from "../../dom/isolated/labels.js";
import { oneLine } from "../../shared/text.js";
import { controlsOf, isToggle } from "./fields.js";
import { pickerSource } from "./two-list-pickers.js";

/** What there is to choose from, as values and labels. Undefined for a field that is typed in or only ticked. @param {Control[]} controls */
export function choicesOf(controls) {
  const [first] = controls;
  if (controls.length === 1 && first instanceof HTMLSelectElement) {
    const options = [...first.options, ...(pickerSource(first)?.options ?? [])].filter(
      (option) => !option.matches(":disabled"),
    );
    const choices = options.map(({ value, label }) => [value, oneLine(label)]);
    return pickerSource(first) ? choices.sort() : choices; // A picker's order follows what is chosen.
  }
  const isSwitch =
    controls.length === 1 &&
    first.type === "checkbox" &&
    /^(on|1|true|yes|y|)$/i.test(first.value) &&
    !/select|\[\]$/.test(first.name);
  return controls.every(isToggle) && !isSwitch ? controls.map((each) => [each.value, fieldLabel(each)]) : undefined;
}

/** Whether an earlier field may decide this list's options, as a country does a city's. No markup says which does.
 * @param {Control} control */
export const isDependent = (control) =>
  control instanceof HTMLSelectElement && !!control.form && controlsOf(control.form)[0] !== control;

/** A list that the page keeps disabled until an earlier field has brought its options. @param {Control} control */
export const awaitsOptions = (control) =>
  control instanceof HTMLSelectElement && control.disabled && control.options.length < 2 && isDependent(control);
