// The parts of a page that its markup sets apart as messages: alerts, dialogs, and fields that are marked as wrong.

import { everywhere, isShown } from "../../dom/isolated/elements.js";
import { renderedText } from "./rendered.js";

const named = (/** @type {string[]} */ parts) =>
  `:is(${parts.map((part) => `[class*="${part}" i], [id*="${part}" i]`).join()})`;
/** Buttons, links and whole sections are styled as dangerous too. */
const NOT_A_MESSAGE = "html, body, main, form, button, a, input, select, textarea, [role=button]";
const ALERT_ROLE = "[role=alert], [role=alertdialog], [aria-live=assertive]";

export const ERROR = `${named(WORDS.caution.error_classes)}:not(${NOT_A_MESSAGE})`;
const WARNING = `${named(WORDS.caution.warning_classes)}:not(${NOT_A_MESSAGE})`;
export const ALERT = `${ALERT_ROLE}, ${ERROR}, ${WARNING}`;
const STATUS = "[role=status], [aria-live=polite], output";
const STYLED_MESSAGE = `${named(WORDS.caution.message_classes)}:not(${NOT_A_MESSAGE})`;
export const MESSAGE = `${ALERT}, ${STATUS}, ${STYLED_MESSAGE}`;
export const ERROR_MESSAGE = `:is(${ERROR}, ${named(["danger"])}):is(${ALERT_ROLE}, ${STYLED_MESSAGE})`;
export const WARNING_MESSAGE = `${WARNING}:is(${ALERT_ROLE}, ${STYLED_MESSAGE}, ${STYLED_MESSAGE} > *)`;
export const MARKED_INVALID = [
  "[aria-invalid=true]",
  ...WORDS.caution.invalid_classes.flatMap((name) => [`.${name}`, `.${name} *`]),
].join();

const shortened = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim().slice(0, 300).toWellFormed();
export const lineOf = (/** @type {Element} */ element) => shortened(renderedText(element));
/** A required field's red star, or a message's "×", is no line. @param {string} text */
export const linesIn = (text) =>
  text
    .split("\n")
    .map(shortened)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));

export const shownEverywhere = (/** @type {string} */ selector) => everywhere(selector).filter(isShown);

export const openModals = () =>
  [...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]")].filter(isShown);

/** For a reader of the page. An error around a field would bring that field's label and help text with it. */
export function alertsShown() {
  const alerts = shownEverywhere(`${ALERT_ROLE}, [role=status], output, ${ERROR}:not(:has(input, select, textarea))`);
  return [...new Set(alerts.slice(0, 50).map(lineOf).filter(Boolean))].slice(0, 10);
}
