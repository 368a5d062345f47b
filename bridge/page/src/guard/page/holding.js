// Decides what may leave a form that the bridge has filled: nothing before a yes or after a no, and after a yes only
// the values that were approved, once.

import { inputRun } from "../../controls/page/current-act.js";
import { emit } from "../../shared/channel.js";
import { cause, currentCause, enter, now, PAGE, postTask, runs, touchedRuns } from "../../tracking/page/causes.js";
import { isDebounce } from "../../tracking/page/deadlines.js";
import { claim } from "../../tracking/page/messages.js";
import { fieldsOf, nextRequestNumber, outgoing } from "../../tracking/page/outgoing.js";
import { tellOf } from "../../tracking/page/reports.js";
import { followEvent } from "../../tracking/page/scheduling.js";
import { wrap } from "../../tracking/page/wrap.js";
import { isKeptFromAct, sendsKeptForm } from "./kept-forms.js";
import { carries, hasAnyOf, isCentral, isNewToSite, mentions } from "./matching.js";

const formAttribute = (/** @type {unknown} */ form, /** @type {string} */ name) =>
  Element.prototype.getAttribute.call(form, name);
/** The ordinary forms that calls have used, which have no `toolname`. @type {WeakMap<HTMLFormElement, string>} */
export const ordinaryNames = new WeakMap();
export const toolNameOf = (/** @type {unknown} */ form) =>
  form instanceof HTMLFormElement ? (formAttribute(form, "toolname") ?? ordinaryNames.get(form) ?? null) : null;
const isAsking = (/** @type {Run} */ run) => run.open && !!run.form?.held && !run.acted;

/** The latest call whose form was not sent, until a person or another call takes that form up. @type {Run | undefined} */
let withdrawnRun;
/** Stands for the last task in which the page read a whole form that waits for a yes. @type {object | undefined} */
let taskThatReadTheForm;
/** The form whose approved values a `formdata` handler has just replaced. @type {HTMLFormElement | undefined} */
let rewrittenForm;
export const formWithRewrittenValues = () => rewrittenForm;

/** The calls whose values may not leave: those that wait for a yes, and the one that got none. */
export const unapprovedRuns = () => ({
  asking: [...runs.values()].filter(isAsking),
  withdrawn: withdrawnRun && withdrawnRun.expires > now() ? withdrawnRun : undefined,
});

/**
 * For a write on the page's own timer, or whose cause has been lost, as behind an `import()`: the call whose unapproved
 * values it has. One that may have them in a shape that cannot be read is noted, and goes.
 * @param {Outgoing} request
 */
export function fillerOf(request) {
  const { asking, withdrawn } = unapprovedRuns();
  if (!asking.length && !withdrawn) return undefined;
  const news = isNewToSite(request);
  const filler = asking.findLast((run) => carries(run, request) || (news && mentions(request, run.given)));
  if (filler) return filler;
  if (withdrawn && carries(withdrawn, request)) return withdrawn;
  if (withdrawn && !withdrawn.overtaken) {
    // Putting the defaults back sets an autosave off as well.
    const { given, replaced } = withdrawn;
    if ((!currentCause() && hasAnyOf(request, replaced)) || (news && mentions(request, [...given, ...replaced])))
      return withdrawn;
  }
  if (news) for (const run of asking) if (run.suspects.length < 20) run.suspects.push(request);
  return undefined;
}

/** What a later call has the page write is not the withdrawn form's, even with the same values. @param {Run} later */
export function overtakeWithdrawn(later) {
  if (!withdrawnRun || (later.onlyReads && !later.form)) return;
  const { given } = withdrawnRun;
  withdrawnRun.overtaken = true;
  if (later.form || later.given.some(([, value]) => given.some((each) => each[1] === value))) withdrawnRun = undefined;
}

/** The form was not sent. "Not run" would claim too much if a write has left that may hold its values. @param {Run} run */
export function withdraw(run) {
  withdrawnRun = run;
  for (const request of run.suspects.splice(0))
    tellOf(run, /** @type {Exchange} */ ({ n: nextRequestNumber(), request, ending: {} }), false);
}

/** A write of the filling's that would send the form twice, or half filled. @param {Run} run @param {Outgoing} request */
function isSurplus({ form, replaced }, request) {
  const action = outgoing(request.method, form?.action ?? location.href);
  return request.endpoint === action?.endpoint || (!form?.action && !!request.wholeForm) || hasAnyOf(request, replaced);
}

/** The call that is using this form. @param {unknown} form */
function runFor(form) {
  const name = toolNameOf(form);
  return name === null ? undefined : [...runs.values()].findLast((run) => run.awaited && run.form?.name === name);
}

/** The form has been submitted: from here on, what follows is the call's. @param {Run} run @param {boolean} byPerson */
export function press(run, byPerson) {
  Object.assign(run, { acted: true, decided: false, since: now() });
  releaseDeferred(run, "none");
  enter(run.act);
  emit("pressed", { call: run.id, byPerson });
}

/**
 * Lets out what the filling set off.
 * @param {Run} run
 * @param {Release} what
 */
export function releaseDeferred(run, what) {
  enter(run.fill);
  run.released = what;
  for (const each of run.deferred.splice(0)) {
    if (isReleased(run, each.request)) each.send();
    else if (what === "none") each.refuse();
    else run.deferred.push(each);
  }
}

/** @param {Run} run @param {Outgoing} request */
const isReleased = (run, request) =>
  !!run.released &&
  (!request.writes || run.released === "all" || (run.released === "writes" && !isSurplus(run, request)));

/** The observer holds the approved values, where the page cannot reach them. @param {Run} run @param {Outgoing} [request] */
function isIntact(run, request) {
  // Once the values have gone out, a page empties its form and reloads its lists.
  const sent = run.exchanges.some((each) => each.central && each.request.writes && carries(run, each.request));
  const fields = request && fieldsOf(request).filter(([, value]) => !sent || (value && request.writes));
  const saves = !!request?.writes && isCentral(run.act, request);
  // A script may take the record that it writes to from the route.
  const rerouted = saves && run.rerouted && ((run.awaited && !sent) || request.url.pathname === location.pathname);
  return emit("sending", { call: run.id, fields, first: saves && !sent, rerouted });
}

/** @param {Cause} origin @param {Outgoing} request @returns {"send" | "defer" | "refuse"} */
export function decideOn({ role, run, near }, request) {
  if (sendsKeptForm({ role, run }, request)) return "refuse";
  if (role === "mute") return request.writes ? "refuse" : "send";
  if (!run?.form) return "send";
  if (role === "person") {
    if (!request.writes || !(near || carries(run, request))) return "send";
    if (!isAsking(run)) return "refuse"; // The question was answered elsewhere while their click was on its way.
    press(run, true);
  } else if (role === "fill" && !run.acted) {
    request.wholeForm = !!touchedRuns() && taskThatReadTheForm === touchedRuns();
    if (!run.form.held || (run.open && isReleased(run, request))) return "send";
    return run.open ? "defer" : "refuse";
  } else if (role === "fill") {
    if (!request.writes) return "send";
    if (run.sent.has(request.endpoint)) return "refuse"; // It would be the form a second time.
  }
  return isIntact(run, request) ? "send" : "refuse";
}

/** Whether the running task may submit the form. @param {HTMLFormElement} form @param {unknown} [button] */
function maySubmit(form, button) {
  if (isKeptFromAct(form, button)) return false;
  const { role, run: own } = cause();
  const run = runFor(form);
  if (role === "mute" || (role === "fill" && (own?.form?.held || own?.form?.name === toolNameOf(form)))) return false;
  if (role === "person" && own?.form?.name === toolNameOf(form) && !isAsking(own)) return false;
  if (run && isAsking(run)) return role === "person";
  return !own || !mayBeFormOf(own, form) || isIntact(own);
}

/** An ordinary form that a render has replaced has no name to be known by. @param {Run} run @param {unknown} form */
const mayBeFormOf = (run, form) =>
  !!run.form && (run.form.name === toolNameOf(form) || run.ordinaryForm?.isConnected === false);

/** @param {HTMLFormElement} form */
function notePersonSubmits(form) {
  const run = runFor(form);
  if (!run || !isAsking(run)) return;
  press(run, true);
  isIntact(run);
}

/** Says whose navigation a native submission is, which Chromium starts in a later task. @param {HTMLFormElement} form @param {Element | null} [button] @param {Cause} [origin] */
function noteSubmission(form, button, origin = cause()) {
  const setting = (/** @type {string} */ name) => button?.getAttribute(`form${name}`) ?? formAttribute(form, name);
  const method = setting("method")?.toLowerCase();
  const request = outgoing(method === "post" ? method : "get", setting("action") || location.href);
  if (!request || method === "dialog") return;
  // By now only its navigation can be called off, and only in this frame.
  const target = setting("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
  if (form === rewrittenForm && origin.run && !isIntact(origin.run) && /^(_self)?$/i.test(target)) return;
  origin.run?.sent.add(request.endpoint);
  claim(origin, request.url.href, request.method);
}

/** @param {Event} event */
function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!(form instanceof HTMLFormElement) || seen.has(event)) return;
  seen.add(event);
  const run = runFor(form);
  // A script's ways to submit are stopped before this event, so one that comes while filling is Chromium's own.
  if (run?.filling && run.form?.submitsItself && event.isTrusted) {
    run.filling = false;
    run.filledAt ??= now();
    const early = [...run.pending].some((work) => isDebounce(run, work));
    if (!emit("submits", { call: run.id, early })) return stop(event);
    press(run, false);
  }
  if (!maySubmit(form, event.submitter)) return stop(event);
  notePersonSubmits(form);
  const origin = cause();
  if (!runs.size && !origin.run) return;
  const dialog =
    formAttribute(form, "method")?.toLowerCase() === "dialog" && Element.prototype.closest.call(form, "dialog");
  if (dialog) followEvent(dialog, "close");
  // Added now, these run after the page's own handlers, which may have changed the values.
  const last = new AbortController();
  for (const target of [form, window]) {
    EventTarget.prototype.addEventListener.call(
      target,
      "submit",
      (same) => {
        if (same === event && !event.defaultPrevented && !maySubmit(form, event.submitter)) event.preventDefault();
      },
      { signal: last.signal },
    );
  }
  postTask(
    () => {
      last.abort();
      if (event.isTrusted && !event.defaultPrevented) noteSubmission(form, event.submitter, origin);
    },
    { priority: "user-blocking" },
  );
}

/** An event in a shadow tree can pass two of our listeners. @type {WeakSet<Event>} */
const seen = new WeakSet();

/** @param {Event} event */
function onInput(event) {
  const path = /** @type {any[]} */ (event.composedPath());
  const form = path.find((each) => each instanceof HTMLFormElement) ?? path.find((each) => each.form)?.form;
  const run = runFor(form);
  const typed = event.type === "input" || event.type === "change";
  if (run?.filling && typed) return enter(run.fill);
  if (!event.isTrusted) {
    const button = event.type === "click" && path.find((each) => each.type === "submit" || each.type === "image");
    if (button?.form && ["fill", "mute"].includes(cause().role) && !maySubmit(button.form)) stop(event);
    return;
  }
  const acting = inputRun();
  if (acting) return enter(acting.act);
  if (!typed) withdrawnRun = undefined;
  if (typed && currentCause()) return; // A script's `click()` on a checkbox fires these as trusted too.
  const asking = run && isAsking(run) ? run : [...runs.values()].findLast(isAsking);
  if (!asking) return enter(PAGE);
  const near = asking === run;
  if (near) releaseDeferred(asking, "reads");
  const presses = event instanceof KeyboardEvent ? event.key === "Enter" : !typed;
  // A person who only edits the form has not sent it, whatever its fields do on a change.
  enter(presses ? { role: "person", run: asking, near } : near ? { role: "mute", run: asking } : PAGE);
}

/** Shows the observer what the page's own handlers make of a form that has been submitted. @param {FormDataEvent} event */
function followEntries(event) {
  const [form, { run }] = [/** @type {HTMLFormElement} */ (event.target), cause()];
  if (form === rewrittenForm) rewrittenForm = undefined;
  if (!run?.acted || !mayBeFormOf(run, form)) return;
  const last = new AbortController();
  for (const target of [form, window.Node.prototype.getRootNode.call(form), window]) {
    EventTarget.prototype.addEventListener.call(
      target,
      "formdata",
      (same) => {
        const fields = [...event.formData].filter(([, value]) => typeof value === "string");
        if (same === event) rewrittenForm = emit("entries", { call: run.id, fields }) ? undefined : form;
      },
      { signal: last.signal },
    );
  }
  postTask(() => last.abort(), { priority: "user-blocking" });
}

/** An autosave on the page's own timer that reads the filled form is held like the filling itself. @param {Event} event */
function onFormData(event) {
  followEntries(/** @type {FormDataEvent} */ (event));
  const run = runFor(event.target);
  if (!run || !isAsking(run) || cause().role === "person") return;
  enter(run.fill);
  taskThatReadTheForm = touchedRuns();
}

/** `submit` does not leave a shadow tree, and `document.open()` erases the window's listeners. @param {EventTarget} root */
export function listenToForms(root) {
  for (const type of [
    "input",
    "change",
    "click",
    "pointerdown",
    "pointerup",
    "mousedown",
    "mouseup",
    "keydown",
    "keypress",
  ]) {
    root.addEventListener(type, onInput, true);
  }
  root.addEventListener("submit", /** @type {EventListener} */ (onSubmit), true);
  root.addEventListener("formdata", onFormData, true);
}

export function guardSubmissions() {
  wrap(HTMLFormElement.prototype, "requestSubmit", (original, form, values) =>
    maySubmit(form, values[0]) ? Reflect.apply(original, form, values) : undefined,
  );
  wrap(HTMLFormElement.prototype, "submit", (original, form, values) => {
    if (!maySubmit(form)) return;
    notePersonSubmits(form);
    Reflect.apply(original, form, values);
    noteSubmission(form);
  });
}
