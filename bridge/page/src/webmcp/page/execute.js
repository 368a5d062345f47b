// Wraps every `execute`, because Chromium (156) masks a thrown message, cannot tell an object from its JSON text, and
// drops an answer that holds a lone surrogate.

import { contentOf, isError, TextResult } from "../../results/page/content.js";
import { CALL_KEY, emit, on } from "../../shared/channel.js";
import { describe } from "../../shared/describe.js";
import { toJson } from "../../shared/json.js";
import { noteSupplied } from "../../shared/supplied.js";

let lastTurn = 0;
/** Aborts a call whose `execute` got no signal from the browser, as in Chromium 150. @type {Map<string, AbortController>} */
const running = new Map();

/**
 * Runs `work` and tells the bridge exactly how it ended.
 * @param {string} call
 * @param {() => unknown} work
 * @param {AbortSignal} [signal]
 */
export async function answer(call, work, signal) {
  // A form's calls all go by one name, and an earlier one's answer may still be to come.
  const turn = ++lastTurn;
  const end = (/** @type {string} */ kind, text = "") => emit("answer", { call, turn, kind }, text);
  let failure = "threw";
  emit("began", { call, turn });
  try {
    const value = await work();
    if (isError(value)) throw value;
    failure = "unreadable";
    const content = typeof value === "string" ? new TextResult(value) : await contentOf(value, signal);
    if (content instanceof TextResult) end("text", content.text);
    else end(content === undefined ? "nothing" : "json", toJson(content));
  } catch (error) {
    end(failure, await complaint(error));
  }
}

/** Routers throw a `Response`, and a page can throw anything else. @param {any} error */
async function complaint(error) {
  if (typeof error !== "object" || typeof error?.message === "string") return describe(error);
  return contentOf(error).then(
    (content) => (content instanceof TextResult ? content.text : toJson(content)),
    () => describe(error),
  );
}

/**
 * @param {ToolDefinition} tool
 * @param {number} serial
 */
export function wrapExecute(tool, serial) {
  const { execute } = tool;
  return async (/** @type {any} */ input, /** @type {{signal?: AbortSignal}} */ options) => {
    const ticket = input?.[CALL_KEY];
    const stop = new AbortController();
    const agent = {
      ...options,
      signal: options?.signal ?? stop.signal,
      async requestUserInteraction(/** @type {() => unknown} */ interact) {
        noteSupplied("user_interaction");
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
    else if (ticket.url && ticket.url !== location.href)
      emit("answer", { call: ticket.call, kind: "moved" }, location.href);
    else {
      running.set(ticket.call, stop);
      await answer(ticket.call, () => execute.call(tool, input, agent), agent.signal);
      running.delete(ticket.call);
    }
    return undefined;
  };
}

export function followAborts() {
  on("abort", ({ call }) => running.get(call)?.abort());
}
