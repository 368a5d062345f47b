// Runs one call in this document and says how it ended.

/** After a call that changed the page, how long a framework gets to render and register the new view's tools. */
const RENDER_MS = 25;
const ROUTE_MS = 150;

/** By the bridge's id, and a form's also by `form:<name>`, which is all that the page's world knows. @type {Map<string, Call>} */
const calls = new Map();
let [mutations, downloads] = [0, 0];
const observer = new MutationObserver(() => {
  mutations++;
  observer.disconnect();
});

const tasks = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const taskQueue = [];
tasks.port1.onmessage = () => taskQueue.shift()?.();
const nextTask = () => new Promise((done) => tasks.port2.postMessage(taskQueue.push(done)));

function watchCalls() {
  on("began", ({ call, turn }) => Object.assign(calls.get(call) ?? {}, { began: turn }));
  on("person", ({ call, waiting }) => Object.assign(calls.get(call) ?? {}, { waiting }));
  on("answer", ({ call, turn, kind }, text) => calls.get(call)?.began === turn && calls.get(call)?.end({ kind, text }));
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) downloads++;
    else if (!event.destination.sameDocument) for (const call of calls.values()) call.hurry();
  });
}

/** Gives a new route the time to register its tools, unless some have changed already. */
async function whenRouted(changesBefore = changes) {
  for (let waited = 0; waited < ROUTE_MS && changes === changesBefore; waited += RENDER_MS) await sleep(RENDER_MS);
  await sleep(RENDER_MS);
  await formsRegistered();
  return settledVersion();
}

/**
 * For an approval: a number that changes whenever the page registers the tool anew, and what a form holds already.
 * @param {string} name
 */
async function pin(name) {
  const tool = await findTool(name);
  emit("registrations?");
  return tool?.form ? pinForm(tool.form) : { registration: wrapped.get(name)?.serial ?? -1, values: [] };
}

const openModals = () =>
  [...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]")].filter((each) =>
    each.checkVisibility({ visibilityProperty: true }),
  );

/** @param {LiveTool} tool @param {Call} call @param {any} input @param {number} registration */
function startScript({ handle, serial }, call, input, registration) {
  const { signal } = call.stop;
  if (serial) {
    input[CALL_KEY] = { call: call.id, registration };
    // Once our wrapper has begun, it alone says how the call ended.
    context.executeTool(handle, input, { signal }).then(
      (text) => call.began || call.end({ kind: "native", text: text ?? "" }),
      (error) => call.began || call.end({ kind: "missing", text: error.message }),
    );
  } else {
    // Registered before the bridge attached to this tab, so there is only Chromium's word for it.
    context.executeTool(handle, input, { signal }).then(
      (text) => call.end({ kind: "native", text: text ?? "" }),
      (error) => call.end({ kind: "masked", text: error.message }),
    );
  }
}

/** @param {Call} call @param {string} name @param {number} definition @param {string} input @param {number} registration */
async function attempt(call, name, definition, input, registration) {
  /** @type {Promise<Reply>} */
  const ended = new Promise((end) => (call.end = end));
  const tool = await findTool(name);
  if (call.stop.signal.aborted) return { kind: "aborted", text: "" };
  if (tool?.id !== definition) return { kind: tool ? "replaced" : "missing", text: "" };
  if (tool.form) startForm(tool, tool.form, call, JSON.parse(input), registration);
  else startScript(tool, call, JSON.parse(input), registration);
  return ended;
}

/**
 * @param {string} id
 * @param {string} name
 * @param {number} definition the id of the definition that policy was checked against
 * @param {string} input JSON text
 * @param {number} registration the one that a person approved, or 0
 * @param {boolean} attended whether a person could answer a modal in the page
 */
async function runCall(id, name, definition, input, registration, attended) {
  const call = /** @type {Call} */ ({ id, stop: new AbortController() });
  call.filled = new Promise((mark) => (call.markFilled = mark));
  call.submitted = new Promise((mark) => (call.markSubmitted = mark));
  const leaving = new Promise((hurry) => (call.hurry = () => hurry(undefined)));
  call.modals = attended ? openModals() : [];
  calls.set(id, call);
  const before = { mutations, downloads, changes, url: location.href };
  observer.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });

  let reply = await attempt(call, name, definition, input, registration);
  // "missing" proves that nothing ran: a render took the tool away between our look and Chromium's.
  for (let n = 0; n < 20 && reply.kind === "missing" && settled.has(name) && !call.stop.signal.aborted; n++) {
    await sleep(2);
    reply = await attempt(call, name, definition, input, registration);
  }

  async function aftermath() {
    await nextTask();
    if (location.href !== before.url) await whenRouted(before.changes);
    else if (mutations !== before.mutations) await sleep(RENDER_MS);
    if (mutations !== before.mutations) await formsRegistered();
    if (settling && !restless()) await settledVersion();
  }
  // The answer must leave before the document does.
  await Promise.race([aftermath(), leaving]);
  call.over?.abort();
  call.markFilled(false);
  call.markSubmitted(false);
  calls.delete(id);
  if (!calls.size) observer.disconnect();
  const { kind, text } = reply.text.length > LIMITS.result ? { kind: "oversize", text: `${reply.text.length}` } : reply;
  return { kind, text: text.toWellFormed(), version, download: downloads !== before.downloads };
}

/** @param {string} id */
function waitsOnPerson(id) {
  const call = calls.get(id);
  return !!call && (!!call.waiting || openModals().some((modal) => !call.modals.includes(modal)));
}

/** Fires the page's abort signal and withdraws a pending form. @param {string} id */
async function abortCall(id) {
  const call = calls.get(id);
  call?.stop.abort();
  call?.end({ kind: "aborted", text: "" });
  // A form is back at its defaults before the next call gets its turn.
  if (call?.over) await new Promise((done) => call.over?.signal.addEventListener("abort", done));
  return true;
}
