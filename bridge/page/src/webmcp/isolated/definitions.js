// A tool's definition, as the bridge gets it.

import { attribute } from "../../dom/isolated/elements.js";
import { describeFields } from "../../forms/isolated/declared.js";
import { otherFields } from "../../forms/isolated/unlisted-fields.js";
import { alwaysReads } from "../../forms/isolated/values.js";
import { asDeclared } from "../../shared/channel.js";
import { wrappedTools } from "./registrations.js";

/**
 * Null for a schema that is too large to carry.
 * @param {object | string | null} schema
 * @param {HTMLFormElement | undefined} form
 */
function schemaText(schema, form) {
  try {
    const declared = typeof schema === "string" ? schema : JSON.stringify(schema);
    const text = form ? describeFields(form, declared) : declared;
    return text.length > LIMITS.schema ? null : text;
  } catch {
    return null; // nested deeper than the stack
  }
}

/**
 * @param {ListedTool} handle
 * @param {HTMLFormElement | undefined} form
 * @param {MutationObserver} fieldChanges is set to watch the form
 */
export function define(handle, form, fieldChanges) {
  const { name, title, description, inputSchema = null, annotations } = handle;
  // Chromium drops the hints that only MCP has. Where both have one, Chromium's reading holds.
  const hints = { ...wrappedTools().get(name)?.hints, ...annotations };
  const schema = schemaText(asDeclared(inputSchema), form);
  const output = wrappedTools().get(name)?.output;
  return JSON.stringify({
    name,
    title: title ?? "",
    description: description.slice(0, LIMITS.description),
    schema,
    output:
      output === undefined ? "null" : typeof output === "string" && output.length <= LIMITS.schema ? output : null,
    kind: form ? (attribute(form, "toolautosubmit") === null ? "manual_form" : "form") : "script",
    reads: !!form && alwaysReads(form),
    fields: form ? otherFields(form, schema, fieldChanges) : [],
    ...(wrappedTools().get(name)?.adapted === true && { source: "adapter" }),
    hints: Object.keys(hints)
      .filter((hint) => hints[hint] === true)
      .sort(),
  });
}
