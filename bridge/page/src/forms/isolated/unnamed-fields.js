// Argument names for the fields that have no `name`, because the page's script reads them.

import { attribute, isShown, within } from "../../dom/isolated/elements.js";
import { fieldLabel } from "../../dom/isolated/labels.js";
import { oneLine, slug } from "../../shared/text.js";
import { controlsOf, elementsOf, madeUpNames } from "./fields.js";
import { isPickerSource, pickerSource } from "./two-list-pickers.js";

const FIELD = "input, select, textarea";
const CODE_EDITOR = ".CodeMirror, .ace_editor, .monaco-editor";

/** The elements around the control, up to the first that holds another field too. @param {Control} control */
function wrappersOf(control) {
  const own = [];
  for (let each = control.parentElement; each && !(each instanceof HTMLFormElement); each = each.parentElement) {
    const others = /** @type {Control[]} */ (within(each, FIELD)).filter((field) => field !== control);
    if (others.length) return { own, others };
    own.push(each);
  }
  return { own, others: [] };
}

/** Its label, even one that the markup only puts beside it. @param {Control} control */
export function captionOf(control) {
  const label = fieldLabel(control);
  if (label || control.name) return label;
  const beside = [control, ...wrappersOf(control).own]
    .map((each) => each.previousElementSibling)
    .find((each) => each instanceof HTMLLabelElement && !each.control);
  return oneLine(beside?.textContent).replace(/[\s:*]+$/, "");
}

/** Whether it only takes the keys for an editor or a list, whose value is kept elsewhere. @param {Control} control */
export function isPartOfAWidget(control) {
  if (control.name || control instanceof HTMLSelectElement) return false;
  if (control.closest(CODE_EDITOR)) return true;
  const { others } = wrappersOf(control);
  if (others.some((each) => isPickerSource(each) || pickerSource(each))) return true;
  return control.matches("[role=combobox], [aria-autocomplete]") && others.length > 0 && !others.some(isShown);
}

/**
 * Every unnamed field counts in the numbering, so that one which is hidden or disabled does not rename the others.
 * @param {HTMLFormElement} form
 * @param {Control[]} offered
 */
export function nameFields(form, offered) {
  const taken = new Set(elementsOf(form).map((each) => attribute(each, "name")));
  for (const control of controlsOf(form).filter(({ name }) => !name)) {
    const wanted = slug(captionOf(control)) || "field";
    let key = wanted;
    for (let n = 2; taken.has(key); n++) key = `${wanted}_${n}`;
    taken.add(key);
    if (madeUpNames.has(control) || offered.includes(control)) madeUpNames.set(control, key);
  }
}
