// The field that an act types in: what kind it is, and what it holds afterwards.

import { focused } from "../../dom/isolated/elements.js";
import { isEditorsInput } from "../../snapshot/isolated/fields.js";
import { nextFrames } from "./scrolling.js";
import { acts } from "./targets.js";

const LINES = ["text", "search", "email", "url", "tel", "number"];
const PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "range"];

const fieldOf = (/** @type {string} */ id) => /** @type {HTMLTextAreaElement | undefined} */ (acts.get(id)?.field);

/** Takes the focused element as the act's field, and says how text gets into it. @param {string} id */
export function fieldKind(id) {
  const [act, field] = [acts.get(id), focused()];
  if (!act || !(field instanceof HTMLElement)) return "none";
  act.field = field;
  return kindOf(field);
}

/** @param {HTMLElement} field */
export function kindOf(field) {
  const style = getComputedStyle(field);
  if (field.matches("input[readonly], textarea[readonly]")) return "read-only";
  if (field instanceof HTMLInputElement)
    return LINES.includes(field.type) ? "line" : PICKERS.includes(field.type) ? "picker" : "none";
  if (isEditorsInput(field, style)) return "code";
  if (field instanceof HTMLTextAreaElement) return "lines";
  if (!field.isContentEditable) return "none";
  return style.whiteSpace !== "normal" && style.fontFamily.includes("monospace") ? "code" : "rich";
}

/** Keys go wherever the focus is, and a page may move it after any one of them. @param {string} id */
export const fieldHasFocus = (id) => focused() === fieldOf(id);

/** @param {string} id */
export const selectField = (id) => void fieldOf(id)?.select();

/** The event has a clipboard of its own, so the person's is neither read nor written. @param {string} id @param {string} type @param {DataTransfer} clipboardData */
const sendClipboardEvent = (id, type, clipboardData) =>
  fieldOf(id)?.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );

/** Whether an editor took the text. @param {string} id @param {string} text */
export async function pasteInField(id, text) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const taken = sendClipboardEvent(id, "paste", data) === false;
  await nextFrames();
  return taken;
}

/** The selected text of a code editor, which draws only the lines that are in view. @param {string} id */
export async function copyFromField(id) {
  await nextFrames();
  const data = new DataTransfer();
  sendClipboardEvent(id, "copy", data);
  // CodeMirror 5 leaves the copying to the browser, with the selection in its text area.
  return data.types.includes("text/plain") ? data.getData("text/plain").toWellFormed() : fieldText(id);
}

/** Null if the field has gone. @param {string} id */
export function fieldText(id) {
  const field = fieldOf(id);
  return field?.isConnected ? (field.value ?? field.innerText).toWellFormed() : null;
}
