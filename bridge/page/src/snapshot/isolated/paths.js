// Where an element is in the markup. That only ever tells one list or one column from another, and never finds a target.

import { attribute, drawnAncestors } from "../../dom/isolated/elements.js";

/** A class with a digit is probably generated. Rows differ in their later classes. @param {Element} element */
function stepTo(element) {
  const [first] = attribute(element, "class")?.trim().split(/\s/) ?? [];
  const tag = element instanceof HTMLFormElement ? "form" : element.localName;
  return /^[a-z_-]+$/i.test(first ?? "") ? `${tag}.${first}` : tag;
}

/** From below `top` down to the element. @param {Element} element @param {Element} top */
export function pathTo(element, top) {
  const outwards = drawnAncestors(element).filter((each) => each instanceof Element);
  return outwards
    .slice(0, Math.max(0, outwards.indexOf(top)))
    .reverse()
    .map(stepTo)
    .join(" ");
}
