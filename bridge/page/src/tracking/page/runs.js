// Opens and closes the tracking of each call, and notes its errors, navigations and changes to the page.

import {
  formWithRewrittenValues,
  listenToForms,
  ordinaryNames,
  press,
  toolNameOf,
} from "../../forms/page/submissions.js";
import { channel, emit, on } from "../../shared/channel.js";
import { describe } from "../../shared/describe.js";
import { cause, clearTimer, currentCause, enter, justEnded, now, pending, runs, touch } from "./causes.js";
import { claim, onRun, tell } from "./messages.js";
import { noteAnswer } from "./reports.js";
import { expectedErrors } from "./scheduling.js";

/** A form that waits for a sign from the page is looked at again when the page changes. */
const mutations = new MutationObserver(() => {
  const { run } = cause();
  if ((run?.form || run?.actId) && run.acted) touch(run);
});

/** @param {Cause | undefined} origin @param {any} error */
function noteError(origin, error) {
  const harmless = error instanceof DOMException && ["AbortError", "NotAllowedError"].includes(error.name);
  if (origin?.role !== "act" || !origin.run?.open || harmless || expectedErrors.has(error)) return;
  tell(origin.run, { type: "error", message: describe(error) });
}

// A third party's script is muted, and has no `error`.
const onError = (/** @type {ErrorEvent} */ { error }) => error && noteError(currentCause(), error);
const onRejection = (/** @type {PromiseRejectionEvent} */ { reason }) => noteError(justEnded[0], reason);

/** @param {NavigateEvent} event */
function onNavigate(event) {
  const source = event.sourceElement;
  const rewritten = formWithRewrittenValues();
  if (rewritten && (source === rewritten || source?.form === rewritten)) return event.preventDefault();
  const origin = currentCause();
  if (!origin) return;
  const { role, run } = origin;
  const isByAField = role === "restore" || (role === "fill" && run?.form?.needsYes && !run.acted);
  if (isByAField && event.cancelable) return event.preventDefault();
  const { url, sameDocument } = event.destination;
  claim(origin, url);
  if (sameDocument && url !== location.href)
    for (const each of runs.values()) if (each.form && each.acted) each.rerouted = each !== run;
}

/** `document.open()` replaces it, and erases the window's listeners. @type {Element | null} */
let heardOn = null;

function listen() {
  heardOn = document.documentElement;
  listenToForms(window);
  addEventListener("error", onError);
  addEventListener("unhandledrejection", onRejection);
}

/** The ordinary form that the next "watch" is about. @type {HTMLFormElement} */
let announcedForm;

/** @param {Node} root */
export function observe(root) {
  if (root !== document) listenToForms(root);
  mutations.observe(root, { childList: true, characterData: true, attributes: true, subtree: true });
}

/** The shadow tree that holds the form, if one does. @param {string} name @param {Document | ShadowRoot} root @returns {ShadowRoot[]} */
function shadowRootOf(name, root = document) {
  if ([...root.querySelectorAll("form")].some((form) => toolNameOf(form) === name)) {
    return root instanceof ShadowRoot ? [root] : [];
  }
  return [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
    shadowRoot ? shadowRootOf(name, shadowRoot) : [],
  );
}

export function trackCalls() {
  listen();
  window.navigation?.addEventListener("navigate", onNavigate);
  channel.addEventListener("tabbridge:form", (event) => (announcedForm = /** @type {any} */ (event).submitter));

  on("watch", ({ call, form, given, domain, onlyReads }) => {
    if (form?.ordinary) ordinaryNames.set(announcedForm, form.name);
    const run = /** @type {Run} */ ({
      id: call,
      form,
      given,
      domain,
      onlyReads,
      url: location.href,
      since: now(),
      expires: Infinity,
    });
    Object.assign(run, {
      open: true,
      awaited: true,
      quiet: true,
      filling: !!form,
      tasks: 0,
      steps: 0,
      spans: [],
    });
    Object.assign(run, { pending: new Set(), heard: new Set(), exchanges: [] });
    if (form?.ordinary) run.ordinaryForm = announcedForm;
    for (const role of /** @type {const} */ (["act", "guess", "fill"])) run[role] = { role, run };
    runs.set(call, run);
    if (heardOn !== document.documentElement) listen();
    if (form) for (const tree of [document, ...shadowRootOf(form.name)]) observe(tree);
  });

  onRun("acts", (run) => {
    run.filling = false;
    run.acted = true;
    enter(run.act);
  });
  onRun("fills", (run) => {
    // Each field gets its own time to set something off, since a list may have waited for the one before it.
    run.since = now();
    enter(run.fill);
  });
  onRun("filled", (run) => {
    if (!run.acted) Object.assign(run, { filling: false, since: now(), filledAt: run.filledAt ?? now() });
    touch(run);
  });
  onRun("refills", (run) => (run.filling = true));
  onRun("approved", (run, { writesReleased }) => {
    Object.assign(run, { approved: true, writesReleased, since: now() });
    touch(run);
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
    // A debounce outlives the question, and must not submit the form then.
    Object.assign(run, { open: false, awaited: false, expires: now() + (run.form || run.actId ? TIMING.held : 0) });
    clearTimer(run.timer);
    runs.delete(run.id);
    if (![...runs.values()].some((each) => each.form || each.actId)) mutations.disconnect();
  });

  // Putting a form's defaults back fires its handlers too.
  on("restoring", () => {
    const run = /** @type {Run} */ ({ open: false, expires: now() + TIMING.held });
    enter({ role: "restore", run: Object.assign(run, { given: [] }) });
  });

  on("toolchange", (change) => {
    const { run } = cause();
    if (!run?.open) return;
    if (change.added) run.starting?.();
    emit("retooled", { call: run.id, removed: change.removed ?? "" });
  });
}
