// Knows which tools and errors are an adapter's, by the script that a stack names.

import { emit } from "../../shared/channel.js";
import { describe } from "../../shared/describe.js";

/** The current version of each file. @type {Map<string, RunningAdapter>} */
export const adapters = new Map();
/** Earlier versions too, whose timers and listeners live on. @type {Map<string, RunningAdapter>} */
export const adaptersByUrl = new Map();
export const { toString: sourceOf } = Function.prototype;

/** @returns {{url: string, line: number}[]} The callers, nearest first. Our own scripts have no URL, and are left out. */
function callers() {
  const traces = /** @type {any} */ (Error);
  const { stackTraceLimit, prepareStackTrace } = traces;
  try {
    traces.stackTraceLimit = 50;
    traces.prepareStackTrace = (/** @type {unknown} */ _, /** @type {any[]} */ sites) =>
      sites
        .map((site) => ({ url: site.getScriptNameOrSourceURL(), line: site.getLineNumber() }))
        .filter(({ url }) => url);
    const { stack } = new traces();
    return Array.isArray(stack) ? stack : [];
  } finally {
    Object.assign(traces, { stackTraceLimit, prepareStackTrace });
  }
}

/**
 * The adapter that is calling the API, if one is. With a script of the page's in between, it is either a polyfill that
 * passes the adapter's tool on, or the page registering its own because the adapter has clicked on something.
 * @param {unknown} [execute]
 */
export function callingAdapter(execute) {
  const stack = adapters.size ? callers() : [];
  const caller = stack.find(({ url }) => adaptersByUrl.has(url));
  const adapter = caller && adaptersByUrl.get(caller.url);
  if (!adapter) return undefined;
  const itsOwn =
    caller === stack[0] || (typeof execute === "function" && adapter.text.includes(sourceOf.call(execute)));
  return itsOwn ? { adapter, line: caller.line } : undefined;
}

/** @param {RunningAdapter} adapter @param {number} line 0 if unknown @param {any} error */
export function noteFault(adapter, line, error) {
  const message = `${typeof error?.name === "string" ? `${error.name}: ` : ""}${describe(error)}`.slice(0, 300);
  if (adapter.faults.length >= 5 || adapter.faults.some((known) => known[0] === line && known[1] === message)) return;
  adapter.faults.push([line, message]);
  adapter.noted.add(error);
  emit("adapter-fault");
}
