// A form's fields, its name and where it is sent.

import { attribute } from "../../dom/isolated/elements.js";
import { labelsOf } from "../../dom/isolated/labels.js";
import { remembered } from "../../dom/isolated/remembered.js";
import { isSecretName } from "../../reading/isolated/secret-names.js";
import { nextId } from "../../shared/ids.js";

export const elementsOf = remembered(
  (/** @type {HTMLFormElement} */ form) =>
    /** @type {Control[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form)]),
);
export const NOT_FILLED = ["hidden", "file", "submit", "image", "reset", "button"];
export const controlsOf = remembered((/** @type {HTMLFormElement} */ form) =>
  elementsOf(form).filter((each) => each.matches("input, select, textarea") && !NOT_FILLED.includes(each.type)),
);
export const isToggle = (/** @type {Control} */ control) => control.type === "checkbox" || control.type === "radio";

/** By its type, its `autocomplete`, or else its name. @param {Control} control */
export function isSecret(control) {
  if (control.type === "password" || /cc-number|cc-csc|one-time-code|password/.test(control.autocomplete)) return true;
  if (!["text", "tel", "number", "textarea"].includes(control.type)) return false;
  const labels = labelsOf(control).map(({ textContent }) => textContent);
  return [control.name, control.id, attribute(control, "aria-label"), ...labels].some(
    // A longer label is a sentence, which may only mention a secret.
    (name) => name && name.trim().length <= 40 && isSecretName(name),
  );
}

export const submitButtons = remembered((/** @type {HTMLFormElement} */ form) =>
  elementsOf(form).filter((each) => each.type === "submit"),
);

/** A number for each form, as the shim has one for each registration. @type {WeakMap<HTMLFormElement, number>} */
const formSerials = new WeakMap();

/** @param {HTMLFormElement} form */
export function serialOf(form) {
  if (!formSerials.has(form)) formSerials.set(form, nextId());
  return formSerials.get(form);
}
const TYPED = [
  "text",
  "search",
  "url",
  "tel",
  "email",
  "password",
  "number",
  "date",
  "month",
  "week",
  "time",
  "datetime-local",
];

/** The field that pressing it adds. @param {Element} button */
export const sentBy = (button) =>
  attribute(button, "name") ? `${attribute(button, "name")}=${attribute(button, "value") ?? ""}` : "";

export const typedFields = remembered((/** @type {HTMLFormElement} */ form) =>
  controlsOf(form).filter(({ type }) => TYPED.includes(type)),
);
/** With no submit button, a browser lets Enter send a form only if it has a single field to type in. */
export const takesEnter = (/** @type {HTMLFormElement} */ form) =>
  submitButtons(form).length > 0 || typedFields(form).length === 1;
export const hasRoute = (/** @type {HTMLFormElement} */ form) =>
  !!(attribute(form, "method") || attribute(form, "action"));

/** How that button sends the form. @param {HTMLFormElement} form @param {Element | undefined} button */
export function routeOf(form, button) {
  const setting = (/** @type {string} */ name) => (button && attribute(button, `form${name}`)) ?? attribute(form, name);
  const [method, action] = [setting("method")?.toLowerCase(), setting("action")];
  return { method, action, url: URL.parse(action || location.href, document.baseURI) };
}

/** For the fields that have no name, because a script reads them. @type {WeakMap<Control, string>} */
export const madeUpNames = new WeakMap();
/** The text that a call last put in each field. @type {WeakMap<Control, string>} */
export const givenTexts = new WeakMap();
/** What a call knows the field by. */
export const keyOf = (/** @type {Control} */ control) => control.name || madeUpNames.get(control) || "";
/** The name that each was last offered under. @type {WeakMap<HTMLFormElement, string>} */
export const offeredAs = new WeakMap();

export const isOrdinary = (/** @type {HTMLFormElement} */ form) =>
  offeredAs.has(form) && attribute(form, "toolname") === null;
export const toolNameOf = (/** @type {HTMLFormElement} */ form) => attribute(form, "toolname") ?? offeredAs.get(form);
