// Compares what a form or a request holds with what was approved.

import { filePrints } from "../../files/isolated/fields.js";
import { valuesByName } from "../../forms/isolated/values.js";
import { wordsOf } from "../../shared/text.js";

/** Whether sending now would carry a file that the form did not hold. @param {Guard} guard @param {Field[]} [fields] */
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

const SUM = /\b(amount|(sub)?total|sum|price|cost|fee|(sur)?charge|tip|gratuity|donation|tax|quantity|qty)s?\b/;

/** A page fills in tokens, ids and times as it sends. A sum is not like those, unless it is an approved one again.
 * @param {string} name @param {string} value @param {Guard} guard */
function isNewSum(name, value, { held }) {
  const sum = parseFloat(value.replace(/^[\p{Sc}\s]+/u, ""));
  const isRestated = (/** @type {string} */ each) => isAlike(each, value) || Math.round(+each * 100) === sum;
  return (
    !!sum && SUM.test(wordsOf(name)) && !/\bid$/.test(wordsOf(name)) && ![...held.values()].flat().some(isRestated)
  );
}

/** The fields that a `formdata` handler has given other values. @param {Guard} guard @param {Field[]} entries */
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
/** @param {HTMLFormElement} form @param {Map<string, string[]>} held */
export const differsFrom = (form, held) => differing(valuesByName(form), held).length > 0;

/**
 * Whether sending now would carry a value other than the approved one.
 * @param {Guard} guard
 * @param {HTMLFormElement} form the guard's, or the one that has taken its place
 * @param {Field[]} [fields] those of a script's request, which may have read the form before it changed
 * @param {boolean} [first] the request writes to the site, and none has taken the values there yet
 */
export function isUnapproved(guard, form, fields, first) {
  const { held, rewritten } = guard;
  const present = [...valuesByName(form)];
  const added = present.filter(
    ([name, values]) => !held.has(name) && values.some((value) => isNewSum(name, value, guard)),
  );
  const changed = [...differing(present, held), ...rewritten, ...added];
  if (!fields) return changed.length > 0;
  const verbatim = changed.some(([name, values]) =>
    fields.some(
      ([key, value]) => key === name && values.includes(value.trim()) && !held.get(name)?.includes(value.trim()),
    ),
  );
  return verbatim || (!!first && substitutes(guard, changed, fields));
}

/**
 * A script is free to rename and convert. So its request is at fault only if it lacks an approved value, and has in its
 * place one that the field is known to have had: since the yes, or before it was filled.
 * @param {Guard} guard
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
