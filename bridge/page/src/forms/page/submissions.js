// A call's form, as the page's world sees it: who submits it, and whether it then still holds what was approved.
// Whether a request may leave is for the gate to decide.

import { inputRun } from "../../controls/page/current-act.js";
import { isKeptFromAct, noteFormRead } from "../../controls/page/kept-forms.js";
import { emit } from "../../shared/channel.js";
import { cause, currentCause, enter, now, PAGE, postTask, runs } from "../../tracking/page/causes.js";
import { isDebounce } from "../../tracking/page/deadlines.js";
import { claim } from "../../tracking/page/messages.js";
import { fieldsOf, outgoing } from "../../tracking/page/outgoing.js";
import { carries, isCentral } from "../../tracking/page/relevance.js";
import { followEvent } from "../../tracking/page/scheduling.js";
import { wrap } from "../../tracking/page/wrap.js";

const formAttribute = (/** @type {unknown} */ form, /** @type {string} */ name) =>
  Element.prototype.getAttribute.call(form, name);
/** The ordinary forms that calls have used, which have no `toolname`. @type {WeakMap<HTMLFormElement, string>} */
export const ordinaryNames = new WeakMap();
export const toolNameOf = (/** @type {unknown} */ form) =>
  form instanceof HTMLFormElement ? (formAttribute(form, "toolname") ?? ordinaryNames.get(form) ?? null) : null;
const isAsking = (/** @type {Run} */ run) => run.open && !!run.form?.needsYes && !run.acted;

export const awaitsAYes = () => [...runs.values()].some(isAsking);

/** The form whose approved values a `formdata` handler has just replaced. @type {HTMLFormElement | undefined} */
let rewrittenForm;
export const formWithRewrittenValues = () => rewrittenForm;

/** The call that is using this form. @param {unknown} form */
function runFor(form) {
  const name = runs.size ? toolNameOf(form) : null;
  return name === null ? undefined : [...runs.values()].findLast((run) => run.awaited && run.form?.name === name);
}

/** The form has been submitted: from here on, what follows is the call's. @param {Run} run @param {boolean} byPerson */
export function press(run, byPerson) {
  Object.assign(run, { acted: true, decided: false, since: now() });
  enter(run.act);
  emit("pressed", { call: run.id, byPerson });
}

/** A person's click may have the page's script send the form, with no `submit` event. @param {Outgoing} request */
export function notePersonSends(request) {
  const { role, run, near } = cause();
  if (role === "person" && run && isAsking(run) && request.writes && (near || carries(run, request))) press(run, true);
}

/** The observer holds the approved values, where the page cannot reach them. @param {Run} run @param {Outgoing} [request] */
export function isAsApproved(run, request) {
  // Once the values have gone out, a page empties its form and reloads its lists.
  const sent = run.exchanges.some((each) => each.central && each.request.writes && carries(run, each.request));
  const fields = request && fieldsOf(request).filter(([, value]) => !sent || (value && request.writes));
  const saves = !!request?.writes && isCentral(run.act, request);
  // A script may take the record that it writes to from the route.
  const rerouted = saves && run.rerouted && ((run.awaited && !sent) || request.url.pathname === location.pathname);
  return emit("sending", { call: run.id, fields, first: saves && !sent, rerouted });
}

/**
 * A form is submitted once, by its call or by a person, and never by a field's handler. Holding that at the gate would
 * not do: Chromium (156) passes no message to a page while its navigation is paused.
 * @param {HTMLFormElement} form
 */
function maySubmit(form) {
  if (isKeptFromAct(form)) return false;
  const { role, run: own } = cause();
  const run = runFor(form);
  const isOwnForm = own?.form?.name === toolNameOf(form);
  if (role === "restore" || (role === "fill" && (own?.form?.needsYes || isOwnForm))) return false;
  if (role === "person" && own && isOwnForm && !isAsking(own)) return false; // It was answered elsewhere meanwhile.
  if (run && isAsking(run)) return role === "person";
  return !own || !mayBeFormOf(own, form) || isAsApproved(own);
}

/** An ordinary form that a render has replaced has no name to be known by. @param {Run} run @param {unknown} form */
const mayBeFormOf = (run, form) =>
  !!run.form && (run.form.name === toolNameOf(form) || run.ordinaryForm?.isConnected === false);

/** @param {HTMLFormElement} form */
function notePersonSubmits(form) {
  const run = runFor(form);
  if (!run || !isAsking(run)) return;
  press(run, true);
  isAsApproved(run);
}

/** Says whose navigation a native submission is, which Chromium starts in a later task. @param {HTMLFormElement} form @param {Element | null} [button] @param {Cause} [origin] */
function noteSubmission(form, button, origin = cause()) {
  const setting = (/** @type {string} */ name) => button?.getAttribute(`form${name}`) ?? formAttribute(form, name);
  const method = setting("method")?.toLowerCase();
  const request = outgoing(method === "post" ? method : "get", setting("action") || location.href);
  if (!request || method === "dialog") return;
  // By now only its navigation can be called off, and only in this frame.
  const target = setting("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
  if (form === rewrittenForm && origin.run && !isAsApproved(origin.run) && /^(_self)?$/i.test(target)) return;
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
  if (!maySubmit(form)) return stop(event);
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
        if (same === event && !event.defaultPrevented && !maySubmit(form)) event.preventDefault();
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
    if (button?.form && ["fill", "restore"].includes(cause().role) && !maySubmit(button.form)) stop(event);
    return;
  }
  const acting = inputRun();
  if (acting) return enter(acting.act);
  if (typed && currentCause()) return; // A script's `click()` on a checkbox fires these as trusted too.
  const asking = run && isAsking(run) ? run : [...runs.values()].findLast(isAsking);
  if (!asking) return enter(PAGE);
  const presses = event instanceof KeyboardEvent ? event.key === "Enter" : !typed;
  // A person who only edits the form has not sent it, whatever its fields do on a change.
  enter(presses ? { role: "person", run: asking, near: asking === run } : PAGE);
}

/** Shows the observer what the page's own handlers make of a form that has been submitted. @param {FormDataEvent} event */
function followEntries(event) {
  const [form, { run }] = [/** @type {HTMLFormElement} */ (event.target), cause()];
  noteFormRead(form);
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
  root.addEventListener("formdata", /** @type {EventListener} */ (followEntries), true);
}

export function followSubmissions() {
  wrap(HTMLFormElement.prototype, "requestSubmit", (original, form, values) =>
    maySubmit(form) ? Reflect.apply(original, form, values) : undefined,
  );
  wrap(HTMLFormElement.prototype, "submit", (original, form, values) => {
    if (!maySubmit(form)) return;
    notePersonSubmits(form);
    Reflect.apply(original, form, values);
    noteSubmission(form);
  });
}
