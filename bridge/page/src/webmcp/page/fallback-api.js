// The imperative API for a browser with no WebMCP of its own. Forms need the real thing.

import { CALL_KEY, emit, on } from "../../shared/channel.js";
import { toJson } from "../../shared/json.js";

export function standIn() {
  /** @type {Map<string, ToolDefinition>} */
  const tools = new Map();
  const listed = () =>
    [...tools.values()].map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema,
      annotations,
    }));

  class ModelContext extends EventTarget {
    /** @param {ToolDefinition} tool @param {{signal?: AbortSignal}} [options] */
    async registerTool(tool, { signal } = {}) {
      const { name } = tool;
      if (typeof tool.execute !== "function") throw new TypeError("A tool needs an execute function");
      if (!/^[\w.-]{1,128}$/.test(name ?? "") || !tool.description || tools.has(name)) {
        throw new DOMException("A tool needs a description and a valid name of its own", "InvalidStateError");
      }
      toJson(tool.inputSchema); // throws on a circular schema, as the native API does
      signal?.throwIfAborted();
      tools.set(name, tool);
      signal?.addEventListener("abort", () => tools.delete(name) && changed());
      changed();
    }

    async getTools() {
      return listed().map((tool) => ({ ...tool, origin: location.origin, window }));
    }

    /** @param {{name: string}} tool @param {object} [input] @param {{signal?: AbortSignal}} [options] */
    async executeTool({ name }, input = {}, { signal } = {}) {
      const tool = tools.get(name);
      if (!tool) throw new DOMException(`No tool named ${name}`, "NotFoundError");
      const value = await tool.execute(input, { signal });
      return typeof value === "string" ? value : toJson(value);
    }
  }

  const context = new ModelContext();
  const { executeTool } = context;
  const changed = () => queueMicrotask(() => context.dispatchEvent(new Event("toolchange")));

  function install() {
    on("tools?", () => emit("tools", listed()));
    on("execute", ({ name, input }) => {
      const { call } = input[CALL_KEY];
      executeTool({ name }, input).catch(() => emit("answer", { call, kind: "missing" }));
    });
    if (!("modelContext" in document)) {
      Object.defineProperty(document, "modelContext", { value: context, configurable: true, writable: true });
    }
  }
  return { context, install };
}
