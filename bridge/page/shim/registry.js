// Runs in the page's world, before its scripts. Wraps every `execute`, because Chromium (156) masks a thrown
// message, cannot tell an object from its JSON text, and drops an answer that holds a lone surrogate.

/** @type {Map<string, Registration>} */
const registrations = new Map();
/** The latest tools to go, which Chromium may list for a moment longer. @type {string[]} */
let withdrawn = [];
/** Why registrations failed, for whoever wonders where a tool is. @type {string[]} */
const refusals = [];
let [lastSerial, lastTurn] = [0, 0];
/** Aborts a call whose `execute` got no signal from the browser, as in Chromium 150. @type {Map<string, AbortController>} */
const running = new Map();
on("abort", ({ call }) => running.get(call)?.abort());

const isNative = "ModelContext" in window && "modelContext" in Document.prototype;
const substitute = isNative ? undefined : standIn();
const prototype = substitute ? Object.getPrototypeOf(substitute) : Reflect.get(window, "ModelContext").prototype;
const nativeContext = Object.getOwnPropertyDescriptor(Document.prototype, "modelContext")?.get;
/** Read only when needed: Chromium (156) crashes if a blank document's is read both before and after `write`.
 * @returns {ModelContext} */
function modelContext() {
  noticeTakeover();
  return substitute ?? nativeContext?.call(document);
}
const { registerTool, getTools, executeTool } = prototype;

/** A tool's members as plain data: a class may define them as getters, which neither a spread nor an heir can use.
 * @param {any} tool @returns {ToolDefinition} */
function membersOf(tool) {
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  return { ...tool, name, title, description, inputSchema, outputSchema, annotations, execute: tool.execute?.bind?.(tool) };
}

/**
 * Runs `work` and tells the bridge exactly how it ended.
 * @param {string} call
 * @param {() => unknown} work
 * @param {AbortSignal} [signal]
 */
async function answer(call, work, signal) {
  // A form's calls all go by one name, and an earlier one's answer may still be to come.
  const turn = ++lastTurn;
  const end = (/** @type {string} */ kind, text = "") => emit("answer", { call, turn, kind }, text);
  let failure = "threw";
  emit("began", { call, turn });
  try {
    const value = await work();
    if (isError(value)) throw value;
    failure = "unreadable";
    const content = typeof value === "string" ? new Words(value) : await contentOf(value, signal);
    if (content instanceof Words) end("text", content.text);
    else end(content === undefined ? "nothing" : "json", toJson(content));
  } catch (error) {
    end(failure, await complaint(error));
  }
}

/** Routers throw a `Response`, and a page can throw anything else. @param {any} error */
async function complaint(error) {
  if (typeof error !== "object" || typeof error?.message === "string") return describe(error);
  return contentOf(error).then((content) => (content instanceof Words ? content.text : toJson(content)), () => describe(error));
}

/**
 * @param {ToolDefinition} tool
 * @param {number} serial
 */
function wrapExecute(tool, serial) {
  const { execute } = tool;
  return async (/** @type {any} */ input, /** @type {{signal?: AbortSignal}} */ options) => {
    const ticket = input?.[CALL_KEY];
    const stop = new AbortController();
    const agent = {
      ...options,
      signal: options?.signal ?? stop.signal,
      async requestUserInteraction(/** @type {() => unknown} */ interact) {
        emit("person", { call: ticket?.call, waiting: true });
        try {
          return await interact();
        } finally {
          emit("person", { call: ticket?.call, waiting: false });
        }
      },
    };
    if (!ticket) return execute.call(tool, input, agent);
    delete input[CALL_KEY];
    if (ticket.registration && ticket.registration !== serial) emit("answer", { call: ticket.call, kind: "replaced" });
    else if (ticket.url && ticket.url !== location.href) emit("answer", { call: ticket.call, kind: "moved" }, location.href);
    else {
      running.set(ticket.call, stop);
      await answer(ticket.call, () => execute.call(tool, input, agent), agent.signal);
      running.delete(ticket.call);
    }
    return undefined;
  };
}

/**
 * @param {ModelContext} context
 * @param {ToolDefinition} tool
 * @param {{signal?: AbortSignal} | undefined} options
 * @param {boolean} early whether it came through the early API, whose `clearContext` may take it away
 */
function register(context, tool, options, early, caller = callingAdapter(tool?.execute)) {
  const adapter = caller?.adapter;
  if (adapter?.retired.signal.aborted) return Promise.resolve();
  if (typeof tool?.execute !== "function") return noteRefusal(tool, () => registerTool.call(context, tool, options), caller);
  const rival = registrations.get(tool.name);
  if (rival?.adapter && !adapter) {
    rival.stop.abort();
    noteFault(rival.adapter, 0, `The page now registers ${tool.name} itself, and its tool takes the adapter's place`);
  }
  const stop = new AbortController();
  const signal = options?.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  adapter?.retired.signal.addEventListener("abort", () => stop.abort(), { signal });
  const hints = { ...tool.annotations };
  const registration = { serial: ++lastSerial, stop, early, hints, output: outputOf(tool), tool, adapter, adapted: !!adapter };
  const wrapped = { ...membersOf(tool), inputSchema: forTheBrowser(tool.inputSchema), execute: wrapExecute(tool, registration.serial) };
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

Object.assign(prototype, {
  /** @this {ModelContext} @param {ToolDefinition} tool @param {{signal?: AbortSignal}} [options] */
  registerTool(tool, options) {
    return register(this, tool, options, false);
  },
  /** @param {unknown[]} values */
  async getTools(...values) {
    const tools = await getTools.apply(this, values);
    for (const tool of tools) if (tool.inputSchema) tool.inputSchema = asDeclared(tool.inputSchema);
    return tools;
  },
  /** Earlier drafts took the arguments as JSON text. @param {ListedTool} tool @param {unknown} input @param {object} [options] */
  async executeTool(tool, input, options) {
    return executeTool.call(this, tool, inputFor(executeTool, typeof input === "string" ? JSON.parse(input) : input), options);
  },
});

on("registrations?", () => {
  const tools = [...registrations].map(([name, { serial, hints, early, output, adapted }]) => [name, { serial, hints, early, output, adapted }]);
  emit("registrations", { tools, withdrawn, refusals });
});
