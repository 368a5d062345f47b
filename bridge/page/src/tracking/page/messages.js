// Messages about one call, to the observer and from it.

import { emit, on } from "../../shared/channel.js";
import { runs } from "./causes.js";

/** @param {Run} run @param {object} fact */
export const tell = (run, fact) => emit("fact", { call: run.id, fact });

/** Tells each call whether a navigation is its own. @param {Cause} origin @param {string} url @param {string} [method] of a form */
export function claim(origin, url, method = "") {
  for (const run of runs.values()) {
    const own = origin.run === run && origin.role !== "person";
    if (run.awaited || own) tell(run, { type: "navigates", url, method, own });
  }
}

/** @param {string} type @param {(run: Run, head: any) => unknown} listener */
export const onRun = (type, listener) =>
  on(type, (head) => runs.has(head.call) && listener(/** @type {Run} */ (runs.get(head.call)), head));
