// An ordinary form's fields as a tool's arguments: their schema, and putting a call's values into them.

import { refuse, until } from "../../calls/isolated/state.js";
import { attribute, isShown, rootOf } from "../../dom/isolated/elements.js";
import { ERROR } from "../../reading/isolated/alerts.js";
import { emit } from "../../shared/channel.js";
import { oneLine } from "../../shared/text.js";
import { nextTask, sleep } from "../../shared/waiting.js";
import { buttonsOf } from "./buttons.js";
import { awaitsOptions, choicesOf, isDependent } from "./choices.js";
import { buttonArgument, buttonKey } from "./chosen-button.js";
import { controlsOf, givenTexts, hasRoute, isSecret, isToggle, keyOf } from "./fields.js";
import { isWithinReach } from "./reachable-fields.js";
import { takesCredential } from "./sign-in.js";
import { setState } from "./state.js";
import { isPickerSource } from "./two-list-pickers.js";
import { captionOf, isPartOfAWidget, nameFields } from "./unnamed-fields.js";

const FORMATS = /** @type {Record<string, string>} */ ({
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
});

/** It is there for the browser's autofill or for robots, and no person can get to it. @param {Control} control */
const isDecoy = (control) => control.type === "text" && control.tabIndex < 0 && !!control.closest("[aria-hidden=true]");

/** The controls that a call can fill, by argument. @param {HTMLFormElement} form */
function argumentsOf(form) {
  const usable = controlsOf(form).filter(
    (each) =>
      (!each.matches(":disabled, [readonly]") || awaitsOptions(each)) &&
      !isPartOfAWidget(each) &&
      isWithinReach(each) &&
      !isPickerSource(each) &&
      !takesCredential(each) &&
      !isDecoy(each),
  );
  nameFields(form, usable);
  /** @type {Map<string, Control[]>} */
  const found = new Map();
  for (const control of usable) {
    const key = keyOf(control).toWellFormed();
    if (key) found.get(key)?.push(control) ?? found.set(key, [control]);
  }
  // Each tab may have a field of one name, of which the page uses the one in view.
  for (const [key, controls] of found)
    if (!controls.some(isToggle) && controls.some(isShown)) found.set(key, controls.filter(isShown));
  return found;
}

/** @param {string[][]} choices */
const listed = (choices) =>
  choices
    .map(([value, label]) => `${JSON.stringify(value)}${label && label !== value ? ` = ${label}` : ""}`)
    .join("; ") || "none";

/** The value that has this text as itself or as its label. @param {string[][]} choices @param {string} text */
const choiceFor = (choices, text) =>
  (choices.find(([value]) => value === text) ?? choices.find(([, label]) => label === text))?.[0];

/** @param {Control[]} controls @param {string} remark */
function propertyOf(controls, remark) {
  const [first] = controls;
  const choices = choicesOf(controls);
  const group = choices && isToggle(first);
  const hints = (attribute(first, "aria-describedby") ?? "")
    .split(/\s+/)
    .flatMap((id) => rootOf(first).getElementById(id) ?? []);
  const said = [
    group ? oneLine(first.closest("fieldset")?.querySelector("legend")?.textContent) : captionOf(first),
    ...hints.filter((hint) => !hint.matches(ERROR)).map((hint) => oneLine(hint.textContent, 300)),
    FORMATS[first.type] && `As ${FORMATS[first.type]}`,
    !first.name && first.form && hasRoute(first.form) ? "It has no name, so only the page's script can send it" : "",
    remark,
  ];
  /** @type {object} */
  let shape = {
    type:
      first.type === "checkbox" && !choices
        ? "boolean"
        : ["number", "range"].includes(first.type)
          ? "number"
          : "string",
  };
  if (choices && choices.length > LIMITS.choices) {
    said.push(`The value or the label of one of ${choices.length} choices, such as ${JSON.stringify(choices[1][1])}`);
  } else if (choices && isDependent(first)) {
    said.push(`Its choices may change with an earlier field. Now: ${listed(choices)}`);
  } else if (choices?.length) {
    const labels = new Map(choices.map(([value, label]) => [value, label]));
    shape = { type: "string", enum: [...labels.keys()], "x-tabbridge-labels": [...labels.values()] };
    said.push(
      choices
        .filter(([value, label]) => value && label && label !== value)
        .map(([value, label]) => `${value} = ${label}`)
        .join("; "),
    );
  }
  const many = choices ? ["checkbox", "select-multiple"].includes(first.type) : controls.length > 1;
  const description =
    said
      .filter(Boolean)
      .map((each) => each.replace(/[.:]$/, ""))
      .join(". ") || undefined;
  return { ...(many ? { type: "array", items: shape } : shape), description, writeOnly: isSecret(first) || undefined };
}

/** @param {HTMLFormElement} form */
export function schemaOf(form) {
  const buttons = buttonsOf(form);
  // A field that one button needs may mean nothing to another.
  const lenient =
    buttons.size > 1 &&
    (attribute(form, "novalidate") !== null || [...buttons.values()].some((each) => each.matches("[formnovalidate]")));
  const fields = [...argumentsOf(form)];
  // A form that checks itself may want nothing of a tab that is not in view.
  const isNeeded = (/** @type {Control} */ each) =>
    each.required && !each.disabled && (attribute(form, "novalidate") === null || isShown(each.parentElement ?? each));
  const required = fields.filter(([, controls]) => controls.some(isNeeded)).map(([key]) => key);
  const properties = Object.fromEntries(
    fields.map(([key, controls]) => [key, propertyOf(controls, lenient && required.includes(key) ? "Required" : "")]),
  );
  const button = buttonArgument(form);
  return {
    type: "object",
    properties: { ...properties, ...button.properties },
    required: [...(lenient ? [] : required), ...button.required],
  };
}

/** Gives what is wrong with the value, if anything is. @param {Control[]} controls @param {unknown} value */
function fillField(controls, value) {
  const texts = [value].flat().map(String);
  const choices = choicesOf(controls);
  if (choices) {
    const values = texts.map((text) => choiceFor(choices, text));
    if (values.includes(undefined)) {
      const wrong = JSON.stringify(texts[values.indexOf(undefined)]);
      return `${wrong} is not one of its choices, which are ${oneLine(listed(choices), 1000)}`;
    }
    if (controls.some(({ disabled }) => disabled)) return "it is disabled";
    for (const control of controls) {
      if (control instanceof HTMLSelectElement) setState(control, JSON.stringify(values));
      else if (control.type === "checkbox" || values.includes(control.value))
        setState(control, `${values.includes(control.value)}`);
    }
    return "";
  }
  if (texts.length > controls.length) return `it takes at most ${controls.length} values`;
  for (const [n, text] of texts.entries()) {
    const control = controls[n];
    // The browser holds only a person's typing to this.
    const most = "maxLength" in control ? control.maxLength : -1;
    if (most >= 0 && text.length > most) return `it takes at most ${most} characters`;
    const trial = /** @type {Control} */ (control.cloneNode());
    trial.value = text;
    const dropped =
      control.type === "range"
        ? +trial.value !== +text
        : control.type === "color"
          ? trial.value !== text.toLowerCase()
          : text.trim() && !trial.value;
    if (dropped) return `it does not take ${JSON.stringify(text)}`;
    givenTexts.set(control, text);
    setState(control, control instanceof HTMLSelectElement ? JSON.stringify([text]) : text);
  }
  return "";
}

/** Waits for an earlier field's script to bring this field, or the options that the call wants of it.
 * @param {Call} call @param {HTMLFormElement} form @param {string} key @param {unknown} value */
async function awaitField(call, form, key, value) {
  const isReady = () => {
    const controls = argumentsOf(form).get(key);
    if (!controls || controls.some(({ disabled }) => disabled)) return false;
    const choices = choicesOf(controls);
    return !choices || [value].flat().every((each) => choiceFor(choices, `${each}`) !== undefined);
  };
  const controls = argumentsOf(form).get(key);
  if (controls && !controls.some((each) => each instanceof HTMLSelectElement)) return;
  // Even a list that has the option now may be about to be replaced.
  await until(call, () => call.state.quiet || call.refusal);
  // The tracker does not wait for a long debounce, or for a query that goes by POST.
  const end = performance.now() + TIMING.noSign;
  while (!isReady() && !call.refusal && performance.now() < end) await sleep(TIMING.grace);
}

/** Fills the form in the order that a person would, and gives the page a turn after each field.
 * @param {Call} call @param {HTMLFormElement} form @param {Record<string, unknown>} input */
export async function fillOrdinary(call, form, input) {
  const known = [...argumentsOf(form).keys()];
  const given = Object.keys(input).filter((key) => key !== buttonKey(form) && input[key] !== null);
  // One that is not there yet may be shown by another's value.
  const keys = [...known.filter((each) => given.includes(each)), ...given.filter((each) => !known.includes(each))];
  for (const key of keys) {
    if (key !== keys[0]) await awaitField(call, form, key, input[key]);
    if (call.refusal || call.pressed) return;
    const controls = argumentsOf(form).get(key);
    emit("fills", { call: call.id });
    const fault = controls ? fillField(controls, input[key]) : "the form has no such field to fill";
    if (fault) return refuse(call, "rejected", `${key}: ${fault}.`);
    await nextTask();
  }
}
