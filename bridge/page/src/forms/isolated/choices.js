// What a list, or a group of boxes, offers to choose from.

import { fieldLabel } from "../../dom/isolated/labels.js";
import { remembered } from "../../dom/isolated/remembered.js";
import { says } from "../../reading/isolated/words.js";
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

const controlBefore = remembered(
  (/** @type {HTMLFormElement} */ form) => new Map(controlsOf(form).map((each, n, all) => [each, all[n - 1]])),
);

/** Whether an earlier field seems to decide this list's options, as a country does a city's. @param {Control} control */
export function isDependent(control) {
  if (!(control instanceof HTMLSelectElement) || !control.form) return false;
  const earlier = controlBefore(control.form).get(control);
  if (!earlier) return false;
  const isBare = [...control.options].filter(({ value }) => value).length < 2;
  return (
    isBare ||
    earlier.matches("[onchange], [oninput], [hx-get], [hx-post]") ||
    control.autocomplete.includes("address-level") ||
    says(WORDS.caution.dependent_lists, control.name)
  );
}

/** A list that the page keeps disabled until an earlier field has brought its options. @param {Control} control */
export const awaitsOptions = (control) =>
  control instanceof HTMLSelectElement && control.disabled && control.options.length < 2 && isDependent(control);
