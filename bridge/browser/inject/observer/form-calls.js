// A call to a form: filling it, showing it to a person, and submitting it for them.

/** What each form held when a person was last asked about it. @type {WeakMap<HTMLFormElement, {registration: number, print: string}>} */
const pins = new WeakMap();

const submitButtons = (/** @type {HTMLFormElement} */ form) => elementsOf(form).filter((each) => each.type === "submit");
/** The button that Enter would press. */
const defaultButton = (/** @type {HTMLFormElement} */ form) => submitButtons(form)[0];

/** What the form would send, for a person to read. @param {HTMLFormElement} form */
function shownValues(form) {
  const button = submitButtons(form).length > 1 ? defaultButton(form) : undefined;
  const fields = controlsOf(form)
    .filter((control) => control.name && !control.disabled && (!isToggle(control) || stateOf(control) === "true"))
    .map((control) => {
      const chosen = control instanceof HTMLSelectElement ? [...control.selectedOptions] : undefined;
      const text = chosen?.map((o) => (o.label === o.value ? o.value : `${o.label} (${o.value})`)).join(", ");
      return [control.name, control.type === "password" ? "•".repeat(control.value.length) : (text ?? control.value)];
    });
  if (button) fields.push(["(button)", button.textContent?.trim() || button.value]);
  return fields.map((field) => field.map((text) => text.toWellFormed()));
}

/** Everything that the form would send and where, to prove that it is still what the person saw. @param {HTMLFormElement} form */
function fingerprint(form) {
  const fields = elementsOf(form).filter((each) => each.name).map((each) => [each.name, stateOf(each)]);
  const button = defaultButton(form);
  return JSON.stringify([attribute(form, "action"), button && attribute(button, "formaction"), button?.textContent, fields]);
}

/** @param {HTMLFormElement} form */
function invalidFields(form) {
  const invalid = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
  return [...new Set(invalid.map((control) => `${control.name}: ${control.validationMessage}`))].join(" ").toWellFormed();
}

/** @param {HTMLFormElement} form */
function pinForm(form) {
  if (!calls.has(`form:${attribute(form, "toolname")}`)) restoreDefaults(form);
  const print = fingerprint(form);
  if (pins.get(form)?.print !== print) pins.set(form, { registration: ++lastId, print });
  return { registration: pins.get(form)?.registration, values: shownValues(form) };
}

/** @param {LiveTool} tool @param {HTMLFormElement} form @param {Call} call @param {any} input @param {number} registration */
async function startForm({ handle }, form, call, input, registration) {
  const { name } = handle;
  const { signal } = call.stop;
  restoreDefaults(form);
  await nextTask();
  if (signal.aborted) return;
  const pinned = pins.get(form);
  if (registration && (pinned?.registration !== registration || pinned.print !== fingerprint(form))) {
    return call.end({ kind: "replaced", text: "" });
  }

  const record = trackEdits(form);
  /** @type {Event | undefined} */
  let submit;
  call.form = form;
  call.over = new AbortController();
  calls.set(`form:${name}`, call);
  call.over.signal.addEventListener("abort", () => {
    record();
    calls.delete(`form:${name}`);
    emit("release", { name });
    if (!submit) restoreDefaults(form);
  });
  const listening = { signal: call.over.signal, capture: true };
  // On the window for a page that stops the event on its way down, and on the form for one in a shadow tree.
  for (const target of [window, form]) {
    EventTarget.prototype.addEventListener.call(target, "submit", (event) => {
      if (event.target !== form) return;
      submit = event;
      emit("release", { name });
      call.markSubmitted(true);
    }, listening);
  }
  context.addEventListener("toolactivated", (/** @type {ToolEvent} */ { toolName }) => {
    // It also fires when Chromium has refused the values.
    const pending = () => !submit && Element.prototype.matches.call(form, ":tool-form-active");
    if (toolName === name) nextTask().then(() => call.markFilled(pending()));
  }, listening);
  call.filled.then(tellReactOfToggles(form));
  emit("hold", { name, untilSubmit: attribute(form, "toolautosubmit") !== null });

  /** @type {Reply} */
  let reply;
  try {
    const text = await context.executeTool(handle, input, { signal });
    reply = text === null || text === "[]" ? { kind: "sent", text: "" } : { kind: "native", text };
  } catch (error) {
    const text = /** @type {Error} */ (error).message;
    if (submit || /preventDefault/.test(text)) reply = { kind: submit?.defaultPrevented === false ? "sent" : "taken", text };
    else reply = { kind: /cancelled by a form reset/.test(text) ? "reset" : "rejected", text };
  }
  // Once the page has called `respondWith`, the shim alone says how the call ended.
  if (!call.began) call.end(reply);
}

/** Resolves with a manual form's values once it is filled, or with null if the call has ended. @param {string} id */
async function filledValues(id) {
  const call = calls.get(id);
  if (!call || !(await call.filled) || !call.form) return null;
  call.shown = fingerprint(call.form);
  return { values: shownValues(call.form), invalid: call.form.noValidate ? "" : invalidFields(call.form) };
}

/** @param {string} id */
const whenSubmitted = (id) => calls.get(id)?.submitted;

/** Submits a manual form for the person who said yes, unless it is no longer what they saw. @param {string} id */
async function submitForm(id) {
  const call = calls.get(id);
  if (!call?.form) return "over";
  if (fingerprint(call.form) !== call.shown) return "changed";
  const button = defaultButton(call.form);
  if (button?.disabled) return "disabled";
  // A click, so that the button's own handler gets to ask its "Are you sure?".
  if (button) button.click();
  else HTMLFormElement.prototype.requestSubmit.call(call.form);
  if (!(await Promise.race([call.submitted, sleep(1000)]))) {
    call.end({ kind: "taken", text: "" });
    call.stop.abort();
  }
  return "pressed";
}
