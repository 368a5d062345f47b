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

// controls/isolated/kept-forms.js
var import_elements2 = require("dom/isolated/elements.js");
var import_sign_in = require("forms/isolated/sign-in.js");
var import_reports = require("gate/isolated/reports.js");
var import_secrets = require("reading/isolated/secrets.js");
var import_channel = require("shared/channel.js");
var import_tools = require("webmcp/isolated/tools.js");

// controls/isolated/targets.js
var import_elements = require("dom/isolated/elements.js");
var targets = /* @__PURE__ */ new Map();
var acts = /* @__PURE__ */ new Map();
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

// controls/isolated/kept-forms.js
function keptAs(form, { free, formsAreTools }) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = (0, import_elements2.attribute)(form, "toolname");
  const [name] = [...(0, import_tools.liveTools)()].find(([, tool]) => tool.form === form) ?? [];
  const isKept = declared === null ? name && !free.includes(name) || formsAreTools && (0, import_sign_in.isForSigningIn)(form) : !(name && free.includes(name) && (0, import_elements2.attribute)(form, "toolautosubmit") !== null);
  return isKept ? (name || declared || (0, import_elements2.attribute)(form, "id") || "unnamed").toWellFormed() : "";
}
function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  const listening = { capture: true, signal: act.over.signal };
  const halt = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (event, form) => keptAs(form, rules) && (halt(event), noteKept(id, keptAs(form, rules)));
  for (const tree of [window, ...(0, import_elements2.treesIn)(document).slice(1)]) {
    tree.addEventListener("submit", (event) => haltIfKept(event, event.target), listening);
    (0, import_reports.reportSubmissions)(tree);
  }
  addEventListener(
    "click",
    (event) => {
      const button = (
        /** @type {any} */
        event.composedPath().find((each) => each instanceof Element && isSubmitButton(each))
      );
      haltIfKept(event, button?.form);
    },
    listening
  );
  addEventListener("beforeinput", (event) => (0, import_secrets.isPassword)(event.composedPath()[0]) && halt(event), listening);
  (0, import_channel.emit)("guard", { call: id });
  return true;
}
function unguard(id) {
  acts.get(id)?.over.abort();
  (0, import_channel.emit)("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}
function watchKeptForms() {
  let form;
  import_channel.channel.addEventListener("tabbridge:act-form", (event) => form = /** @type {SubmitEvent} */
  event.submitter);
  (0, import_channel.on)("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && keptAs(form, act.rules);
    if (name) noteKept(call, name);
    return name ? import_channel.VETO : void 0;
  });
}

// controls/isolated/acts.js
var import_arguments = require("calls/isolated/arguments.js");
var import_changes = require("calls/isolated/changes.js");
var import_conclude = require("calls/isolated/conclude.js");
var import_state = require("calls/isolated/state.js");
var import_document = require("dom/isolated/document.js");
var import_elements3 = require("dom/isolated/elements.js");
var import_fields = require("forms/isolated/fields.js");
var import_values = require("forms/isolated/values.js");
var import_alerts = require("reading/isolated/alerts.js");
var import_secrets2 = require("reading/isolated/secrets.js");
var import_sign_in_fields = require("reading/isolated/sign-in-fields.js");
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
    // A field's handler or a plain button can send a form as well as its submit button can.
    kept: control.matches("a[href]:not([href^='#'], [href^='javascript:'])") ? "" : keptAs(form, rules),
    leads_to: control.matches("a[href]") ? (0, import_elements3.addressOf)(control) : sendsTo ? sendsTo.origin + sendsTo.pathname : "",
    shows: element.matches("input, select, textarea") ? "" : (0, import_alerts.lineOf)(element),
    row: row ? (0, import_alerts.lineOf)(row) : "",
    dialog: dialog ? (0, import_alerts.lineOf)(dialog) : "",
    holds: submits && form ? (0, import_values.shownValues)(form) : [],
    field_names: ["name", "id", "placeholder"].map((name) => (0, import_elements3.attribute)(control, name) ?? "").filter(Boolean).map((name) => name.toWellFormed()),
    secret: control instanceof HTMLInputElement && (0, import_fields.isSecret)(control)
  };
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
function beginAct({ id, action, text, key, domain, finished }) {
  const [element, act] = [targets.get(id), acts.get(id)];
  if (!element || !act) return false;
  for (const each of finished) if (import_state.calls.get(each)?.lingering) (0, import_state.close)(
    /** @type {Call} */
    import_state.calls.get(each)
  );
  const call = (
    /** @type {Call} */
    { id, stop: new AbortController(), waiters: /* @__PURE__ */ new Set(), refusedWrites: 0 }
  );
  Object.assign(call, {
    reads: /* @__PURE__ */ new Set(),
    writes: /* @__PURE__ */ new Set(),
    state: { quiet: true },
    mutations: (0, import_state.mutationCount)(),
    downloads: (0, import_state.downloadCount)(),
    modals: [],
    files: []
  });
  import_state.calls.set(id, call);
  if ((0, import_sign_in_fields.asksPassword)()) (0, import_state.tell)(call, { type: "asks_password" });
  import_state.anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  (0, import_channel2.emit)("watch", { call: id, given: action === "press" ? [] : (0, import_arguments.fieldsIn)({ "": text }), domain, onlyReads: false });
  (0, import_channel2.emit)("act-input-begins", { call: id });
  (0, import_changes.watchAct)(call, controlFor(element), { action, text, key });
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
        (0, import_channel2.emit)("acts", { call: id });
        if (!call.touched) (0, import_state.tell)(call, { type: "touched" });
        call.touched = true;
      },
      listening
    );
  }
  (0, import_channel2.emit)("acts", { call: id });
  return action === "click" || action === "select" || takeFocus(element, action === "type");
}
async function endAct({ id, action }) {
  const [element, act, call] = [targets.get(id), acts.get(id), import_state.calls.get(id)];
  if (!element || !act || !call) return null;
  act.given = true;
  (0, import_channel2.emit)("act-input-ended", { call: id, decided: action === "type" });
  return (0, import_conclude.conclude)(call);
}

// entries/observer-controls.js
watchKeptForms();
