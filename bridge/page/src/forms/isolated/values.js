// What a form would send: for a person to read, for the record, and to prove that it has not changed since.

import { attribute, isShown, within } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel, fieldLabel, labelOf, labelsOf } from "../../dom/isolated/labels.js";
import { fileFields, filePrints, filesIn, otherFilesShown } from "../../files/isolated/fields.js";
import { renderedText } from "../../reading/isolated/rendered.js";
import { isPassword, mayHoldSecret } from "../../reading/isolated/secrets.js";
import { oneLine } from "../../shared/text.js";
import { buttonsOf } from "./buttons.js";
import { choicesOf } from "./choices.js";
import { buttonKey, chosenButtons, defaultButton, offersButtons, sendsByPost } from "./chosen-button.js";
import {
  controlsOf,
  elementsOf,
  givenTexts,
  isOrdinary,
  isSecret,
  isToggle,
  keyOf,
  routeOf,
  sentBy,
  submitButtons,
} from "./fields.js";
import { isWithinReach } from "./reachable-fields.js";
import { recordOf, rowOf } from "./rows.js";
import { fieldsOf, isChosen, valuesIn } from "./state.js";
import { chosenOptions, isPickerSource } from "./two-list-pickers.js";

/** @param {HTMLFormElement} form @returns {Map<string, string[]>} */
export function valuesByName(form) {
  const values = new Map();
  for (const [key, controls] of Map.groupBy(fieldsOf(form), keyOf))
    values.set(
      key,
      controls.flatMap(valuesIn).map((value) => value.trim()),
    );
  for (const [name, input] of fileFields(form))
    values.set(
      name,
      filesIn(input).map((file) => file.name.trim()),
    );
  return values;
}

/** What the form would send, for a person to read. Each line is a name, a value, and perhaps a kind and a label: see
 * `form_lines.py`.
 * @param {HTMLFormElement} form @param {string[]} [except] */
export function shownValues(form, except = []) {
  const named = fieldsOf(form).filter((each) => !each.disabled && isChosen(each) && !except.includes(keyOf(each)));
  const shown = new Set([...named, ...unnamedFields(form)]);
  const fields = elementsOf(form)
    .filter((each) => shown.has(each))
    .map(fieldShown);
  fields.push(...editorsShown(form), ...otherFilesShown(form));
  if (needsItsButtonShown(form))
    fields.unshift(...(except.includes(buttonKey(form)) ? rowShown(form) : buttonShown(form)));
  return fields.map((field) => field.map((text) => text.toWellFormed()));
}

const hasSeveralButtons = (/** @type {HTMLFormElement} */ form) =>
  submitButtons(form).length > 1 || offersButtons(form);
/** Nobody described an ordinary form, and a description does not say which of several buttons is pressed. */
const needsItsButtonShown = (/** @type {HTMLFormElement} */ form) => isOrdinary(form) || hasSeveralButtons(form);

/** The browser sends none of these, but a page's script may read them all. @param {HTMLFormElement} form */
const unnamedFields = (form) =>
  controlsOf(form).filter(
    (each) =>
      !keyOf(each) && !each.disabled && valuesIn(each).some(Boolean) && !isPickerSource(each) && isWithinReach(each),
  );

/** @param {HTMLFormElement} form */
const editorsShown = (form) =>
  within(form, "[contenteditable]:not([contenteditable=false])")
    .filter((each) => isShown(each) && !each.parentElement?.isContentEditable)
    .map((each) => ["", /** @type {HTMLElement} */ (each).innerText.trim(), "field", labelOf(each)])
    .filter(([, text]) => text);

/** A placeholder is often an example, so it stands only for a field that has no name. @param {Control} control */
const labelShown = (control) =>
  !control.name || labelsOf(control).length || ariaName(control) ? fieldLabel(control) : "";

/** @param {Control} control */
function fieldShown(control) {
  const [name, label, { type, value }] = [keyOf(control), labelShown(control), control];
  if (type === "hidden") return [name, value.length > 500 ? `${value.slice(0, 500)}…` : value, "hidden"];
  // A secret in an unnamed field is the person's own, unless a call gave it.
  if (value && (isPassword(control) || (!control.name && isSecret(control) && givenTexts.get(control) !== value)))
    return [name, "•".repeat(value.length), "secret", label];
  if (type === "checkbox" && value === "on") return [name, "", "ticked", label];
  if (isToggle(control)) return [name, labelled(label, value)];
  const chosen = control instanceof HTMLSelectElement ? chosenOptions(control) : undefined;
  return [name, chosen?.map((option) => labelled(option.label, option.value)).join(", ") ?? value, "field", label];
}

/** @param {string | undefined} label @param {string} value */
const labelled = (label, value) => (label && label !== value ? `${label} (${value})` : value);

/** A box that is no longer ticked sends nothing, so the values alone would not show it.
 * @param {HTMLFormElement} form @param {Map<string, string[]>} before */
export function takenAway(form, before) {
  const now = valuesByName(form);
  const removable = fieldsOf(form).filter(({ type }) => type === "checkbox" || type === "select-multiple");
  return [...Map.groupBy(removable, keyOf)].flatMap(([name, controls]) => {
    const choices = choicesOf(controls);
    const gone = (before.get(name) ?? []).filter((value) => !now.get(name)?.includes(value));
    const texts = choices
      ? gone.map((value) => labelled(choices.find(([each]) => each.trim() === value)?.[1], value))
      : [];
    const label = choices && isToggle(controls[0]) ? "" : labelShown(controls[0]);
    const line = [name, texts.join(", "), isToggle(controls[0]) ? "unticked" : "removed", label];
    return gone.length ? [line.map((text) => text.toWellFormed())] : [];
  });
}

/** Which record the form, or that button of it, is for. @param {HTMLFormElement} form @param {Element} [button] */
function rowShown(form, button) {
  const record = button && recordOf(button);
  const row = record && !record.contains(form) ? oneLine(renderedText(record)) : rowOf(form);
  return row ? [["(row)", row, "row"]] : [];
}

/** @param {HTMLFormElement} form */
function buttonShown(form) {
  const button = defaultButton(form);
  const { method = "get", url } = routeOf(form, button);
  const elsewhere = url?.protocol.startsWith("http") && url.origin !== window.origin;
  const shown = button ? [["(button)", chosenButtons.get(form)?.label ?? buttonLabel(button), "button"]] : [];
  shown.push(...rowShown(form, button));
  if (button?.value && button.value !== buttonLabel(button) && sentBy(button))
    shown.push(["(button sends)", oneLine(sentBy(button), 500), "button sends"]);
  if (elsewhere || button?.matches("[formaction], [formmethod]")) {
    shown.push(["(sent by)", `${method.toUpperCase()} ${elsewhere ? url?.origin : ""}${url?.pathname}`, "sent by"]);
  }
  return shown;
}

/** For the audit log. A secret stays in the page. @param {HTMLFormElement} form */
export function recordedValues(form) {
  const secrets = fieldsOf(form)
    .filter((each) => isSecret(each) || (!each.name && mayHoldSecret(each, labelsOf(each))))
    .map(keyOf);
  const pressed = needsItsButtonShown(form) ? buttonShown(form) : [];
  const button = pressed.map(([name, text]) => /** @type {const} */ ([name, [text]]));
  const unnamed = [
    ...Map.groupBy(unnamedFields(form), (each) => `(unnamed) ${fieldLabel(each)}`.trim().toWellFormed()),
  ];
  secrets.push(
    ...unnamed
      .filter(([, controls]) => controls.some((each) => mayHoldSecret(each, labelsOf(each))))
      .map(([name]) => name),
  );
  const others = unnamed.map(([name, controls]) => /** @type {const} */ ([name, controls.flatMap(valuesIn)]));
  return [...button, ...valuesByName(form), ...others].slice(0, 200).map(([name, values]) => {
    const kept = values.map((value) => value.slice(0, 2000));
    return [name, secrets.includes(name) ? null : kept.length === 1 ? kept[0] : kept];
  });
}

/** Where the form goes, and by which button. @param {HTMLFormElement} form */
function destinationOf(form) {
  const button = defaultButton(form);
  return [
    attribute(form, "action"),
    attribute(form, "method"),
    ...["formaction", "formmethod"].map((name) => button && attribute(button, name)),
  ];
}

/** With the address that this comes to, which follows the route. @param {HTMLFormElement} form */
export function fullDestinationOf(form) {
  const { url } = routeOf(form, defaultButton(form));
  return `${[...destinationOf(form), url?.origin, url?.pathname, sendsByPost(form) && url?.search]}`;
}

/** Everything that a person is shown of it, and where it goes. @param {HTMLFormElement} form */
export function fingerprint(form) {
  const button = hasSeveralButtons(form) && defaultButton(form);
  const sent = isOrdinary(form) && defaultButton(form) && sentBy(defaultButton(form));
  // A render can put another record in the same elements, and then only the text may show it.
  const row =
    isOrdinary(form) && !controlsOf(form).length && !identityOf(form).length && rowShown(form, defaultButton(form));
  return JSON.stringify([
    destinationOf(form),
    row,
    sent,
    button && [button.textContent, button.name, button.value],
    [...valuesByName(form)],
    unnamedFields(form).map(valuesIn),
    editorsShown(form),
    filePrints(form),
  ]);
}

/** @param {HTMLFormElement} form */
export function invalidFields(form) {
  const invalid = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
  return [...new Set(invalid.map((control) => `${keyOf(control)}: ${control.validationMessage}`))]
    .join(" ")
    .toWellFormed();
}

/** A form with no `method` says nothing by that: it is how scripts write them, whatever they go on to send.
 * @param {HTMLFormElement} form @param {Element | undefined} [button] */
export function onlyReads(form, button = defaultButton(form)) {
  const { method } = routeOf(form, button);
  if (method) return method === "get";
  const asks = controlsOf(form).some(({ name, type }) => type === "search" || /^(q|query|search)$/.test(name));
  return asks || attribute(form, "role") === "search" || /^(?!javascript:|#)./.test(attribute(form, "action") ?? "");
}

/** Whichever of its buttons a call chooses. @param {HTMLFormElement} form */
export const alwaysReads = (form) =>
  offersButtons(form) ? [...buttonsOf(form).values()].every((each) => onlyReads(form, each)) : onlyReads(form);

/** What the form sends that can say which record it is for. @param {HTMLFormElement} form */
export function identityOf(form) {
  const fixed = fieldsOf(form)
    .filter((each) => each.matches("[type=hidden], [readonly]"))
    .map(({ name, value }) => `${name}=${value}`);
  const buttons = [...buttonsOf(form).values()].flatMap((each) => [
    each.value !== buttonLabel(each) && each.value && sentBy(each),
    attribute(each, "formaction"),
  ]);
  const action = attribute(form, "action");
  return [/\d/.test(action ?? "") && action, ...fixed, ...buttons].filter(Boolean);
}
