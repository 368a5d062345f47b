// Carries a cause across everything that runs a page's code later, the network aside.

import { carried, cause, enter, isTracked, now, PAGE, pending, resume } from "./causes.js";
import { followPorts } from "./ports.js";
import { onConstruct, wrap } from "./wrap.js";

/** Rejections that are no fault of the page's code, or that are reported in another way. @type {WeakSet<object>} */
export const expectedErrors = new WeakSet();

/** @param {any} error @returns {never} */
function rethrowExpected(error) {
  if (error && typeof error === "object") expectedErrors.add(error);
  throw error;
}

/**
 * @param {string} schedule
 * @param {string[]} cancels
 * @param {Map<unknown, () => void>} waiting ends the wait for each id
 * @param {"timer" | "interval" | "step"} kind
 * @param {(origin: Cause) => boolean} isAwaited
 */
function followCallbacks(schedule, cancels, waiting, kind, isAwaited = isTracked) {
  wrap(window, schedule, (original, self, values) => {
    const callback = values[0];
    if (typeof callback !== "function") return Reflect.apply(original, self, values);
    const origin = cause();
    values[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
      enter(origin);
      forget(id);
      if (kind === "interval") expect(id, origin, values[1]);
      return Reflect.apply(callback, this, given);
    };
    const id = Reflect.apply(original, self, values);
    expect(id, origin, values[1]);
    return id;
  });
  /** @param {unknown} id @param {Cause} origin @param {unknown} delay */
  function expect(id, origin, delay) {
    if (!isAwaited(origin)) return;
    waiting.set(id, pending(origin, { kind, due: now() + (kind === "step" ? 0 : Number(delay) || 0) }));
  }
  function forget(/** @type {unknown} */ id) {
    if (!waiting.size) return;
    waiting.get(id)?.();
    waiting.delete(id);
  }
  for (const cancel of cancels) {
    wrap(window, cancel, (original, self, values) => (forget(values[0]), Reflect.apply(original, self, values)));
  }
}

/** When each call began to ask for frame after frame, and when it last did. @type {WeakMap<Run, {began: number, last: number}>} */
const drawing = new WeakMap();

/** A page may send its form when an animation ends. One that goes on and on is a game's or a chart's loop. @param {Cause} origin */
function mayStopDrawing({ run }) {
  if (!run?.open) return false;
  const loop = drawing.get(run);
  const began = loop && now() - loop.last < TIMING.followUp ? loop.began : now();
  drawing.set(run, { began, last: now() });
  return now() - Math.max(began, run.since) < TIMING.noSign;
}

const timers = new Map(); // Timeouts and intervals share their ids, and either function clears both.

/** The same arguments, where each callback runs under the cause that is running now. @param {any[]} values */
function bound(values) {
  const origin = cause();
  return values.map((each) =>
    typeof each === "function" ? (/** @type {unknown[]} */ ...given) => (enter(origin), each(...given)) : each,
  );
}

/** What the page does on the next of these events is the running call's. @param {EventTarget} target @param {string} types */
export function followEvent(target, types) {
  const origin = cause();
  if (!origin.run) return;
  const [done, once] = [pending(origin, { kind: "step" }), new AbortController()];
  for (const type of types.split(" ")) {
    target.addEventListener(type, () => (once.abort(), resume(origin), done()), { capture: true, signal: once.signal });
  }
}

/** @param {any} holder @param {string} names @param {string} types of the event that each is followed by */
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

/** @param {any} holder @param {string} names @param {Work["kind"]} [kind] */
function followPromises(holder, names, kind) {
  for (const name of names.split(" ")) {
    wrap(holder, name, (original, self, values) => carried(Reflect.apply(original, self, values), kind));
  }
}

/** Notes that the running call has turned to something whose reply comes in a task of unknown origin. */
function expectUntrackedReply() {
  const origin = cause();
  if (origin.run) origin.run.reaches = true;
  return pending(origin, { kind: "step" });
}

// What comes over a long-lived connection is the page's own, unless a call has just sent something over it.
/** @type {WeakMap<EventTarget, [Cause, () => void]>} */
const lastSender = new WeakMap();

/** @param {EventTarget} connection @param {Cause} origin */
export function noteSent(connection, origin) {
  if (!isTracked(origin)) return;
  lastSender.get(connection)?.[1]();
  lastSender.set(connection, [origin, pending(origin, { kind: "step" })]);
}

export function trackScheduling() {
  followCallbacks("setTimeout", ["clearTimeout"], timers, "timer");
  followCallbacks("setInterval", ["clearInterval"], timers, "interval");
  followCallbacks("requestAnimationFrame", ["cancelAnimationFrame"], new Map(), "step", mayStopDrawing);
  followCallbacks("requestIdleCallback", ["cancelIdleCallback"], new Map(), "step");

  for (const [holder, name] of [
    [Object.getPrototypeOf(scheduler), "postTask"],
    [window.LockManager?.prototype, "request"],
  ]) {
    wrap(holder, name, (original, self, values) => carried(Reflect.apply(original, self, bound(values)), "step"));
  }

  followMethods(HTMLDialogElement.prototype, "close", "close");
  followMethods(FileReader.prototype, "readAsText readAsDataURL readAsArrayBuffer", "load error abort");
  followMethods(IDBFactory.prototype, "open", "success error");

  wrap(Document.prototype, "startViewTransition", (original, self, values) => {
    const transition = Reflect.apply(original, self, bound(values));
    if (cause().run) carried(transition.updateCallbackDone, "step").catch(() => {});
    return transition;
  });

  followPromises(Object.getPrototypeOf(scheduler), "yield", "step");
  followPromises(window.SubtleCrypto?.prototype, "digest sign encrypt decrypt importKey deriveKey deriveBits", "step");
  followPromises(Blob.prototype, "text arrayBuffer", "step");
  followPromises(Response.prototype, "json text blob arrayBuffer formData bytes", "read");
  // A stream may never end, so it holds no call up.
  followPromises(ReadableStreamDefaultReader.prototype, "read");

  wrap(Reflect.get(window, "ModelContext")?.prototype, "registerTool", (original, self, values) =>
    carried(Promise.resolve(Reflect.apply(original, self, values)), "step").catch(rethrowExpected),
  );
  followPorts();

  wrap(IDBDatabase.prototype, "transaction", (original, self, values) => {
    const transaction = Reflect.apply(original, self, values);
    const [origin, done] = [cause(), expectUntrackedReply()];
    // Its requests' events pass it on their way down.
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
    onConstruct(name, (/** @type {EventTarget} */ connection) => {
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
