// What a person types that must not be recorded, and whether they are signing in.

import { around, drawnAncestors, isShown } from "../../dom/isolated/elements.js";
import { isSecretName } from "../../reading/isolated/secret-names.js";
import { mayHoldSecret } from "../../reading/isolated/secrets.js";
import { signInFields } from "../../reading/isolated/sign-in-fields.js";
import { labelsOf } from "../../snapshot/isolated/names.js";

/** The field that was last given a secret. @type {Element | undefined} */
let secretField;

/** @param {Element} field @param {string} name */
export function isGivenASecret(field, name) {
  const isSecret =
    field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement
      ? mayHoldSecret(field, labelsOf(field))
      : isSecretName(name) || getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  if (isSecret || field === secretField) secretField = isSecret ? field : undefined;
  return isSecret;
}

/** A password manager may have filled the form, so this does not rest on typing. @param {Element} element */
export function secretsAround(element) {
  const isBeside = (/** @type {HTMLInputElement} */ field) =>
    drawnAncestors(element).includes(around(field, "dialog, [role=dialog]") ?? field.form ?? document);
  return {
    signs_in: signInFields().some((field) => !!field.value && isBeside(field)),
    follows_a_secret: !!secretField?.isConnected && isShown(secretField),
  };
}
