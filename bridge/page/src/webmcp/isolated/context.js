// The browser's model context, or our side of the stand-in where the browser has none.

import { CALL_KEY, emit, on } from "../../shared/channel.js";
import { inputFor } from "../../shared/execute-tool.js";

export const isNative = "modelContext" in document;
/** What the stand-in has last listed. @type {ListedTool[]} */
let standInTools = [];
export const context = isNative ? document.modelContext : pageContext();

/** Chromium 150 fires `toolactivated` on the window, and Chromium 156 on the model context. @type {EventTarget} */
export const toolEvents = "ontoolactivated" in context ? context : window;

/** @param {ListedTool} handle @param {any} input @param {AbortSignal} signal */
export function executeTool(handle, input, signal) {
  if (input[CALL_KEY]) signal.addEventListener("abort", () => emit("abort", input[CALL_KEY]));
  return context.executeTool(handle, inputFor(context.executeTool, input, isNative), { signal });
}

/** The stand-in lives in the page's world; this is our side of it. */
function pageContext() {
  return Object.assign(new EventTarget(), {
    async getTools() {
      emit("tools?");
      return standInTools.map((tool) => ({ ...tool, window }));
    },
    /** @param {ListedTool} tool @param {any} input @returns {Promise<string>} */
    executeTool({ name }, input) {
      queueMicrotask(() => emit("execute", { name, input })); // The browser's own does not start it at once either.
      return new Promise(() => {}); // The answer comes over the channel.
    },
  });
}

export function followStandIn() {
  if (!isNative) on("tools", (listed) => (standInTools = listed));
}
