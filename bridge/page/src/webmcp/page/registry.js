// Wraps `registerTool`, and keeps what Chromium does not tell the observer of each tool.

import { callingAdapter, noteFault, sourceOf } from "../../adapters/page/ownership.js";
import { asDeclared, emit, on } from "../../shared/channel.js";
import { describe } from "../../shared/describe.js";
import { inputFor } from "../../shared/execute-tool.js";
import { noteSupplied } from "../../shared/supplied.js";
import { wrapForAnyReceiver } from "../../tracking/page/wrap.js";
import { isNative, prototype, registerTool } from "./context.js";
import { wrapExecute } from "./execute.js";
import { forTheBrowser, outputOf } from "./schemas.js";

/** @type {Map<string, Registration>} */
export const registrations = new Map();
/** The latest tools to go, which Chromium may list for a moment longer. @type {string[]} */
let withdrawn = [];
/** Why registrations failed, for whoever wonders where a tool is. @type {string[]} */
const refusals = [];
let lastSerial = 0;
export const latestSerial = () => lastSerial;

/** A tool's members as plain data: a class may define them as getters, which neither a spread nor an object that inherits from it can use.
 * @param {any} tool @returns {ToolDefinition} */
export function membersOf(tool) {
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  return {
    ...tool,
    name,
    title,
    description,
    inputSchema,
    outputSchema,
    annotations,
    execute: tool.execute?.bind?.(tool),
  };
}

/**
 * @param {ModelContext} context
 * @param {ToolDefinition} tool
 * @param {{signal?: AbortSignal} | undefined} options
 * @param {boolean} early whether it came through the early API, whose `clearContext` may take it away
 */
export function register(context, tool, options, early, caller = callingAdapter(tool?.execute)) {
  const adapter = caller?.adapter;
  if (adapter?.retired.signal.aborted) return Promise.resolve();
  if (typeof tool?.execute !== "function")
    return noteRefusal(tool, () => registerTool.call(context, tool, options), caller);
  if (!adapter) noteWhatItNeeds(tool, early);
  const rival = registrations.get(tool.name);
  if (rival?.adapter && !adapter) {
    rival.stop.abort();
    noteFault(rival.adapter, 0, `The page now registers ${tool.name} itself, and its tool takes the adapter's place`);
  }
  const stop = new AbortController();
  const signal = options?.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  adapter?.retired.signal.addEventListener("abort", () => stop.abort(), { signal });
  const hints = { ...tool.annotations };
  const registration = {
    serial: ++lastSerial,
    stop,
    early,
    hints,
    output: outputOf(tool),
    tool,
    adapter,
    adapted: !!adapter,
  };
  const wrapped = {
    ...membersOf(tool),
    inputSchema: forTheBrowser(tool.inputSchema),
    execute: wrapExecute(tool, registration.serial),
  };
  const { name } = tool;
  const forget = () => registrations.get(name) === registration && registrations.delete(name);
  if (!signal.aborted && !registrations.has(name)) registrations.set(name, registration);
  signal.addEventListener("abort", () => {
    if (!forget()) return;
    withdrawn = [name, ...withdrawn.slice(0, 499)];
    emit("toolchange", { removed: name });
  });
  // Chromium's own event comes a round trip later, by when the call that caused it may have answered.
  emit("toolchange", { added: name });
  return noteRefusal(tool, () => registerTool.call(context, wrapped, { ...options, signal }), caller, forget);
}

/** `doctor` calls no tool, so it can only go by the tool's source. @param {ToolDefinition} tool @param {boolean} early */
function noteWhatItNeeds({ execute }, early) {
  if (early) noteSupplied("early_api");
  if (/\.requestUserInteraction\(/.test(sourceOf.call(execute))) noteSupplied("user_interaction");
}

/**
 * @param {ToolDefinition} tool
 * @param {() => Promise<void> | undefined} attempt Chromium 150 throws where Chromium 156 rejects.
 * @param {ReturnType<typeof callingAdapter>} caller
 * @param {() => void} [undo]
 */
function noteRefusal(tool, attempt, caller, undo) {
  return new Promise((resolve) => resolve(attempt())).catch((error) => {
    undo?.();
    if (error?.name === "AbortError") throw error;
    if (caller) noteFault(caller.adapter, caller.line, error);
    else if (refusals.length < 20) refusals.push(`${tool?.name}: ${describe(error)}`);
    throw error;
  });
}

export function wrapRegistry() {
  wrapForAnyReceiver(prototype, "registerTool", (original, context, values) => {
    const [tool, options] = values;
    if (!values.length) return Reflect.apply(original, context, values);
    try {
      return register(context, tool, options, false);
    } catch (error) {
      return noteRefusal(tool, () => Promise.reject(error), undefined);
    }
  });
  wrapForAnyReceiver(prototype, "getTools", async (original, context, values) => {
    const tools = await Reflect.apply(original, context, values);
    for (const tool of tools) if (tool.inputSchema) tool.inputSchema = asDeclared(tool.inputSchema);
    return tools;
  });
  wrapForAnyReceiver(prototype, "executeTool", async (original, context, values) => {
    const input = values[1];
    // Earlier drafts took the arguments as JSON text.
    if (typeof input === "string" && inputFor(original, input, isNative) === input) noteSupplied("text_arguments");
    if (values.length) values[1] = inputFor(original, typeof input === "string" ? JSON.parse(input) : input, isNative);
    return Reflect.apply(original, context, values);
  });

  on("registrations?", () => {
    const tools = [...registrations].map(([name, { serial, hints, output, adapted }]) => [
      name,
      { serial, hints, output, adapted },
    ]);
    emit("registrations", { tools, withdrawn, refusals });
  });
}
