// What a form would send: for a person to read, for the record, and to prove that it has not changed since.

import { attribute } from "../../dom/isolated/elements.js";
import { buttonLabel } from "../../dom/isolated/labels.js";
import { fileFields, filePrints, filesIn, otherFilesShown } from "../../files/isolated/fields.js";
import { renderedText } from "../../reading/isolated/rendered.js";
import { oneLine } from "../../shared/text.js";
import { buttonsOf } from "./buttons.js";
import { choicesOf } from "./choices.js";
import { buttonKey, chosenButtons, defaultButton, sendsByPost } from "./chosen-button.js";
import { controlsOf, isOrdinary, isSecret, isToggle, keyOf, routeOf, sentBy, submitButtons } from "./fields.js";
import { chosenOptions } from "./pickers.js";
import { recordOf, rowOf } from "./rows.js";
import { fieldsOf, isChosen, valuesIn } from "./state.js";

/** @param {HTMLFormElement} form @returns {Map<string, string[]>} */
export function valuesByName(form) {
  const values = new Map();
  for (const control of fieldsOf(form)) {
    values.set(keyOf(control), [
      ...(values.get(keyOf(control)) ?? []),
      ...valuesIn(control).map((value) => value.trim()),
    ]);
  }
  for (const [name, input] of fileFields(form))
    values.set(
      name,
      filesIn(input).map((file) => file.name.trim()),
    );
  return values;
}

/** What the form would send, for a person to read. @param {HTMLFormElement} form @param {string[]} [except] */
export function shownValues(form, except = []) {
  const button = submitButtons(form).length > 1 && !isOrdinary(form) ? defaultButton(form) : undefined;
  const fields = fieldsOf(form)
    .filter((control) => !control.disabled && isChosen(control) && !except.includes(keyOf(control)))
    .map((control) => {
      const [name, { type, value }] = [keyOf(control), control];
      if (type === "hidden") return [`${name} (hidden)`, value.length > 500 ? `${value.slice(0, 500)}…` : value];
      const chosen = control instanceof HTMLSelectElement ? chosenOptions(control) : undefined;
      const text = chosen?.map((o) => (o.label === o.value ? o.value : `${o.label} (${o.value})`)).join(", ");
      return [name, type === "password" ? "•".repeat(value.length) : (text ?? value)];
    });
  fields.push(...otherFilesShown(form));
  if (button) fields.push(["(button)", button.textContent?.trim() || button.value]);
  if (isOrdinary(form)) fields.unshift(...(except.includes(buttonKey(form)) ? rowShown(form) : buttonShown(form)));
  return fields.map((field) => field.map((text) => text.toWellFormed()));
}

/** A box that is no longer ticked sends nothing, so the values alone would not show it.
 * @param {HTMLFormElement} form @param {Map<string, string[]>} before */
export function takenAway(form, before) {
  const now = valuesByName(form);
  const removable = fieldsOf(form).filter(({ type }) => type === "checkbox" || type === "select-multiple");
  return [...Map.groupBy(removable, keyOf)].flatMap(([name, controls]) => {
    const choices = choicesOf(controls);
    const gone = (before.get(name) ?? []).filter((value) => !now.get(name)?.includes(value));
    const labelled = gone.map((value) => {
      const label = choices?.find(([each]) => each.trim() === value)?.[1];
      return label && label !== value ? `${label} (${value})` : value;
    });
    const text = `${isToggle(controls[0]) ? "(unticked)" : "(removed)"}${choices ? ` ${labelled.join(", ")}` : ""}`;
    return gone.length ? [[name.toWellFormed(), text.toWellFormed()]] : [];
  });
}

/** Which record the form, or that button of it, is for. @param {HTMLFormElement} form @param {Element} [button] */
function rowShown(form, button) {
  const record = button && recordOf(button);
  const row = record && !record.contains(form) ? oneLine(renderedText(record)) : rowOf(form);
  return row ? [["(row)", row]] : [];
}

/** Nobody described an ordinary form, so its button says what it does. @param {HTMLFormElement} form */
function buttonShown(form) {
  const button = defaultButton(form);
  const { method = "get", url } = routeOf(form, button);
  const elsewhere = url?.protocol.startsWith("http") && url.origin !== window.origin;
  const shown = button ? [["(button)", chosenButtons.get(form)?.label ?? buttonLabel(button)]] : [];
  shown.push(...rowShown(form, button));
  if (button?.value && button.value !== buttonLabel(button) && sentBy(button))
    shown.push(["(button sends)", oneLine(sentBy(button), 500)]);
  if (elsewhere || button?.matches("[formaction], [formmethod]")) {
    shown.push(["(sent by)", `${method.toUpperCase()} ${elsewhere ? url?.origin : ""}${url?.pathname}`]);
  }
  return shown;
}

/** For the audit log. A secret stays in the page. @param {HTMLFormElement} form */
export function recordedValues(form) {
  const secrets = fieldsOf(form).filter(isSecret).map(keyOf);
  const button = isOrdinary(form) ? buttonShown(form).map(([name, text]) => /** @type {const} */ ([name, [text]])) : [];
  return [...button, ...valuesByName(form)].slice(0, 200).map(([name, values]) => {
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
  const button = submitButtons(form).length > 1 && defaultButton(form);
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
 * @param {HTMLFormElement} form */
export function onlyReads(form) {
  const { method } = routeOf(form, defaultButton(form));
  if (method) return method === "get";
  const asks = controlsOf(form).some(({ name, type }) => type === "search" || /^(q|query|search)$/.test(name));
  return asks || attribute(form, "role") === "search" || /^(?!javascript:|#)./.test(attribute(form, "action") ?? "");
}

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
