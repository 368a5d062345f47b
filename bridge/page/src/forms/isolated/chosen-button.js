// The button that a call presses.

import { attribute } from "../../dom/isolated/elements.js";
import { buttonsOf, needsAChoice } from "./buttons.js";
import { controlsOf, isOrdinary, keyOf, routeOf, submitButtons } from "./fields.js";

/** Chromium sends such a form by its first button, as the page has asked. */
export const submitsItself = (/** @type {HTMLFormElement} */ form) =>
  !isOrdinary(form) && attribute(form, "toolautosubmit") !== null;
export const offersButtons = (/** @type {HTMLFormElement} */ form) => buttonsOf(form).size > 1 && !submitsItself(form);

/** The button that a yes presses: the first that a person could, unless the call has chosen another. */
export const defaultButton = (/** @type {HTMLFormElement} */ form) =>
  submitsItself(form) ? submitButtons(form)[0] : chosenButton(form);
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

export const chosenButtonHasGone = (/** @type {HTMLFormElement} */ form) =>
  chosenButtons.has(form) && !chosenButton(form).isConnected;

/** The argument that chooses a button. @param {HTMLFormElement} form */
export function buttonKey(form) {
  let key = "button";
  while (controlsOf(form).some((control) => keyOf(control) === key)) key = `submit_${key}`;
  return key;
}

/** What the choice of a button adds to a form's schema. @param {HTMLFormElement} form */
export function buttonArgument(form) {
  if (!offersButtons(form)) return { properties: {}, required: [] };
  const [labels, mustChoose] = [[...buttonsOf(form).keys()], needsAChoice(form)];
  const description = `The button to press${mustChoose ? "" : `. If left out: ${labels[0]}`}`;
  return {
    properties: { [buttonKey(form)]: { type: "string", enum: labels, description } },
    required: mustChoose ? [buttonKey(form)] : [],
  };
}

/** False if the call's choice does not fit the buttons that the form has now.
 * @param {HTMLFormElement} form @param {Record<string, unknown>} input */
export function chooseButton(form, input) {
  if (!isOrdinary(form) && !offersButtons(form)) return input[buttonKey(form)] === undefined;
  const buttons = buttonsOf(form);
  const label = `${input[buttonKey(form)] ?? [...buttons.keys()][0]}`;
  const button = buttons.get(label);
  if (button) chosenButtons.set(form, { label, button });
  return input[buttonKey(form)] === undefined ? !needsAChoice(form) : !!button;
}
