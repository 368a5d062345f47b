// Passes on to the bridge what the shim and the tracker tell of a call.

import { emit } from "../../shared/channel.js";
import { calls, countDownload, onCall, refuse, sendAnswer, takeAnswer, tell, update } from "./state.js";

/** The tracker lives in the page's world, so only what it may say is passed on, and in a known shape.
 * @param {Call} call @param {any} fact */
function passOn(call, fact) {
  const text = (/** @type {unknown} */ value) => `${value ?? ""}`.slice(0, 2000);
  const { type } = fact;
  const [n, method, url] = [fact.n | 0, text(fact.method).slice(0, 20), text(fact.url)];
  if (type === "request") {
    tell(call, { type, n, method, url, central: !!fact.central, content: fact.content | 0, carries: !!fact.carries });
    if (fact.central) (["GET", "HEAD", "OPTIONS"].includes(method) ? call.reads : call.writes).add(n);
  } else if (type === "response") {
    tell(call, { type, n, status: fact.status | 0, landed: text(fact.landed), failure: text(fact.failure) });
    call.lookedUp = true;
    call.lookupFailed = fact.status >= 400 || !!fact.failure;
    if (fact.status >= 400 && fact.status < 500 && call.writes.has(n)) call.refusedWrites++;
  } else if (type === "navigates") {
    tell(call, { type, url, method, own: !!fact.own });
    if (fact.own) update(call, { concluded: true });
  } else if (type === "polls" || type === "carried") {
    tell(call, { type, method, url });
  } else if (type === "error") {
    tell(call, { type, message: text(fact.message) });
    update(call, { concluded: true });
  }
}

export function watchCalls() {
  onCall("began", (call, { turn }) => {
    if (call.form) tell(call, { type: "answering" });
    update(call, { began: turn });
    emit("acts", { call: call.id });
  });
  onCall("answer", (call, { turn, kind }, text) => {
    if (call.began === turn) call.began ? takeAnswer(call, `${kind}`, text) : refuse(call, `${kind}`, text);
  });
  onCall("person", (call, { waiting }) => (call.waiting = waiting));
  onCall("fact", (call, { fact }) => passOn(call, fact));
  onCall("retooled", (call, { removed }) => (call.retooled ??= new Set()).add(removed));
  onCall("state", (call, state) => {
    if (state.waits) sendAnswer(call);
    update(call, { state });
  });
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) countDownload();
    else if (!event.destination.sameDocument) {
      for (const call of calls.values()) {
        if (call.lingering) continue;
        sendAnswer(call);
        call.leaving = true;
      }
    }
  });
}
