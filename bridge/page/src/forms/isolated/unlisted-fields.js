// The fields that Chromium leaves out of a form's schema.

import { around, attribute, hostsIn, isShown, rootOf, within } from "../../dom/isolated/elements.js";
import { labelOf } from "../../dom/isolated/labels.js";
import { fileFields } from "../../files/isolated/fields.js";
import { controlsOf, elementsOf, isOrdinary, isToggle, keyOf } from "./fields.js";
import { isWithinReach } from "./reachable-fields.js";
import { isPickerSource } from "./two-list-pickers.js";
import { isPartOfAWidget } from "./unnamed-fields.js";

/** Web components, with or without `formAssociated`, and editors. @param {HTMLFormElement} form */
function customFields(form) {
  const isCustom = (/** @type {Element} */ each) => each.localName.includes("-");
  const custom = hostsIn(rootOf(form)).filter((each) => isCustom(each) && Node.prototype.contains.call(form, each));
  const found = new Set([
    ...elementsOf(form).filter(isCustom),
    ...custom.filter(
      (each) =>
        each.shadowRoot.querySelector("input, select, textarea") && (each.hasAttribute("name") || isShown(each)),
    ),
    ...Element.prototype.querySelectorAll.call(form, "[contenteditable]:not([contenteditable=false])"),
  ]);
  return [...found].filter((each) => !/button|submit|reset/.test(`${each.localName} ${attribute(each, "type")}`));
}

const WIDGET = ["combobox", "listbox", "checkbox", "switch", "radiogroup", "slider", "spinbutton", "textbox"]
  .map((role) => `[role=${role}]`)
  .join();

/** The element itself too, if it is one. @param {Element | null} element @returns {Element[]} */
function widgetsAround(element) {
  const widget = element && around(element, WIDGET);
  return widget ? [widget, ...widgetsAround(widget.parentElement)] : [];
}

/** Fields that a script draws, apart from those that only stand in front of a real control. @param {HTMLFormElement} form */
function widgetFields(form) {
  const widgets = within(form, WIDGET);
  const controls = widgets.length ? controlsOf(form).filter((each) => !each.matches("[readonly]")) : [];
  const covered = controls.filter(
    (each) => (isToggle(each) || each instanceof HTMLSelectElement) && (each.ariaHidden === "true" || !isShown(each)),
  );
  const covering = new Set([
    ...controls.flatMap(widgetsAround),
    ...covered.flatMap(({ previousElementSibling: before, nextElementSibling: after }) => [
      before,
      ...(after ? [after, ...within(after, WIDGET)] : []),
    ]),
  ]);
  const hasCombobox = widgets.some(({ role }) => role === "combobox");
  const isPopup = (/** @type {Element} */ each) => each.role === "listbox" && hasCombobox;
  return widgets.filter(
    (each) =>
      !isPopup(each) &&
      !covering.has(each) &&
      !each.parentElement?.closest(WIDGET) &&
      !each.matches("[aria-disabled=true], [aria-readonly=true]"),
  );
}

/** @param {HTMLFormElement} form @param {object} properties those of Chromium's schema */
export function fieldsBeside(form, properties) {
  /** @type {Map<string, object>} */
  const fields = new Map();
  const add = (
    /** @type {Element} */ element,
    /** @type {string} */ kind,
    name = attribute(element, "name"),
    more = {},
  ) => {
    // A list that takes no typing is often a read-only field.
    if (element.matches(":disabled, [readonly]:not([role=combobox])") || (name && Object.hasOwn(properties, name)))
      return;
    const shown = (name || labelOf(element) || element.id || element.role || element.localName).toWellFormed();
    if (!fields.has(shown))
      fields.set(shown, { name: shown, kind, required: element.matches("[required], [aria-required=true]"), ...more });
  };
  for (const [name, input] of fileFields(form)) {
    const description = (attribute(input, "toolparamdescription") ?? labelOf(input)).slice(0, 2000).toWellFormed();
    const accept = input.accept.slice(0, 500).toWellFormed();
    add(input, input.webkitdirectory ? "folder" : "file", name, { description, accept, multiple: input.multiple });
  }
  for (const element of customFields(form)) add(element, "custom");
  for (const element of widgetFields(form)) add(element, "widget");
  const matters = (/** @type {Control} */ control) =>
    !isOrdinary(form) || (isWithinReach(control) && !isPickerSource(control));
  const controls = controlsOf(form)
    .filter((each) => !Object.hasOwn(properties, keyOf(each)) && matters(each))
    .slice(0, 200);
  for (const control of controls) {
    const shared = controls.some((each) => each !== control && each.name === control.name);
    if (isOrdinary(form) && isPartOfAWidget(control)) add(control, "widget");
    else add(control, !control.name ? "unnamed" : shared ? "shared" : "other");
  }
  return [...fields.values()].slice(0, 200);
}

/** Required and empty, but only a widget such as a date picker can write there. @param {HTMLFormElement} form */
export const lockedFields = (form) =>
  controlsOf(form)
    .filter((each) => each.matches("[readonly][required]:enabled") && !each.value)
    .map((each) => (each.name || labelOf(each) || each.localName).slice(0, 200).toWellFormed());

/** What was last reported of each form. @type {WeakMap<Node, {properties: object, print: string}>} */
export const describedForms = new WeakMap();

/** What Chromium (156) has no `toolchange` for: the fields that are not in its schema, and a list's options.
 * @param {HTMLFormElement} form @param {object[]} beside */
export function unannounced(form, beside) {
  const lists = elementsOf(form).filter((each) => each instanceof HTMLSelectElement);
  return JSON.stringify([beside, lists.map(({ options }) => [...options].map(({ value, text }) => [value, text]))]);
}

/** For a tool's definition. @param {HTMLFormElement} form @param {string | null} schema
 * @param {MutationObserver} fieldChanges is set to watch the form */
export function otherFields(form, schema, fieldChanges) {
  if (schema === null) return [];
  const properties = JSON.parse(schema)?.properties ?? {};
  const fields = fieldsBeside(form, properties);
  describedForms.set(form, { properties, print: unannounced(form, fields) });
  const attributeFilter = ["name", "type", "required", "multiple", "accept", "disabled", "value"];
  fieldChanges.observe(form, { childList: true, characterData: true, subtree: true, attributeFilter });
  return fields;
}
