// The forms that have a `toolname`, which Chromium itself makes tools of.

import { attribute, hostsIn } from "../../dom/isolated/elements.js";
import { emit } from "../../shared/channel.js";
import { noteSupplied } from "../../shared/supplied.js";
import { toolEvents } from "../../webmcp/isolated/context.js";
import { buttonArgument } from "./chosen-button.js";
import { controlsOf, isSecret } from "./fields.js";

/** The forms that are tools, by name. Shadow trees are searched only on pages whose tools are not all accounted for. */
export function toolForms() {
  /** @type {Map<string, HTMLFormElement>} */
  const forms = new Map();
  const search = (/** @type {Document | ShadowRoot} */ root, /** @type {boolean} */ deep) => {
    for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (root.querySelectorAll("form[toolname]"))) {
      const name = attribute(form, "toolname") ?? "";
      if (!forms.has(name)) forms.set(name, form);
    }
    if (deep) for (const { shadowRoot } of hostsIn(root)) search(shadowRoot, true);
  };
  search(document, false);
  let searchedDeep = false;
  return {
    get(/** @type {string} */ name) {
      if (!forms.has(name) && !searchedDeep) search(document, (searchedDeep = true));
      return forms.get(name);
    },
  };
}

/**
 * Adds what Chromium (156) leaves out of a form's schema: `toolparamtitle`, a radio group's description on its
 * first button, which fields hold secrets, and the choice among several buttons.
 * @param {HTMLFormElement} form
 * @param {string} declared
 */
export function describeFields(form, declared) {
  const schema = JSON.parse(declared);
  for (const control of controlsOf(form)) {
    if (!Object.hasOwn(schema?.properties ?? {}, control.name)) continue;
    const field = schema.properties[control.name];
    const supplied = (/** @type {string} */ name, /** @type {string} */ lack) => {
      const text = attribute(control, name) ?? undefined;
      if (text) noteSupplied(lack);
      return text;
    };
    field.title ??= supplied("toolparamtitle", "param_title");
    field.description ??= supplied("toolparamdescription", "group_description");
    if (isSecret(control)) field.writeOnly = true;
    if (control instanceof HTMLSelectElement) updateOptions(field.items ?? field, control);
  }
  const button = buttonArgument(form);
  if (schema?.properties) Object.assign(schema.properties, button.properties);
  if (schema?.properties && button.required.length) schema.required = [...(schema.required ?? []), ...button.required];
  return JSON.stringify(schema);
}

/** Chromium (156) lists the options that a form had when it was registered, which may be before they were all parsed.
 * @param {any} field @param {HTMLSelectElement} select */
function updateOptions(field, select) {
  if (field.type !== "string") return;
  const options = [...select.options];
  const listed = new Set(field.enum);
  if (options.some((option) => !option.disabled && !listed.has(option.value))) noteSupplied("late_options");
  field.anyOf = options.map(({ value, text }) => ({ type: "string", const: value, title: text }));
  field.enum = options.map(({ value }) => value);
}

/**
 * Ends the browser's call to a form that is still pending. Chromium 156 does that when the call is aborted. Chromium 150
 * keeps the form pending, and the next call to it then hangs, with every later call in that document. It does end the
 * call when the tool is defined anew, which unlike a reset keeps the form's values and cannot be prevented by the page.
 * @param {HTMLFormElement} form
 */
export function endPendingCall(form) {
  const isChromium150 = toolEvents === window;
  const description = attribute(form, "tooldescription");
  if (!isChromium150 || description === null || !Element.prototype.matches.call(form, ":tool-form-active")) return;
  Element.prototype.removeAttribute.call(form, "tooldescription");
  Element.prototype.setAttribute.call(form, "tooldescription", description);
  emit("form-cancelled", { toolName: attribute(form, "toolname") });
}
