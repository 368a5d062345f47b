// Runs in the page's world, before its scripts. Wraps every `execute`, because Chromium (156) masks a thrown
// message, cannot tell an object from its JSON text, and drops an answer that holds a lone surrogate.

/** @type {Map<string, Registration>} */
const registrations = new Map();
/** The latest tools to go, which Chromium may list for a moment longer. @type {string[]} */
let withdrawn = [];
/** Why registrations failed, for whoever wonders where a tool is. @type {string[]} */
const refusals = [];
let [lastSerial, lastTurn] = [0, 0];

const isNative = "ModelContext" in window && "modelContext" in Document.prototype;
const substitute = isNative ? undefined : standIn();
const prototype = substitute ? Object.getPrototypeOf(substitute) : Reflect.get(window, "ModelContext").prototype;
const nativeContext = Object.getOwnPropertyDescriptor(Document.prototype, "modelContext")?.get;
/** Read only when needed: Chromium (156) crashes if a blank document's is read both before and after `write`.
 * @returns {ModelContext} */
const modelContext = () => substitute ?? nativeContext?.call(document);
const { registerTool, executeTool } = prototype;

/** A tool's members as plain data: a class may define them as getters, which neither a spread nor an heir can use.
 * @param {any} tool @returns {ToolDefinition} */
function membersOf(tool) {
  const { name, title, description, inputSchema, annotations } = tool;
  return { ...tool, name, title, description, inputSchema, annotations, execute: tool.execute?.bind?.(tool) };
}

/**
 * Runs `work` and tells the bridge exactly how it ended.
 * @param {string} call
 * @param {() => unknown} work
 */
async function answer(call, work) {
  // A form's calls all go by one name, and an earlier one's answer may still be to come.
  const turn = ++lastTurn;
  const end = (/** @type {string} */ kind, text = "") => emit("answer", { call, turn, kind }, text);
  let failure = "threw";
  emit("began", { call, turn });
  try {
    const value = await work();
    if (value instanceof Error) throw value;
    failure = "unreadable";
    if (typeof value === "string") return end("text", value);
    const json = JSON.stringify(value, (_, each) => (typeof each === "bigint" ? `${each}` : each));
    end(json === undefined ? "nothing" : "json", json);
  } catch (error) {
    end(failure, describe(error));
  }
}

/**
 * @param {ToolDefinition} tool
 * @param {number} serial
 */
function wrapExecute(tool, serial) {
  const { execute } = tool;
  return async (/** @type {any} */ input, /** @type {object} */ options) => {
    const ticket = input?.[CALL_KEY];
    const agent = {
      ...options,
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
    else await answer(ticket.call, () => execute.call(tool, input, agent));
    return undefined;
  };
}

/**
 * @param {ModelContext} context
 * @param {ToolDefinition} tool
 * @param {{signal?: AbortSignal} | undefined} options
 * @param {boolean} early whether it came through the early API, whose `clearContext` may take it away
 */
function register(context, tool, options, early) {
  if (typeof tool?.execute !== "function") return noteRefusal(tool, registerTool.call(context, tool, options));
  const stop = new AbortController();
  const signal = options?.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  const registration = { serial: ++lastSerial, stop, early, hints: { ...tool.annotations } };
  const wrapped = { ...membersOf(tool), execute: wrapExecute(tool, registration.serial) };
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
  return noteRefusal(tool, registerTool.call(context, wrapped, { ...options, signal }), forget);
}

/**
 * @param {ToolDefinition} tool
 * @param {Promise<void> | undefined} registered
 * @param {() => void} [undo]
 */
function noteRefusal(tool, registered, undo) {
  return Promise.resolve(registered).catch((error) => {
    undo?.();
    if (error?.name !== "AbortError" && refusals.length < 20) refusals.push(`${tool?.name}: ${describe(error)}`);
    throw error;
  });
}

Object.assign(prototype, {
  /** @this {ModelContext} @param {ToolDefinition} tool @param {{signal?: AbortSignal}} [options] */
  registerTool(tool, options) {
    return register(this, tool, options, false);
  },
  /** Earlier drafts took the arguments as JSON text. @param {ListedTool} tool @param {unknown} input @param {object} [options] */
  async executeTool(tool, input, options) {
    return executeTool.call(this, tool, typeof input === "string" ? JSON.parse(input) : input, options);
  },
});

on("registrations?", () => {
  const tools = [...registrations].map(([name, { serial, hints, early }]) => [name, { serial, hints, early }]);
  emit("registrations", { tools, withdrawn, refusals });
});
