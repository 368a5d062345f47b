// Compares what a form or a request holds with what was approved.

import { filePrints } from "../../files/isolated/fields.js";
import { choicesOf } from "./choices.js";
import { controlsOf, isToggle, keyOf } from "./fields.js";
import { valuesIn } from "./state.js";
import { valuesByName } from "./values.js";

/** Whether sending now would carry a file that the form did not hold. @param {PressedForm} pressed @param {Field[]} [fields] */
export const hasUnapprovedFile = ({ form, files }, fields) =>
  filePrints(form).some(
    ({ name, serial }) => !files.includes(serial) && (!fields || fields.some(([, value]) => value === name)),
  );

/** The same number, or the same text but for its case, spaces and punctuation. @param {string} one @param {string} other */
function isAlike(one, other) {
  if ([one, other].every((text) => text.trim() && Number.isFinite(+text))) return +one === +other;
  const bare = (/** @type {string} */ text) => text.toLowerCase().replace(/[.,](?!\d)|(?<=.)-|[\s()+]/g, "");
  return bare(one) === bare(other);
}

/** `payment[amount]` is `amount` in JSON. @param {string} name */
const lastPart = (name) => name.split(/[[\].]/).findLast(Boolean);

/** A page may tidy a text, as with a currency sign or the order of a date. @param {string} given @param {string} held */
function isKeptIn(given, held) {
  if ([given, held].every((text) => text.trim() && Number.isFinite(+text))) return +given === +held;
  const partsOf = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const bare = partsOf(held).join("");
  return partsOf(given).every((part) => bare.includes(part));
}

/** Names the fields that no longer hold what the call put in them. @param {HTMLFormElement} form @param {Record<string, unknown>} input */
export function replacedValues(form, input) {
  const isKept = (/** @type {Control[]} */ controls, /** @type {unknown} */ value) => {
    const held = controls.flatMap(valuesIn);
    if (typeof value === "boolean") return !isToggle(controls[0]) || value === held.length > 0;
    const choices = choicesOf(controls);
    const isChosen = (/** @type {string} */ text) =>
      held.includes(text) || !!choices?.some(([each, label]) => label === text && held.includes(each));
    return [value]
      .flat()
      .map(String)
      .every((text) => (choices ? !text || isChosen(text) : !text || held.some((each) => isKeptIn(text, each))));
  };
  const names = [...Map.groupBy(controlsOf(form), keyOf)]
    .filter(([name, controls]) => Object.hasOwn(input, name) && input[name] !== null && !isKept(controls, input[name]))
    .map(([name]) => name);
  return names.length ? `The page replaced the value that was given for ${names.join(", ")}.` : "";
}

/** The fields that a `formdata` handler has given other values. @param {PressedForm} pressed @param {Field[]} entries */
export function rewrittenIn({ held }, entries) {
  return [...Map.groupBy(entries, ([name]) => name)]
    .map(([name, each]) => /** @type {[string, string[]]} */ ([name, each.map(([, value]) => value.trim())]))
    .filter(
      ([name, values]) =>
        held.get(name)?.length && !values.some((value) => held.get(name)?.some((each) => isAlike(each, value))),
    );
}

/** @param {Iterable<[string, string[]]>} values @param {Map<string, string[]>} held */
const differing = (values, held) =>
  [...values].filter(([name, each]) => held.has(name) && `${held.get(name)}` !== `${each}`);

/**
 * Whether sending now would carry a value other than the approved one.
 * @param {PressedForm} pressed
 * @param {HTMLFormElement} form the one that was pressed, or the one that has taken its place
 * @param {Field[]} [fields] those of a script's request, which may have read the form before it changed
 * @param {boolean} [first] the request writes to the site, and none has taken the values there yet
 */
export function isUnapproved(pressed, form, fields, first) {
  const { held, rewritten } = pressed;
  const changed = [...differing(valuesByName(form), held), ...rewritten];
  if (!fields) return changed.length > 0;
  const verbatim = changed.some(([name, values]) =>
    fields.some(
      ([key, value]) => key === name && values.includes(value.trim()) && !held.get(name)?.includes(value.trim()),
    ),
  );
  return verbatim || (!!first && substitutes(pressed, changed, fields));
}

/**
 * A script is free to rename and convert. So its request is at fault only if it lacks an approved value, and has in its
 * place one that the field is known to have had: since the yes, or before it was filled.
 * @param {PressedForm} pressed
 * @param {[string, string[]][]} changed since the yes
 * @param {Field[]} fields
 */
function substitutes({ held, before }, changed, fields) {
  const isIn = (/** @type {string[]} */ values, /** @type {string} */ value) =>
    values.some((each) => isAlike(each, value));
  const isSent = (/** @type {string} */ approved) =>
    approved &&
    fields.some(
      ([, value]) =>
        isAlike(approved, value) || (approved.length > 2 && Number.isNaN(+approved) && value.includes(approved)),
    );
  const isApproved = (/** @type {Field} */ [key, value]) =>
    [...held].some(([name, values]) => lastPart(key) === lastPart(name) && isIn(values, value));
  const byName = (/** @type {[string, string[]]} */ [name, values]) =>
    fields.some((field) => lastPart(field[0]) === lastPart(name) && isIn(values, field[1]) && !isApproved(field));
  const byValue = (/** @type {[string, string[]]} */ [, values]) =>
    fields.some(
      ([, value]) => value.trim().length > 1 && isIn(values, value) && !isIn([...held.values()].flat(), value),
    );
  const found = [...changed.filter((each) => byName(each) || byValue(each)), ...differing(before, held).filter(byName)];
  return found.some(([name]) => !held.get(name)?.some(isSent));
}
