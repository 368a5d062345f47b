// Which fields hold something that must not be read out.

import { attribute, everywhere, within } from "../../dom/isolated/elements.js";
import { ariaName } from "../../dom/isolated/labels.js";
import { isSecret } from "../../forms/isolated/fields.js";
import { isCardNumber } from "./card-numbers.js";
import { isSecretName } from "./secret-names.js";

/** A "show password" button turns the field into one for text. @type {WeakSet<HTMLFormElement>} */
export const hadPassword = new WeakSet();

/** Few sites mark their secrets, and a "show password" button takes the mark away. @param {Control} control @param {Element[]} labels */
export function mayHoldSecret(control, labels) {
  if (isSecret(control) || isPassword(control) || /cc-exp/.test(control.autocomplete)) return true;
  if (control instanceof HTMLSelectElement) return false;
  if (control.form && hadPassword.has(control.form) && !within(control.form, "[type=password]").length) return true;
  const names = [control.name, control.id, ariaName(control), attribute(control, "placeholder")];
  const isNamedSo = [...names, ...labels.map(({ textContent }) => textContent)].some(
    (name) => name && isSecretName(name, control.value),
  );
  const isMasked = getComputedStyle(control).getPropertyValue("-webkit-text-security") !== "none";
  // A one-time code often has a box for each digit.
  return isNamedSo || isMasked || control.maxLength === 1 || isCardNumber(control.value);
}

/** A "show password" button makes a text field of one. @type {WeakSet<Element>} */
const werePasswords = new WeakSet();

/** @param {unknown} field */
export function isPassword(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === "password" || /password/.test(field.autocomplete)) werePasswords.add(field);
  return werePasswords.has(field);
}

/** What a snapshot must leave out. */
export const secretValues = () =>
  /** @type {HTMLInputElement[]} */ (everywhere("input"))
    .filter((field) => (isPassword(field) || isSecret(field)) && field.value)
    .map(({ value }) => value.toWellFormed());
