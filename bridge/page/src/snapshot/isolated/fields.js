// What a field holds, as far as that may be shown.

import { mayHoldSecret } from "../../reading/isolated/secrets.js";
import { tidy, tooltipIn } from "./hints.js";

const BUTTONS = ["submit", "reset", "button", "image"];

/** Gives the node of an `<input>`, a `<select>` or a `<textarea>` its name and value. @param {TreeNode} node @param {Control} field @param {Attributes} attributes @param {Element[]} labels */
export function describeField(node, field, attributes, labels) {
  const { type } = field;
  if (BUTTONS.includes(type)) {
    node.name ||= tidy(field.value) || tooltipIn(attributes) || (type === "reset" ? "Reset" : "Submit");
    return;
  }
  node.name ||= tidy(attributes.placeholder) || tooltipIn(attributes);
  if (type === "checkbox" || type === "radio") return;
  if (field instanceof HTMLSelectElement) {
    node.options = [...field.options].filter((each) => !each.hidden && !each.disabled).map((each) => tidy(each.label));
    node.value = [...field.selectedOptions].map((each) => tidy(each.label)).join(", ");
    if (field.multiple) node.states.push("multiple");
  } else if (type === "file") {
    const files = field instanceof HTMLInputElement ? field.files : null;
    node.value = Array.from(files ?? [], (file) => file.name).join(", ");
  } else {
    node.value = field.value;
  }
  // This is asked of an empty field too, so that it is remembered as a password once a button has revealed it.
  if (mayHoldSecret(field, labels) && node.value) {
    node.value = "";
    node.states.push("value not shown");
  }
}

/** A code editor draws its own text, and takes keys through a field that cannot be seen. @param {Element} field @param {CSSStyleDeclaration} style */
export function isEditorsInput(field, style) {
  if (!(field instanceof HTMLTextAreaElement || Reflect.get(field, "editContext"))) return false;
  const isTiny = (/** @type {Element | null} */ box) => !!box && Math.min(box.clientWidth, box.clientHeight) <= 3;
  const clips = !!field.parentElement && getComputedStyle(field.parentElement).overflowY === "hidden";
  const isAside = style.position === "absolute";
  return (
    isAside && (style.opacity === "0" || isTiny(field) || (clips && isTiny(field.parentElement)) || +style.zIndex < 0)
  );
}
