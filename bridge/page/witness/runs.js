// One call as the witness has it: its beginning, what is still pending, and when there is nothing left to wait for.

/** @param {Run} run @param {object} fact */
const tell = (run, fact) => emit("fact", { call: run.id, fact });

/** Tells each call whether a navigation is its own. @param {Cause} origin @param {string} url @param {string} [method] of a form */
function claim(origin, url, method = "") {
  for (const run of runs.values()) {
    const own = origin.run === run && origin.role !== "hand";
    if (run.awaited || own) tell(run, { type: "navigates", url, method, own });
  }
}

/** A timer of the filling's, which may be what copies a value to where the page sends it from. @param {Run} run @param {Work} work */
const isDebounce = ({ filledAt = 0 }, { kind, began, due = 0 }) =>
  kind === "timer" && began <= filledAt + TIMING.followUp && due <= filledAt + TIMING.sendsLater;

/**
 * Until when the call waits for this work. Once it is `decided`, by an answer or by the reply to a write, the rest is
 * only what follows promptly: a toast's timer and a long poll are not its business.
 * @param {Run} run
 * @param {Work} work
 */
function patienceFor(run, work) {
  const { kind, began, due = 0 } = work;
  if (run.released && !run.acted && isDebounce(run, work)) return Infinity;
  const horizon = run.since + (run.decided || !run.acted ? TIMING.followUp : TIMING.sendsLater);
  if (kind === "write" || (kind === "read" && !run.decided && run.acted)) return Infinity;
  if (kind === "timer" || kind === "interval") return due <= horizon ? Infinity : 0;
  if (kind === "step") return horizon;
  return began <= horizon ? began + (kind === "read" && run.url !== location.href ? TIMING.routeData : TIMING.sideRequest) : 0;
}

/** Tells the observer whether the call is quiet. @param {Run} run */
function review(run) {
  clearTimer(run.timer);
  if (!run.open) return;
  const work = [...run.pending];
  const wait = run.tasks ? Infinity : work.reduce((most, each) => Math.max(most, patienceFor(run, each)), 0) - now();
  run.quiet = wait <= 0;
  if (!run.quiet && wait < Infinity) run.timer = setTimer(() => review(run), wait);
  emit("state", {
    call: run.id,
    quiet: run.quiet,
    waits: !run.quiet && work.length > 0,
    changed: run.changed || (run.reaches && run.maybeChanged),
    postponed: work.some(({ kind, due = 0 }) => kind === "timer" && due < now() + TIMING.postponed),
    spans: run.quiet ? run.spans : [],
  });
}

const FORM_PARTS = "form, input, select, textarea, button";

/** A button that is disabled, or a field that is marked, is no sign that anything was done. One that an act shows or hides is. */
const mutations = new MutationObserver((records) => {
  const { run, role } = cause();
  const shows = (/** @type {MutationRecord} */ { type, target }) =>
    type !== "attributes" || !Element.prototype.matches.call(target, FORM_PARTS) || (!!run?.steering && cameOrWent(/** @type {Element} */ (target)));
  if (!(run?.form || run?.steering) || !run.acted || !records.some(shows)) return;
  if (role === "act") run.changed = true;
  if (role === "guess") run.maybeChanged = true;
  touch(run);
});

/** @param {Cause | undefined} origin @param {any} error */
function noteError(origin, error) {
  const harmless = error instanceof DOMException && ["AbortError", "NotAllowedError"].includes(error.name);
  if (origin?.role !== "act" || !origin.run?.open || harmless || accounted.has(error)) return;
  tell(origin.run, { type: "error", message: describe(error) });
}

// A third party's script is muted, and has no `error`.
const onError = (/** @type {ErrorEvent} */ { error }) => error && noteError(current, error);
const onRejection = (/** @type {PromiseRejectionEvent} */ { reason }) => noteError(justEnded[0], reason);

/** @param {NavigateEvent} event */
function onNavigate(event) {
  const source = event.sourceElement;
  if (rewrittenForm && (source === rewrittenForm || source?.form === rewrittenForm)) return event.preventDefault();
  if (!current) return;
  const { role, run } = current;
  const held = role === "mute" || (role === "fill" && run?.form?.held && !run.acted);
  if (held && event.cancelable) return event.preventDefault();
  const { url, sameDocument } = event.destination;
  claim(current, url);
  if (sameDocument && url !== location.href) for (const each of runs.values()) if (each.form && each.acted) each.rerouted = each !== run;
}

/** `document.open()` replaces it, and erases the window's listeners. @type {Element | null} */
let heardOn = null;

function listen() {
  heardOn = document.documentElement;
  listenToForms(window);
  addEventListener("error", onError);
  addEventListener("unhandledrejection", onRejection);
}
listen();
window.navigation?.addEventListener("navigate", onNavigate);

/** The ordinary form that the next "watch" is about. @type {HTMLFormElement} */
let announcedForm;
channel.addEventListener("tabbridge:form", (event) => (announcedForm = /** @type {any} */ (event).submitter));

on("watch", ({ call, form, given, replaced = [], onlyReads }) => {
  if (form?.ordinary) lentNames.set(announcedForm, form.name);
  const run = /** @type {Run} */ ({ id: call, form, given, replaced, onlyReads, url: location.href, since: now(), expires: Infinity });
  Object.assign(run, { open: true, awaited: true, quiet: true, filling: !!form, tasks: 0, steps: 0, spans: [], deferred: [] });
  Object.assign(run, { pending: new Set(), sent: new Set(), heard: new Set(), exchanges: [], suspects: [] });
  if (form?.ordinary) run.ordinaryForm = announcedForm;
  overtakeWithdrawn(run);
  for (const role of /** @type {const} */ (["act", "guess", "fill"])) run[role] = { role, run };
  runs.set(call, run);
  if (heardOn !== document.documentElement) listen();
  if (form) for (const tree of [document, ...shadowRootOf(form.name)]) observe(tree);
});

/** @param {Node} root */
function observe(root) {
  if (root !== document) listenToForms(root);
  mutations.observe(root, { childList: true, characterData: true, attributes: true, subtree: true });
}

/** The shadow tree that holds the form, if one does. @param {string} name @param {Document | ShadowRoot} root @returns {ShadowRoot[]} */
function shadowRootOf(name, root = document) {
  if ([...root.querySelectorAll("form")].some((form) => toolNameOf(form) === name)) {
    return root instanceof ShadowRoot ? [root] : [];
  }
  return [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? shadowRootOf(name, shadowRoot) : []));
}

/** @param {string} type @param {(run: Run, head: any) => unknown} listener */
const onRun = (type, listener) => on(type, (head) => runs.has(head.call) && listener(/** @type {Run} */ (runs.get(head.call)), head));

onRun("acts", (run) => {
  run.filling = false;
  run.acted = true;
  enter(run.act);
});
onRun("fills", (run) => enter(run.fill));
onRun("filled", (run) => {
  if (!run.acted) Object.assign(run, { filling: false, since: now(), filledAt: run.filledAt ?? now() });
  touch(run);
});
onRun("refills", (run) => (run.filling = true));
onRun("release", (run, { what }) => {
  run.since = now();
  releaseDeferred(run, what);
});
onRun("press", (run) => press(run, false));
onRun("answered", (run) => {
  Object.assign(run, { answered: true, decided: true, since: now() });
  noteAnswer(run);
  touch(run);
});
onRun("replied", (run) => (run.awaited = false));

// Only the bridge sees the scripts that a call loads, and nothing says when one has run.
onRun("loading", (run) => {
  Object.assign(run, { awaited: true, reaches: true });
  run.loading = pending(run.act, { kind: "write" });
});
onRun("loaded", (run) => {
  run.since = now();
  run.starting = pending(run.act, { kind: "step" });
  run.loading?.();
});

onRun("close", (run) => {
  // What a form's filling set off stays held for a while: a debounce outlives the question.
  Object.assign(run, { open: false, awaited: false, expires: now() + (run.form || run.steering ? TIMING.held : 0) });
  if (run.form?.held && !run.acted) withdraw(run);
  if (run.deferred.length) enter(run.fill);
  for (const { refuse } of run.deferred.splice(0)) refuse();
  clearTimer(run.timer);
  runs.delete(run.id);
  if (![...runs.values()].some((each) => each.form || each.steering)) mutations.disconnect();
});

// Putting a form's defaults back fires its handlers too.
on("restoring", () => {
  const run = /** @type {Run} */ ({ open: false, expires: now() + TIMING.held });
  enter({ role: "mute", run: Object.assign(run, { given: [] }) });
});

on("toolchange", (change) => {
  const { run } = cause();
  if (!run?.open) return;
  if (change.added) run.starting?.();
  emit("retooled", { call: run.id, removed: change.removed ?? "" });
});
