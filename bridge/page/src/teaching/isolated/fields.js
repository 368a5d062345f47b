// What a person types or chooses in a field: one step, which holds the field's latest value.

import { nextFrames } from "../../controls/isolated/scrolling.js";
import { kindOf } from "../../controls/isolated/typing.js";
import { isPassword } from "../../reading/isolated/secrets.js";
import { tidy } from "../../snapshot/isolated/hints.js";
import { isGivenASecret, secretsAround } from "./secrets.js";
import { amend, begin, latestStep } from "./steps.js";
import { elementOf, PageNow } from "./targets.js";

/** The field that the person is at, as it was before they changed it. @type {Visit | undefined} */
let visit;
export const visitTo = (/** @type {Element | null} */ field) => (visit?.field === field ? visit : undefined);

/** How a value gets into it. Empty for what takes none. @param {Element} element */
export function entryOf(element) {
  if (element instanceof HTMLSelectElement) return "choice";
  if (isPassword(element)) return "line";
  const kind = element instanceof HTMLElement ? kindOf(element) : "none";
  return kind === "none" || kind === "read-only" ? "" : kind;
}

/** @param {Element} field @param {PageNow} [page] @returns {Visit} */
export function arriveAt(field, page) {
  if (visit?.field === field && (!visit.step || visit.step === latestStep())) return visit;
  leaveField();
  page ??= new PageNow(field);
  const node = page.nodeOf(field) ?? page.nodeAround(field);
  visit = {
    field,
    name: node?.name ?? "",
    entry: entryOf(field),
    target: node && page.target(node),
    held: textIn(field),
    isTyping: false,
  };
  return visit;
}

/** @param {Element} field @returns {string} */
export function textIn(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((each) => tidy(each.label)).join("\n");
  return /** @type {HTMLInputElement} */ (field).value ?? /** @type {HTMLElement} */ (field).innerText;
}

/** @param {Visit} at @param {string} text */
function note(at, text) {
  if (text === at.held && !(at.entry === "code" && !at.step)) return;
  at.held = text;
  const is_secret = isGivenASecret(at.field, at.name);
  const typed = at.entry === "rich" ? text.replaceAll("\u00a0", " ").trim() : text;
  const isSeveral = at.entry === "choice" && text.includes("\n");
  const problem = isPassword(at.field) ? "password" : isSeveral ? "choices" : "";
  const value = { problem, text: is_secret ? "" : typed, is_secret, ...secretsAround(at.field) };
  if (at.step) amend(at.step, value);
  else at.step = begin(at.field, { action: at.entry === "choice" ? "select" : "type", target: at.target, ...value });
}

/** Editors take keys and the clipboard themselves, and then fire no `input`. @param {Element} field */
export async function beforeTyping(field) {
  const at = arriveAt(field);
  at.isTyping = true;
  if (at.entry === "code") return note(at, at.held);
  await nextFrames();
  if (at === visit && field.isConnected) note(at, textIn(field));
}

/** A script can fire a trusted `input` too, with `execCommand`, but no trusted key or `beforeinput`. @param {Event} event */
export function onInput(event) {
  const { inputType } = /** @type {InputEvent} */ (event);
  const at = visitTo(elementOf(event));
  if (!at || at.entry === "code") return;
  if (at.isTyping || !inputType || inputType === "insertReplacementText") note(at, textIn(at.field));
}

/** Before any other step. What the page does to the field from here on is not the person's. */
export function leaveField() {
  const at = visit;
  visit = undefined;
  if (at?.step && at.entry === "code" && at.field.isConnected) {
    const text = textOfEditor(at.field);
    amend(at.step, text === undefined ? { problem: "editor" } : { text: at.step.is_secret ? "" : text });
  } else if (at?.isTyping && at.entry === "rich" && at.field.isConnected) note(at, textIn(at.field));
}

/** A code editor draws only the lines in view, among line numbers and hints, but copies its text as it is. @param {Element} field */
function textOfEditor(field) {
  const reaches = { bubbles: true, cancelable: true, composed: true };
  const press = (/** @type {KeyboardEventInit} */ key) =>
    ["keydown", "keyup"].map((type) => field.dispatchEvent(new KeyboardEvent(type, { ...reaches, ...key })))[0];
  const command = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  if (press({ key: "a", code: "KeyA", keyCode: 65, [command]: true }))
    return /** @type {HTMLElement} */ (field).isContentEditable ? textIn(field) : undefined;
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { ...reaches, clipboardData }));
  const text = clipboardData.types.includes("text/plain") ? clipboardData.getData("text/plain") : textIn(field);
  press({ key: "ArrowRight", code: "ArrowRight", keyCode: 39 });
  return text;
}

/** The click that opened the chooser becomes the upload. @param {Event} event */
export function onFilesChosen(event) {
  const [field, step] = [elementOf(event), latestStep()];
  if (field instanceof HTMLInputElement && field.files?.length && step?.action === "click")
    amend(step, { action: "upload", text: Array.from(field.files, (file) => file.name).join("\n"), is_idle: false });
}
