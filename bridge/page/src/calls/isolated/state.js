// The calls that are under way in this document.

import { openModals } from "../../reading/isolated/alerts.js";
import { emit, on } from "../../shared/channel.js";

/** By the bridge's id, and a form's also by `form:<name>`, which is all that the shim knows. @type {Map<string, Call>} */
export const calls = new Map();
let mutations = 0;
export const mutationCount = () => mutations;
let downloads = 0;
export const downloadCount = () => downloads;
export const countDownload = () => downloads++;
export const anyMutation = new MutationObserver(() => {
  mutations++;
  anyMutation.disconnect();
});

/** Sends a fact at once, since the document may not live to reply. @param {Call} call @param {object} fact */
export const tell = (call, fact) => tellBridge(JSON.stringify({ call: call.id, ...fact }));

/** @param {Call} call @param {Partial<Call>} change */
export function update(call, change) {
  Object.assign(call, change);
  for (const check of call.waiters) check();
}

/** Whether it came to hold in time. @param {Call} call @param {() => unknown} holds */
export function until(call, holds, ms = Infinity) {
  return new Promise((done) => {
    const check = () => holds() && finish(true);
    const timer = ms < Infinity ? setTimeout(() => finish(false), ms) : undefined;
    const finish = (/** @type {boolean} */ held) => {
      clearTimeout(timer);
      call.waiters.delete(check);
      done(held);
    };
    call.waiters.add(check);
    check();
  });
}

/** Nothing ran, or the bridge has lost interest. @param {Call} call @param {string} kind */
export const refuse = (call, kind, text = "") =>
  update(call, { refusal: call.refusal ?? { kind, text: text.toWellFormed() } });

/** @param {Call} call @param {string} kind @param {string} text */
export function takeAnswer(call, kind, text) {
  if (call.answer || call.refusal) return;
  const answer =
    text.length > LIMITS.result ? { kind: "oversize", text: `${text.length}` } : { kind, text: text.toWellFormed() };
  emit("answered", { call: call.id });
  update(call, { answer, unsent: { ...answer, at: Date.now(), text: sendStartOf(call, answer.text) } });
  if (call.leaving) sendAnswer(call);
}

/** Playwright's driver keeps several copies of a message until its next full collection, unless the message is small. */
const [LONGEST_WHOLE, PART] = [1_000_000, 50_000];

/** Sends a long answer ahead in parts, and gives what is left of it. @param {Call} call @param {string} text */
function sendStartOf(call, text) {
  let from = 0;
  while (text.length > LONGEST_WHOLE && text.length - from > PART) {
    const splitsAPair = (text.codePointAt(from + PART - 1) ?? 0) > 0xffff;
    tell(call, { type: "part", text: text.slice(from, (from += PART + +splitsAPair)) });
  }
  return text.slice(from);
}

/** An answer travels with the reply, unless that has to wait. @param {Call} call */
export function sendAnswer(call) {
  if (call.unsent) tell(call, { type: "answer", answer: call.unsent });
  call.unsent = undefined;
}

/** @param {string} type @param {(call: Call, head: any, body: string) => unknown} listener */
export const onCall = (type, listener) =>
  on(type, (head, body) => calls.has(head.call) && listener(/** @type {Call} */ (calls.get(head.call)), head, body));

/** @param {Call} call */
export function close(call) {
  clearTimeout(call.lingering);
  emit("close", { call: call.id });
  calls.delete(call.id);
  if (!calls.size) anyMutation.disconnect();
}

/** @param {string} id */
export function waitsOnPerson(id) {
  const call = calls.get(id);
  return !!call && (!!call.waiting || openModals().some((modal) => !call.modals.includes(modal)));
}

/** Fires the page's abort signal, unless it has answered, and withdraws a pending form. @param {string} id */
export async function abortCall(id) {
  const call = calls.get(id);
  if (!call) return true;
  if (!call.answer) call.stop.abort();
  refuse(call, "aborted");
  // A form is back at its defaults before the next call gets its turn.
  if (call.over) await until(call, () => call.over?.signal.aborted);
  return true;
}
