// Generated from bridge/page/src by `npm run build`. Do not edit.
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// entries/observer-forms.js
var observer_forms_exports = {};
__export(observer_forms_exports, {
  offerForms: () => offerForms
});
module.exports = __toCommonJS(observer_forms_exports);

// forms/isolated/ordinary-tools.js
var import_state3 = require("calls/isolated/state.js");
var import_elements3 = require("dom/isolated/elements.js");
var import_labels2 = require("dom/isolated/labels.js");
var import_remembered = require("dom/isolated/remembered.js");
var import_text2 = require("shared/text.js");
var import_tools = require("webmcp/isolated/tools.js");
var import_buttons3 = require("forms/isolated/buttons.js");
var import_fields3 = require("forms/isolated/fields.js");
var import_offerable_forms = require("forms/isolated/offerable-forms.js");

// forms/isolated/ordinary-arguments.js
var import_state = require("calls/isolated/state.js");
var import_elements = require("dom/isolated/elements.js");
var import_alerts = require("reading/isolated/alerts.js");
var import_channel = require("shared/channel.js");
var import_text = require("shared/text.js");
var import_waiting = require("shared/waiting.js");
var import_buttons = require("forms/isolated/buttons.js");
var import_choices = require("forms/isolated/choices.js");
var import_chosen_button = require("forms/isolated/chosen-button.js");
var import_fields = require("forms/isolated/fields.js");
var import_reachable_fields = require("forms/isolated/reachable-fields.js");
var import_sign_in = require("forms/isolated/sign-in.js");
var import_state2 = require("forms/isolated/state.js");
var import_two_list_pickers = require("forms/isolated/two-list-pickers.js");
var import_unnamed_fields = require("forms/isolated/unnamed-fields.js");
var FORMATS = (
  /** @type {Record<string, string>} */
  {
    date: "YYYY-MM-DD",
    time: "HH:MM",
    "datetime-local": "YYYY-MM-DDTHH:MM",
    month: "YYYY-MM",
    week: "YYYY-Www",
    color: "#rrggbb"
  }
);
var isDecoy = (control) => control.type === "text" && control.tabIndex < 0 && !!control.closest("[aria-hidden=true]");
function argumentsOf(form) {
  const usable = (0, import_fields.controlsOf)(form).filter(
    (each) => (!each.matches(":disabled, [readonly]") || (0, import_choices.awaitsOptions)(each)) && !(0, import_unnamed_fields.isPartOfAWidget)(each) && (0, import_reachable_fields.isWithinReach)(each) && !(0, import_two_list_pickers.isPickerSource)(each) && !(0, import_sign_in.takesCredential)(each) && !isDecoy(each)
  );
  (0, import_unnamed_fields.nameFields)(form, usable);
  const found = /* @__PURE__ */ new Map();
  for (const control of usable) {
    const key = (0, import_fields.keyOf)(control).toWellFormed();
    if (key) found.get(key)?.push(control) ?? found.set(key, [control]);
  }
  for (const [key, controls] of found)
    if (!controls.some(import_fields.isToggle) && controls.some(import_elements.isShown)) found.set(key, controls.filter(import_elements.isShown));
  return found;
}
var listed = (choices) => choices.map(([value, label]) => `${JSON.stringify(value)}${label && label !== value ? ` = ${label}` : ""}`).join("; ") || "none";
var choiceFor = (choices, text) => (choices.find(([value]) => value === text) ?? choices.find(([, label]) => label === text))?.[0];
function propertyOf(controls, remark) {
  const [first] = controls;
  const choices = (0, import_choices.choicesOf)(controls);
  const group = choices && (0, import_fields.isToggle)(first);
  const hints = ((0, import_elements.attribute)(first, "aria-describedby") ?? "").split(/\s+/).flatMap((id) => (0, import_elements.rootOf)(first).getElementById(id) ?? []);
  const said = [
    group ? (0, import_text.oneLine)(first.closest("fieldset")?.querySelector("legend")?.textContent) : (0, import_unnamed_fields.captionOf)(first),
    ...hints.filter((hint) => !hint.matches(import_alerts.ERROR)).map((hint) => (0, import_text.oneLine)(hint.textContent, 300)),
    FORMATS[first.type] && `As ${FORMATS[first.type]}`,
    !first.name && first.form && (0, import_fields.hasRoute)(first.form) ? "It has no name, so only the page's script can send it" : "",
    remark
  ];
  let shape = {
    type: first.type === "checkbox" && !choices ? "boolean" : ["number", "range"].includes(first.type) ? "number" : "string"
  };
  if (choices && choices.length > LIMITS.choices) {
    said.push(`The value or the label of one of ${choices.length} choices, such as ${JSON.stringify(choices[1][1])}`);
  } else if (choices && (0, import_choices.isDependent)(first)) {
    said.push(`Its choices may change with an earlier field. Now: ${listed(choices)}`);
  } else if (choices?.length) {
    const labels = new Map(choices.map(([value, label]) => [value, label]));
    shape = { type: "string", enum: [...labels.keys()], "x-tabbridge-labels": [...labels.values()] };
    said.push(
      choices.filter(([value, label]) => value && label && label !== value).map(([value, label]) => `${value} = ${label}`).join("; ")
    );
  }
  const many = choices ? ["checkbox", "select-multiple"].includes(first.type) : controls.length > 1;
  const description = said.filter(Boolean).map((each) => each.replace(/[.:]$/, "")).join(". ") || void 0;
  return { ...many ? { type: "array", items: shape } : shape, description, writeOnly: (0, import_fields.isSecret)(first) || void 0 };
}
function schemaOf(form) {
  const buttons = (0, import_buttons.buttonsOf)(form);
  const lenient = buttons.size > 1 && ((0, import_elements.attribute)(form, "novalidate") !== null || [...buttons.values()].some((each) => each.matches("[formnovalidate]")));
  const fields = [...argumentsOf(form)];
  const isNeeded = (each) => each.required && !each.disabled && ((0, import_elements.attribute)(form, "novalidate") === null || (0, import_elements.isShown)(each.parentElement ?? each));
  const required = fields.filter(([, controls]) => controls.some(isNeeded)).map(([key]) => key);
  const properties = Object.fromEntries(
    fields.map(([key, controls]) => [key, propertyOf(controls, lenient && required.includes(key) ? "Required" : "")])
  );
  const button = (0, import_chosen_button.buttonArgument)(form);
  return {
    type: "object",
    properties: { ...properties, ...button.properties },
    required: [...lenient ? [] : required, ...button.required]
  };
}
function fillField(controls, value) {
  const texts = [value].flat().map(String);
  const choices = (0, import_choices.choicesOf)(controls);
  if (choices) {
    const values = texts.map((text) => choiceFor(choices, text));
    if (values.includes(void 0)) {
      const wrong = JSON.stringify(texts[values.indexOf(void 0)]);
      return `${wrong} is not one of its choices, which are ${(0, import_text.oneLine)(listed(choices), 1e3)}`;
    }
    if (controls.some(({ disabled }) => disabled)) return "it is disabled";
    for (const control of controls) {
      if (control instanceof HTMLSelectElement) (0, import_state2.setState)(control, JSON.stringify(values));
      else if (control.type === "checkbox" || values.includes(control.value))
        (0, import_state2.setState)(control, `${values.includes(control.value)}`);
    }
    return "";
  }
  if (texts.length > controls.length) return `it takes at most ${controls.length} values`;
  for (const [n, text] of texts.entries()) {
    const control = controls[n];
    const most = "maxLength" in control ? control.maxLength : -1;
    if (most >= 0 && text.length > most) return `it takes at most ${most} characters`;
    const trial = (
      /** @type {Control} */
      control.cloneNode()
    );
    trial.value = text;
    const dropped = control.type === "range" ? +trial.value !== +text : control.type === "color" ? trial.value !== text.toLowerCase() : text.trim() && !trial.value;
    if (dropped) return `it does not take ${JSON.stringify(text)}`;
    import_fields.givenTexts.set(control, text);
    (0, import_state2.setState)(control, control instanceof HTMLSelectElement ? JSON.stringify([text]) : text);
  }
  return "";
}
async function awaitField(call, form, key, value) {
  const isReady = () => {
    const controls2 = argumentsOf(form).get(key);
    if (!controls2 || controls2.some(({ disabled }) => disabled)) return false;
    const choices = (0, import_choices.choicesOf)(controls2);
    return !choices || [value].flat().every((each) => choiceFor(choices, `${each}`) !== void 0);
  };
  const controls = argumentsOf(form).get(key);
  if (controls && !controls.some((each) => each instanceof HTMLSelectElement)) return;
  await (0, import_state.until)(call, () => call.state.quiet || call.refusal);
  const end = performance.now() + TIMING.noSign;
  while (!isReady() && !call.refusal && performance.now() < end) await (0, import_waiting.sleep)(TIMING.grace);
}
async function fillOrdinary(call, form, input) {
  const known2 = [...argumentsOf(form).keys()];
  const given = Object.keys(input).filter((key) => key !== (0, import_chosen_button.buttonKey)(form) && input[key] !== null);
  const keys = [...known2.filter((each) => given.includes(each)), ...given.filter((each) => !known2.includes(each))];
  for (const key of keys) {
    if (key !== keys[0]) await awaitField(call, form, key, input[key]);
    if (call.refusal || call.pressed) return;
    const controls = argumentsOf(form).get(key);
    (0, import_channel.emit)("fills", { call: call.id });
    const fault = controls ? fillField(controls, input[key]) : "the form has no such field to fill";
    if (fault) return (0, import_state.refuse)(call, "rejected", `${key}: ${fault}.`);
    await (0, import_waiting.nextTask)();
  }
}

// forms/isolated/ordinary-tools.js
var import_rows = require("forms/isolated/rows.js");
var import_search = require("forms/isolated/search.js");

// forms/isolated/steady-names.js
var import_elements2 = require("dom/isolated/elements.js");
var import_labels = require("dom/isolated/labels.js");
var import_new_text = require("reading/isolated/new-text.js");
var import_buttons2 = require("forms/isolated/buttons.js");
var import_fields2 = require("forms/isolated/fields.js");
var import_values = require("forms/isolated/values.js");
var known = /* @__PURE__ */ new Map();
var fieldNamesOf = (form) => (0, import_fields2.controlsOf)(form).map((each) => each.name || (0, import_labels.fieldLabel)(each));
var looksOf = (form, heading) => JSON.stringify([
  location.pathname,
  location.hash,
  heading,
  (0, import_labels.ariaName)(form),
  (0, import_elements2.attribute)(form, "action"),
  (0, import_values.identityOf)(form),
  fieldNamesOf(form)
]);
function keepStems(all, headingOf2) {
  const candidates = all.filter(({ form, stem }) => stem !== "search" && (0, import_fields2.controlsOf)(form).length);
  const groups = Map.groupBy(candidates.slice(0, LIMITS.forms), ({ form }) => looksOf(form, headingOf2(form)));
  for (const [looks, [entry, twin]] of groups) {
    const earlier = known.get(looks);
    known.delete(looks);
    if (twin) continue;
    const { form } = entry;
    const [button] = (0, import_buttons2.buttonsOf)(form).values();
    const label = button ? (0, import_labels.buttonLabel)(button) : "";
    const earlierForm = earlier?.form.deref();
    const isSame = earlier && (earlierForm === form || !earlierForm?.isConnected) && (label === earlier.label || import_new_text.TRAILS_OFF.test(label));
    if (isSame) entry.stem = earlier.stem;
    known.set(looks, { form: new WeakRef(form), label: isSame ? earlier.label : label, stem: entry.stem });
  }
  for (const looks of [...known.keys()].slice(0, -2 * LIMITS.forms)) known.delete(looks);
}

// forms/isolated/ordinary-tools.js
var import_unlisted_fields = require("forms/isolated/unlisted-fields.js");
var import_values2 = require("forms/isolated/values.js");
var tieBreakers = /* @__PURE__ */ new WeakMap();
var titlesIn = (0, import_remembered.remembered)((form) => (0, import_elements3.within)(form, `${import_elements3.HEADING}, legend`));
var headingsIn = (0, import_remembered.remembered)((region) => (0, import_elements3.within)(region, import_elements3.HEADING));
function headingOf(form) {
  const isBefore = (each) => each.compareDocumentPosition(form) & Node.DOCUMENT_POSITION_FOLLOWING;
  const first = (0, import_fields3.controlsOf)(form).find(import_elements3.isShown);
  const leads = (each) => !first || each.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING;
  const region = (0, import_elements3.around)(form, "dialog, [role=dialog], section, article, aside, nav, header, footer, main, body");
  const before = (region ? headingsIn(region) : []).findLast(
    (each) => isBefore(each) && (0, import_elements3.isShown)(each) && !(0, import_elements3.around)(each, "form")
  );
  const own = titlesIn(form).find((each) => leads(each) && (0, import_elements3.isShown)(each));
  return [...new Set([before, own].map((each) => (0, import_text2.oneLine)(each?.textContent)))].filter(Boolean).join(": ");
}
function stemOf(form) {
  const [button] = (0, import_buttons3.buttonsOf)(form).values();
  const label = button && (0, import_labels2.buttonLabel)(button);
  if ((0, import_search.isSearch)(form, button)) return "search";
  const ids = [(0, import_elements3.attribute)(form, "id"), (0, import_elements3.attribute)(form, "name")].filter((id) => /^[a-z][a-z_-]*$/i.test(id ?? ""));
  const path = (0, import_elements3.attribute)(form, "action") ? (0, import_fields3.routeOf)(form, void 0).url?.pathname.split("/").findLast((part) => /^[a-z_.-]+$/i.test(part)) : "";
  const candidates = [...ids, (0, import_labels2.ariaName)(form), label === "Submit" ? "" : label, path?.replace(/\.\w+$/, "")];
  return candidates.map((text) => (0, import_text2.slug)((0, import_text2.wordsOf)(text).replace(/\bform\b|form$|\d+/g, ""))).find(Boolean) ?? "submit";
}
function marksOf(twins) {
  const tieBreakerOf = (form) => tieBreakers.get(form) ?? tieBreakers.set(form, Math.random()).get(form);
  const byFirstField = Map.groupBy(twins, (form) => fieldNamesOf(form)[0]);
  const placeOf = (form) => {
    const [first] = fieldNamesOf(form);
    return first && byFirstField.get(first)?.length === 1 && !(0, import_elements3.around)(form, import_rows.ROW) ? [headingOf(form), first] : (0, import_rows.rowOf)(form);
  };
  const texts = new Map(
    twins.map((form) => {
      const identity = (0, import_values2.identityOf)(form);
      return [form, JSON.stringify([(0, import_elements3.attribute)(form, "action"), identity.length ? identity : placeOf(form)])];
    })
  );
  for (const more of [import_rows.rowOf, tieBreakerOf]) {
    const alike = [...Map.groupBy(twins, (form) => texts.get(form)).values()].filter(({ length }) => length > 1);
    for (const form of alike.flat()) texts.set(form, `${texts.get(form)} ${more(form)}`);
  }
  return new Map([...texts].map(([form, text]) => [form, (0, import_text2.markOf)(text)]));
}
function defineOrdinary(form, name) {
  const buttons = (0, import_buttons3.buttonsOf)(form);
  const searches = (buttons.size ? [...buttons.values()] : [void 0]).every((button) => (0, import_search.isSearch)(form, button));
  const [label, heading, row] = [(0, import_labels2.ariaName)(form), headingOf(form), (0, import_rows.rowOf)(form)];
  const quoted = (text2) => JSON.stringify(text2);
  const description = [
    `${searches ? "Searches with" : "Fills in and submits"} the form${label && ` ${quoted(label)}`}${heading && ` under ${quoted(heading)}`}${row && ` in the row ${quoted(row)}`}.`,
    buttons.size ? `Button${buttons.size > 1 ? "s" : ""}: ${[...buttons.keys()].slice(0, 20).map(quoted).join(", ")}.` : "",
    searches ? "" : "A field that is left out keeps its value."
  ];
  const text = JSON.stringify(schemaOf(form));
  const schema = text.length > LIMITS.schema ? null : text;
  return JSON.stringify({
    name,
    title: "",
    description: description.filter(Boolean).join(" "),
    schema,
    kind: searches ? "form" : "manual_form",
    reads: searches,
    fields: schema ? (0, import_unlisted_fields.fieldsBeside)(form, JSON.parse(schema).properties) : [],
    hints: searches ? ["readOnlyHint"] : [],
    source: "form"
  });
}
function ordinaryTools(isTaken) {
  const tools = /* @__PURE__ */ new Map();
  const all = (0, import_offerable_forms.offerableForms)().map((form) => ({ form, stem: stemOf(form) }));
  keepStems(all, headingOf);
  const alike = Map.groupBy(all, ({ stem }) => stem);
  const count = ({ stem }) => alike.get(stem)?.length ?? 0;
  const marks = new Map(
    [...alike].flatMap(([stem, group]) => {
      const twins = group.map(({ form }) => form);
      const shared = twins.length > 1 && stem !== "search" ? (0, import_rows.sharedBy)(twins) : void 0;
      for (const form of twins) import_rows.sharedWithTwins.set(form, shared);
      return shared ? [...marksOf(twins)] : [];
    })
  );
  const kept = new Set(all.toSorted((a, b) => count(a) - count(b)).slice(0, LIMITS.forms));
  for (const { form, stem } of all.filter((each) => kept.has(each))) {
    const inUse = import_state3.calls.get(`form:${import_fields3.offeredAs.get(form)}`)?.form === form && import_fields3.offeredAs.get(form);
    const wanted = inUse || (marks.has(form) ? `form_${stem}_${marks.get(form)}` : `form_${stem}`);
    let name = wanted;
    for (let n = 2; tools.has(name) || isTaken(name); n++) name = `${wanted}_${n}`;
    import_fields3.offeredAs.set(form, name);
    tools.set(name, { form, definition: defineOrdinary(form, name), fill: fillOrdinary });
  }
  return tools;
}
async function offerForms() {
  (0, import_tools.includeOrdinaryTools)(ordinaryTools);
  (0, import_offerable_forms.watchOrdinaryForms)();
  await (0, import_tools.followForms)();
}
