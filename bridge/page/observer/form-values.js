// What a form would send: for a person to read, for the record, and to prove that it has not changed since.

const submitButtons = (/** @type {HTMLFormElement} */ form) => elementsOf(form).filter((each) => each.type === "submit");
/** The button that a yes presses: the one that Enter would, unless the call has chosen another. */
const defaultButton = (/** @type {HTMLFormElement} */ form) => (isOrdinary(form) ? chosenButton(form) : submitButtons(form)[0]);
const sendsByPost = (/** @type {HTMLFormElement} */ form) => routeOf(form, defaultButton(form)).method === "post";

/** Such as `cancelled`, `ON_HOLD` or `awaitingPayment`, and unlike what a server makes up. */
const WORDS = /^(\p{Lu}?\p{Ll}{1,20}|\p{Lu}{1,20})(\p{Lu}\p{Ll}{2,20}|[-_.:/](\p{Lu}?\p{Ll}{1,20}|\p{Lu}{1,20}|\d{1,4}))*\d?$/u;

/** A hidden field that no person could judge, and that pages renew by themselves. @param {Control} control */
function isPlumbing({ type, name, value }) {
  if (type !== "hidden") return false;
  if (/csrf|xsrf|authenticity|captcha|turnstile|(?<!an)nonce|^__|^utf8$|^_charset_$/i.test(name)) return true;
  return /token|signature|hash|checksum|state$/i.test(name) && /^\S{8,}$/.test(value) && !/^[\d.,]+$/.test(value) && !WORDS.test(value);
}

/** The fields that a person would care about, whether or not they are sent just now. @param {HTMLFormElement} form */
const fieldsOf = (form) =>
  elementsOf(form).filter((each) => {
    if (!keyOf(each) || !each.matches("input, select, textarea") || isPlumbing(each) || isPickerSource(each)) return false;
    return each.type === "hidden" ? each.value : !NOT_FILLED.includes(each.type);
  });

const isChosen = (/** @type {Control} */ control) => !isToggle(control) || stateOf(control) === "true";
const valuesIn = (/** @type {Control} */ control) =>
  control instanceof HTMLSelectElement ? chosenOptions(control).map(({ value }) => value) : isChosen(control) ? [control.value] : [];

/** @param {HTMLFormElement} form @returns {Map<string, string[]>} */
function valuesByName(form) {
  const values = new Map();
  for (const control of fieldsOf(form)) {
    values.set(keyOf(control), [...(values.get(keyOf(control)) ?? []), ...valuesIn(control).map((value) => value.trim())]);
  }
  for (const [name, input] of fileFields(form)) values.set(name, filesIn(input).map((file) => file.name.trim()));
  return values;
}

/** What the form would send, for a person to read. @param {HTMLFormElement} form @param {string[]} [except] */
function shownValues(form, except = []) {
  const button = submitButtons(form).length > 1 && !isOrdinary(form) ? defaultButton(form) : undefined;
  const fields = fieldsOf(form)
    .filter((control) => !control.disabled && isChosen(control) && !except.includes(keyOf(control)))
    .map((control) => {
      const [name, { type, value }] = [keyOf(control), control];
      if (type === "hidden") return [`${name} (hidden)`, value.length > 500 ? `${value.slice(0, 500)}…` : value];
      const chosen = control instanceof HTMLSelectElement ? chosenOptions(control) : undefined;
      const text = chosen?.map((o) => (o.label === o.value ? o.value : `${o.label} (${o.value})`)).join(", ");
      return [name, type === "password" ? "•".repeat(value.length) : (text ?? value)];
    });
  fields.push(...otherFilesShown(form));
  if (button) fields.push(["(button)", button.textContent?.trim() || button.value]);
  if (isOrdinary(form)) fields.unshift(...(except.includes(buttonKey(form)) ? rowShown(form) : buttonShown(form)));
  return fields.map((field) => field.map((text) => text.toWellFormed()));
}

/** A box that is no longer ticked sends nothing, so the values alone would not show it.
 * @param {HTMLFormElement} form @param {Map<string, string[]>} before */
function takenAway(form, before) {
  const now = valuesByName(form);
  const removable = fieldsOf(form).filter(({ type }) => type === "checkbox" || type === "select-multiple");
  return [...Map.groupBy(removable, keyOf)].flatMap(([name, controls]) => {
    const choices = choicesOf(controls);
    const gone = (before.get(name) ?? []).filter((value) => !now.get(name)?.includes(value));
    const labelled = gone.map((value) => {
      const label = choices?.find(([each]) => each.trim() === value)?.[1];
      return label && label !== value ? `${label} (${value})` : value;
    });
    const text = `${isToggle(controls[0]) ? "(unticked)" : "(removed)"}${choices ? ` ${labelled.join(", ")}` : ""}`;
    return gone.length ? [[name.toWellFormed(), text.toWellFormed()]] : [];
  });
}

/** Which record the form, or that button of it, is for. @param {HTMLFormElement} form @param {Element} [button] */
function rowShown(form, button) {
  const record = button && recordOf(button);
  const row = record && !record.contains(form) ? oneLine(renderedText(record)) : rowOf(form);
  return row ? [["(row)", row]] : [];
}

/** Nobody described an ordinary form, so its button says what it does. @param {HTMLFormElement} form */
function buttonShown(form) {
  const button = defaultButton(form);
  const { method = "get", url } = routeOf(form, button);
  const elsewhere = url?.protocol.startsWith("http") && url.origin !== window.origin;
  const shown = button ? [["(button)", chosenButtons.get(form)?.label ?? buttonLabel(button)]] : [];
  shown.push(...rowShown(form, button));
  if (button?.value && button.value !== buttonLabel(button) && sentBy(button)) shown.push(["(button sends)", oneLine(sentBy(button), 500)]);
  if (elsewhere || button?.matches("[formaction], [formmethod]")) {
    shown.push(["(sent by)", `${method.toUpperCase()} ${elsewhere ? url?.origin : ""}${url?.pathname}`]);
  }
  return shown;
}

/** For the audit log. A secret stays in the page. @param {HTMLFormElement} form */
function recordedValues(form) {
  const secrets = fieldsOf(form).filter(isSecret).map(keyOf);
  const button = isOrdinary(form) ? buttonShown(form).map(([name, text]) => /** @type {const} */ ([name, [text]])) : [];
  return [...button, ...valuesByName(form)].slice(0, 200).map(([name, values]) => {
    const kept = values.map((value) => value.slice(0, 2000));
    return [name, secrets.includes(name) ? null : kept.length === 1 ? kept[0] : kept];
  });
}

/** Where the form goes, and by which button. @param {HTMLFormElement} form */
function destinationOf(form) {
  const button = defaultButton(form);
  return [attribute(form, "action"), attribute(form, "method"), ...["formaction", "formmethod"].map((name) => button && attribute(button, name))];
}

/** With the address that this comes to, which follows the route. @param {HTMLFormElement} form */
function fullDestinationOf(form) {
  const { url } = routeOf(form, defaultButton(form));
  return `${[...destinationOf(form), url?.origin, url?.pathname, sendsByPost(form) && url?.search]}`;
}

/** Everything that a person is shown of it, and where it goes. @param {HTMLFormElement} form */
function fingerprint(form) {
  const button = submitButtons(form).length > 1 && defaultButton(form);
  const sent = isOrdinary(form) && defaultButton(form) && sentBy(defaultButton(form));
  // A render can put another record in the same elements, and then only the text may show it.
  const row = isOrdinary(form) && !controlsOf(form).length && !identityOf(form).length && rowShown(form, defaultButton(form));
  return JSON.stringify([destinationOf(form), row, sent, button && [button.textContent, button.name, button.value], [...valuesByName(form)], filePrints(form)]);
}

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
  return !!sum && SUM.test(wordsOf(name)) && !/\bid$/.test(wordsOf(name)) && ![...held.values()].flat().some(isRestated);
}

/** The fields that a `formdata` handler has given other values. @param {Guard} guard @param {Field[]} entries */
function rewrittenIn({ held }, entries) {
  return [...Map.groupBy(entries, ([name]) => name)]
    .map(([name, each]) => /** @type {[string, string[]]} */ ([name, each.map(([, value]) => value.trim())]))
    .filter(([name, values]) => held.get(name)?.length && !values.some((value) => held.get(name)?.some((each) => isAlike(each, value))));
}

/** @param {Iterable<[string, string[]]>} values @param {Map<string, string[]>} held */
const differing = (values, held) => [...values].filter(([name, each]) => held.has(name) && `${held.get(name)}` !== `${each}`);
/** @param {HTMLFormElement} form @param {Map<string, string[]>} held */
const strays = (form, held) => differing(valuesByName(form), held).length > 0;

/**
 * Whether sending now would carry a value other than the approved one.
 * @param {Guard} guard
 * @param {HTMLFormElement} form the guard's, or the one that has taken its place
 * @param {Field[]} [fields] those of a script's request, which may have read the form before it changed
 * @param {boolean} [first] the request writes to the site, and none has taken the values there yet
 */
function isUnapproved(guard, form, fields, first) {
  const { held, rewritten } = guard;
  const present = [...valuesByName(form)];
  const added = present.filter(([name, values]) => !held.has(name) && values.some((value) => isNewSum(name, value, guard)));
  const changed = [...differing(present, held), ...rewritten, ...added];
  if (!fields) return changed.length > 0;
  const verbatim = changed.some(([name, values]) =>
    fields.some(([key, value]) => key === name && values.includes(value.trim()) && !held.get(name)?.includes(value.trim())),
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
  const isIn = (/** @type {string[]} */ values, /** @type {string} */ value) => values.some((each) => isAlike(each, value));
  const isSent = (/** @type {string} */ approved) =>
    approved && fields.some(([, value]) => isAlike(approved, value) || (approved.length > 2 && isNaN(+approved) && value.includes(approved)));
  const isApproved = (/** @type {Field} */ [key, value]) => [...held].some(([name, values]) => lastPart(key) === lastPart(name) && isIn(values, value));
  const byName = (/** @type {[string, string[]]} */ [name, values]) =>
    fields.some((field) => lastPart(field[0]) === lastPart(name) && isIn(values, field[1]) && !isApproved(field));
  const byValue = (/** @type {[string, string[]]} */ [, values]) =>
    fields.some(([, value]) => value.trim().length > 1 && isIn(values, value) && !isIn([...held.values()].flat(), value));
  const found = [...changed.filter((each) => byName(each) || byValue(each)), ...differing(before, held).filter(byName)];
  return found.some(([name]) => !held.get(name)?.some(isSent));
}

/** @param {HTMLFormElement} form */
function invalidFields(form) {
  const invalid = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
  return [...new Set(invalid.map((control) => `${keyOf(control)}: ${control.validationMessage}`))].join(" ").toWellFormed();
}

/** A form with no `method` says nothing by that: it is how scripts write them, whatever they go on to send.
 * @param {HTMLFormElement} form */
function onlyReads(form) {
  const { method } = routeOf(form, defaultButton(form));
  if (method) return method === "get";
  const asks = controlsOf(form).some(({ name, type }) => type === "search" || /^(q|query|search)$/.test(name));
  return asks || attribute(form, "role") === "search" || /^(?!javascript:|#)./.test(attribute(form, "action") ?? "");
}
