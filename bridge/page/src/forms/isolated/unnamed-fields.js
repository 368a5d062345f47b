// Argument names for the fields that have no `name`, because the page's script reads them.

import { attribute, isShown, within } from "../../dom/isolated/elements.js";
import { fieldLabel } from "../../dom/isolated/labels.js";
import { remembered } from "../../dom/isolated/remembered.js";
import { numbering, oneLine, slug } from "../../shared/text.js";
import { controlsOf, elementsOf, madeUpNames } from "./fields.js";
import { isPickerSource, pickerSource } from "./two-list-pickers.js";

const FIELD = "input, select, textarea";
const CODE_EDITOR = ".CodeMirror, .ace_editor, .monaco-editor";

const fieldsIn = remembered((/** @type {Element} */ box) => /** @type {Control[]} */ (within(box, FIELD)));
const holdsAPicker = remembered((/** @type {Element} */ box) =>
  fieldsIn(box).some((each) => isPickerSource(each) || pickerSource(each)),
);

/** The elements around the control that are its own, and the first that it shares with another field. @param {Control} control */
function wrappersOf(control) {
  const own = [];
  for (let each = control.parentElement; each && !(each instanceof HTMLFormElement); each = each.parentElement) {
    if (fieldsIn(each).length > 1) return { own, shared: each };
    own.push(each);
  }
  return { own };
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
  const { shared } = wrappersOf(control);
  if (!shared || holdsAPicker(shared)) return !!shared;
  const isAlone = () => !fieldsIn(shared).some((each) => each !== control && isShown(each));
  return control.matches("[role=combobox], [aria-autocomplete]") && isAlone();
}

/**
 * Every unnamed field counts in the numbering, so that one which is hidden or disabled does not rename the others.
 * @param {HTMLFormElement} form
 * @param {Control[]} offered
 */
export function nameFields(form, offered) {
  const taken = new Set(elementsOf(form).map((each) => attribute(each, "name")));
  const isOffered = new Set(offered);
  const unique = numbering(taken, (name, n) => `${name}_${n}`);
  for (const control of controlsOf(form).filter(({ name }) => !name)) {
    const key = unique(slug(captionOf(control)) || "field");
    taken.add(key);
    if (madeUpNames.has(control) || isOffered.has(control)) madeUpNames.set(control, key);
  }
}
