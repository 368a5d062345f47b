// An upload to a file field. One to a button is a click, whose chooser files/isolated/choosers.js answers.

import { calls, tell } from "../../calls/isolated/state.js";
import { setFiles } from "../../files/isolated/fields.js";
import { controlFor, targets } from "./targets.js";

/** Gives the act's files to its target, if that is a file field that takes them. @param {string} id */
export function fillFileField(id) {
  const [element, call] = [targets.get(id), calls.get(id)];
  const input = element && controlFor(element);
  if (!call || !(input instanceof HTMLInputElement) || input.type !== "file") return { is_field: false };
  const problems = {
    "it is disabled": input.matches(":disabled"),
    "it takes a folder": input.webkitdirectory,
    "it takes only one file": call.files.length > 1 && !input.multiple,
  };
  const problem = Object.entries(problems).find(([, holds]) => holds)?.[0];
  if (!problem) {
    const files = call.files.splice(0).map(({ file }) => file);
    tell(call, { type: "chooser", wants: "files", given: files.length });
    setFiles(input, files);
  }
  return { is_field: true, problem };
}
