// Runs one call in this document, passes on what the witness sees of it, and replies once nothing is pending.

/** By the bridge's id, and a form's also by `form:<name>`, which is all that the shim knows. @type {Map<string, Call>} */
const calls = new Map();
let [mutations, downloads] = [0, 0];
const anyMutation = new MutationObserver(() => {
  mutations++;
  anyMutation.disconnect();
});

const nextTask = () => scheduler.postTask(() => {});

/** Sends a fact at once, since the document may not live to reply. @param {Call} call @param {object} fact */
const tell = (call, fact) => tellBridge(JSON.stringify({ call: call.id, ...fact }));

/** @param {Call} call @param {Partial<Call>} change */
function update(call, change) {
  Object.assign(call, change);
  for (const check of call.waiters) check();
}

/** Whether it came to hold in time. @param {Call} call @param {() => unknown} holds */
function until(call, holds, ms = Infinity) {
  return new Promise((done) => {
    const check = () => holds() && finish(true);
    const timer = ms < Infinity ? setTimeout(() => finish(false), ms) : undefined;
    const finish = (/** @type {boolean} */ held) => {
      clearTimeout(timer);
      call.waiters.delete(check);
      done(held);
    };
    call.waiters.add(check);
    check();
  });
}

/** Nothing ran, or the bridge has lost interest. @param {Call} call @param {string} kind */
const refuse = (call, kind, text = "") => update(call, { refusal: call.refusal ?? { kind, text: text.toWellFormed() } });

/** @param {Call} call @param {string} kind @param {string} text */
function takeAnswer(call, kind, text) {
  if (call.answer || call.refusal) return;
  const answer = text.length > LIMITS.result ? { kind: "oversize", text: `${text.length}` } : { kind, text: text.toWellFormed() };
  emit("answered", { call: call.id });
  update(call, { answer, unsent: { ...answer, at: Date.now() } });
  if (call.leaving) sendAnswer(call);
}

/** An answer travels with the reply, unless that has to wait. @param {Call} call */
function sendAnswer(call) {
  if (call.unsent) tell(call, { type: "answer", answer: call.unsent });
  call.unsent = undefined;
}

/** The witness lives in the page's world, so only what it may say is passed on, and in a known shape.
 * @param {Call} call @param {any} fact */
function passOn(call, fact) {
  const text = (/** @type {unknown} */ value) => `${value ?? ""}`.slice(0, 2000);
  const { type } = fact;
  const [n, method, url] = [fact.n | 0, text(fact.method).slice(0, 20), text(fact.url)];
  if (type === "request") {
    tell(call, { type, n, method, url, central: !!fact.central, content: fact.content | 0, carries: !!fact.carries });
    if (fact.central) (["GET", "HEAD", "OPTIONS"].includes(method) ? call.reads : call.writes).add(n);
  } else if (type === "response") {
    tell(call, { type, n, status: fact.status | 0, landed: text(fact.landed), failure: text(fact.failure) });
    if (fact.status >= 400 && fact.status < 500 && call.writes.has(n)) call.refusedWrites++;
  } else if (type === "navigates") {
    tell(call, { type, url, method, own: !!fact.own });
    if (fact.own) update(call, { concluded: true });
  } else if (type === "error") {
    tell(call, { type, message: text(fact.message) });
    update(call, { concluded: true });
  }
}

/** @param {string} type @param {(call: Call, head: any, body: string) => unknown} listener */
const onCall = (type, listener) =>
  on(type, (head, body) => calls.has(head.call) && listener(/** @type {Call} */ (calls.get(head.call)), head, body));

function watchCalls() {
  onCall("began", (call, { turn }) => {
    if (call.form) tell(call, { type: "answering" });
    update(call, { began: turn });
    emit("acts", { call: call.id });
  });
  onCall("answer", (call, { turn, kind }, text) => {
    if (call.began === turn) call.began ? takeAnswer(call, `${kind}`, text) : refuse(call, `${kind}`, text);
  });
  onCall("person", (call, { waiting }) => (call.waiting = waiting));
  onCall("fact", (call, { fact }) => passOn(call, fact));
  onCall("retooled", (call, { removed }) => (call.retooled ??= new Set()).add(removed));
  onCall("state", (call, state) => {
    if (state.waits) sendAnswer(call);
    if (call.pressed && state.changed && (state.waits || state.quiet)) call.changed ||= shownText(call) !== call.text;
    update(call, { state });
  });
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) downloads++;
    else if (!event.destination.sameDocument) {
      for (const call of calls.values()) {
        if (call.lingering) continue;
        sendAnswer(call);
        call.leaving = true;
      }
    }
  });
}

/**
 * For an approval: what page this is, a number that changes whenever the page registers the tool anew, and for a form
 * what it holds already.
 * @param {string} name
 * @param {string[]} given the fields that the call fills
 */
async function pin(name, given) {
  const tool = await findTool(name);
  emit("registrations?");
  const script = { registration: wrapped.get(name)?.serial ?? -1 };
  return { ...pageName(), ...(tool?.form ? pinForm(tool.form, given) : script) };
}

/** The fields that a form starts a call with a value in. Chromium (156) puts no defaults in its schema. @param {string} name */
async function prefilled(name) {
  const form = (await findTool(name))?.form;
  const hasValue = (/** @type {Control} */ control) => {
    const state = defaultOf(control);
    return control instanceof HTMLSelectElement ? JSON.parse(state).some(Boolean) : isToggle(control) ? state === "true" : state;
  };
  return form ? controlsOf(form).filter(hasValue).map((control) => keyOf(control).toWellFormed()) : [];
}

/** @param {LiveTool} tool @param {Call} call @param {any} input @param {Order} order */
function startScript({ handle, serial }, call, input, { registration, url, onlyReads }) {
  const { signal } = call.stop;
  // The tool starts later, so the witness gets ready while the call is on its way through the browser's process.
  const sent = executeTool(handle, serial ? { ...input, [CALL_KEY]: { call: call.id, registration, url } } : input, signal);
  emit("watch", { call: call.id, given: fieldsIn(input), onlyReads });
  if (serial) {
    // Once our wrapper has begun, it alone says how the call ended.
    sent.then(
      (text) => call.began || takeAnswer(call, "native", text ?? ""),
      (error) => call.began || refuse(call, "missing", error.message),
    );
  } else {
    // Registered before the bridge attached to this tab, so there is only Chromium's word for it.
    emit("acts", { call: call.id });
    sent.then(
      (text) => takeAnswer(call, "native", text ?? ""),
      (error) => takeAnswer(call, "masked", error.message),
    );
  }
}

/** The names and values by which a request can be known to carry a call's arguments. @param {object} input */
function fieldsIn(input) {
  /** @type {Field[]} */
  const fields = [];
  const pending = Object.entries(input).slice(0, 100);
  for (const [name, value] of pending) {
    if (value === null || typeof value !== "object") fields.push([name, `${value}`]);
    else if (pending.length < 200) for (const [key, each] of Object.entries(value).slice(0, 100)) pending.push([Array.isArray(value) ? name : key, each]);
  }
  return fields.filter(([, value]) => value && value.length <= 500);
}

/** Resolves once the tool has answered, its form has been set going, or it has been refused. @param {Call} call @param {Order} order */
async function attempt(call, order) {
  const tool = await findTool(order.name);
  if (call.refusal) return;
  if (tool?.id !== order.definition) return refuse(call, tool ? "replaced" : "missing");
  if (order.url && order.url !== location.href) return refuse(call, "moved", location.href);
  if (tool.form) startForm(tool, tool.form, call, JSON.parse(order.input), order);
  else startScript(tool, call, JSON.parse(order.input), order);
  await until(call, () => call.refusal || call.answer || call.pressed);
}

/** @param {Order} order */
async function runCall(order) {
  for (const id of order.finished) if (calls.get(id)?.lingering) close(/** @type {Call} */ (calls.get(id)));
  const call = /** @type {Call} */ ({ id: order.id, stop: new AbortController(), waiters: new Set(), refusedWrites: 0 });
  Object.assign(call, { reads: new Set(), writes: new Set(), state: { quiet: true }, mutations, downloads });
  call.modals = order.attended ? openModals() : [];
  if (asksPassword()) tell(call, { type: "asks_password" });
  calls.set(call.id, Object.assign(call, { attended: order.attended }));
  takeFiles(call, order);
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });

  await attempt(call, order);
  // "missing" proves that nothing ran: a render took the tool away between our look and Chromium's.
  for (let n = 0; n < 20 && call.refusal?.kind === "missing" && settled.has(order.name); n++) {
    await sleep(TIMING.lookAgain);
    if (call.stop.signal.aborted) break;
    call.refusal = undefined;
    await attempt(call, order);
  }
  // The tool is still there, so the browser had another reason for not starting it.
  if (call.refusal?.kind === "missing" && call.refusal.text && live.get(order.name)?.id === order.definition) call.refusal.kind = "not_started";
  return conclude(call);
}

/** @param {Call} call */
async function conclude(call) {
  const isQuiet = () => call.refusal || (call.state.quiet && (call.answer || !call.began));
  const began = performance.now();
  // A form that shows no sign yet may be waiting on something that nobody can see, such as a captcha's frame.
  do await until(call, isQuiet);
  while (call.form && (await until(call, () => !isQuiet(), signPatience(call, performance.now() - began))));

  if (!call.refusal && !call.leaving) await toolsSettled(call);
  const shown = call.form && !call.answer ? formOutcome(call) : {};
  emit("replied", { call: call.id });
  if (call.form) endForm(call);
  // It stays a moment, in case the bridge has seen it load a script and wants that followed.
  call.lingering = setTimeout(() => close(call), call.refusal ? 0 : TIMING.linger);
  const { refusal, unsent: answer } = call;
  call.unsent = undefined;
  const spans = Array.from(call.state.spans ?? [], ([from, to]) => [+from || 0, +to || 0]);
  return { refusal, answer, ...shown, spans, version, download: downloads !== call.downloads };
}

/** So that the result can name the tools that the call brought or took away. @param {Call} call */
async function toolsSettled(call) {
  const mutated = mutations !== call.mutations;
  await lookingAtFields;
  if (await followForms()) await settledVersion();
  const came = mutated && (await formsRegistered());
  const went = mutated ? [...settled].filter(([, { form }]) => form && !form.isConnected).map(([name]) => name) : [];
  if (call.retooled || came || went.length) await settleNow([...(call.retooled ?? []), ...went]);
  else if (settling && !restless()) await settledVersion();
}

/** @param {Call} call */
function close(call) {
  clearTimeout(call.lingering);
  emit("close", { call: call.id });
  calls.delete(call.id);
  if (!calls.size) anyMutation.disconnect();
}

/** Replies again, once `scriptsLoaded` has come and what those scripts set off has ended. @param {string} id */
async function followCall(id) {
  const call = calls.get(id);
  if (!call) return null;
  clearTimeout(call.lingering);
  call.lingering = undefined;
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  emit("loading", { call: id });
  return conclude(call);
}

/** @param {string} id */
const scriptsLoaded = (id) => void emit("loaded", { call: id });

/** @param {string} id */
function waitsOnPerson(id) {
  const call = calls.get(id);
  return !!call && (!!call.waiting || openModals().some((modal) => !call.modals.includes(modal)));
}

/** Fires the page's abort signal, unless it has answered, and withdraws a pending form. @param {string} id */
async function abortCall(id) {
  const call = calls.get(id);
  if (!call) return true;
  if (!call.answer) call.stop.abort();
  refuse(call, "aborted");
  // A form is back at its defaults before the next call gets its turn.
  if (call.over) await until(call, () => call.over?.signal.aborted);
  return true;
}
