// Declarative tools. Chromium fills and submits the form; this keeps one call's values out of the next.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

// A control named "elements" or "reset" hides the form's own member of that name, so members come from prototypes.
const attribute = (/** @type {Element} */ element, /** @type {string} */ name) =>
  Element.prototype.getAttribute.call(element, name);
const elementsOf = (/** @type {HTMLFormElement} */ form) =>
  /** @type {Control[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form)]);
const NOT_FILLED = ["hidden", "file", "submit", "image", "reset", "button"];
const controlsOf = (/** @type {HTMLFormElement} */ form) =>
  elementsOf(form).filter((each) => each.matches("input, select, textarea") && !NOT_FILLED.includes(each.type));
const isToggle = (/** @type {Control} */ control) => control.type === "checkbox" || control.type === "radio";
const isSecret = (/** @type {Control} */ control) =>
  control.type === "password" || /cc-number|cc-csc|one-time-code|password/.test(control.autocomplete);

/** For each control that a call or a person has changed: its state before, and the state they left it in.
 * @type {WeakMap<Control, {before: string, left: string}>} */
const edits = new WeakMap();
/** The prefilled state of each control whose form has since saved another. @type {WeakMap<Control, string>} */
const savedOver = new WeakMap();
/** @type {WeakSet<HTMLFormElement>} */
const usedForms = new WeakSet();

/** @type {WeakSet<Element>} */
const awaitedForms = new WeakSet();

/** Reads the tools although no `toolchange` has come. */
async function lookAfresh() {
  changes++;
  await look();
  settling ??= settle();
}

/**
 * Chromium registers a form some time after it appears. One that it will never register is waited for only once.
 * @returns {Promise<boolean>} whether there were new ones
 */
async function formsRegistered() {
  const forms = [...document.querySelectorAll("form[toolname][tooldescription]")].filter((form) => !awaitedForms.has(form));
  const pending = () => forms.some((form) => form.isConnected && !live.has(attribute(form, "toolname") ?? ""));
  // Its `toolchange` comes from the browser's process, which under load is later than any timer here. The answer to
  // `getTools()` comes from there too, behind the registration.
  for (let pause = 0; isNative && forms.length; pause = pause * 2 || TIMING.lookAgain) {
    await sleep(pause);
    await lookAfresh();
    if (!pending() || pause * 2 > TIMING.formRegisters) break;
  }
  for (const form of forms) awaitedForms.add(form);
  return forms.length > 0;
}

/** A page that renders after its load registers its scripts' tools at once, and its forms only later. */
async function whenLateFormsListed() {
  await formsRegistered();
  return settledVersion();
}

/** For a page that has loaded: the version of its tools that has its forms, those in shadow trees included. */
async function whenFormsListed() {
  await sleep(0);
  if (!(await formsRegistered()) && isNative) await lookAfresh();
  else await followForms();
  return settledVersion();
}

/** The forms that are tools, by name. Shadow trees are searched only on pages whose tools are not all accounted for. */
function toolForms() {
  /** @type {Map<string, HTMLFormElement>} */
  const forms = new Map();
  const search = (/** @type {ParentNode} */ root, /** @type {boolean} */ deep) => {
    for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (root.querySelectorAll("form[toolname]"))) {
      const name = attribute(form, "toolname") ?? "";
      if (!forms.has(name)) forms.set(name, form);
    }
    if (deep) for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) search(shadowRoot, true);
  };
  search(document, false);
  let searchedDeep = false;
  return {
    get(/** @type {string} */ name) {
      if (!forms.has(name) && !searchedDeep) search(document, (searchedDeep = true));
      return forms.get(name);
    },
  };
}

/**
 * Adds what Chromium (156) leaves out of a form's schema: `toolparamtitle`, a radio group's description on its
 * first button, and which fields hold secrets.
 * @param {HTMLFormElement} form
 * @param {string} declared
 */
function describeFields(form, declared) {
  const schema = JSON.parse(declared);
  for (const control of controlsOf(form)) {
    if (!Object.hasOwn(schema?.properties ?? {}, control.name)) continue;
    const field = schema.properties[control.name];
    field.title ??= attribute(control, "toolparamtitle") ?? undefined;
    field.description ??= attribute(control, "toolparamdescription") ?? undefined;
    if (isSecret(control)) field.writeOnly = true;
    if (control instanceof HTMLSelectElement) updateOptions(field.items ?? field, control);
  }
  return JSON.stringify(schema);
}

/** Chromium (156) lists the options that a form had when it was registered, which may be before they were all parsed.
 * @param {any} field @param {HTMLSelectElement} select */
function updateOptions(field, select) {
  if (field.type !== "string") return;
  const options = [...select.options];
  field.anyOf = options.map(({ value, text }) => ({ type: "string", const: value, title: text }));
  field.enum = options.map(({ value }) => value);
}

/** @param {Control} control @param {boolean} [initial] the state that the markup gives it */
function stateOf(control, initial = false) {
  if (control instanceof HTMLSelectElement) {
    const options = initial && !pickerSource(control) ? [...control.options].filter((o) => o.defaultSelected) : chosenOptions(control);
    return JSON.stringify(options.map((o) => o.value));
  }
  if (control instanceof HTMLInputElement && isToggle(control)) return `${initial ? control.defaultChecked : control.checked}`;
  return initial ? control.defaultValue : control.value;
}

/**
 * `form.reset()` would not do: React keeps a controlled input's default equal to its value, and hears only events.
 * @param {Control} control
 * @param {string} state
 */
function setState(control, state) {
  if (stateOf(control) === state) return;
  const reach = { bubbles: true, composed: true };
  if (control instanceof HTMLSelectElement) {
    const [chosen, source] = [JSON.parse(state), pickerSource(control)];
    if (source) return pick(source, control, chosen);
    for (const option of control.options) option.selected = chosen.includes(option.value);
  } else if (control instanceof HTMLInputElement && isToggle(control)) {
    if (control.type === "checkbox" || state === "true") return control.click();
    control.checked = false;
  } else {
    control.value = state;
  }
  control.dispatchEvent(new Event("input", reach));
  // Older pages check a field, and enable their button, when a key comes up.
  if (!isToggle(control) && !(control instanceof HTMLSelectElement)) control.dispatchEvent(new KeyboardEvent("keyup", { ...reach, key: "Unidentified" }));
  control.dispatchEvent(new Event("change", reach));
}

/**
 * Undoes what earlier calls and people entered. What the page itself has put there since is its default, and stays.
 * @param {HTMLFormElement} form
 */
function restoreDefaults(form) {
  // After back or forward the browser has put the last submission's values into a document that never saw the call.
  const refilled = !usedForms.has(form) && navigationEntry()?.type === "back_forward";
  usedForms.add(form);
  const controls = controlsOf(form);
  const wanted = controls.map((control) => {
    const state = refilled ? stateOf(control, true) : defaultOf(control);
    edits.delete(control);
    return state === stateOf(control) ? undefined : state;
  });
  if (wanted.some((state) => state !== undefined)) emit("restoring");
  controls.forEach((control, n) => wanted[n] !== undefined && setState(control, wanted[n]));
}

/** The state that the control starts the next call in. @param {Control} control */
function defaultOf(control) {
  const edit = edits.get(control);
  return edit?.left === stateOf(control) ? edit.before : stateOf(control);
}

/** The site has taken what the form holds, so what the page had filled in is out of date. @param {HTMLFormElement} form */
function noteSaved(form) {
  const controls = controlsOf(form);
  const showsARecord = controls.some((control) => !isToggle(control) && !(control instanceof HTMLSelectElement) && defaultOf(control));
  for (const control of controls) {
    const before = defaultOf(control);
    let prefilled = !!before;
    if (isToggle(control)) prefilled = before === "true" || showsARecord;
    if (control instanceof HTMLSelectElement) prefilled = showsARecord || ![[], [control.options[0]?.value]].some((none) => JSON.stringify(none) === before);
    if (prefilled && before !== stateOf(control)) savedOver.set(control, before);
    else savedOver.delete(control);
  }
}

/** The fields that a call leaves out, and that would undo an earlier one. @param {HTMLFormElement} form @param {string[]} given */
function staleFields(form, given) {
  const stale = controlsOf(form).filter((control) => !control.disabled && savedOver.get(control) === defaultOf(control));
  return [...new Set(stale.map((control) => keyOf(control).toWellFormed()))].filter((name) => name && !given.includes(name));
}

/**
 * Notes the form's state now; the function that it returns records what has changed since.
 * @param {HTMLFormElement} form
 */
function trackEdits(form) {
  const before = new Map(controlsOf(form).map((control) => [control, stateOf(control)]));
  return () => {
    for (const control of controlsOf(form)) {
      const first = edits.get(control)?.before ?? before.get(control) ?? stateOf(control, true);
      if (first !== stateOf(control)) edits.set(control, { before: first, left: stateOf(control) });
    }
  };
}

/**
 * Chromium ticks a box without the click that React listens for. This one is no MouseEvent, so it ticks nothing.
 * @param {HTMLFormElement} form
 * @returns {() => void} stops it
 */
function tellReactOfToggles(form) {
  const stop = new AbortController();
  EventTarget.prototype.addEventListener.call(form, "change", ({ target }) => {
    if (target instanceof HTMLInputElement && isToggle(target)) target.dispatchEvent(new Event("click", { bubbles: true }));
  }, { signal: stop.signal, capture: true });
  EventTarget.prototype.addEventListener.call(form, "submit", () => stop.abort(), { signal: stop.signal });
  return () => stop.abort();
}

/** Records what a person enters into a declared form between calls. In an ordinary one it is their draft, and stays. */
function trackTyping() {
  /** @type {(() => void) | undefined} */
  let record;
  addEventListener("focusin", (event) => {
    const { form } = /** @type {Control} */ (event.composedPath()[0]);
    record = form instanceof HTMLFormElement && attribute(form, "toolname") ? trackEdits(form) : undefined;
  }, true);
  addEventListener("input", (event) => event.isTrusted && record?.());
}
