// An act in this document: which element it is for, what it may not touch, and what it changed. Playwright gives the input.

/** The elements that acts are about to touch, by the act's id. @type {Map<string, Element | undefined>} */
const aims = new Map();
/** Each recent act. It outlives its call, as a timer that it set may. @type {Map<string, Act>} */
const acts = new Map();
/** A "show password" button makes a text field of one. @type {WeakSet<Element>} */
const werePasswords = new WeakSet();

/** @type {WeakSet<Element>} */
const actedOn = new WeakSet();

const INPUT_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown", "keypress", "keyup", "beforeinput", "input", "change"];

/** @param {unknown} field */
function isPassword(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === "password" || /password/.test(field.autocomplete)) werePasswords.add(field);
  return werePasswords.has(field);
}

/** What a snapshot must leave out. */
const secretValues = () =>
  /** @type {HTMLInputElement[]} */ (everywhere("input"))
    .filter((field) => (isPassword(field) || isSecret(field)) && field.value)
    .map(({ value }) => value.toWellFormed());

/** The bridge has Playwright fire an event of that name at the element, which is how this world learns of it. @param {string} id */
function expectAim(id) {
  aims.set(id, undefined);
  addEventListener(id, (event) => aims.has(id) && aims.set(id, /** @type {Element} */ (event.composedPath()[0])), { capture: true, once: true });
}

/** @param {string} id */
const dropAim = (id) => void aims.delete(id);

/** Input for a label, or for a part of a button, goes to the control. @param {Element} element @returns {Element} */
function controlFor(element) {
  const holder = lineage(element).find((each) => each instanceof Element && each.matches("input, select, textarea, button, a[href], label"));
  return (holder instanceof HTMLLabelElement ? holder.control : holder) ?? element;
}

/** @param {any} control @returns {HTMLFormElement | undefined} */
const formAround = (control) => (control.form instanceof HTMLFormElement ? control.form : lineage(control).find((each) => each instanceof HTMLFormElement));
const isSubmitButton = (/** @type {any} */ control) => control.matches("button, input") && ["submit", "image"].includes(control.type);

/** Its buttons, or none. @param {HTMLFormElement} form */
function waysToSend(form) {
  const buttons = [...buttonsOf(form).values()];
  return buttons.length ? buttons : [undefined];
}

/** The button that a click on the control, or Enter in it, presses. @param {any} control */
const buttonFor = (control) => (isSubmitButton(control) ? control : control.form && defaultButton(control.form));

/**
 * @param {unknown} form
 * @param {FormRules} rules
 * @param {Element | null} [button] the one that sends it, which may be a search where the others are not
 * @returns {string} its name, if it is kept for a person
 */
function keptAs(form, { free, everyForm, approved }, button) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = attribute(form, "toolname");
  const [name] = [...live].find(([, tool]) => tool.form === form) ?? [];
  const runsByItself = () =>
    declared === null ? (button ? [button] : waysToSend(form)).every((each) => isSearch(form, each)) : attribute(form, "toolautosubmit") !== null;
  if (name && free.includes(name) && runsByItself()) return "";
  // No tool could ever ask about a form that has none, so the yes to the act stands for it.
  const waits = everyForm && (!approved || offeredAs.has(form) || isForSigningIn(form));
  return (name || declared || (waits ? attribute(form, "id") || "unnamed" : "")).toWellFormed();
}

/**
 * What a person is told of the element, and what stands against the act. Null if the element is not in this document.
 * @param {ActOrder} order
 * @param {Element[]} owners the elements of its frames
 */
function describeAim({ id, action, key, rules }, ...owners) {
  const element = aims.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  const form = formAround(control);
  const enters = key === "Enter" && (control instanceof HTMLInputElement ? !["button", "reset"].includes(control.type) : control instanceof HTMLSelectElement);
  const submits = enters || (isSubmitButton(control) && (action === "click" || ["Enter", "Space", " "].includes(key)));
  const frames = action === "click" ? [...owners, ...everywhere(FRAMES)].filter(isVisible) : [];
  const obstacles = {
    frame: element.matches(FRAMES) || frames.some((frame) => lineage(frame).includes(element)),
    password: action !== "click" && isPassword(control),
    file: control.matches("input[type=file]"),
  };
  const row = element.closest("tr, li, [role=row], [role=listitem]");
  const sendsTo = submits && form ? URL.parse(attribute(control, "formaction") ?? attribute(form, "action") ?? "", document.baseURI) : null;
  return {
    ...pageName(),
    obstacle: Object.entries(obstacles).find(([, holds]) => holds)?.[0] ?? "",
    kept: submits ? keptAs(form, { ...rules, approved: true }, buttonFor(control)) : "",
    leads_to: control.matches("a[href]") ? addressOf(control) : sendsTo ? sendsTo.origin + sendsTo.pathname : "",
    shows: element.matches("input, select, textarea") ? "" : lineOf(element),
    row: row ? lineOf(row) : "",
    holds: submits && form ? shownValues(form) : [],
    field_names: ["name", "id", "placeholder"].map((name) => attribute(control, name) ?? "").filter(Boolean).map((name) => name.toWellFormed()),
    secret: control instanceof HTMLInputElement && isSecret(control),
  };
}

/** Until `unguard`, no form that is kept for a person is submitted here, and no password typed. @param {string} id @param {FormRules} rules */
function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  hushed = undefined;
  const listening = { capture: true, signal: act.over.signal };
  const halt = (/** @type {Event} */ event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (/** @type {Event} */ event, /** @type {unknown} */ form, /** @type {Element | null} */ button) =>
    keptAs(form, rules, button) && (halt(event), noteKept(id, keptAs(form, rules, button)));
  for (const tree of [window, ...treesIn(document).slice(1)]) tree.addEventListener("submit", (event) => haltIfKept(event, event.target, /** @type {SubmitEvent} */ (event).submitter), listening);
  addEventListener("click", (event) => {
    const button = /** @type {any} */ (event.composedPath().find((each) => each instanceof Element && isSubmitButton(each)));
    haltIfKept(event, button?.form, button);
  }, listening);
  addEventListener("beforeinput", (event) => isPassword(event.composedPath()[0]) && halt(event), listening);
  emit("guard", { call: id });
  return true;
}

/** @param {string} id */
function unguard(id) {
  const [act, field] = [acts.get(id), focused()];
  act?.over.abort();
  if (act && field && actedOn.has(field) && keptAs(formAround(field), act.rules)) hush(field, ["change", "blur", "focusout"]);
  emit("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}

/** @param {string} id @param {string} name */
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}

/** Whether a script's request is the form by other means. @param {HTMLFormElement} form @param {{writes: boolean, path: string, fields: Field[]}} request @param {FormRules} rules */
function standsFor(form, { writes, path, fields }, rules) {
  const filled = controlsOf(form).filter((control) => valuesIn(control).some(Boolean));
  const isSent = (/** @type {Control} */ control) =>
    fields.some(([name, value]) => valuesIn(control).includes(value) && (name === control.name || (value.length > 2 && actedOn.has(control))));
  const goesLike = (/** @type {Control | undefined} */ button) => {
    const { method, url } = routeOf(form, button);
    return !["post", "dialog"].includes(method ?? "") && !!url && url.origin + url.pathname === path;
  };
  if (!writes) {
    const ways = waysToSend(form).filter(goesLike);
    const named = ways.filter((button) => fields.some(([name]) => name && name === button?.name));
    const [first] = ways;
    const meant = named.length ? named : first && !first.name ? [first] : ways;
    return meant.some((button) => keptAs(form, rules, button)) && filled.length > 0 && filled.every(isSent);
  }
  const action = attribute(form, "action") ? URL.parse(attribute(form, "action") ?? "", document.baseURI) : null;
  return (!!action && action.origin + action.pathname === path) || filled.some(isSent);
}

/** The kept form whose values a form that has no tool would send. @param {unknown} copy @param {FormRules} rules */
function copiedInto(copy, rules) {
  if (!(copy instanceof HTMLFormElement) || toolNameOf(copy) || !rules.everyForm) return "";
  const request = { writes: true, path: "", fields: elementsOf(copy).map(({ name, value }) => /** @type {Field} */ ([name, value])) };
  const forms = /** @type {HTMLFormElement[]} */ (everywhere("form"));
  return keptAs(forms.find((form) => keptAs(form, rules) && standsFor(form, request, rules)), rules);
}

function watchActs() {
  /** @type {unknown} */
  let form;
  /** @type {Element | null} */
  let button;
  listenForHush(window);
  channel.addEventListener("tabbridge:act-button", (event) => (button = /** @type {SubmitEvent} */ (event).submitter));
  channel.addEventListener("tabbridge:act-form", (event) => (form = /** @type {SubmitEvent} */ (event).submitter));
  on("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && (keptAs(form, act.rules, button) || copiedInto(form, act.rules));
    if (name) noteKept(call, name);
    return name ? VETO : undefined;
  });
  on("act-sends", ({ call, request }) => {
    const act = acts.get(call);
    if (!act) return undefined;
    const kept = /** @type {HTMLFormElement[]} */ (everywhere("form")).filter((form) => keptAs(form, act.rules));
    const name = (request.writes && act.within) || keptAs(kept.find((form) => standsFor(form, request, act.rules)), act.rules);
    if (name) noteKept(call, name);
    return name ? VETO : undefined;
  });
  onCall("state", (call, { changed }) => changed && acts.has(call.id) && tell(call, { type: "changed" }));
}

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** What input can change with no mutation that counts. @param {Element} element */
function stateShown(element) {
  const control = /** @type {Control} */ (controlFor(element));
  const aria = ["aria-pressed", "aria-expanded", "aria-checked", "aria-selected"].map((name) => attribute(control, name));
  return JSON.stringify([control.matches("input, select, textarea") && stateOf(control), aria, everywhere(":popover-open").length]);
}

/** Keys go wherever the focus is, which may be another site's frame. @param {Element} element @param {boolean} exactly */
function takeFocus(element, exactly) {
  const control = /** @type {HTMLElement} */ (controlFor(element));
  /** @type {HTMLElement | null} */ (focused() === control ? null : focused())?.blur();
  window.focus();
  control.focus();
  const now = focused();
  if (!now || now.matches(FRAMES) || isPassword(now)) return false;
  return lineage(now).includes(control) || lineage(control).includes(now) && (!exactly || /** @type {HTMLElement} */ (now).isContentEditable);
}

/** The field whose events the page is not to hear. @type {{field: Element, types: string[]} | undefined} */
let hushed;

/** @param {Event} event */
function keepHush(event) {
  if (!event.isTrusted) return;
  if (["pointerdown", "keydown"].includes(event.type)) hushed = undefined;
  else if (hushed?.types.includes(event.type) && event.composedPath()[0] === hushed.field) event.stopImmediatePropagation();
}

/** @param {EventTarget} root */
function listenForHush(root) {
  for (const type of ["pointerdown", "keydown", "change", "blur", "focusout", "focus", "focusin"]) root.addEventListener(type, keepHush, true);
}

/** Lasts until the next act or a person's input. A page may save when a field is left, and by then no guard is up. @param {Element} field @param {string[]} types */
function hush(field, types) {
  hushed = { field, types };
  for (const root of [window, field.getRootNode()]) listenForHush(root);
}

/** Chromium holds `change` back until the field is left. The page is not told of the leaving, so its list of suggestions stays open. @param {Act} act */
function flushChange({ id, rules }) {
  const field = /** @type {HTMLElement | null} */ (focused());
  if (!field?.matches("textarea, input:read-write:not([type^=date], [type=time], [type=month], [type=week])")) return;
  const own = formAround(field);
  if (!(own ? [own] : everywhere("form")).some((form) => keptAs(form, rules))) return;
  emit("acts", { call: id });
  hush(field, ["blur", "focusout", "focus", "focusin"]);
  field.blur();
  if (focused() === document.body) field.focus({ preventScroll: true });
  hushed = undefined;
}

/** From here on, input in this document is the act's. False if the element does not take the focus. @param {ActOrder} order */
function beginAct({ id, action, text, rules, finished }) {
  const [element, act] = [aims.get(id), acts.get(id)];
  if (!element || !act) return false;
  for (const each of finished) if (calls.get(each)?.lingering) close(/** @type {Call} */ (calls.get(each)));
  const call = /** @type {Call} */ ({ id, stop: new AbortController(), waiters: new Set(), refusedWrites: 0 });
  Object.assign(call, { reads: new Set(), writes: new Set(), state: { quiet: true }, mutations, downloads, modals: [], files: [] });
  calls.set(id, call);
  if (asksPassword()) tell(call, { type: "asks_password" });
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  emit("watch", { call: id, given: action === "press" ? [] : fieldsIn({ "": text }), onlyReads: false });
  emit("steer", { call: id });
  actedOn.add(controlFor(element));
  act.within = keptAs(formAround(controlFor(element)), rules);
  tell(call, { type: "aimed", errors: alertsShown().errors });

  const listening = { capture: true, signal: act.over.signal };
  for (const type of INPUT_EVENTS) {
    addEventListener(type, (event) => {
      const [target] = /** @type {Element[]} */ (event.composedPath());
      // Playwright chooses an option, and fills a date, by script.
      if (act.given || !(event.isTrusted || target === controlFor(element))) return;
      if (event.isTrusted) act.within ||= keptAs(formAround(target), rules);
      emit("acts", { call: id });
      if (!call.touched) tell(call, { type: "touched" });
      call.touched = true;
    }, listening);
  }
  for (const tree of treesIn(document)) {
    tree.addEventListener("invalid", ({ target }) => {
      const { name, validationMessage } = /** @type {Control} */ (target);
      if (action === "click" || action === "press") tell(call, { type: "invalid", complaint: `${name}: ${validationMessage}`.slice(0, 300).toWellFormed() });
    }, listening);
  }
  emit("acts", { call: id });
  const ready = action === "click" || action === "select" || takeFocus(element, action === "type");
  act.before = { state: stateShown(element), focus: focused() };
  return ready;
}

/** Replies once what the input set off has ended. @param {ActOrder} order */
async function endAct({ id, action, text }) {
  const [element, act, call] = [aims.get(id), acts.get(id), calls.get(id)];
  if (!element || !act || !call) return null;
  act.given = true;
  if (call.touched && (action === "type" || action === "press")) flushChange(act);
  emit("steered", { call: id, decided: action === "type" });
  const reply = await conclude(call);
  const control = controlFor(element);
  const tookFocus = focused() !== act.before?.focus && (action === "press" || control.matches("textarea, select, input:read-write"));
  const held = control instanceof HTMLSelectElement ? [...control.selectedOptions].flatMap(({ value, label }) => [value, label]) : [/** @type {Control} */ (control).value];
  const holdsIt = (action === "type" || action === "select") && held.includes(text);
  const changed = !!call.retooled || tookFocus || holdsIt || stateShown(element) !== act.before?.state;
  return { ...reply, changed, unfinished: !!call.state.postponed && !changed && !call.state.changed };
}
