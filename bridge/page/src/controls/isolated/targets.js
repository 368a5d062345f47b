// The elements that acts are for.

import { drawnAncestors } from "../../dom/isolated/elements.js";

/** The elements that acts are about to touch, by the act's id. @type {Map<string, Element | undefined>} */
export const targets = new Map();
/** Each recent act. It outlives its call, as a timer that it set may. @type {Map<string, Act>} */
export const acts = new Map();

/** @param {string} id */
export const dropTarget = (id) => void targets.delete(id);

/** Input for a label, or for a part of a button, goes to the control. @param {Element} element @returns {Element} */
export function controlFor(element) {
  const holder = drawnAncestors(element).find(
    (each) => each instanceof Element && each.matches("input, select, textarea, button, a[href], label"),
  );
  return (holder instanceof HTMLLabelElement ? holder.control : holder) ?? element;
}

/** @param {any} control @returns {HTMLFormElement | undefined} */
export const formAround = (control) =>
  control.form instanceof HTMLFormElement
    ? control.form
    : drawnAncestors(control).find((each) => each instanceof HTMLFormElement);
export const isSubmitButton = (/** @type {any} */ control) =>
  control.matches("button, input") && ["submit", "image"].includes(control.type);
