// What a page says about how something went: its alerts, its dialogs, and the fields that it marks as wrong.

import { navigationEntry } from "../../dom/isolated/document.js";
import { attribute, isVisible, treesIn } from "../../dom/isolated/elements.js";
import { controlsOf, isOrdinary, keyOf } from "../../forms/isolated/fields.js";
import { pressedForms } from "../../forms/isolated/pressed-forms.js";
import { valuesIn } from "../../forms/isolated/state.js";
import { renderedText } from "./rendered.js";

const ALERT = "[role=alert], [role=status], [role=alertdialog], [aria-live=assertive], output";
export const ERROR = [
  ".error",
  ".errors",
  ".errorlist",
  ".errornote",
  ".error-message",
  ".field-error",
  ".invalid-feedback",
  ".has-error .help-block",
  ".alert-danger",
  ".alert-error",
  "#error_explanation",
  "[role=alert][class*=error]",
  "[role=alert][class*=danger]",
].join();
const RED = "form :is(p, div, span, small):is(.text-danger, [class*=text-red-])";
const FLASH =
  "#warning, #error, .flash-error, .flash-warning, .flash-alert, .notification.is-danger, .notice-error, .toast-error";
/** Also the style of a banner that stands on every page. */
const WARNING = ".warning, .alert-warning";
const SUCCESS = [
  "#notice",
  ".success",
  ".alert-success",
  ".flash-success",
  ".flash-notice",
  ".notification.is-success",
  ".notice-success",
  ".toast-success",
  "[role=alert][class*=success]",
  "[role=status][class*=success]",
].join();
const MARKED = "[aria-invalid=true], .is-invalid, .field_with_errors *, .has-error *";
const LONGEST_GATE = 3000;

/** The controls that held a value when their form was submitted. One that is empty now was reset, not refused. @type {WeakSet<Control>} */
let heldAValue = new WeakSet();
/** @type {WeakSet<object>} */
let foundInvalid = new WeakSet();
/** A form's errors, and the page's messages of success, from before it was submitted. @type {WeakMap<Element, string>} */
let oldMessages = new WeakMap();
export const lineOf = (/** @type {Element} */ element) =>
  renderedText(element).replace(/\s+/g, " ").trim().slice(0, 300).toWellFormed();
const linesOf = (/** @type {Element[]} */ elements) => [...new Set(elements.map(lineOf).filter(Boolean))].slice(0, 10);
const visible = (/** @type {ParentNode} */ root, /** @type {string} */ selector) =>
  [...(root instanceof Element ? Element : Document).prototype.querySelectorAll.call(root, selector)].filter(isVisible);

export const openModals = () => visible(document, "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]");

export const asksPassword = () => passwordsAsked().length > 0;

/** Not so a page that has a sign-in form beside its content, or that wants the password of someone who is signed in. */
export function isSignInGate() {
  const offersSignOut = () =>
    [...document.querySelectorAll("a, button")].some((each) =>
      /^\s*(sign|log)[ -]?(out|off)\s*$/i.test(each.textContent ?? ""),
    );
  return passwordsAsked().some((field) => {
    if (!/\b(sign|log)[ -]?(in|on)\b/i.test(renderedText(field.form ?? document.documentElement)) && offersSignOut())
      return false;
    if (openModals().some((modal) => modal.contains(field))) return true;
    return !field.closest("header, nav, footer") && renderedText(document.documentElement).length < LONGEST_GATE;
  });
}

/** A form with a second password field makes an rethrowExpected or changes a password. */
function passwordsAsked() {
  const fields = /** @type {HTMLInputElement[]} */ (visible(document, "input[type=password]"));
  const isAlone = (/** @type {HTMLInputElement} */ field) =>
    fields.every((other) => other === field || other.form !== field.form);
  const isNew = (/** @type {HTMLInputElement} */ { autocomplete, placeholder, labels, parentElement }) =>
    autocomplete === "new-password" ||
    /\b(choose|create|set|new) (an? |your )?password/i.test(
      `${placeholder} ${labels?.[0]?.innerText ?? parentElement?.innerText}`,
    );
  // A widget masks the key of another service. A gate that takes a key is a form, or speaks of a password too.
  const isForAKey = (/** @type {HTMLInputElement} */ { form, id, name, placeholder, ariaLabel, labels }) => {
    const words = `${id} ${name} ${placeholder} ${ariaLabel} ${labels?.[0]?.innerText}`;
    return !form && /api[-_ ]?key/i.test(words) && !/password/i.test(words);
  };
  return fields.filter((field) => isAlone(field) && !isNew(field) && !isForAKey(field));
}

/** @param {unknown} control */
export const markInvalid = (control) => foundInvalid.add(/** @type {object} */ (control));

/** @param {HTMLFormElement} form */
export function notePressed(form) {
  heldAValue = new WeakSet(controlsOf(form).filter((control) => valuesIn(control).some(Boolean)));
  foundInvalid = new WeakSet();
  oldMessages = new WeakMap(
    [...visible(form, ERROR), ...visible(document, SUCCESS)].map((element) => [element, lineOf(element)]),
  );
}

const isNewMessage = (/** @type {Element} */ element) => oldMessages.get(element) !== lineOf(element);
const saysSuccess = () => linesOf(visible(document, SUCCESS).filter(isNewMessage)).length > 0;
const isNewDocument = () => !pressedForms.size;
const wasRedirected = () => !!navigationEntry()?.redirectCount;

/** What a call finds on the page, and so is not held against it. */
export const alertsShown = () => ({ errors: [...messagesShown().errors, ...warningsShown()] });

/** @param {HTMLFormElement} [form] the one that was called, if the page has it */
export function messagesShown(form) {
  const trees = treesIn(document);
  const shown = (/** @type {string} */ selector) =>
    trees.flatMap((tree) => [...tree.querySelectorAll(selector)]).filter(isVisible);
  const errors = shown(ERROR);
  const worded = shown("[role=alert]").filter((alert) =>
    /^(error|failed|could not|couldn.t|unable to)\b/i.test(lineOf(alert)),
  );
  // Red is also the colour of a required field's star and of a sum that is owed.
  const red = shown(RED).filter((element) => /\p{L}{2,} \p{L}{2,}|\p{L}{8}/u.test(lineOf(element)));
  const doubtful = !saysSuccess();
  const isReply = isNewDocument() && (form || !wasRedirected());
  return {
    warnings: doubtful ? warningsShown() : [],
    objections: doubtful && isReply ? linesOf(visible(document, `${FLASH}, ${ERROR}`)) : [],
    alerts: linesOf([...errors, ...shown(ALERT)]),
    errors: linesOf([
      ...errors.filter((element) => element.matches("[role=alert], [role=alert] *, form *")),
      ...worded,
      ...red,
    ]),
  };
}

export const warningsShown = () => linesOf(visible(document, `${WARNING}, ${FLASH}, ${ERROR}`));

/** A site that saves goes on to another page, or says so. One that refuses sends the form back. @param {HTMLFormElement} form */
export function sentBackWith(form) {
  return isOrdinary(form) && isNewDocument() && !wasRedirected() && !saysSuccess() ? warningsShown() : [];
}

/** What the form marks as wrong. @param {HTMLFormElement} form */
export function complaintsOf(form) {
  const wasReset = (/** @type {Control} */ control) => heldAValue.has(control) && !valuesIn(control).some(Boolean);
  const marked = controlsOf(form).filter(
    (control) => control.matches(MARKED) || control.validity.customError || foundInvalid.has(control),
  );
  const fields = marked
    .filter((control) => !wasReset(control))
    .map((control) => {
      const ids = `${attribute(control, "aria-errormessage") ?? attribute(control, "aria-describedby") ?? ""}`.split(
        /\s+/,
      );
      const said =
        linesOf(ids.flatMap((id) => document.getElementById(id) ?? [])).join(" ") || control.validationMessage;
      return `${keyOf(control)}: ${said || "invalid"}`.slice(0, 300).toWellFormed();
    });
  if (fields.length || marked.length) return [...new Set(fields)].slice(0, 20);
  return linesOf(visible(form, ERROR).filter(isNewMessage));
}
