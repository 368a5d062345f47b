// A call's files, which wait here, out of the page's reach, until its form is filled or it opens a chooser.

import { refuse, until } from "../../calls/isolated/state.js";
import { provideUploads } from "./call-files.js";
import { broughtFiles, fileFields, setFiles } from "./fields.js";

/** The parts of each file, for each call that has yet to begin. @type {Map<string, {files: Map<string, Blob[]>, timer?: number}>} */
const staged = new Map();

/** @param {string} call @param {string} key @param {string} part in base64 */
export function stageFile(call, key, part) {
  const held = staged.get(call) ?? { files: new Map(), timer: undefined };
  const text = atob(part);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  held.files.set(key, [...(held.files.get(key) ?? []), new Blob([bytes])]);
  clearTimeout(held.timer);
  staged.set(call, { ...held, timer: setTimeout(() => staged.delete(call), TIMING.held) });
  return true;
}

/** @param {Call} call @param {Order} order */
function takeStaged(call, order) {
  const held = staged.get(call.id);
  staged.delete(call.id);
  clearTimeout(held?.timer);
  call.files = order.files.map(({ key, field, name, type, at }) => {
    const parts = held?.files.get(key);
    if (!parts) refuse(call, "replaced");
    const file = new File(parts ?? [], name, { type, lastModified: at * 1000 });
    broughtFiles.add(file);
    return { field, file };
  });
}

/** Ahead of the other fields, since Chromium submits a form as it fills it. @param {Call} call @param {HTMLFormElement} form */
async function fillFileFields(call, form) {
  for (const name of new Set(call.files.map(({ field }) => field))) {
    if (name === null) continue;
    const input = fileFields(form).get(name);
    if (!input) return refuse(call, "rejected", `Its field ${name} has gone.`);
    setFiles(
      input,
      call.files.filter(({ field }) => field === name).map(({ file }) => file),
    );
  }
  await until(call, () => call.state.quiet || call.refusal); // Many pages read a file as soon as it is chosen.
}

export function acceptUploads() {
  provideUploads({ take: takeStaged, fill: fillFileFields });
}
