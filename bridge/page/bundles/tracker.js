// Generated from bridge/page/src by `npm run build`. Do not edit.
var bundle = (() => {
  // controls/page/current-act.js
  var actId;
  var currentActId = () => actId;
  var receiving;
  var inputRun = () => receiving;
  function setActId(id) {
    actId = id;
  }
  function setInputRun(run) {
    receiving = run;
  }

  // shared/json.js
  var { stringify, parse: fromJson } = JSON;
  var { keys: keysOf } = Object;
  var { toISOString } = Date.prototype;
  function afterToJson(value, key) {
    const { toJSON } = value;
    if (typeof toJSON !== "function") return value;
    if (toJSON === Date.prototype.toJSON && value instanceof Date)
      return Number.isNaN(+value) ? null : toISOString.call(value);
    const isPatch = [Object, Array, String, Number].some((type) => toJSON === Reflect.get(type.prototype, "toJSON"));
    return isPatch ? value : toJSON.call(value, `${key}`);
  }
  function unpatched(value, key = "") {
    if (!("toJSON" in []) || !value || typeof value !== "object") return value;
    const data = afterToJson(value, key);
    if (!data || typeof data !== "object") return data;
    const copy = Object.defineProperty(Array.isArray(data) ? [] : {}, "toJSON", { configurable: true });
    for (const name of keysOf(data)) {
      if (name === "toJSON" && typeof data[name] === "function") continue;
      Object.defineProperty(copy, name, {
        value: unpatched(data[name], name),
        enumerable: true,
        writable: true,
        configurable: true
      });
    }
    return copy;
  }
  var toJson = (value) => stringify(unpatched(value));

  // shared/channel.js
  var channel = window.performance;
  var send = channel.dispatchEvent.bind(channel);
  var Message = window.CustomEvent;
  var VETO = /* @__PURE__ */ Symbol();
  function emit(type, head = {}, body = "") {
    return send(new Message(`tabbridge:${type}`, { detail: `${toJson(head)}
${body}`, cancelable: true }));
  }
  function on(type, listener) {
    channel.addEventListener(`tabbridge:${type}`, (event) => {
      const { detail } = (
        /** @type {CustomEvent<string>} */
        event
      );
      const cut = detail.indexOf("\n");
      if (listener(fromJson(detail.slice(0, cut)), detail.slice(cut + 1)) === VETO) event.preventDefault();
    });
  }

  // tracking/page/deadlines.js
  var isDebounce = ({ filledAt = 0 }, { kind, began, due = 0 }) => kind === "timer" && began <= filledAt + TIMING.followUp && due <= filledAt + TIMING.sendsLater;
  function mayTryAgain({ exchanges = [] }) {
    const ending = exchanges.findLast(({ central, request }) => central && request.writes)?.ending;
    return !!ending && (!!ending.failure || (ending.status ?? 0) >= 400);
  }
  function deadlineFor(run, work) {
    const { kind, began, due = 0 } = work;
    if (work.mayBeHeld && !run.writesReleased) return 0;
    if (run.approved && !run.acted && isDebounce(run, work)) return Infinity;
    const isSettled = run.decided && !(kind === "timer" && mayTryAgain(run));
    const mayYetSend = run.actId && !mayTryAgain(run) ? TIMING.actSendsLater : TIMING.sendsLater;
    const horizon = run.since + (isSettled || !run.acted ? TIMING.followUp : mayYetSend);
    if (kind === "write" || kind === "read" && !run.decided && run.acted) return Infinity;
    if (kind === "timer" || kind === "interval") return due <= horizon ? Infinity : 0;
    if (kind === "step") return horizon;
    return began <= horizon ? began + (kind === "read" && run.url !== location.href ? TIMING.routeData : TIMING.sideRequest) : 0;
  }

  // tracking/page/causes.js
  var PAGE = { role: "page" };
  var runs = /* @__PURE__ */ new Map();
  var current;
  var currentCause = () => (endHandledTask(), current);
  var touched;
  var justEnded = [];
  var ended;
  var BURST = 50;
  var [taskBegan, lastTaskEnded, tasksInARow] = [0, 0, 0];
  var handled;
  var AHEAD_OF_THE_PAGE = (
    /** @type {const} */
    { priority: "user-blocking" }
  );
  var postTask = scheduler.postTask.bind(scheduler);
  var [setTimer, clearTimer] = [setTimeout.bind(window), clearTimeout.bind(window)];
  var [now, wallClock] = [performance.now.bind(performance), Date.now];
  var { then } = Promise.prototype;
  function presumed() {
    const acting = [...runs.values()].filter((run) => run.acted);
    return (acting.findLast((run) => run.awaited) ?? acting.at(-1))?.guess ?? PAGE;
  }
  var cause = () => currentCause() ?? (runs.size ? presumed() : PAGE);
  var isTracked = (some) => !!some?.run?.open;
  function enter(next) {
    endHandledTask();
    if (next.run && !next.run.open && next.run.expires < now()) next = PAGE;
    if (next === PAGE && !current && !runs.size) return;
    if (ended && ended.cause !== next) seeThrough();
    current = next;
    touch(next.run);
  }
  function enterToHandle(event, next) {
    endHandledTask();
    if (!touched && ended?.timer && ended.cause === next) [handled, touched, taskBegan] = [event, /* @__PURE__ */ new Set(), wallClock()];
    enter(next);
  }
  function endHandledTask() {
    if (!handled || handled.eventPhase) return;
    handled = void 0;
    endTask();
  }
  function resume(next) {
    if (isTracked(next) || !isTracked(currentCause())) enter(next);
  }
  function touch(run) {
    endHandledTask();
    if (!touched) {
      touched = /* @__PURE__ */ new Set();
      taskBegan = wallClock();
      postTask(endTask, AHEAD_OF_THE_PAGE);
    }
    if (!run?.open || touched.has(run)) return;
    touched.add(run);
    run.tasks++;
    if (run.quiet) review(run);
  }
  function endTask() {
    const [origin, concerned, end] = [current, touched, wallClock()];
    current = touched = void 0;
    if (origin?.run?.open) noteSpan(origin.run.spans, end);
    if (ended?.cause !== origin) seeThrough();
    if (!ended) justEnded.push(origin);
    ended ??= { cause: origin, runs: /* @__PURE__ */ new Set() };
    for (const run of concerned ?? []) ended.runs.has(run) ? run.tasks-- : ended.runs.add(run);
    tasksInARow = end - lastTaskEnded <= 1 ? tasksInARow + 1 : 0;
    lastTaskEnded = end;
    if (tasksInARow < BURST) seeThrough();
    else ended.timer ??= setTimer(() => (endHandledTask(), seeThrough()), TIMING.burst);
  }
  function noteSpan(spans, end) {
    const last = spans.at(-1);
    if (last && last[1] >= taskBegan) last[1] = end;
    else if (spans.length < 500) spans.push([taskBegan, end]);
  }
  function seeThrough() {
    if (!ended) return;
    const { runs: concerned, timer } = ended;
    ended = void 0;
    if (timer) clearTimer(timer);
    if (handled) postTask(endTask, AHEAD_OF_THE_PAGE);
    handled = void 0;
    postTask(() => {
      justEnded.shift();
      for (const run of concerned) {
        run.tasks--;
        review(run);
      }
    });
  }
  var nothing = () => {
  };
  function pending({ run }, work) {
    if (!run?.open) return nothing;
    const held2 = (
      /** @type {Work} */
      work
    );
    held2.began = now();
    run.pending.add(held2);
    touch(run);
    return () => run.pending.delete(held2) && touch(run);
  }
  function carried(promise, kind) {
    const origin = cause();
    const done = kind && pending(origin, { kind });
    const settle = () => (resume(origin), done?.());
    return (
      /** @type {Promise<T>} */
      then.call(
        promise,
        (value) => (settle(), value),
        (error) => {
          settle();
          throw error;
        }
      )
    );
  }
  function restoreCause(earlier) {
    current = earlier;
  }
  function review(run) {
    clearTimer(run.timer);
    if (!run.open) return;
    const work = [...run.pending];
    let until = run.tasks ? Infinity : 0;
    for (let n = 0; n < work.length && until < Infinity; n++) until = Math.max(until, deadlineFor(run, work[n]));
    const wait = until - now();
    run.quiet = wait <= 0;
    if (!run.quiet && wait < Infinity) run.timer = setTimer(() => review(run), wait);
    emit("state", {
      call: run.id,
      quiet: run.quiet,
      waits: !run.quiet && work.length > 0,
      postponed: work.some(({ kind, due = 0 }) => kind === "timer" && due < now() + TIMING.postponed),
      spans: run.quiet ? run.spans : []
    });
  }

  // controls/page/kept-forms.js
  var Submit = window.SubmitEvent;
  function isKeptFromAct(form) {
    const call = currentActId() ?? cause().run?.actId;
    if (!call || !(form instanceof HTMLFormElement)) return false;
    send(new Submit("tabbridge:act-form", { submitter: form }));
    return !emit("act-submits", { call });
  }
  function noteFormRead(form) {
    const { run } = cause();
    if (run?.actId) (run.formsRead ??= /* @__PURE__ */ new Set()).add(form);
  }
  var hasReadAKeptForm = (run) => [...run.formsRead ?? []].some((form) => isKeptFromAct(form));

  // tracking/page/messages.js
  var tell = (run, fact) => emit("fact", { call: run.id, fact });
  function claim(origin, url, method = "") {
    for (const run of runs.values()) {
      const own = origin.run === run && origin.role !== "person";
      if (run.awaited || own) tell(run, { type: "navigates", url, method, own });
    }
  }
  var onRun = (type, listener) => on(type, (head) => runs.has(head.call) && listener(
    /** @type {Run} */
    runs.get(head.call),
    head
  ));

  // tracking/page/wrap.js
  var originals = /* @__PURE__ */ new WeakMap();
  var inherits = Object.prototype.isPrototypeOf;
  function proxyOf(original, traps) {
    const proxy = new Proxy(original, traps);
    originals.set(proxy, original);
    return proxy;
  }
  function printAsNative() {
    wrapForAnyReceiver(Function.prototype, "toString", (original, self, values) => {
      let printed = self;
      while (originals.has(printed)) printed = originals.get(printed);
      return Reflect.apply(original, printed, values);
    });
  }
  function wrapForAnyReceiver(holder, name, apply) {
    if (typeof holder?.[name] === "function") holder[name] = proxyOf(holder[name], { apply });
  }
  function wrap(holder, name, apply) {
    const own = window;
    const isOwn = holder === own ? (self) => (self ?? own) === own : (self) => inherits.call(holder, self);
    wrapForAnyReceiver(
      holder,
      name,
      (original, self, values) => isOwn(self) ? apply(original, self, values) : Reflect.apply(original, self, values)
    );
  }
  function wrapProperty(holder, name, { get, set }) {
    const original = (
      /** @type {any} */
      Object.getOwnPropertyDescriptor(holder, name)
    );
    Object.defineProperty(holder, name, {
      get: proxyOf(original.get, { apply: get }),
      set: proxyOf(original.set, { apply: set })
    });
  }
  function onConstruct(name, see) {
    const original = Reflect.get(window, name);
    if (typeof original !== "function") return;
    const proxy = proxyOf(original, {
      construct(target, values, newTarget) {
        const made = Reflect.construct(target, values, newTarget);
        see(made, values);
        return made;
      }
    });
    Reflect.set(window, name, original.prototype.constructor = proxy);
  }

  // tracking/page/outgoing.js
  var FileClass = window.File;
  var bodies = /* @__PURE__ */ new WeakMap();
  function outgoing(method, address, body) {
    const url = typeof address === "symbol" ? null : URL.parse(`${address}`, document.baseURI);
    if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return void 0;
    const verb = `${method ?? "GET"}`.toUpperCase();
    return {
      method: verb,
      url,
      body,
      writes: !["GET", "HEAD", "OPTIONS"].includes(verb),
      endpoint: `${verb} ${url.origin}${url.pathname}`
    };
  }
  function fieldsOf(request) {
    if (request.fields) return request.fields;
    const fields = [...request.url.searchParams];
    const collect = (name, value) => {
      if (typeof value !== "object") fields.push([name, `${value}`]);
      else if (value) for (const key of Object.keys(value)) collect(key, value[key]);
    };
    const readJson = (text) => {
      try {
        collect("", JSON.parse(text));
        return true;
      } catch {
        return false;
      }
    };
    let body = request.body;
    if (typeof body === "string" && body.length < 1e6 && !readJson(body)) body = new URLSearchParams(body);
    if (body instanceof FormData || body instanceof URLSearchParams) {
      for (const [name, value] of body) fields.push([name, typeof value === "string" ? value : value.name]);
    }
    if (body instanceof FileClass) fields.push(["", body.name]);
    for (const [, value] of fields) if (/^[[{]/.test(value) && value.length < 1e6) readJson(value);
    return request.fields = fields;
  }
  function contentOf(request) {
    const { body } = request;
    if (body && typeof body !== "string" && !(body instanceof URLSearchParams || body instanceof FormData))
      return nextRequestNumber();
    return request.content ??= fieldsOf(request).reduce(
      (hash, [name, value]) => TIMESTAMP.test(value) ? hash : hashed(hashed(hash, name), value),
      0
    );
  }
  var TIMESTAMP = /^(1\d{9}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.)/;
  function hashed(hash, text) {
    for (let n = 0; n < text.length; n++) hash = Math.imul(hash, 31) + text.charCodeAt(n) | 0;
    return Math.imul(hash, 31) + 1 | 0;
  }
  var lastRequest = 0;
  var nextRequestNumber = () => ++lastRequest;
  var signatureOf = (request) => `${request.endpoint} ${contentOf(request)}`;
  function rememberBodies() {
    onConstruct("Request", (made, [from, init]) => runs.size && bodies.set(made, init?.body ?? bodies.get(from)));
    wrap(Request.prototype, "clone", (original, self, values) => {
      const copy = Reflect.apply(original, self, values);
      if (runs.size) bodies.set(copy, bodies.get(self));
      return copy;
    });
  }

  // tracking/page/relevance.js
  var carries = ({ given }, request) => given.length > 0 && fieldsOf(request).some(
    ([name, value]) => given.some((each) => each[1] === value && (each[0] === name || value.length > 2))
  );
  var isOwnSite = ({ domain }, { url: { hostname } }) => hostname === location.hostname || `.${hostname}`.endsWith(`.${domain}`);
  function isCentral({ role, run }, request) {
    if (!run || run.onlyReads && run.answered) return false;
    if (role === "fill") return !!run.acted && request.writes && carries(run, request);
    const sure = role === "act" || run.reaches || !!run.form;
    return sure && isOwnSite(run, request) || carries(run, request);
  }

  // tracking/page/ports.js
  var ends = /* @__PURE__ */ new WeakMap();
  function following(end, handler) {
    return function(event) {
      const next = end.coming.shift();
      if (next) {
        const origin = next[0];
        enterToHandle(event, origin.role === "fill" && origin.run?.acted ? origin.run.act : origin);
        next[1]();
      }
      return Reflect.apply(handler, this, [event]);
    };
  }
  function followPorts() {
    onConstruct("MessageChannel", ({ port1, port2 }) => {
      const [one, other] = [{ coming: [] }, { coming: [] }];
      ends.set(port1, [one, other]).set(port2, [other, one]);
    });
    wrapProperty(MessagePort.prototype, "onmessage", {
      get: (original, port) => ends.get(port)?.[0].handler ?? Reflect.apply(original, port, []),
      set(original, port, values) {
        const end = ends.get(port)?.[0];
        if (!end) return Reflect.apply(original, port, values);
        end.handler = typeof values[0] === "function" ? values[0] : void 0;
        if (!end.handler) for (const [, done] of end.coming.splice(0)) done();
        return Reflect.apply(original, port, end.handler ? [following(end, end.handler)] : values);
      }
    });
    wrap(MessagePort.prototype, "postMessage", (original, port, values) => {
      Reflect.apply(original, port, values);
      const peer = ends.get(port)?.[1];
      if (!peer?.handler) return;
      const origin = cause();
      peer.coming.push([origin, pending(origin, { kind: "step" })]);
    });
  }

  // tracking/page/scheduling.js
  var expectedErrors = /* @__PURE__ */ new WeakSet();
  function rethrowExpected(error) {
    if (error && typeof error === "object") expectedErrors.add(error);
    throw error;
  }
  function followCallbacks(schedule, cancels, waiting, kind, isAwaited = isTracked) {
    wrap(window, schedule, (original, self, values) => {
      const callback = values[0];
      if (typeof callback !== "function") return Reflect.apply(original, self, values);
      const origin = cause();
      values[0] = /** @this {unknown} @param {unknown[]} given */
      function(...given) {
        enter(origin);
        forget(id);
        if (kind === "interval") expect(id, origin, values[1]);
        return Reflect.apply(callback, this, given);
      };
      const id = Reflect.apply(original, self, values);
      expect(id, origin, values[1]);
      return id;
    });
    function expect(id, origin, delay) {
      if (!isAwaited(origin)) return;
      waiting.set(id, pending(origin, { kind, due: now() + (kind === "step" ? 0 : Number(delay) || 0) }));
    }
    function forget(id) {
      if (!waiting.size) return;
      waiting.get(id)?.();
      waiting.delete(id);
    }
    for (const cancel of cancels) {
      wrap(window, cancel, (original, self, values) => (forget(values[0]), Reflect.apply(original, self, values)));
    }
  }
  var drawing = /* @__PURE__ */ new WeakMap();
  function mayStopDrawing({ run }) {
    if (!run?.open) return false;
    const loop = drawing.get(run);
    const began = loop && now() - loop.last < TIMING.followUp ? loop.began : now();
    drawing.set(run, { began, last: now() });
    return now() - Math.max(began, run.since) < TIMING.noSign;
  }
  var timers = /* @__PURE__ */ new Map();
  function bound(values) {
    const origin = cause();
    return values.map(
      (each) => typeof each === "function" ? (...given) => (enter(origin), each(...given)) : each
    );
  }
  function followEvent(target, types) {
    const origin = cause();
    if (!origin.run) return;
    const [done, once] = [pending(origin, { kind: "step" }), new AbortController()];
    for (const type of types.split(" ")) {
      target.addEventListener(type, () => (once.abort(), resume(origin), done()), { capture: true, signal: once.signal });
    }
  }
  function followMethods(holder, names, types) {
    for (const name of names.split(" ")) {
      wrap(holder, name, (original, self, values) => {
        const expected = self.open !== false;
        const result = Reflect.apply(original, self, values);
        if (expected) followEvent(result ?? self, types);
        return result;
      });
    }
  }
  function followPromises(holder, names, kind) {
    for (const name of names.split(" ")) {
      wrap(holder, name, (original, self, values) => carried(Reflect.apply(original, self, values), kind));
    }
  }
  function expectUntrackedReply() {
    const origin = cause();
    if (origin.run) origin.run.reaches = true;
    return pending(origin, { kind: "step" });
  }
  var lastSender = /* @__PURE__ */ new WeakMap();
  function noteSent(connection, origin) {
    if (!isTracked(origin)) return;
    lastSender.get(connection)?.[1]();
    lastSender.set(connection, [origin, pending(origin, { kind: "step" })]);
  }
  function trackScheduling() {
    followCallbacks("setTimeout", ["clearTimeout"], timers, "timer");
    followCallbacks("setInterval", ["clearInterval"], timers, "interval");
    followCallbacks("requestAnimationFrame", ["cancelAnimationFrame"], /* @__PURE__ */ new Map(), "step", mayStopDrawing);
    followCallbacks("requestIdleCallback", ["cancelIdleCallback"], /* @__PURE__ */ new Map(), "step");
    for (const [holder, name] of [
      [Object.getPrototypeOf(scheduler), "postTask"],
      [window.LockManager?.prototype, "request"]
    ]) {
      wrap(holder, name, (original, self, values) => carried(Reflect.apply(original, self, bound(values)), "step"));
    }
    followMethods(HTMLDialogElement.prototype, "close", "close");
    followMethods(FileReader.prototype, "readAsText readAsDataURL readAsArrayBuffer", "load error abort");
    followMethods(IDBFactory.prototype, "open", "success error");
    wrap(Document.prototype, "startViewTransition", (original, self, values) => {
      const transition = Reflect.apply(original, self, bound(values));
      if (cause().run) carried(transition.updateCallbackDone, "step").catch(() => {
      });
      return transition;
    });
    followPromises(Object.getPrototypeOf(scheduler), "yield", "step");
    followPromises(window.SubtleCrypto?.prototype, "digest sign encrypt decrypt importKey deriveKey deriveBits", "step");
    followPromises(Blob.prototype, "text arrayBuffer", "step");
    followPromises(Response.prototype, "json text blob arrayBuffer formData bytes", "read");
    followPromises(ReadableStreamDefaultReader.prototype, "read");
    wrap(
      Reflect.get(window, "ModelContext")?.prototype,
      "registerTool",
      (original, self, values) => carried(Promise.resolve(Reflect.apply(original, self, values)), "step").catch(rethrowExpected)
    );
    followPorts();
    wrap(IDBDatabase.prototype, "transaction", (original, self, values) => {
      const transaction = Reflect.apply(original, self, values);
      const [origin, done] = [cause(), expectUntrackedReply()];
      transaction.addEventListener("success", () => enter(origin), true);
      for (const type of ["complete", "abort"]) transaction.addEventListener(type, () => (enter(origin), done()));
      return transaction;
    });
    for (const name of ["back", "forward", "go"]) {
      wrap(History.prototype, name, (original, self, values) => {
        const { run } = cause();
        if (run) run.reaches = true;
        followEvent(window, "popstate");
        return Reflect.apply(original, self, values);
      });
    }
    for (const name of ["WebSocket", "EventSource", "Worker", "BroadcastChannel"]) {
      onConstruct(name, (connection) => {
        connection.addEventListener("message", () => {
          const [origin, done] = lastSender.get(connection) ?? [PAGE];
          enter(isTracked(origin) ? origin : PAGE);
          done?.();
        });
      });
    }
    wrap(Worker.prototype, "postMessage", (original, worker, values) => {
      noteSent(worker, cause());
      return Reflect.apply(original, worker, values);
    });
  }

  // forms/page/submissions.js
  var formAttribute = (form, name) => Element.prototype.getAttribute.call(form, name);
  var ordinaryNames = /* @__PURE__ */ new WeakMap();
  var toolNameOf = (form) => form instanceof HTMLFormElement ? formAttribute(form, "toolname") ?? ordinaryNames.get(form) ?? null : null;
  var isAsking = (run) => run.open && !!run.form?.needsYes && !run.acted;
  var awaitsAYes = () => [...runs.values()].some(isAsking);
  var rewrittenForm;
  var formWithRewrittenValues = () => rewrittenForm;
  function runFor(form) {
    const name = runs.size ? toolNameOf(form) : null;
    return name === null ? void 0 : [...runs.values()].findLast((run) => run.awaited && run.form?.name === name);
  }
  function press(run, byPerson) {
    Object.assign(run, { acted: true, decided: false, since: now() });
    enter(run.act);
    emit("pressed", { call: run.id, byPerson });
  }
  function notePersonSends(request) {
    const { role, run, near } = cause();
    if (role === "person" && run && isAsking(run) && request.writes && (near || carries(run, request))) press(run, true);
  }
  function isAsApproved(run, request) {
    const sent = run.exchanges.some((each) => each.central && each.request.writes && carries(run, each.request));
    const fields = request && fieldsOf(request).filter(([, value]) => !sent || value && request.writes);
    const saves = !!request?.writes && isCentral(run.act, request);
    const rerouted = saves && run.rerouted && (run.awaited && !sent || request.url.pathname === location.pathname);
    return emit("sending", { call: run.id, fields, first: saves && !sent, rerouted });
  }
  function maySubmit(form) {
    if (isKeptFromAct(form)) return false;
    const { role, run: own } = cause();
    const run = runFor(form);
    const isOwnForm = own?.form?.name === toolNameOf(form);
    if (role === "restore" || role === "fill" && (own?.form?.needsYes || isOwnForm)) return false;
    if (role === "person" && own && isOwnForm && !isAsking(own)) return false;
    if (run && isAsking(run)) return role === "person";
    return !own || !mayBeFormOf(own, form) || isAsApproved(own);
  }
  var mayBeFormOf = (run, form) => !!run.form && (run.form.name === toolNameOf(form) || run.ordinaryForm?.isConnected === false);
  function notePersonSubmits(form) {
    const run = runFor(form);
    if (!run || !isAsking(run)) return;
    press(run, true);
    isAsApproved(run);
  }
  function noteSubmission(form, button, origin = cause()) {
    const setting = (name) => button?.getAttribute(`form${name}`) ?? formAttribute(form, name);
    const method = setting("method")?.toLowerCase();
    const request = outgoing(method === "post" ? method : "get", setting("action") || location.href);
    if (!request || method === "dialog") return;
    const target = setting("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
    if (form === rewrittenForm && origin.run && !isAsApproved(origin.run) && /^(_self)?$/i.test(target)) return;
    claim(origin, request.url.href, request.method);
  }
  function stop(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function onSubmit(event) {
    const form = (
      /** @type {HTMLFormElement} */
      event.target
    );
    if (!(form instanceof HTMLFormElement) || seen.has(event)) return;
    seen.add(event);
    const run = runFor(form);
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
    const dialog = formAttribute(form, "method")?.toLowerCase() === "dialog" && Element.prototype.closest.call(form, "dialog");
    if (dialog) followEvent(dialog, "close");
    const last = new AbortController();
    for (const target of [form, window]) {
      EventTarget.prototype.addEventListener.call(
        target,
        "submit",
        (same) => {
          if (same === event && !event.defaultPrevented && !maySubmit(form)) event.preventDefault();
        },
        { signal: last.signal }
      );
    }
    postTask(
      () => {
        last.abort();
        if (event.isTrusted && !event.defaultPrevented) noteSubmission(form, event.submitter, origin);
      },
      { priority: "user-blocking" }
    );
  }
  var seen = /* @__PURE__ */ new WeakSet();
  function onInput(event) {
    const path = (
      /** @type {any[]} */
      event.composedPath()
    );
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
    if (typed && currentCause()) return;
    const asking = run && isAsking(run) ? run : [...runs.values()].findLast(isAsking);
    if (!asking) return enter(PAGE);
    const presses = event instanceof KeyboardEvent ? event.key === "Enter" : !typed;
    enter(presses ? { role: "person", run: asking, near: asking === run } : PAGE);
  }
  function followEntries(event) {
    const [form, { run }] = [
      /** @type {HTMLFormElement} */
      event.target,
      cause()
    ];
    noteFormRead(form);
    if (form === rewrittenForm) rewrittenForm = void 0;
    if (!run?.acted || !mayBeFormOf(run, form)) return;
    const last = new AbortController();
    for (const target of [form, window.Node.prototype.getRootNode.call(form), window]) {
      EventTarget.prototype.addEventListener.call(
        target,
        "formdata",
        (same) => {
          const fields = [...event.formData].filter(([, value]) => typeof value === "string");
          if (same === event) rewrittenForm = emit("entries", { call: run.id, fields }) ? void 0 : form;
        },
        { signal: last.signal }
      );
    }
    postTask(() => last.abort(), { priority: "user-blocking" });
  }
  function listenToForms(root) {
    for (const type of [
      "input",
      "change",
      "click",
      "pointerdown",
      "pointerup",
      "mousedown",
      "mouseup",
      "keydown",
      "keypress"
    ]) {
      root.addEventListener(type, onInput, true);
    }
    root.addEventListener(
      "submit",
      /** @type {EventListener} */
      onSubmit,
      true
    );
    root.addEventListener(
      "formdata",
      /** @type {EventListener} */
      followEntries,
      true
    );
  }
  function followSubmissions() {
    wrap(
      HTMLFormElement.prototype,
      "requestSubmit",
      (original, form, values) => maySubmit(form) ? Reflect.apply(original, form, values) : void 0
    );
    wrap(HTMLFormElement.prototype, "submit", (original, form, values) => {
      if (!maySubmit(form)) return;
      notePersonSubmits(form);
      Reflect.apply(original, form, values);
      noteSubmission(form);
    });
  }

  // shared/describe.js
  function describe(error) {
    if (typeof error?.message === "string") return error.message || String(error);
    try {
      return typeof error === "object" ? toJson(error) : String(error);
    } catch {
      return "The page threw a value that cannot be shown.";
    }
  }

  // tracking/page/reports.js
  function tellOf(run, { n, request, ending }, central) {
    const { method, url } = request;
    tell(run, {
      type: "request",
      n,
      method,
      url: url.href,
      central,
      content: contentOf(request),
      carries: carries(run, request)
    });
    if (ending) tell(run, { type: "response", n, ...ending });
  }
  function tellOfPolling(request) {
    for (const run of runs.values())
      if (run.open && !carries(run, request)) tell(run, { type: "polls", method: request.method, url: request.url.href });
  }
  function tellOfCarriedValues(origin, request) {
    for (const run of runs.values())
      if (run !== origin.run && run.open && run.form && !run.acted && carries(run, request))
        tell(run, { type: "carried", url: request.url.href });
  }
  function report(origin, request, answered = true) {
    const { run, role } = origin;
    if (role === "page" && request.writes) tellOfPolling(request);
    if (request.writes) tellOfCarriedValues(origin, request);
    if (!run?.open || role === "person" || role === "restore") return () => resume(origin);
    const { writes, endpoint } = request;
    const central = answered && isCentral(origin, request);
    const awaited = central || answered && role === "fill" && writes && isOwnSite(run, request);
    const mayBeHeld = writes && !run.acted && !!run.form && !run.form.submitsItself;
    const done = pending(origin, { kind: !awaited ? "aside" : writes ? "write" : "read", mayBeHeld });
    const exchange = { n: nextRequestNumber(), run, request, central, done, before: origin.via, awaitedBy: /* @__PURE__ */ new Set() };
    if (run.exchanges.length < 1e3) run.exchanges.push(exchange);
    tellOf(run, exchange, central);
    const end = (ending) => {
      resume({ ...origin, via: exchange });
      exchange.ending = ending;
      tell(run, { type: "response", n: exchange.n, ...ending });
      if (central && (writes || run.form?.reads)) run.decided = true;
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
  function noteAnswer(run) {
    const last = currentCause()?.via;
    for (let each = last; each && (each.run === run || each === last); each = each.before) {
      const failed = each.request.writes && (each.ending?.status ?? 0) >= 400;
      if (each.run !== run || each.awaitedBy.size || failed && !each.central) tellOf(run, each, each.central || failed);
      each.awaitedBy.add(run);
      if (!each.awaitedBy.has(each.run) && !each.run.form) tellOf(each.run, each, false);
    }
    for (const each of run.onlyReads ? run.exchanges : []) {
      if (each.ending || !each.central || !each.request.writes) continue;
      each.done();
      each.done = pending(run.act, { kind: "aside" });
      tellOf(run, each, each.central = false);
    }
  }

  // tracking/page/runs.js
  var mutations = new MutationObserver(() => {
    const { run } = cause();
    if ((run?.form || run?.actId) && run.acted) touch(run);
  });
  function noteError(origin, error) {
    const harmless = error instanceof DOMException && ["AbortError", "NotAllowedError"].includes(error.name);
    if (origin?.role !== "act" || !origin.run?.open || harmless || expectedErrors.has(error)) return;
    tell(origin.run, { type: "error", message: describe(error) });
  }
  var onError = ({ error }) => error && noteError(currentCause(), error);
  var onRejection = ({ reason }) => noteError(justEnded[0], reason);
  function onNavigate(event) {
    const source = event.sourceElement;
    const rewritten = formWithRewrittenValues();
    if (rewritten && (source === rewritten || source?.form === rewritten)) return event.preventDefault();
    const origin = currentCause();
    if (!origin) return;
    const { role, run } = origin;
    const isByAField = role === "restore" || role === "fill" && run?.form?.needsYes && !run.acted;
    if (isByAField && event.cancelable) return event.preventDefault();
    const { url, sameDocument } = event.destination;
    claim(origin, url);
    if (sameDocument && url !== location.href) {
      for (const each of runs.values()) if (each.form && each.acted) each.rerouted = each !== run;
    }
  }
  var heardOn = null;
  function listen() {
    heardOn = document.documentElement;
    listenToForms(window);
    addEventListener("error", onError);
    addEventListener("unhandledrejection", onRejection);
  }
  var announcedForm;
  function observe(root) {
    if (root !== document) listenToForms(root);
    mutations.observe(root, { childList: true, characterData: true, attributes: true, subtree: true });
  }
  function shadowRootOf(name, root = document) {
    if ([...root.querySelectorAll("form")].some((form) => toolNameOf(form) === name)) {
      return root instanceof ShadowRoot ? [root] : [];
    }
    return [...root.querySelectorAll("*")].flatMap(
      ({ shadowRoot }) => shadowRoot ? shadowRootOf(name, shadowRoot) : []
    );
  }
  function trackCalls() {
    listen();
    window.navigation?.addEventListener("navigate", onNavigate);
    channel.addEventListener("tabbridge:form", (event) => announcedForm = /** @type {any} */
    event.submitter);
    on("watch", ({ call, form, given, domain, onlyReads }) => {
      if (form?.ordinary) ordinaryNames.set(announcedForm, form.name);
      const run = (
        /** @type {Run} */
        {
          id: call,
          form,
          given,
          domain,
          onlyReads,
          url: location.href,
          since: now(),
          expires: Infinity
        }
      );
      Object.assign(run, {
        open: true,
        awaited: true,
        quiet: true,
        filling: !!form,
        tasks: 0,
        steps: 0,
        spans: []
      });
      Object.assign(run, { pending: /* @__PURE__ */ new Set(), heard: /* @__PURE__ */ new Set(), exchanges: [] });
      if (form?.ordinary) run.ordinaryForm = announcedForm;
      for (
        const role of
        /** @type {const} */
        ["act", "guess", "fill"]
      ) run[role] = { role, run };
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
      run.since = now();
      enter(run.fill);
    });
    onRun("filled", (run) => {
      if (!run.acted) Object.assign(run, { filling: false, since: now(), filledAt: run.filledAt ?? now() });
      touch(run);
    });
    onRun("refills", (run) => run.filling = true);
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
    onRun("replied", (run) => run.awaited = false);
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
      Object.assign(run, { open: false, awaited: false, expires: now() + (run.form || run.actId ? TIMING.held : 0) });
      clearTimer(run.timer);
      runs.delete(run.id);
      if (![...runs.values()].some((each) => each.form || each.actId)) mutations.disconnect();
    });
    on("restoring", () => {
      const run = (
        /** @type {Run} */
        { open: false, expires: now() + TIMING.held }
      );
      enter({ role: "restore", run: Object.assign(run, { given: [] }) });
    });
    on("toolchange", (change) => {
      const { run } = cause();
      if (!run?.open) return;
      if (change.added) run.starting?.();
      emit("retooled", { call: run.id, removed: change.removed ?? "" });
    });
  }

  // controls/page/acts.js
  var { SHOW_ELEMENT } = window.NodeFilter;
  function shadowTrees(root) {
    const trees = [];
    const walker = document.createTreeWalker(root, SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot } = (
        /** @type {Element} */
        walker.currentNode
      );
      if (shadowRoot instanceof ShadowRoot) trees.push(shadowRoot, ...shadowTrees(shadowRoot));
    }
    return trees;
  }
  function trackActs() {
    on("guard", ({ call }) => {
      setActId(call);
      for (const tree of shadowTrees(document)) listenToForms(tree);
    });
    on("unguard", ({ call }) => {
      if (currentActId() === call) {
        setActId(void 0);
        setInputRun(void 0);
      }
    });
    onRun("act-input-begins", (run) => {
      setInputRun(Object.assign(run, { actId: currentActId() }));
      for (const tree of [document, ...shadowTrees(document)]) observe(tree);
    });
    onRun("act-input-ended", (run, { decided }) => {
      setInputRun(void 0);
      Object.assign(run, { since: now(), decided: run.decided || decided });
      touch(run);
    });
  }

  // shared/supplied.js
  var noteSupplied = (name) => void emit("supplied", { name });

  // files/page/choosers.js
  var [Transfer, Input] = [window.DataTransfer, window.HTMLInputElement];
  var chosen = [];
  function chooserCause() {
    const origin = cause();
    const own = origin.role === "act" || origin.role === "fill" || origin.role === "guess" && !navigator.userActivation.isActive;
    return own && isTracked(origin) ? origin : void 0;
  }
  function choose(origin, wants) {
    if (!origin?.run || emit("chooser", { call: origin.run.id, ...wants })) return void 0;
    noteSupplied("file_chooser");
    const files = chosen.splice(0);
    origin.run.given.push(...files.map(({ name }) => (
      /** @type {Field} */
      ["", name]
    )));
    return files;
  }
  function afterThisTask(origin, work) {
    const done = pending(origin, { kind: "write" });
    postTask(() => {
      enter(origin);
      done();
      work();
    });
  }
  var wantsOf = (input) => ({
    multiple: input.multiple,
    folder: input.webkitdirectory
  });
  var isFileField = (some) => some instanceof Input && some.type === "file" && !some.disabled;
  function closeChooser(input, files) {
    if (!files) return;
    const transfer = new Transfer();
    for (const file of files) transfer.items.add(file);
    if (files.length) input.files = transfer.files;
    for (const type of files.length ? ["input", "change"] : ["cancel"])
      input.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }
  var clicksSeen = /* @__PURE__ */ new WeakSet();
  function onChooserClick(event) {
    const input = (
      /** @type {HTMLInputElement} */
      event.composedPath()[0]
    );
    const origin = !event.isTrusted && isFileField(input) && !clicksSeen.has(event) && chooserCause();
    if (!origin) return;
    clicksSeen.add(event);
    if (!navigator.userActivation.isActive) {
      return afterThisTask(origin, () => event.defaultPrevented || closeChooser(input, choose(origin, wantsOf(input))));
    }
    const files = choose(origin, wantsOf(input));
    if (files) event.preventDefault();
    afterThisTask(origin, () => closeChooser(input, files));
  }
  function listeningToField(original, self, values) {
    const input = runs.size && (self?.control ?? self);
    if (isFileField(input)) input.addEventListener("click", onChooserClick, true);
    return Reflect.apply(original, self, values);
  }
  function handleOf(file) {
    const permission = async ({ mode = "read" } = {}) => mode === "read" ? "granted" : "denied";
    return {
      kind: "file",
      name: file.name,
      getFile: async () => file,
      queryPermission: permission,
      requestPermission: permission
    };
  }
  function answerChoosers() {
    channel.addEventListener("tabbridge:chosen", (event) => {
      const { clipboardData } = (
        /** @type {ClipboardEvent} */
        event
      );
      chosen = [...clipboardData?.files ?? []];
    });
    addEventListener("click", onChooserClick, true);
    wrap(HTMLElement.prototype, "click", listeningToField);
    wrap(EventTarget.prototype, "dispatchEvent", listeningToField);
    wrap(Input.prototype, "showPicker", (original, input, values) => {
      const origin = isFileField(input) ? chooserCause() : void 0;
      const files = choose(origin, wantsOf(input));
      return origin && files ? afterThisTask(origin, () => closeChooser(input, files)) : Reflect.apply(original, input, values);
    });
    for (const name of ["showOpenFilePicker", "showDirectoryPicker"]) {
      wrap(window, name, (original, self, values) => {
        const files = choose(chooserCause(), { multiple: !!values[0]?.multiple, folder: name === "showDirectoryPicker" });
        if (!files) return Reflect.apply(original, self, values);
        return files.length ? Promise.resolve(files.map(handleOf)) : Promise.reject(new DOMException("The user aborted a request.", "AbortError"));
      });
    }
    wrap(window, "showSaveFilePicker", (original, self, values) => {
      if (!chooserCause() || navigator.userActivation.isActive) return Reflect.apply(original, self, values);
      const why = "The page opened a dialog for saving a file, which only a person can answer, so the file was not saved. Use a download, if the page offers one.";
      return Promise.reject(new DOMException(why, "SecurityError"));
    });
  }

  // gate/page/sockets.js
  var STARTS_HOLDING = /* @__PURE__ */ Symbol.for("tabbridge.holdsSockets");
  var LONGEST_SHOWN = 1e6;
  var holding;
  var lastNumber = 0;
  var held = /* @__PURE__ */ new Map();
  var closing = /* @__PURE__ */ new Map();
  var { prototype, OPEN } = window.WebSocket;
  var isOpen = (socket) => Reflect.get(prototype, "readyState", socket) === OPEN;
  var hasHeld = (socket) => held.size > 0 && [...held.values()].some((each) => each.socket === socket);
  function copyOf(data) {
    if (data instanceof Blob) return data;
    if (window.ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
    return data instanceof window.ArrayBuffer ? new Uint8Array(data).slice() : `${data}`;
  }
  function announce(n) {
    const message = held.get(n);
    if (!message) return;
    const { socket, data } = message;
    const binary = typeof data !== "string";
    const shown = !(data instanceof Blob) && data.length <= LONGEST_SHOWN;
    const text = !shown ? "" : binary ? btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")) : data;
    emit("socket-message", { n, url: socket.url, binary, shown }, text);
  }
  function release(n, sends) {
    const message = held.get(n);
    if (!message) return false;
    const { socket, send: send2, data } = message;
    const leaves = sends && isOpen(socket);
    held.delete(n);
    if (leaves) Reflect.apply(send2, socket, [data]);
    if (!hasHeld(socket)) {
      const close = closing.get(socket);
      closing.delete(socket);
      close?.();
    }
    return leaves;
  }
  function mayCloseWith([code = 1e3, reason = ""]) {
    const number = Math.round(code);
    return (number === 1e3 || number >= 3e3 && number <= 4999) && new Blob([reason]).size <= 123;
  }
  function holdSockets() {
    wrapForAnyReceiver(WebSocket.prototype, "send", (send2, socket, values) => {
      const holds = (holding ?? STARTS_HOLDING in window) || hasHeld(socket);
      if (!holds || !values.length || !isOpen(socket)) return Reflect.apply(send2, socket, values);
      held.set(++lastNumber, { socket, data: copyOf(values[0]), send: send2 });
      announce(lastNumber);
    });
    wrapForAnyReceiver(
      WebSocket.prototype,
      "close",
      (close, socket, values) => hasHeld(socket) && mayCloseWith(values) ? void closing.set(socket, () => Reflect.apply(close, socket, values)) : Reflect.apply(close, socket, values)
    );
    on("hold-sockets", ({ holds, isFirst }) => {
      holding = holds;
      if (isFirst) for (const n of held.keys()) announce(n);
    });
    on("release-message", ({ n, sends }) => release(n, sends) ? void 0 : VETO);
    on("leave-gate", () => {
      holding = false;
      for (const n of held.keys()) release(n, false);
    });
  }

  // snapshot/page/listeners.js
  var TYPES = /* @__PURE__ */ new Set(["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "dragstart", "drop"]);
  var UNMARKED = ":not(a[href], button, input, select, textarea, option, [onclick])";
  var Announcement = window.FocusEvent;
  var listenedTo = /* @__PURE__ */ new WeakSet();
  var announced = /* @__PURE__ */ new WeakSet();
  var listens = (element) => listenedTo.has(element) || element.onclick || element.ondblclick || element.onmousedown;
  function announceIn(root) {
    for (const element of root.querySelectorAll(UNMARKED)) {
      if (listens(element) && !announced.has(element)) {
        announced.add(element);
        send(new Announcement("tabbridge:listened-to", { relatedTarget: element }));
      }
      if (element.shadowRoot instanceof ShadowRoot) announceIn(element.shadowRoot);
    }
  }
  function trackListeners() {
    wrapForAnyReceiver(EventTarget.prototype, "addEventListener", (original, self, values) => {
      const type = values[0];
      if (TYPES.has(type) && self instanceof Element) listenedTo.add(self);
      else if (type === "toolactivated" || type === "toolcancel")
        emit("listens", { type, onWindow: (self ?? window) === window });
      return Reflect.apply(original, self, values);
    });
    on("listeners?", ({ again }) => {
      if (again) announced = /* @__PURE__ */ new WeakSet();
      announceIn(document);
    });
  }

  // tracking/page/requests.js
  var routine = /* @__PURE__ */ new Set();
  var isLookup = (run, request) => !!run.form?.reads && !request.writes;
  function originOf(request) {
    notePersonSends(request);
    const origin = cause();
    const { role, run } = origin;
    if (role === "restore" && request.writes && !routine.has(request.endpoint)) return void 0;
    if (!isTracked(origin) && role !== "fill" && routine.size < 400) routine.add(request.endpoint);
    if (!run) return origin;
    const mayPoll = role === "guess" || role === "fill" && !isLookup(run, request) && !carries(run, request);
    if (mayPoll && routine.has(request.endpoint)) return PAGE;
    if (request.writes && hasReadAKeptForm(run)) return void 0;
    const mayBeTheForm = run.form && run.acted && (role === "act" || role === "guess" || request.writes);
    return mayBeTheForm && !isAsApproved(run, request) ? void 0 : origin;
  }
  var stopped = () => new DOMException("tabbridge stopped this request: it is not what was approved.", "AbortError");
  function fetched([input, init]) {
    try {
      const whole = input instanceof Request ? input : void 0;
      const body = init?.body ?? (whole && bodies.get(whole));
      const request = outgoing(init?.method ?? whole?.method, whole?.url ?? input, body);
      return request && { request, hasStatus: (init?.mode ?? whole?.mode) !== "no-cors" };
    } catch {
      return void 0;
    }
  }
  var xhrs = /* @__PURE__ */ new WeakMap();
  function trackRequests() {
    wrap(window, "fetch", (original, self, values) => {
      const { request, hasStatus } = fetched(values) ?? {};
      if (!request) return carried(Reflect.apply(original, self, values), "step");
      const origin = originOf(request);
      if (!origin) return Promise.reject(stopped());
      const end = report(origin, request, hasStatus);
      return then.call(
        Reflect.apply(original, self, values),
        (response) => {
          if (response.type === "opaqueredirect") end({ failure: "a redirect that the page did not follow" });
          else end({ status: response.status, landed: response.redirected ? response.url : "" });
          return response;
        },
        (error) => {
          end({ failure: error?.name === "AbortError" ? "the page gave up on it" : "no reply came" });
          if (error instanceof Error) expectedErrors.add(error);
          throw error;
        }
      );
    });
    onConstruct("XMLHttpRequest", (xhr) => {
      for (const type of ["readystatechange", "progress"]) {
        xhr.addEventListener(type, () => {
          const sent = xhrs.get(xhr);
          if (!sent?.origin) return;
          resume(sent.origin);
          if (xhr.readyState !== xhr.DONE) return;
          const landed = xhr.responseURL === sent.url ? "" : xhr.responseURL;
          sent.end?.(xhr.status ? { status: xhr.status, landed } : { failure: "no reply came" });
          sent.end = void 0;
        });
      }
    });
    wrap(XMLHttpRequest.prototype, "open", (original, xhr, opened) => {
      const earlier = xhrs.get(xhr);
      xhrs.set(xhr, { opened });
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
      const request = sent && !sent.origin && xhr.readyState === xhr.OPENED && outgoing(sent.opened[0], sent.opened[1], values[0]);
      if (!sent || !request) return Reflect.apply(original, xhr, values);
      const origin = originOf(request);
      const blocks = sent.opened.length > 2 && !sent.opened[2];
      if (blocks && (!origin || request.writes && origin.role !== "person" && awaitsAYes())) throw stopped();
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
      if (socket.readyState !== socket.OPEN) return report(origin, request)({ failure: "the socket had closed" });
      report(origin, request, false);
      noteSent(socket, origin);
    });
  }

  // entries/tracker.js
  printAsNative();
  holdSockets();
  trackScheduling();
  rememberBodies();
  trackRequests();
  followSubmissions();
  trackCalls();
  answerChoosers();
  trackActs();
  trackListeners();
})();
