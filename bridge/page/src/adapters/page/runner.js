// Runs the operator's adapters, and catches their errors.

import { emit, on, VETO } from "../../shared/channel.js";
import { blank } from "../../webmcp/page/context.js";
import { adapters, adaptersByUrl, noteFault, sourceOf } from "./ownership.js";

/** @param {RunningAdapter} adapter @param {any} error */
const lineIn = (adapter, error) => parseInt(`${error?.stack}`.split(`${adapter.url}:`)[1] ?? "", 10) || 0;

/** An adapter's uncaught error is kept from the page's handlers. @param {Event} event @param {any} error */
function onUncaught(event, error, url = "", line = 0) {
  const nearest = `${error?.stack}`
    .split("\n")
    .find((frame) => /^\s+at .*:\d+:\d+/.test(frame) && !frame.includes("<anonymous>:"));
  for (const adapter of adaptersByUrl.values()) {
    const noted = adapter.noted.has(error);
    if (!noted && url !== adapter.url && !nearest?.includes(adapter.url)) continue;
    if (!noted) noteFault(adapter, lineIn(adapter, error) || line, error);
    event.stopImmediatePropagation();
  }
}

/** For a script that starts after the events that it waits for: its listeners are called all the same.
 * @template T @param {() => T} start */
function withMissedEvents(start) {
  const timing = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
  const loaded = document.readyState === "complete";
  if (!loaded && !timing?.domContentLoadedEventStart) return start();
  const missed = loaded ? ["DOMContentLoaded", "load", "readystatechange"] : ["DOMContentLoaded"];
  const [{ addEventListener: listen }, { onload }, again] = [EventTarget.prototype, window, new EventTarget()];
  /** @param {[string, any, any?]} values */
  EventTarget.prototype.addEventListener = function (...values) {
    const isLate = missed.includes(values[0]) && [window, document].includes(/** @type {any} */ (this ?? window));
    listen.apply(isLate ? again : this, values);
  };
  try {
    return start();
  } finally {
    EventTarget.prototype.addEventListener = listen;
    if (loaded && window.onload !== onload) listen.call(again, "load", window.onload);
    for (const type of missed) again.dispatchEvent(new Event(type));
  }
}

/** @param {AdapterHeader} header @param {(unsafeWindow: Window) => () => Promise<unknown>} code */
function adapt(header, code) {
  const earlier = adapters.get(header.slot);
  if (earlier?.url === header.url || (document === blank && window !== top)) return;
  earlier?.retired.abort();
  if (!adapters.size) {
    addEventListener("error", (event) => onUncaught(event, event.error, event.filename, event.lineno));
    addEventListener("unhandledrejection", (event) => onUncaught(event, event.reason));
  }
  /** @type {RunningAdapter} */
  const adapter = {
    url: header.url,
    text: sourceOf.call(code),
    faults: [],
    noted: new Set(),
    retired: new AbortController(),
  };
  adapters.set(header.slot, adapter);
  adaptersByUrl.set(header.url, adapter);
  if (!header.inFrames && window !== top) return;

  let started = false;
  const here = (/** @type {string} */ pattern) => new RegExp(pattern).test(location.href.split("#")[0] ?? "");
  const start = () => {
    if (started || (header.waitsForDom && document.readyState === "loading")) return;
    if ((header.includes.length && !header.includes.some(here)) || header.excludes.some(here)) return;
    started = true;
    withMissedEvents(() => code(window).call(window)).catch((error) => {
      if (!adapter.noted.has(error)) noteFault(adapter, lineIn(adapter, error), error);
    });
  };
  const until = { signal: adapter.retired.signal };
  document.addEventListener("DOMContentLoaded", start, until);
  /** @type {any} */ (window.navigation)?.addEventListener?.("currententrychange", start, until);
  start();
}

export function acceptAdapters() {
  Object.defineProperty(window, "__tabbridge_adapt", { value: adapt });
  on("adapters?", () => adapters.size && VETO);
  on("adapter-faults?", () => {
    emit(
      "adapter-faults",
      [...adapters].flatMap(([slot, { faults }]) => faults.map((fault) => [slot, ...fault])),
    );
  });
}
