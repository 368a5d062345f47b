// The API of the early drafts, `navigator.modelContext`, on top of today's.

/** @param {string | {name: string}} tool */
function unregisterTool(tool) {
  registrations.get(typeof tool === "string" ? tool : tool?.name)?.stop.abort();
}

/**
 * Early pages give schemas as JSON text and hints as "true" or "false", and register a name again to replace it.
 * @param {ToolDefinition} tool
 * @param {{signal?: AbortSignal}} [options]
 */
function registerEarly(tool, options) {
  const { inputSchema, annotations } = tool;
  const hints = Object.entries(annotations ?? {}).map(([hint, value]) => [hint, value === "false" ? false : value]);
  const modern = {
    ...membersOf(tool),
    inputSchema: typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema,
    annotations: Object.fromEntries(hints),
  };
  if (registrations.get(tool.name)?.early) unregisterTool(tool);
  const registered = register(modelContext(), modern, options, true);
  registered.catch(() => {}); // Early pages expect no promise, so they would leave its rejection unhandled.
  return Object.assign(registered, { unregister: () => unregisterTool(tool) });
}

function clearContext() {
  for (const { early, stop } of [...registrations.values()]) if (early) stop.abort();
}

/** @param {{tools?: ToolDefinition[]}} [context] */
function provideContext(context) {
  clearContext();
  for (const tool of context?.tools ?? []) registerEarly(tool);
}

const earlyMethods = { registerTool: registerEarly, unregisterTool, provideContext, clearContext };

/** @type {any} */
let earlyContext = { ...earlyMethods };
for (const method of ["getTools", "executeTool", "addEventListener", "removeEventListener", "dispatchEvent"]) {
  earlyContext[method] = (/** @type {unknown[]} */ ...values) => Reflect.get(modelContext(), method).apply(modelContext(), values);
}

Object.defineProperty(Navigator.prototype, "modelContext", {
  get: () => earlyContext,
  set: (polyfill) => adopt((earlyContext = polyfill)),
  configurable: true,
});
// For pages that take `document.modelContext ?? navigator.modelContext` and then use the early methods on it.
Object.assign(prototype, { unregisterTool, provideContext, clearContext });
