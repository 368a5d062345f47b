// Wraps each way of sending a request, so that a call's requests are reported and their replies keep their cause.

import { hasReadAKeptForm } from "../../controls/page/kept-forms.js";
import { awaitsAYes, isAsApproved, notePersonSends } from "../../forms/page/submissions.js";
import { carried, cause, currentCause, isTracked, PAGE, restoreCause, resume, then } from "./causes.js";
import { bodies, outgoing } from "./outgoing.js";
import { carries } from "./relevance.js";
import { report } from "./reports.js";
import { expectedErrors, noteSent } from "./scheduling.js";
import { onConstruct, wrap } from "./wrap.js";

/** The endpoints that the page has called outside any call. @type {Set<string>} */
const routine = new Set();

/** A search may fetch its whole list again as one types, and filter that in the page. @param {Run} run @param {Outgoing} request */
const isLookup = (run, request) => !!run.form?.reads && !request.writes;

/**
 * What set the request off. Undefined if it would send a form with other values than were approved, or one that is out
 * of an act's reach. Only the form shows that, and only at this moment, so the gate could not tell.
 * @param {Outgoing} request
 */
function originOf(request) {
  notePersonSends(request);
  const origin = cause();
  const { role, run } = origin;
  // Putting a form's defaults back is the bridge's own doing. An autosave of those could undo what was just saved.
  if (role === "restore" && request.writes && !routine.has(request.endpoint)) return undefined;
  if (!isTracked(origin) && role !== "fill" && routine.size < 400) routine.add(request.endpoint);
  if (!run) return origin;
  // The page's polling, in a task of unknown origin or on a timer that a field's event has restarted.
  const mayPoll = role === "guess" || (role === "fill" && !isLookup(run, request) && !carries(run, request));
  if (mayPoll && routine.has(request.endpoint)) return PAGE;
  if (request.writes && hasReadAKeptForm(run)) return undefined;
  const mayBeTheForm = run.form && run.acted && (role === "act" || role === "guess" || request.writes);
  return mayBeTheForm && !isAsApproved(run, request) ? undefined : origin;
}

const stopped = () => new DOMException("tabbridge stopped this request: it is not what was approved.", "AbortError");

/** Undefined for arguments that the browser will reject in its own way. @param {any[]} values */
function fetched([input, init]) {
  try {
    const whole = input instanceof Request ? input : undefined;
    const body = init?.body ?? (whole && bodies.get(whole));
    const request = outgoing(init?.method ?? whole?.method, whole?.url ?? input, body);
    return request && { request, hasStatus: (init?.mode ?? whole?.mode) !== "no-cors" };
  } catch {
    return undefined;
  }
}

/** @type {WeakMap<XMLHttpRequest, {opened: any[], origin?: Cause, end?: ReturnType<typeof report>, url?: string}>} */
const xhrs = new WeakMap();

export function trackRequests() {
  wrap(window, "fetch", (original, self, values) => {
    const { request, hasStatus } = fetched(values) ?? {};
    if (!request) return carried(Reflect.apply(original, self, values), "step");
    const origin = originOf(request);
    if (!origin) return Promise.reject(stopped());
    const end = report(origin, request, hasStatus);
    return then.call(
      Reflect.apply(original, self, values),
      (/** @type {Response} */ response) => {
        if (response.type === "opaqueredirect") end({ failure: "a redirect that the page did not follow" });
        else end({ status: response.status, landed: response.redirected ? response.url : "" });
        return response;
      },
      (error) => {
        end({ failure: error?.name === "AbortError" ? "the page gave up on it" : "no reply came" });
        if (error instanceof Error) expectedErrors.add(error);
        throw error;
      },
    );
  });
  onConstruct("XMLHttpRequest", (/** @type {XMLHttpRequest} */ xhr) => {
    for (const type of ["readystatechange", "progress"]) {
      xhr.addEventListener(type, () => {
        const sent = xhrs.get(xhr);
        if (!sent?.origin) return;
        resume(sent.origin);
        if (xhr.readyState !== xhr.DONE) return;
        const landed = xhr.responseURL === sent.url ? "" : xhr.responseURL;
        sent.end?.(xhr.status ? { status: xhr.status, landed } : { failure: "no reply came" });
        sent.end = undefined;
      });
    }
  });
  wrap(XMLHttpRequest.prototype, "open", (original, xhr, opened) => {
    const earlier = xhrs.get(xhr);
    xhrs.set(xhr, { opened }); // A `readystatechange` handler may send it before this returns.
    try {
      Reflect.apply(original, xhr, opened);
    } catch (error) {
      earlier ? xhrs.set(xhr, earlier) : xhrs.delete(xhr);
      throw error;
    }
    const running = currentCause();
    earlier?.end?.({ failure: "the page gave up on it" });
    restoreCause(running);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, xhr, values) => {
    const sent = xhrs.get(xhr);
    const request =
      sent && !sent.origin && xhr.readyState === xhr.OPENED && outgoing(sent.opened[0], sent.opened[1], values[0]);
    if (!sent || !request) return Reflect.apply(original, xhr, values);
    const origin = originOf(request);
    const blocks = sent.opened.length > 2 && !sent.opened[2];
    // Held at the gate, it would freeze the page, and the form could not be shown to anyone.
    if (blocks && (!origin || (request.writes && origin.role !== "person" && awaitsAYes()))) throw stopped();
    if (!origin) {
      return queueMicrotask(() => ["abort", "loadend"].forEach((type) => xhr.dispatchEvent(new ProgressEvent(type))));
    }
    Object.assign(sent, { origin, end: report(origin, request), url: request.url.href.split("#")[0] });
    try {
      return Reflect.apply(original, xhr, values);
    } catch (error) {
      sent.end?.({ failure: "no reply came" });
      throw error;
    }
  });

  wrap(Navigator.prototype, "sendBeacon", (original, self, values) => {
    const request = cause().run && values.length && outgoing("POST", values[0], values[1]);
    if (!request) return Reflect.apply(original, self, values);
    const origin = originOf(request);
    const queued = !!origin && Reflect.apply(original, self, values);
    if (origin && queued) report(origin, request, false);
    return queued;
  });

  wrap(WebSocket.prototype, "send", (original, socket, values) => {
    const request = cause().run && values.length && outgoing("SEND", socket.url, values[0]);
    if (!request) return Reflect.apply(original, socket, values);
    const origin = originOf(request);
    if (!origin) return;
    Reflect.apply(original, socket, values);
    // A socket that has closed discards a message without an error.
    if (socket.readyState !== socket.OPEN) return report(origin, request)({ failure: "the socket had closed" });
    report(origin, request, false);
    noteSent(socket, origin);
  });
}
