// Tells the bridge of a person's steps. One is told as it begins, since it may end the document, and again as it changes.

import { anyChange } from "./reactions.js";
import { secretsAround } from "./secrets.js";

let count = 0;
/** @type {TaughtStep | undefined} */
let latest;
export const latestStep = () => latest;

/** @param {TaughtStep} step @param {Partial<TaughtStep>} changes */
export function amend(step, changes) {
  Object.assign(step, changes);
  const json = JSON.stringify({ type: "taught", n: step.n, ...changes }, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  tellBridge(json);
}

/** @param {Element} element @param {Partial<TaughtStep>} what */
export function begin(element, what) {
  latest = /** @type {TaughtStep} */ ({ n: ++count });
  amend(latest, { ...secretsAround(element), ...what });
  return latest;
}

/** @param {TaughtStep} step */
export const withdraw = (step) => amend(step, { action: "", text: "" });

/** The step counts only if the page changes now, or if the bridge sees a write or a navigation. @param {TaughtStep} step */
export const keepIfThePageReacts = (step) => anyChange(() => amend(step, { is_idle: false }));
