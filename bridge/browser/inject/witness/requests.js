// Reports the requests that a call sets off, and keeps back those that a form's filling does.

/** What the page asks for by itself, by method and path. @type {Set<string>} */
const routine = new Set();
let lastRequest = 0;

/** @param {unknown} method @param {unknown} address @param {unknown} [body] @returns {Outgoing | undefined} */
function outgoing(method, address, body) {
  const url = URL.canParse(`${address}`, document.baseURI) ? new URL(`${address}`, document.baseURI) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const verb = `${method ?? "GET"}`.toUpperCase();
  return { method: verb, url, body, writes: !["GET", "HEAD", "OPTIONS"].includes(verb), endpoint: `${verb} ${url.origin}${url.pathname}` };
}

/** The names and values in a request, as far as they can be read at once. @param {Outgoing} request */
function fieldsOf({ url, body }) {
  /** @type {[string, string][]} */
  const fields = [...url.searchParams];
  if (typeof body === "string" && body.length < 1e6) {
    try {
      JSON.parse(body, (name, value) => (typeof value === "object" || fields.push([name, `${value}`]), value));
    } catch {
      body = new URLSearchParams(body);
    }
  }
  if (body instanceof FormData || body instanceof URLSearchParams) {
    for (const [name, value] of body) if (typeof value === "string") fields.push([name, value]);
  }
  return fields;
}

const siteOf = (/** @type {string} */ host) => host.split(".").slice(-2).join(".");
const carries = (/** @type {Run} */ run, /** @type {Outgoing} */ request) =>
  fieldsOf(request).some(([, value]) => run.values.includes(value));

/** Whether the request is what the call is about, as against analytics. @param {Cause} origin @param {Outgoing} request */
function isCentral({ role, run }, request) {
  if (!run || (role !== "act" && role !== "guess")) return false;
  const sure = role === "act" || run.reaches || !!run.form;
  return (sure && siteOf(request.url.hostname) === siteOf(location.hostname)) || carries(run, request);
}

/**
 * Lets a request out, now or after a person's yes, or never.
 * @param {Outgoing} request
 * @param {(origin: Cause) => void} send
 * @param {() => void} refuse
 */
function dispatch(request, send, refuse) {
  let origin = cause();
  if (origin.role === "guess" && routine.has(request.endpoint)) origin = PAGE;
  if (!isWitnessed(origin) && routine.size < 200) routine.add(request.endpoint);
  const fate = fateOf(origin, request);
  if (fate === "defer") origin.run?.deferred.push({ request, send: () => send(origin), refuse });
  else if (fate === "refuse") refuse();
  else send(current?.role === "act" ? current : origin); // A person's hand may just have made it the call's.
}

/**
 * @param {Cause} origin
 * @param {Outgoing} request
 * @param {boolean} [answered] false if no status will ever be known
 * @returns {(ending: {status?: number, landed?: string, failure?: string}) => void}
 */
function report(origin, request, answered = true) {
  const { run } = origin;
  if (!run?.open || origin.role === "hand" || origin.role === "mute") return () => {};
  const { method, url, writes, endpoint } = request;
  const [n, central] = [++lastRequest, answered && isCentral(origin, request)];
  tell(run, { type: "request", n, method, url: url.href, central });
  if (origin.role !== "fill") run.sent.add(endpoint);
  const done = pending(origin, { kind: !central ? "aside" : writes ? "write" : "read" });
  const end = (/** @type {object} */ ending) => {
    tell(run, { type: "response", n, ...ending });
    if (central && (writes || run.form?.reads)) run.decided = true;
    // Each step gives the next its time, but a loop that the call has started must not keep it open for good.
    if ((writes || !run.heard.has(endpoint)) && run.steps++ < 20) run.since = now();
    run.heard.add(endpoint);
    done();
  };
  if (!answered) end({});
  return end;
}

const withheld = () => new DOMException("tabbridge held this request back: nobody has approved it.", "AbortError");

wrap(window, "fetch", (original, self, values) => {
  const [input, init] = values;
  const whole = input instanceof Request ? input : undefined;
  const request = outgoing(init?.method ?? whole?.method, whole?.url ?? input, init?.body);
  if (!request) return carried(Reflect.apply(original, self, values), "step");
  return new Promise((resolve, reject) => {
    dispatch(request, (origin) => {
      const end = report(origin, request, (init?.mode ?? whole?.mode) !== "no-cors");
      then.call(Reflect.apply(original, self, values), (/** @type {Response} */ response) => {
        resume(origin);
        end({ status: response.status, landed: response.redirected ? response.url : "" });
        resolve(response);
      }, (error) => {
        resume(origin);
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
  xhrs.get(xhr)?.end?.({ failure: "the page gave up on it" });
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
  const request = cause().run && outgoing("SEND", socket.url, values[0]);
  if (!request) return Reflect.apply(original, socket, values);
  dispatch(request, (origin) => {
    Reflect.apply(original, socket, values);
    report(origin, request, false);
    speak(socket, origin);
  }, () => {});
});
