// What became of a form that was sent: whether it is still there, still holds its values, or is marked as wrong.
// The site's reply may be a new document, so what is remembered of the form is plain data.

import { attribute, everywhere, isShown, rootOf } from "../../dom/isolated/elements.js";
import { buttonLabel, fieldLabel } from "../../dom/isolated/labels.js";
import { MARKED_INVALID } from "../../reading/isolated/alerts.js";
import { markOf } from "../../shared/text.js";
import { controlsOf, elementsOf, isSecret, isToggle, keyOf, submitButtons } from "./fields.js";
import { isMachineToken } from "./hidden-tokens.js";
import { valuesIn } from "./state.js";

const nameOf = (/** @type {Control} */ control) => (control.name || fieldLabel(control)).toWellFormed();
const isTyped = (/** @type {Control} */ control) => !isToggle(control) && !(control instanceof HTMLSelectElement);
const hasValue = (/** @type {Control} */ control) => valuesIn(control).some(Boolean);
const heldBy = (/** @type {Control} */ control) => markOf(JSON.stringify([nameOf(control), valuesIn(control)]));

/** The fields that show best whether the page took the form. A reset leaves a list with a value too.
 * @param {HTMLFormElement} form @param {string[]} given the fields that the call filled */
export function tellingFields(form, given) {
  const filled = controlsOf(form).filter((each) => hasValue(each) && !isSecret(each));
  const own = filled.filter((each) => given.includes(keyOf(each)));
  return [own.filter(isTyped), own, filled.filter(isTyped)].find(({ length }) => length) ?? filled;
}

/** A row's form has no fields to fill, and only its hidden ones tell it from the next row's. @param {HTMLFormElement} form */
function routeMarks(form) {
  const [action, [button]] = [attribute(form, "action") ?? "", submitButtons(form)];
  if (controlsOf(form).length) return [action.split(/[?#]/)[0], button ? buttonLabel(button) : action].map(markOf);
  const sent = elementsOf(form).filter((each) => !isMachineToken(each));
  return [markOf(JSON.stringify([action, sent.map((each) => [each.name, each.value, attribute(each, "formaction")])]))];
}

/** @param {HTMLFormElement} form @param {string[]} given @returns {SentForm} */
export function remember(form, given) {
  const telling = tellingFields(form, given);
  return {
    names: [...new Set(controlsOf(form).map(nameOf))],
    route: routeMarks(form),
    filled: controlsOf(form).filter(hasValue).map(nameOf),
    telling: telling.map(nameOf),
    held: telling.map(heldBy),
  };
}

/** The form that a render or the site's reply has put in the place of the one that was sent. @param {SentForm} sent */
export function twinOf({ names, route }) {
  return /** @type {HTMLFormElement[]} */ (everywhere("form")).find((form) => {
    const own = new Set(controlsOf(form).map(nameOf));
    const goesThere = () => routeMarks(form).some((mark, n) => mark === route[n]);
    return names.every((name) => own.has(name)) && (names.length > 1 || goesThere()) && isInView(form);
  });
}

/** A form with `display: contents` has no box of its own. @param {HTMLFormElement} form */
export const isInView = (form) => form.isConnected && [form, ...elementsOf(form)].some(isShown);

/** @param {HTMLFormElement} form @param {SentForm} sent */
export function holdsItsValues(form, { telling, held }) {
  // A page that only tidies a value, as by trimming it, has not cleared the field.
  const isTidied = (/** @type {Control} */ control) =>
    isTyped(control) && control.value && control.value !== /** @type {HTMLInputElement} */ (control).defaultValue;
  const fields = controlsOf(form).filter((each) => telling.includes(nameOf(each)));
  return !telling.length || fields.some((each) => held.includes(heldBy(each)) || isTidied(each));
}

export const isMarkedInvalid = (/** @type {Control} */ control) =>
  control.matches(MARKED_INVALID) || control.validity.customError;

/** One that is empty now, and was not when it was sent, was reset rather than refused.
 * @param {Control} control @param {SentForm} sent */
export const wasReset = (control, { filled }) => filled.includes(nameOf(control)) && !hasValue(control);

/** @param {Control} control @param {(element: Element) => string[]} newLinesOf */
export function complaintOf(control, newLinesOf) {
  const ids = ["aria-errormessage", "aria-describedby"].flatMap((name) => attribute(control, name)?.split(/\s+/) ?? []);
  // What describes a field is also its help text, which was there before.
  const lines = [...new Set(ids)].flatMap((id) => rootOf(control).getElementById(id) ?? []).flatMap(newLinesOf);
  const said = lines.join(" ") || control.validationMessage || "invalid";
  return `${keyOf(control) || nameOf(control)}: ${said}`.slice(0, 300).toWellFormed();
}
