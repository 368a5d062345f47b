// Wraps each way of sending a request, so that it is reported or held back.

import { decideOn, fillerOf, unapprovedRuns } from "../../guard/page/holding.js";
import { carries, isLongPoll } from "../../guard/page/matching.js";
import { carried, cause, currentCause, isTracked, PAGE, restoreCause, resume, then } from "./causes.js";
import { bodies, outgoing, routine, signatureOf } from "./outgoing.js";
import { report, sentAlready } from "./reports.js";
import { expectedErrors, noteSent } from "./scheduling.js";
import { onConstruct, wrap } from "./wrap.js";

/** The running task's cause, unless the request shows it to be another's. @param {Outgoing} request */
function originOf(request) {
  const origin = cause();
  const { role, run } = origin;
  if (role === "page" || (role === "guess" && !run?.awaited)) {
    const filler = request.writes && fillerOf(request);
    if (filler) return filler.fill;
  }
  if (role === "guess" && routine.has(request.endpoint)) return PAGE;
  // A heartbeat whose timer a field's event has restarted.
  if ((role === "fill" || role === "mute") && routine.has(signatureOf(request)) && !(run && carries(run, request)))
    return PAGE;
  return run && isLongPoll(request) && !carries(run, request) ? PAGE : origin;
}

/**
 * Lets a request out, now or after a person's yes, or never.
 * @param {Outgoing} request
 * @param {(origin: Cause) => void} send
 * @param {() => void} refuse
 */
function dispatch(request, send, refuse) {
  const origin = originOf(request);
  if (!isTracked(origin) && routine.size < 400) {
    routine.add(request.endpoint);
    if (origin.role === "page") routine.add(signatureOf(request));
  }
  const fate = decideOn(origin, request);
  if (fate === "defer") origin.run?.deferred.push({ request, send: () => send(origin), refuse });
  else if (fate === "refuse") refuse();
  // If a person's click sent the form, `decideOn` has just made the running task the call's own.
  else send(origin.role === "person" && currentCause()?.role === "act" ? cause() : origin);
}

const withheld = () => new DOMException("tabbridge held this request back: nobody has approved it.", "AbortError");

/** @type {WeakMap<XMLHttpRequest, {opened: any[], origin?: Cause, end?: ReturnType<typeof report>, url?: string}>} */
const xhrs = new WeakMap();

export function trackRequests() {
  wrap(window, "fetch", (original, self, values) => {
    const [input, init] = values;
    const whole = input instanceof Request ? input : undefined;
    const request = outgoing(
      init?.method ?? whole?.method,
      whole?.url ?? input,
      init?.body ?? (whole && bodies.get(whole)),
    );
    if (!request) return carried(Reflect.apply(original, self, values), "step");
    return new Promise((resolve, reject) => {
      dispatch(
        request,
        (origin) => {
          const earlier = sentAlready(origin, request);
          if (earlier) return resolve(earlier);
          const end = report(origin, request, (init?.mode ?? whole?.mode) !== "no-cors");
          then.call(
            Reflect.apply(original, self, values),
            (/** @type {Response} */ response) => {
              if (origin.role === "fill" && request.writes && !origin.run?.acted) request.response = response.clone();
              if (response.type === "opaqueredirect") end({ failure: "a redirect that the page did not follow" });
              else end({ status: response.status, landed: response.redirected ? response.url : "" });
              resolve(response);
            },
            (error) => {
              end({ failure: error?.name === "AbortError" ? "the page gave up on it" : "no reply came" });
              if (error instanceof Error) expectedErrors.add(error);
              reject(error);
            },
          );
        },
        () => reject(withheld()),
      );
    });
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
    const running = currentCause();
    xhrs.get(xhr)?.end?.({ failure: "the page gave up on it" });
    restoreCause(running);
    xhrs.set(xhr, { opened });
    return Reflect.apply(original, xhr, opened);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, xhr, values) => {
    const sent = xhrs.get(xhr);
    const request = sent && xhr.readyState === xhr.OPENED && outgoing(sent.opened[0], sent.opened[1], values[0]);
    if (!sent || !request) return Reflect.apply(original, xhr, values);
    if (sent.opened.length > 2 && !sent.opened[2] && decideOn(cause(), request) !== "send") throw withheld();
    dispatch(
      request,
      (origin) => {
        if (xhrs.get(xhr) !== sent) return;
        Object.assign(sent, { origin, end: report(origin, request), url: request.url.href.split("#")[0] });
        try {
          Reflect.apply(original, xhr, values);
        } catch (error) {
          sent.end?.({ failure: "no reply came" });
          throw error;
        }
      },
      () => queueMicrotask(() => ["abort", "loadend"].forEach((type) => xhr.dispatchEvent(new ProgressEvent(type)))),
    );
  });

  wrap(Navigator.prototype, "sendBeacon", (original, self, values) => {
    const request = outgoing("POST", values[0], values[1]);
    if (!request) return Reflect.apply(original, self, values);
    let queued = true;
    dispatch(
      request,
      (origin) => {
        queued = Reflect.apply(original, self, values);
        report(origin, request, false);
      },
      () => {},
    );
    return queued;
  });

  wrap(WebSocket.prototype, "send", (original, socket, values) => {
    const { run } = cause();
    const { asking, withdrawn } = unapprovedRuns();
    const unapproved = withdrawn ? [...asking, withdrawn] : asking;
    const request = run || unapproved.length ? outgoing("SEND", socket.url, values[0]) : undefined;
    if (!request || !(run || unapproved.some((each) => carries(each, request))))
      return Reflect.apply(original, socket, values);
    dispatch(
      request,
      (origin) => {
        Reflect.apply(original, socket, values);
        report(origin, request, false);
        noteSent(socket, origin);
      },
      () => {},
    );
  });
}
