// Which fields hold something that must not be read out.

import { attribute, everywhere, within } from "../../dom/isolated/elements.js";
import { ariaName } from "../../dom/isolated/labels.js";
import { isSecret } from "../../forms/isolated/fields.js";
import { wordsOf } from "../../shared/text.js";
import { isCardNumber } from "./card-numbers.js";

/** A "show password" button turns the field into one for text. @type {WeakSet<HTMLFormElement>} */
export const hadPassword = new WeakSet();

const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|phrase|code)|\\b(pass|pwd?|pin|t?otp|2fa|mfa|cv[vc]|csc|ssn|secret|token)\\d?\\b|\\b(card|cc) ?(num|no\\b)|credit ?card" +
    "|\\b(api|access|private) ?key|\\b(one ?time|security|verification|confirmation|auth\\w*|recovery|backup|sms) ?code",
);

/** Few sites mark their secrets, and a "show password" button takes the mark away. @param {Control} control @param {Element[]} labels */
export function mayHoldSecret(control, labels) {
  if (isSecret(control) || isPassword(control) || /cc-exp/.test(control.autocomplete)) return true;
  if (control instanceof HTMLSelectElement) return false;
  if (control.form && hadPassword.has(control.form) && !within(control.form, "[type=password]").length) return true;
  const words = wordsOf(
    control.name,
    control.id,
    ariaName(control),
    attribute(control, "placeholder"),
    ...labels.map(({ textContent }) => textContent),
  );
  // A one-time code often has a box for each digit.
  const isCode =
    control.maxLength === 1 ||
    (/\bcode\b/.test(words) && !/zip|post/.test(words) && /^[\d -]{4,9}$/.test(control.value));
  const isMasked = getComputedStyle(control).getPropertyValue("-webkit-text-security") !== "none";
  return isCode || isMasked || SECRET_WORDS.test(words) || isCardNumber(control.value);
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
