// A form's file fields, and the files in them.

import { attribute } from "../../dom/isolated/elements.js";
import { defaultButton } from "../../forms/isolated/chosen-button.js";
import { elementsOf } from "../../forms/isolated/fields.js";
import { fieldsOf } from "../../forms/isolated/state.js";
import { emit } from "../../shared/channel.js";
import { nextId } from "../../shared/ids.js";

/** Those that a file could be put in, by the name that a call knows each by. @param {HTMLFormElement} form */
export function fileFields(form) {
  /** @type {Map<string, HTMLInputElement>} */
  const fields = new Map();
  const inputs = elementsOf(form).filter((each) => each instanceof HTMLInputElement && each.type === "file");
  const taken = new Set(inputs.length ? fieldsOf(form).map(({ name }) => name) : []);
  for (const input of /** @type {HTMLInputElement[]} */ (inputs)) {
    // A script that reads the field itself needs no name on it, and React's ids change from one load to the next.
    const wanted = (input.name || (/^[a-z][\w-]*$/i.test(input.id) ? input.id : "file")).toWellFormed();
    let name = wanted;
    for (let n = 2; fields.has(name) || taken.has(name); n++) name = `${wanted}_${n}`;
    fields.set(name, input);
  }
  return fields;
}

/** @type {WeakMap<File, number>} */
const fileSerials = new WeakMap();
/** Those that came with a call, of which the bridge tells the person itself. @type {WeakSet<File>} */
export const broughtFiles = new WeakSet();
/** The fields that lost their files without the page hearing of it. @type {WeakSet<HTMLInputElement>} */
const quietlyEmptied = new WeakSet();

export const filesIn = (/** @type {HTMLInputElement} */ input) => [...(input.files ?? [])];

/** Two files can have one name and size. @param {HTMLFormElement} form */
export const filePrints = (form) =>
  [...fileFields(form).values()].flatMap(filesIn).map((file) => {
    if (!fileSerials.has(file)) fileSerials.set(file, nextId());
    return { name: file.name, serial: fileSerials.get(file) };
  });

/** The page has taken a file out of its field, so only a request that the filling set off can send it.
 * @param {Call} call @param {HTMLFormElement} form */
export function hasTakenFiles(call, form) {
  const fields = fileFields(form);
  return call.files.some(({ field }) => field !== null && !fields.get(field)?.files?.length);
}

/** Those that a person chose, or that the page made. @param {HTMLFormElement} form */
export const otherFilesShown = (form) =>
  [...fileFields(form)].flatMap(([name, input]) =>
    filesIn(input)
      .filter((file) => !broughtFiles.has(file))
      .map((file) => [name, `${file.name} (file, ${file.size.toLocaleString("en")} bytes)`]),
  );

/** @param {HTMLFormElement} form */
export const missingFiles = (form) =>
  [...fileFields(form)]
    .filter(
      ([, input]) =>
        attribute(form, "novalidate") === null &&
        !defaultButton(form)?.hasAttribute("formnovalidate") &&
        input.willValidate &&
        !input.validity.valid,
    )
    .map(([name, input]) => `${name}: ${input.validationMessage}`)
    .join(" ");

/** @param {File[]} files */
export function transferOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

/** @param {HTMLInputElement} input @param {File[]} files */
export function setFiles(input, files) {
  input.files = transferOf(files).files;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @param {HTMLFormElement} form */
export function emptyFileFields(form) {
  for (const input of fileFields(form).values()) {
    if (!quietlyEmptied.delete(input) && !input.files?.length) continue;
    emit("restoring");
    setFiles(input, []);
  }
}

/**
 * For a form that has been submitted. The page hears of it only with the next call, so that the result has what it
 * shows now.
 * @param {Call} call
 * @param {HTMLFormElement} form
 */
export function dropFiles(call, form) {
  for (const input of fileFields(form).values()) {
    const [file] = filesIn(input);
    const drop = () => {
      if (!file || input.files?.[0] !== file) return;
      input.files = transferOf([]).files;
      quietlyEmptied.add(input);
    };
    // With no sign that it has gone out, the page may yet send it.
    if (call.writes.size || call.answer || call.concluded) drop();
    else if (file) setTimeout(drop, TIMING.held);
  }
}
