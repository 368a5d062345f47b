// The names of elements. Unlike an accessible name, one never holds what is typed into a field.

import { attribute, rootOf, within } from "../../dom/isolated/elements.js";
import { fileName, iconName, markupName, tidy, tooltipIn } from "./hints.js";

/** @type {Attributes} */
const NONE = Object.freeze(Object.create(null));
const FIELDS = "input, select, textarea, [contenteditable], [role=textbox], script, style";
const { getAttributeNames } = Element.prototype;

/** @param {Element} element @returns {Attributes} */
export function attributesOf(element) {
  const names = getAttributeNames.call(element);
  if (!names.length) return NONE;
  const attributes = Object.create(null);
  for (const name of names) attributes[name] = attribute(element, name);
  return attributes;
}

/** A field's own `labels` searches the whole document, so each walk looks them all up once. @type {WeakMap<Node, Map<Element | null, Element[]>>} */
let labelsIn = new WeakMap();
export const forgetLabels = () => void (labelsIn = new WeakMap());

/** @param {Element} element */
export function labelsOf(element) {
  const root = rootOf(element);
  const labels = labelsIn.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (each) => each.control);
  labelsIn.set(root, labels);
  return labels.get(element) ?? [];
}

/** The text of a label, without its fields and its hidden parts. @param {Node} node @returns {string} */
function labelText(node, isOutermost = true) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node instanceof HTMLFormElement) return "";
  if (node.matches(isOutermost ? FIELDS : `${FIELDS}, button, [role=listbox], [role=menu]`)) return "";
  const { display } = getComputedStyle(node);
  if (display === "none" && !isOutermost) return "";
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const parts = assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  const text = attribute(node, "alt") ?? parts.map((each) => labelText(each, false)).join("");
  return display === "inline" ? text : ` ${text} `;
}

/** The name that the page's author gave it. @param {Element} element @param {Attributes} attributes @param {Element[]} [labels] */
export function givenName(element, attributes, labels) {
  const named = attributes["aria-labelledby"]?.split(/\s+/).flatMap((id) => rootOf(element).getElementById(id) ?? []);
  const textOf = (/** @type {Element[] | undefined} */ these) => tidy(these?.map((each) => labelText(each)).join(" "));
  return textOf(named) || tidy(attributes["aria-label"]) || textOf(labels) || tidy(attributes.alt);
}

/** What a tooltip or an icon says, on the element or in it. @param {Element} element */
export function pictureName(element) {
  const parts = [element, ...within(element, "*").slice(0, 8)].map((part) => ({ part, has: attributesOf(part) }));
  /** @type {((part: Element, has: Attributes) => string)[]} */
  const sources = [
    (part, has) =>
      tooltipIn(has) ||
      tidy(has["aria-label"] ?? has.alt) ||
      (part.localName === "title" ? tidy(part.textContent) : ""),
    (_, has) => markupName(has["data-icon"] ?? has.icon ?? "") || iconName(has.class ?? ""),
    (part, has) => fileName(has.src ?? (part instanceof SVGElement ? (has.href ?? has["xlink:href"] ?? "") : "")),
    (part) => fileName(/^url\("(.*?)"/.exec(getComputedStyle(part).backgroundImage)?.[1] ?? ""),
    (part) => tidy(/^"(.*?)"/.exec(getComputedStyle(part, "::before").content)?.[1]),
  ];
  for (const source of sources) {
    for (const { part, has } of parts) {
      const name = source(part, has);
      if (name) return name;
    }
  }
  return "";
}

/** The last resort. @param {Attributes} attributes */
export const nameInMarkup = (attributes) =>
  markupName(attributes.name ?? "") ||
  markupName(attributes.id ?? "") ||
  fileName(attributes.href ?? "") ||
  markupName(attributes.class ?? "");
