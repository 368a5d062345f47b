// The API of the early drafts, `navigator.modelContext`, on top of today's.

import { callingAdapter } from "../../adapters/page/ownership.js";
import { noteSupplied } from "../../shared/supplied.js";
import { modelContext, prototype } from "./context.js";
import { membersOf, register, registrations } from "./registry.js";
import { asJsonSchema, parsedBy } from "./zod.js";

/** @param {string | {name: string}} tool */
export function unregisterTool(tool) {
  registrations.get(typeof tool === "string" ? tool : tool?.name)?.stop.abort();
}

/** As in @mcp-b/global 1.0 to 1.2, `provideContext` leaves alone what `registerTool` has added. */
let keepsTwoLists = false;

/**
 * Early pages give schemas as JSON text and hints as "true" or "false", and register a name again to replace it.
 * @param {ToolDefinition} tool
 * @param {{signal?: AbortSignal}} [options]
 */
function registerEarly(tool, options) {
  const { inputSchema, outputSchema, annotations } = tool;
  const hints = Object.entries(annotations ?? {}).map(([hint, value]) => [hint, value === "false" ? false : value]);
  const members = membersOf(tool);
  /** @type {ToolDefinition["execute"]} */
  const execute = (given, agent) => {
    const input = parsedBy(inputSchema, given);
    return answerByEvent(members.name, input) ?? members.execute(input, agent);
  };
  const modern = {
    ...members,
    inputSchema: asJsonSchema(inputSchema),
    outputSchema: typeof outputSchema === "string" ? outputSchema : asJsonSchema(outputSchema),
    annotations: Object.fromEntries(hints),
    ...(typeof members.execute === "function" && { execute }),
  };
  const caller = callingAdapter(tool.execute);
  if (registrations.get(tool.name)?.early && !caller?.adapter.retired.signal.aborted) unregisterTool(tool);
  const registered = register(modelContext(), modern, options, true, caller);
  registered.catch(() => {}); // Early pages expect no promise, so they would leave its rejection unhandled.
  return Object.assign(registered, { unregister: () => unregisterTool(tool) });
}

/** The first draft let a `toolcall` listener answer in a tool's place. @param {string} name @param {unknown} input */
function answerByEvent(name, input) {
  let response;
  const respondWith = (/** @type {unknown} */ given) => (response = given);
  const event = Object.assign(new Event("toolcall", { cancelable: true }), { name, arguments: input, respondWith });
  (Object.hasOwn(navigator, "modelContext") ? Reflect.get(navigator, "modelContext") : earlyContext)?.dispatchEvent?.(
    event,
  );
  return event.defaultPrevented ? response : undefined;
}

/** The page and each adapter clear only their own. @param {boolean} onlyProvided */
function clear(onlyProvided) {
  const owner = callingAdapter()?.adapter;
  for (const { early, stop, adapter, provided } of [...registrations.values()]) {
    if (early && adapter === owner && (provided || !onlyProvided)) stop.abort();
  }
}

const clearContext = () => clear(false);

/** @param {{tools?: ToolDefinition[]}} [context] */
function provideContext(context) {
  clear(keepsTwoLists);
  for (const tool of context?.tools ?? []) {
    registerEarly(tool);
    const registration = registrations.get(tool.name);
    if (registration) registration.provided = true;
  }
}

export const earlyMethods = { registerTool: registerEarly, unregisterTool, provideContext, clearContext };

/** @type {any} */
export const ownEarlyContext = { ...earlyMethods };
/** Ours, until a page assigns its own to `navigator.modelContext`. */
let earlyContext = ownEarlyContext;
export const currentEarlyContext = () => earlyContext;

/** @param {unknown} polyfill */
export function replaceEarlyContext(polyfill) {
  earlyContext = polyfill;
}

export function keepTwoLists() {
  keepsTwoLists = true;
}

export function provideEarlyApi() {
  for (const method of ["getTools", "executeTool", "addEventListener", "removeEventListener", "dispatchEvent"]) {
    ownEarlyContext[method] = (/** @type {unknown[]} */ ...values) =>
      Reflect.get(modelContext(), method).apply(modelContext(), values);
  }
  // For pages that take `document.modelContext ?? navigator.modelContext` and then use the early methods on it.
  for (const [name, method] of Object.entries({ unregisterTool, provideContext, clearContext })) {
    prototype[name] = (/** @type {any} */ given) => (noteSupplied("early_methods"), method(given));
  }
}
