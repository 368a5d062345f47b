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

// entries/observer-controls.js
var observer_controls_exports = {};
__export(observer_controls_exports, {
  beginAct: () => beginAct,
  describeTarget: () => describeTarget,
  dropTarget: () => dropTarget,
  endAct: () => endAct,
  expectTarget: () => expectTarget,
  guard: () => guard,
  unguard: () => unguard
});
module.exports = __toCommonJS(observer_controls_exports);

// controls/isolated/acts.js
var import_arguments = require("calls/isolated/arguments.js");
var import_conclude = require("calls/isolated/conclude.js");
var import_state2 = require("calls/isolated/state.js");
var import_document = require("dom/isolated/document.js");
var import_elements3 = require("dom/isolated/elements.js");
var import_chosen_button = require("forms/isolated/chosen-button.js");
var import_fields2 = require("forms/isolated/fields.js");
var import_state3 = require("forms/isolated/state.js");
var import_values = require("forms/isolated/values.js");

// controls/isolated/targets.js
var import_elements = require("dom/isolated/elements.js");
var targets = /* @__PURE__ */ new Map();
var acts = /* @__PURE__ */ new Map();
var actedOn = /* @__PURE__ */ new WeakSet();
function expectTarget(id) {
  targets.set(id, void 0);
  addEventListener(
    id,
    (event) => targets.has(id) && targets.set(
      id,
      /** @type {Element} */
      event.composedPath()[0]
    ),
    { capture: true, once: true }
  );
}
var dropTarget = (id) => void targets.delete(id);
function controlFor(element) {
  const holder = (0, import_elements.drawnAncestors)(element).find(
    (each) => each instanceof Element && each.matches("input, select, textarea, button, a[href], label")
  );
  return (holder instanceof HTMLLabelElement ? holder.control : holder) ?? element;
}
var formAround = (control) => control.form instanceof HTMLFormElement ? control.form : (0, import_elements.drawnAncestors)(control).find((each) => each instanceof HTMLFormElement);
var isSubmitButton = (control) => control.matches("button, input") && ["submit", "image"].includes(control.type);

// guard/isolated/kept-forms.js
var import_elements2 = require("dom/isolated/elements.js");
var import_buttons = require("forms/isolated/buttons.js");
var import_fields = require("forms/isolated/fields.js");
var import_sign_in = require("forms/isolated/sign-in.js");
var import_state = require("forms/isolated/state.js");
var import_secrets = require("reading/isolated/secrets.js");
var import_channel = require("shared/channel.js");
var import_tools = require("webmcp/isolated/tools.js");
var import_muting = require("guard/isolated/muting.js");
function waysToSend(form) {
  const buttons = [...(0, import_buttons.buttonsOf)(form).values()];
  return buttons.length ? buttons : [void 0];
}
function keptAs(form, { free, everyForm, approved }, button) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = (0, import_elements2.attribute)(form, "toolname");
  const [name] = [...(0, import_tools.liveTools)()].find(([, tool]) => tool.form === form) ?? [];
  const runsByItself = () => declared === null ? (button ? [button] : waysToSend(form)).every((each) => (0, import_buttons.isSearch)(form, each)) : (0, import_elements2.attribute)(form, "toolautosubmit") !== null;
  if (name && free.includes(name) && runsByItself()) return "";
  const waits = everyForm && (!approved || import_fields.offeredAs.has(form) || (0, import_sign_in.isForSigningIn)(form));
  return (name || declared || (waits ? (0, import_elements2.attribute)(form, "id") || "unnamed" : "")).toWellFormed();
}
function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  (0, import_muting.unmute)();
  const listening = { capture: true, signal: act.over.signal };
  const halt = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (event, form, button) => keptAs(form, rules, button) && (halt(event), noteKept(id, keptAs(form, rules, button)));
  for (const tree of [window, ...(0, import_elements2.treesIn)(document).slice(1)])
    tree.addEventListener(
      "submit",
      (event) => haltIfKept(
        event,
        event.target,
        /** @type {SubmitEvent} */
        event.submitter
      ),
      listening
    );
  addEventListener(
    "click",
    (event) => {
      const button = (
        /** @type {any} */
        event.composedPath().find((each) => each instanceof Element && isSubmitButton(each))
      );
      haltIfKept(event, button?.form, button);
    },
    listening
  );
  addEventListener("beforeinput", (event) => (0, import_secrets.isPassword)(event.composedPath()[0]) && halt(event), listening);
  (0, import_channel.emit)("guard", { call: id });
  return true;
}
function unguard(id) {
  const [act, field] = [acts.get(id), (0, import_elements2.focused)()];
  act?.over.abort();
  if (act && field && actedOn.has(field) && keptAs(formAround(field), act.rules))
    (0, import_muting.mute)(field, ["change", "blur", "focusout"]);
  (0, import_channel.emit)("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}
function standsFor(form, { writes, path, fields }, rules) {
  const filled = (0, import_fields.controlsOf)(form).filter((control) => (0, import_state.valuesIn)(control).some(Boolean));
  const isSent = (control) => fields.some(
    ([name, value]) => (0, import_state.valuesIn)(control).includes(value) && (name === control.name || value.length > 2 && actedOn.has(control))
  );
  const goesLike = (button) => {
    const { method, url } = (0, import_fields.routeOf)(form, button);
    return !["post", "dialog"].includes(method ?? "") && !!url && url.origin + url.pathname === path;
  };
  if (!writes) {
    const ways = waysToSend(form).filter(goesLike);
    const named = ways.filter((button) => fields.some(([name]) => name && name === button?.name));
    const [first] = ways;
    const meant = named.length ? named : first && !first.name ? [first] : ways;
    return meant.some((button) => keptAs(form, rules, button)) && filled.length > 0 && filled.every(isSent);
  }
  const action = (0, import_elements2.attribute)(form, "action") ? URL.parse((0, import_elements2.attribute)(form, "action") ?? "", document.baseURI) : null;
  return !!action && action.origin + action.pathname === path || filled.some(isSent);
}
function copiedInto(copy, rules) {
  if (!(copy instanceof HTMLFormElement) || (0, import_fields.toolNameOf)(copy) || !rules.everyForm) return "";
  const request = {
    writes: true,
    path: "",
    fields: (0, import_fields.elementsOf)(copy).map(({ name, value }) => (
      /** @type {Field} */
      [name, value]
    ))
  };
  const forms = (
    /** @type {HTMLFormElement[]} */
    (0, import_elements2.everywhere)("form")
  );
  return keptAs(
    forms.find((form) => keptAs(form, rules) && standsFor(form, request, rules)),
    rules
  );
}
function watchKeptForms() {
  let form;
  let button;
  import_channel.channel.addEventListener("tabbridge:act-button", (event) => button = /** @type {SubmitEvent} */
  event.submitter);
  import_channel.channel.addEventListener("tabbridge:act-form", (event) => form = /** @type {SubmitEvent} */
  event.submitter);
  (0, import_channel.on)("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && (keptAs(form, act.rules, button) || copiedInto(form, act.rules));
    if (name) noteKept(call, name);
    return name ? import_channel.VETO : void 0;
  });
  (0, import_channel.on)("act-sends", ({ call, request }) => {
    const act = acts.get(call);
    if (!act) return void 0;
    const kept = (
      /** @type {HTMLFormElement[]} */
      (0, import_elements2.everywhere)("form").filter((form2) => keptAs(form2, act.rules))
    );
    const name = request.writes && act.within || keptAs(
      kept.find((form2) => standsFor(form2, request, act.rules)),
      act.rules
    );
    if (name) noteKept(call, name);
    return name ? import_channel.VETO : void 0;
  });
}
function flushChange({ id, rules }) {
  const field = (
    /** @type {HTMLElement | null} */
    (0, import_elements2.focused)()
  );
  if (!field?.matches("textarea, input:read-write:not([type^=date], [type=time], [type=month], [type=week])")) return;
  const own = formAround(field);
  if (!(own ? [own] : (0, import_elements2.everywhere)("form")).some((form) => keptAs(form, rules))) return;
  (0, import_channel.emit)("acts", { call: id });
  (0, import_muting.mute)(field, ["blur", "focusout", "focus", "focusin"]);
  field.blur();
  if ((0, import_elements2.focused)() === document.body) field.focus({ preventScroll: true });
  (0, import_muting.unmute)();
}

// controls/isolated/acts.js
var import_alerts = require("reading/isolated/alerts.js");
var import_secrets2 = require("reading/isolated/secrets.js");
var import_channel2 = require("shared/channel.js");
var INPUT_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "input",
  "change"
];
var buttonFor = (control) => isSubmitButton(control) ? control : control.form && (0, import_chosen_button.defaultButton)(control.form);
function describeTarget({ id, action, key, rules }, ...owners) {
  const element = targets.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  const form = formAround(control);
  const enters = key === "Enter" && (control instanceof HTMLInputElement ? !["button", "reset"].includes(control.type) : control instanceof HTMLSelectElement);
  const submits = enters || isSubmitButton(control) && (action === "click" || ["Enter", "Space", " "].includes(key));
  const frames = action === "click" ? [...owners, ...(0, import_elements3.everywhere)(import_elements3.FRAMES)].filter(import_elements3.isVisible) : [];
  const obstacles = {
    frame: element.matches(import_elements3.FRAMES) || frames.some((frame) => (0, import_elements3.drawnAncestors)(frame).includes(element)),
    password: action !== "click" && (0, import_secrets2.isPassword)(control),
    file: control.matches("input[type=file]")
  };
  const row = element.closest("tr, li, [role=row], [role=listitem]");
  const dialog = (0, import_elements3.around)(element, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");
  const sendsTo = submits && form ? URL.parse((0, import_elements3.attribute)(control, "formaction") ?? (0, import_elements3.attribute)(form, "action") ?? "", document.baseURI) : null;
  return {
    ...(0, import_document.pageName)(),
    obstacle: Object.entries(obstacles).find(([, holds]) => holds)?.[0] ?? "",
    kept: submits ? keptAs(form, { ...rules, approved: true }, buttonFor(control)) : "",
    leads_to: control.matches("a[href]") ? (0, import_elements3.addressOf)(control) : sendsTo ? sendsTo.origin + sendsTo.pathname : "",
    shows: element.matches("input, select, textarea") ? "" : (0, import_alerts.lineOf)(element),
    row: row ? (0, import_alerts.lineOf)(row) : "",
    dialog: dialog ? (0, import_alerts.lineOf)(dialog) : "",
    holds: submits && form ? (0, import_values.shownValues)(form) : [],
    field_names: ["name", "id", "placeholder"].map((name) => (0, import_elements3.attribute)(control, name) ?? "").filter(Boolean).map((name) => name.toWellFormed()),
    secret: control instanceof HTMLInputElement && (0, import_fields2.isSecret)(control)
  };
}
function stateShown(element) {
  const control = (
    /** @type {Control} */
    controlFor(element)
  );
  const aria = ["aria-pressed", "aria-expanded", "aria-checked", "aria-selected"].map(
    (name) => (0, import_elements3.attribute)(control, name)
  );
  return JSON.stringify([
    control.matches("input, select, textarea") && (0, import_state3.stateOf)(control),
    aria,
    (0, import_elements3.everywhere)(":popover-open").length
  ]);
}
function takeFocus(element, exactly) {
  const control = (
    /** @type {HTMLElement} */
    controlFor(element)
  );
  ((0, import_elements3.focused)() === control ? null : (0, import_elements3.focused)())?.blur();
  window.focus();
  control.focus();
  const now = (0, import_elements3.focused)();
  if (!now || now.matches(import_elements3.FRAMES) || (0, import_secrets2.isPassword)(now)) return false;
  return (0, import_elements3.drawnAncestors)(now).includes(control) || (0, import_elements3.drawnAncestors)(control).includes(now) && (!exactly || /** @type {HTMLElement} */
  now.isContentEditable);
}
function beginAct({ id, action, text, rules, finished }) {
  const [element, act] = [targets.get(id), acts.get(id)];
  if (!element || !act) return false;
  for (const each of finished) if (import_state2.calls.get(each)?.lingering) (0, import_state2.close)(
    /** @type {Call} */
    import_state2.calls.get(each)
  );
  const call = (
    /** @type {Call} */
    { id, stop: new AbortController(), waiters: /* @__PURE__ */ new Set(), refusedWrites: 0 }
  );
  Object.assign(call, {
    reads: /* @__PURE__ */ new Set(),
    writes: /* @__PURE__ */ new Set(),
    state: { quiet: true },
    mutations: (0, import_state2.mutationCount)(),
    downloads: (0, import_state2.downloadCount)(),
    modals: [],
    files: []
  });
  import_state2.calls.set(id, call);
  if ((0, import_alerts.asksPassword)()) (0, import_state2.tell)(call, { type: "asks_password" });
  import_state2.anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  (0, import_channel2.emit)("watch", { call: id, given: action === "press" ? [] : (0, import_arguments.fieldsIn)({ "": text }), onlyReads: false });
  (0, import_channel2.emit)("act-input-begins", { call: id });
  actedOn.add(controlFor(element));
  act.within = keptAs(formAround(controlFor(element)), rules);
  (0, import_state2.tell)(call, { type: "aimed", errors: (0, import_alerts.alertsShown)().errors });
  const listening = { capture: true, signal: act.over.signal };
  for (const type of INPUT_EVENTS) {
    addEventListener(
      type,
      (event) => {
        const [target] = (
          /** @type {Element[]} */
          event.composedPath()
        );
        if (act.given || !(event.isTrusted || target === controlFor(element))) return;
        if (event.isTrusted) act.within ||= keptAs(formAround(target), rules);
        (0, import_channel2.emit)("acts", { call: id });
        if (!call.touched) (0, import_state2.tell)(call, { type: "touched" });
        call.touched = true;
      },
      listening
    );
  }
  for (const tree of (0, import_elements3.treesIn)(document)) {
    tree.addEventListener(
      "invalid",
      ({ target }) => {
        const { name, validationMessage } = (
          /** @type {Control} */
          target
        );
        if (action === "click" || action === "press")
          (0, import_state2.tell)(call, { type: "invalid", complaint: `${name}: ${validationMessage}`.slice(0, 300).toWellFormed() });
      },
      listening
    );
  }
  (0, import_channel2.emit)("acts", { call: id });
  const ready = action === "click" || action === "select" || takeFocus(element, action === "type");
  act.before = { state: stateShown(element), focus: (0, import_elements3.focused)() };
  return ready;
}
async function endAct({ id, action, text }) {
  const [element, act, call] = [targets.get(id), acts.get(id), import_state2.calls.get(id)];
  if (!element || !act || !call) return null;
  act.given = true;
  if (call.touched && (action === "type" || action === "press")) flushChange(act);
  (0, import_channel2.emit)("act-input-ended", { call: id, decided: action === "type" });
  const reply = await (0, import_conclude.conclude)(call);
  const control = controlFor(element);
  const tookFocus = (0, import_elements3.focused)() !== act.before?.focus && (action === "press" || control.matches("textarea, select, input:read-write"));
  const held = control instanceof HTMLSelectElement ? [...control.selectedOptions].flatMap(({ value, label }) => [value, label]) : [
    /** @type {Control} */
    control.value
  ];
  const holdsIt = (action === "type" || action === "select") && held.includes(text);
  const changed = !!call.retooled || tookFocus || holdsIt || stateShown(element) !== act.before?.state;
  return { ...reply, changed, unfinished: !!call.state.postponed && !changed && !call.state.changed };
}
function reportChanges() {
  (0, import_state2.onCall)("state", (call, { changed }) => changed && acts.has(call.id) && (0, import_state2.tell)(call, { type: "changed" }));
}

// entries/observer-controls.js
watchKeptForms();
reportChanges();
