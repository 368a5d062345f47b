// A form for a tool's arguments, made from its schema. A field is read as JSON text, which keeps every digit.

import { h } from "./dom.js";

/** @typedef {{ input: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement, read: () => string, mayBeEmpty?: boolean }} Control */

/** @param {unknown} value */
const spell = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/** @param {Schema} schema */
const hint = (schema) =>
  [undefined, null, ""].some((none) => none === schema.default) ? "" : `default: ${spell(schema.default)}`;

/** @param {string} text */
function faultIn(text) {
  try {
    JSON.parse(text);
    return "";
  } catch (error) {
    return `This is not JSON. ${/** @type {Error} */ (error).message}`;
  }
}

/** Zod and Pydantic write an optional value as a choice between it and null. @param {unknown} declared @returns {Schema} */
function withoutNull(declared) {
  const schema = /** @type {Schema} */ (Object(declared));
  const { anyOf, oneOf, allOf, ...own } = schema;
  const branches = (anyOf ?? oneOf ?? allOf ?? []).filter(
    (each) => each?.type !== "null" && JSON.stringify(each) !== '{"not":{}}',
  );
  return branches.length === 1 ? { ...withoutNull(branches[0]), ...own } : schema;
}

/** @param {Schema} schema @returns {string[]} */
function typesOf(schema) {
  const types = schema.type ?? (schema.anyOf ?? schema.oneOf ?? []).flatMap((each) => typesOf(Object(each)));
  return [...new Set([types].flat())].filter((each) => each !== "null");
}

/** The values that a schema is limited to, if it is, each with its label. @param {Schema} schema */
function choicesOf(schema) {
  const branches = schema.oneOf ?? schema.anyOf ?? [];
  const areConstants = branches.length && branches.every((each) => each?.const !== undefined || each?.type === "null");
  const values =
    schema.enum ??
    (schema.const !== undefined ? [schema.const] : areConstants ? branches.map((each) => each.const ?? null) : []);
  const titles = new Map([schema, ...branches].map((each) => [each?.const, each?.title]));
  const labels = values.map((value, n) => spell(schema["x-tabbridge-labels"]?.[n] || titles.get(value) || value));
  return values.map((value, n) => {
    const isAmbiguous = labels.indexOf(labels[n]) !== labels.lastIndexOf(labels[n]);
    return { value, label: (isAmbiguous ? `${labels[n]} (${spell(value)})` : labels[n]) || '""' };
  });
}

/** @param {{value: unknown, label: string}[]} choices @param {Schema} schema @returns {Control} */
function oneOf(choices, schema) {
  const options = choices.map(({ label }, n) => h("option", { value: String(n) }, label));
  const usual = choices.find(({ value }) => value === schema.default);
  const input = h("select", {}, h("option", { value: "" }, usual ? `default: ${usual.label}` : "—"), ...options);
  return { input, read: () => JSON.stringify(choices[Number(input.value)].value) };
}

/** @param {{value: unknown, label: string}[]} choices @returns {Control} */
function someOf(choices) {
  const options = choices.map(({ label }, n) => h("option", { value: String(n) }, label));
  const input = h("select", { multiple: true, size: Math.min(6, choices.length) }, ...options);
  const read = () => JSON.stringify(choices.filter((_, n) => options[n].selected).map(({ value }) => value));
  return { input, read, mayBeEmpty: true };
}

/** @param {Schema} schema @param {string} placeholder @returns {Control} */
function json(schema, placeholder) {
  const input = h("textarea", { rows: 3, spellcheck: false, placeholder: hint(schema) || placeholder });
  input.oninput = () => input.setCustomValidity(input.value && faultIn(input.value));
  return { input, read: () => input.value };
}

/** @param {Schema} schema @param {boolean} whole @returns {Control} */
function number(schema, whole) {
  const input = h("input", { type: "number", step: whole ? "1" : "any", placeholder: hint(schema) });
  if (schema.minimum !== undefined) input.min = String(whole ? Math.ceil(schema.minimum) : schema.minimum);
  if (schema.maximum !== undefined) input.max = String(schema.maximum);
  // HTML allows 007 and .5, and JSON neither.
  return { input, read: () => input.value.replace(/^(-?)0*(\d*)/, (_, sign, digits) => sign + (digits || "0")) };
}

/** An `input` would turn line breaks into spaces. @param {string} placeholder */
function lines(placeholder) {
  const input = h("textarea", { className: "lines", rows: 1, autocapitalize: "off", placeholder });
  input.oninput = () => (input.rows = Math.min(8, input.value.split("\n").length));
  input.onkeydown = (event) => {
    // A phone's keyboard has no Shift+Enter.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    input.form?.requestSubmit();
  };
  return input;
}

/** @param {Schema} schema @returns {Control} */
function control(schema) {
  const [types, choices] = [typesOf(schema), choicesOf(schema)];
  const type = types.join();
  if (choices.length) return oneOf(choices, schema);
  if (type === "boolean") return oneOf(choicesOf({ enum: [true, false] }), schema);
  const members = type === "array" ? choicesOf(withoutNull(schema.items)) : [];
  if (members.length) return someOf(members);
  if (types.length && types.every((each) => each === "number" || each === "integer"))
    return number(schema, type === "integer");
  if (types.length && !types.includes("string")) return json(schema, { array: "[ ]", object: "{ }" }[type] ?? "JSON");
  const secret = schema.writeOnly || schema.format === "password";
  const placeholder = hint(schema) || (type === "string" || secret ? "" : "text or JSON");
  const input = secret ? h("input", { type: "password", autocomplete: "off", placeholder }) : lines(placeholder);
  const read = () => (type === "string" || secret || faultIn(input.value) ? JSON.stringify(input.value) : input.value);
  return { input, read, mayBeEmpty: !schema.minLength };
}

/** Empty text, or a list with nothing chosen, is a value too: it is sent if the field is required, or if the person says so.
 * @param {string} name @param {Schema} schema @param {boolean} required */
function field(name, schema, required) {
  const { input, read, mayBeEmpty } = control(schema);
  input.required = required && !mayBeEmpty;
  const empty = mayBeEmpty && !required ? h("input", { type: "checkbox" }) : undefined;
  const kind = [typesOf(schema).join(" or "), required && "required"].filter(Boolean).join(", ");
  const title = h("span", {}, h("code", {}, name), " ", h("small", {}, kind));
  const label = h(
    "label",
    { className: "field" },
    title,
    input,
    schema.description && h("small", {}, schema.description),
  );
  const element = h(
    "div",
    { className: "argument" },
    label,
    empty && h("label", { className: "empty" }, empty, "send if empty"),
  );
  const members = () => (input.value || required || empty?.checked ? [`${JSON.stringify(name)}:${read()}`] : []);
  return { element, members };
}

/** @param {Schema} schema @returns {{ fields: HTMLElement[], read: () => string }} */
export function formFor(schema) {
  if (!schema.properties) {
    const { input } = json({}, "{ }");
    input.ariaLabel = "Arguments";
    return {
      fields: [h("details", { className: "raw" }, h("summary", {}, "Arguments, as JSON"), input)],
      read: () => input.value || "{}",
    };
  }
  const all = Object.entries(schema.properties).map(([name, each]) =>
    field(name, withoutNull(each), Boolean(schema.required?.includes(name))),
  );
  return { fields: all.map(({ element }) => element), read: () => `{${all.flatMap(({ members }) => members())}}` };
}
