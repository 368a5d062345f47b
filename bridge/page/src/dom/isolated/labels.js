// The labels of forms, fields and buttons.
//
// These are not accessible names, as dom-accessibility-api computes them. Those include what is typed into a field
// inside the label, which would put a secret into a tool's description. tests/page/test_labels.py shows it.

import { oneLine } from "../../shared/text.js";
import { attribute, rootOf } from "./elements.js";
import { remembered } from "./remembered.js";

const labelsIn = remembered((/** @type {Document | ShadowRoot} */ root) =>
  Map.groupBy(root.querySelectorAll("label"), (label) => /** @type {Element | null} */ (label.control)),
);

/** A field's own `labels` searches the whole document each time. @param {Element} field */
export const labelsOf = (field) => labelsIn(rootOf(field)).get(field) ?? [];

/** @param {Element} element */
export function labelOf(element) {
  const [label] = labelsOf(element);
  const text = ariaName(element) || label?.textContent || attribute(element, "placeholder") || "";
  return text.replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
}

/** @param {Element} element */
export function ariaName(element) {
  const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
  return (
    oneLine(ids.map((id) => rootOf(element).getElementById(id)?.textContent ?? "").join(" ")) ||
    oneLine(attribute(element, "aria-label"))
  );
}

/** @param {Element} button */
export function buttonLabel(button) {
  const text =
    button.localName === "input" ? (attribute(button, "alt") ?? attribute(button, "value")) : button.textContent;
  return (
    ariaName(button) || oneLine(text) || oneLine(attribute(button, "title") ?? attribute(button, "name")) || "Submit"
  );
}

/** @param {Control} control */
export function fieldLabel(control) {
  const words = (/** @type {Node} */ node) => {
    const own = [...node.childNodes].filter((each) => !each.contains(control));
    return oneLine(own.map((each) => each.textContent).join(""), 200);
  };
  const label = ariaName(control) || labelsOf(control).map(words).find(Boolean);
  return (label || oneLine(attribute(control, "placeholder") ?? attribute(control, "title"))).replace(/[\s:*]+$/, "");
}
