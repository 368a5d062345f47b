// Tells the observer of a call's requests and of how they ended.

import { currentCause, now, pending, resume, runs } from "./causes.js";
import { tell } from "./messages.js";
import { contentOf, nextRequestNumber, signatureOf } from "./outgoing.js";
import { carries, isCentral, isOwnSite } from "./relevance.js";

/** @param {Run} run @param {Exchange} exchange @param {boolean} central */
function tellOf(run, { n, request, ending }, central) {
  const { method, url } = request;
  tell(run, {
    type: "request",
    n,
    method,
    url: url.href,
    central,
    content: contentOf(request),
    carries: carries(run, request),
  });
  if (ending) tell(run, { type: "response", n, ...ending });
}

/** The gate sees this write during each call, and cannot tell it from a worker's. @param {Outgoing} request */
function tellOfPolling(request) {
  for (const run of runs.values())
    if (run.open && !carries(run, request)) tell(run, { type: "polls", method: request.method, url: request.url.href });
}

/** A page that saves its whole state sends a waiting form's values along with another call's.
 * @param {Cause} origin @param {Outgoing} request */
function tellOfCarriedValues(origin, request) {
  for (const run of runs.values())
    if (run !== origin.run && run.open && run.form && !run.acted && carries(run, request))
      tell(run, { type: "carried", url: request.url.href });
}

/**
 * @param {Cause} origin
 * @param {Outgoing} request
 * @param {boolean} [answered] false if no status will ever be known
 * @returns {(ending: Ending) => void} also resumes the cause
 */
export function report(origin, request, answered = true) {
  const { run, role } = origin;
  if (role === "page" && request.writes) tellOfPolling(request);
  if (request.writes) tellOfCarriedValues(origin, request);
  if (!run?.open || role === "person" || role === "restore") return () => resume(origin);
  const { writes, endpoint } = request;
  const central = answered && isCentral(origin, request);
  const awaited = central || (answered && role === "fill" && writes && isOwnSite(run, request));
  const mayBeHeld = writes && !run.acted && !!run.form && !run.form.submitsItself;
  const done = pending(origin, { kind: !awaited ? "aside" : writes ? "write" : "read", mayBeHeld });
  /** @type {Exchange} */
  const exchange = { n: nextRequestNumber(), run, request, central, done, before: origin.via, awaitedBy: new Set() };
  if (run.exchanges.length < 1000) run.exchanges.push(exchange);
  tellOf(run, exchange, central);
  const end = (/** @type {Ending} */ ending) => {
    resume({ ...origin, via: exchange });
    exchange.ending = ending;
    tell(run, { type: "response", n: exchange.n, ...ending });
    if (central && (writes || run.form?.reads)) run.decided = true;
    // Each step gives the next its time, but a loop that the call has started must not keep it open for good.
    const step = writes ? signatureOf(request) : endpoint;
    const failed = !ending.status || ending.status >= 400;
    const polls = run.heard.has(step) && !(writes && (failed || carries(run, request)));
    if (!polls && run.steps++ < 20) run.since = now();
    run.heard.add(step);
    exchange.done();
  };
  if (answered) return end;
  end({});
  return () => resume(origin);
}

/** An answer shows which requests the tool was waiting for, and so whose they are and which of them count. @param {Run} run */
export function noteAnswer(run) {
  // Of calls that await one shared promise, all go on under the cause of the one that made it.
  const last = currentCause()?.via;
  for (let each = last; each && (each.run === run || each === last); each = each.before) {
    const failed = each.request.writes && (each.ending?.status ?? 0) >= 400;
    if (each.run !== run || each.awaitedBy.size || (failed && !each.central)) tellOf(run, each, each.central || failed);
    each.awaitedBy.add(run);
    if (!each.awaitedBy.has(each.run) && !each.run.form) tellOf(each.run, each, false);
  }
  for (const each of run.onlyReads ? run.exchanges : []) {
    if (each.ending || !each.central || !each.request.writes) continue;
    each.done();
    each.done = pending(run.act, { kind: "aside" });
    tellOf(run, each, (each.central = false));
  }
}
