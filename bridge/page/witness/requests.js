// Reports the requests that a call sets off, and keeps back those that a form's filling does.

/** What the page asks for by itself: each endpoint, and each with what it says. @type {Set<string>} */
const routine = new Set();
let lastRequest = 0;

const sayingOf = (/** @type {Outgoing} */ request) => `${request.endpoint} ${contentOf(request)}`;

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
  if ((role === "fill" || role === "mute") && routine.has(sayingOf(request)) && !(run && carries(run, request))) return PAGE;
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
  if (!isWitnessed(origin) && routine.size < 400) {
    routine.add(request.endpoint);
    if (origin.role === "page") routine.add(sayingOf(request));
  }
  const fate = fateOf(origin, request);
  if (fate === "defer") origin.run?.deferred.push({ request, send: () => send(origin), refuse });
  else if (fate === "refuse") refuse();
  else send(origin.role === "hand" && current?.role === "act" ? current : origin); // A person's hand has just made it the call's.
}

/** @param {Run} run @param {Exchange} exchange @param {boolean} central */
function tellOf(run, { n, request, ending }, central) {
  const { method, url } = request;
  tell(run, { type: "request", n, method, url: url.href, central, content: contentOf(request), carries: carries(run, request) });
  if (ending) tell(run, { type: "response", n, ...ending });
}

/**
 * @param {Cause} origin
 * @param {Outgoing} request
 * @param {boolean} [answered] false if no status will ever be known
 * @returns {(ending: Ending) => void} also resumes the cause
 */
function report(origin, request, answered = true) {
  const { run, role } = origin;
  if (!run?.open || role === "hand" || role === "mute") return () => resume(origin);
  const { writes, endpoint } = request;
  const central = answered && isCentral(origin, request);
  const awaited = central || (answered && role === "fill" && writes && carries(run, request));
  const done = pending(origin, { kind: !awaited ? "aside" : writes ? "write" : "read" });
  /** @type {Exchange} */
  const exchange = { n: ++lastRequest, run, request, central, done, before: origin.via, awaitedBy: new Set() };
  if (run.exchanges.length < 1000) run.exchanges.push(exchange);
  tellOf(run, exchange, central);
  if (role !== "fill" || central) run.sent.add(endpoint);
  const end = (/** @type {Ending} */ ending) => {
    resume({ ...origin, via: exchange });
    exchange.ending = ending;
    tell(run, { type: "response", n: exchange.n, ...ending });
    if (central && (writes || run.form?.reads)) run.decided = true;
    // Each step gives the next its time, but a loop that the call has started must not keep it open for good.
    const step = writes ? sayingOf(request) : endpoint;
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
function noteAnswer(run) {
  // Of calls that await one shared promise, all go on under the cause of the one that made it.
  const last = current?.via;
  for (let each = last; each && (each.run === run || each === last); each = each.before) {
    const failed = each.request.writes && (each.ending?.status ?? 0) >= 400 && !isAnalytics(each.request);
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

/** The response to this very request, if a field's handler has sent it for the form already. @param {Cause} origin @param {Outgoing} request */
function sentAlready({ role, run }, request) {
  const earlier = role === "act" && run?.exchanges.find(({ request: each }) => each.response && sayingOf(each) === sayingOf(request));
  if (!earlier) return undefined;
  const { response } = earlier.request;
  earlier.request.response = undefined;
  earlier.run.decided = true;
  tellOf(earlier.run, earlier, (earlier.central = true));
  return response;
}

const withheld = () => new DOMException("tabbridge held this request back: nobody has approved it.", "AbortError");

wrap(window, "fetch", (original, self, values) => {
  const [input, init] = values;
  const whole = input instanceof Request ? input : undefined;
  const request = outgoing(init?.method ?? whole?.method, whole?.url ?? input, init?.body ?? (whole && bodies.get(whole)));
  if (!request) return carried(Reflect.apply(original, self, values), "step");
  return new Promise((resolve, reject) => {
    dispatch(request, (origin) => {
      const earlier = sentAlready(origin, request);
      if (earlier) return resolve(earlier);
      const end = report(origin, request, (init?.mode ?? whole?.mode) !== "no-cors");
      then.call(Reflect.apply(original, self, values), (/** @type {Response} */ response) => {
        if (origin.role === "fill" && request.writes && !origin.run?.acted) request.response = response.clone();
        if (response.type === "opaqueredirect") end({ failure: "a redirect that the page did not follow" });
        else end({ status: response.status, landed: response.redirected ? response.url : "" });
        resolve(response);
      }, (error) => {
        end({ failure: error?.name === "AbortError" ? "the page gave up on it" : "no reply came" });
        if (error instanceof Error) accounted.add(error);
        reject(error);
      });
    }, () => reject(withheld()));
  });
});

/** @type {WeakMap<XMLHttpRequest, {opened: any[], origin?: Cause, end?: ReturnType<typeof report>, url?: string}>} */
const xhrs = new WeakMap();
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
  const running = current;
  xhrs.get(xhr)?.end?.({ failure: "the page gave up on it" });
  current = running;
  xhrs.set(xhr, { opened });
  return Reflect.apply(original, xhr, opened);
});
wrap(XMLHttpRequest.prototype, "send", (original, xhr, values) => {
  const sent = xhrs.get(xhr);
  const request = sent && xhr.readyState === xhr.OPENED && outgoing(sent.opened[0], sent.opened[1], values[0]);
  if (!sent || !request) return Reflect.apply(original, xhr, values);
  if (sent.opened.length > 2 && !sent.opened[2] && fateOf(cause(), request) !== "send") throw withheld();
  dispatch(request, (origin) => {
    if (xhrs.get(xhr) !== sent) return;
    Object.assign(sent, { origin, end: report(origin, request), url: request.url.href.split("#")[0] });
    try {
      Reflect.apply(original, xhr, values);
    } catch (error) {
      sent.end?.({ failure: "no reply came" });
      throw error;
    }
  }, () => queueMicrotask(() => ["abort", "loadend"].forEach((type) => xhr.dispatchEvent(new ProgressEvent(type)))));
});

wrap(Navigator.prototype, "sendBeacon", (original, self, values) => {
  const request = outgoing("POST", values[0], values[1]);
  if (!request) return Reflect.apply(original, self, values);
  let queued = true;
  dispatch(request, (origin) => {
    queued = Reflect.apply(original, self, values);
    report(origin, request, false);
  }, () => {});
  return queued;
});

wrap(WebSocket.prototype, "send", (original, socket, values) => {
  const { run } = cause();
  const { asking, withdrawn } = unapprovedRuns();
  const unapproved = withdrawn ? [...asking, withdrawn] : asking;
  const request = run || unapproved.length ? outgoing("SEND", socket.url, values[0]) : undefined;
  if (!request || !(run || unapproved.some((each) => carries(each, request)))) return Reflect.apply(original, socket, values);
  dispatch(request, (origin) => {
    Reflect.apply(original, socket, values);
    report(origin, request, false);
    speak(socket, origin);
  }, () => {});
});
