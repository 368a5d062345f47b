// The button that a call presses.

import { buttonsOf, needsAChoice } from "./buttons.js";
import { controlsOf, isOrdinary, keyOf, routeOf, submitButtons } from "./fields.js";

/** The button that a yes presses: the one that Enter would, unless the call has chosen another. */
export const defaultButton = (/** @type {HTMLFormElement} */ form) =>
  isOrdinary(form) ? chosenButton(form) : submitButtons(form)[0];
export const sendsByPost = (/** @type {HTMLFormElement} */ form) =>
  routeOf(form, defaultButton(form)).method === "post";

/** The button that the latest call chose. @type {WeakMap<HTMLFormElement, {label: string, button: Control}>} */
export const chosenButtons = new WeakMap();

/** @param {HTMLFormElement} form */
function chosenButton(form) {
  const chosen = chosenButtons.get(form);
  if (!chosen) return [...buttonsOf(form).values()][0] ?? submitButtons(form)[0];
  // A render may have replaced it. If it has gone, no other takes its place.
  return chosen.button.isConnected ? chosen.button : (buttonsOf(form).get(chosen.label) ?? chosen.button);
}

/** The argument that chooses a button. @param {HTMLFormElement} form */
export function buttonKey(form) {
  let key = "button";
  while (controlsOf(form).some((control) => keyOf(control) === key)) key = `submit_${key}`;
  return key;
}

/** @param {HTMLFormElement} form @param {Record<string, unknown>} input */
export function chooseButton(form, input) {
  const buttons = buttonsOf(form);
  const label = `${input[buttonKey(form)] ?? [...buttons.keys()][0]}`;
  const button = buttons.get(label);
  if (button) chosenButtons.set(form, { label, button });
  return input[buttonKey(form)] === undefined ? !needsAChoice(form) : !!button;
}
