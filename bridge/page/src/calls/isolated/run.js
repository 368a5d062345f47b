// Starts a call in this document.

import { pageName } from "../../dom/isolated/document.js";
import { takeFiles } from "../../files/isolated/call-files.js";
import { pinForm, startForm } from "../../forms/isolated/calls.js";
import { defaultOf } from "../../forms/isolated/defaults.js";
import { controlsOf, isToggle, keyOf } from "../../forms/isolated/fields.js";
import { openModals } from "../../reading/isolated/alerts.js";
import { asksPassword } from "../../reading/isolated/sign-in-fields.js";
import { CALL_KEY, emit } from "../../shared/channel.js";
import { sleep } from "../../shared/waiting.js";
import { executeTool } from "../../webmcp/isolated/context.js";
import { wrappedTools } from "../../webmcp/isolated/registrations.js";
import { findTool, liveTools, settledTools } from "../../webmcp/isolated/tools.js";
import { fieldsIn } from "./arguments.js";
import { conclude } from "./conclude.js";
import { anyMutation, calls, close, downloadCount, mutationCount, refuse, takeAnswer, tell, until } from "./state.js";

/**
 * For an approval: what page this is, a number that changes whenever the page registers the tool anew, and for a form
 * what it holds already.
 * @param {string} name
 * @param {string[]} given the fields that the call fills
 */
export async function pin(name, given) {
  const tool = await findTool(name);
  emit("registrations?");
  const script = { registration: wrappedTools().get(name)?.serial ?? -1 };
  return { ...pageName(), ...(tool?.form ? pinForm(tool.form, given) : script) };
}

/** The fields that a form starts a call with a value in. Chromium (156) puts no defaults in its schema. @param {string} name */
export async function prefilled(name) {
  const form = (await findTool(name))?.form;
  const hasValue = (/** @type {Control} */ control) => {
    const state = defaultOf(control);
    return control instanceof HTMLSelectElement
      ? JSON.parse(state).some(Boolean)
      : isToggle(control)
        ? state === "true"
        : state;
  };
  return form
    ? controlsOf(form)
        .filter(hasValue)
        .map((control) => keyOf(control).toWellFormed())
    : [];
}

/** @param {LiveTool} tool @param {Call} call @param {any} input @param {Order} order */
function startScript({ handle, serial }, call, input, { registration, url, onlyReads, domain }) {
  const { signal } = call.stop;
  // The tool starts later, so the tracker gets ready while the call is on its way through the browser's process.
  const sent = executeTool(
    handle,
    serial ? { ...input, [CALL_KEY]: { call: call.id, registration, url } } : input,
    signal,
  );
  emit("watch", { call: call.id, given: fieldsIn(input), domain, onlyReads });
  if (serial) {
    // Once our wrapper has begun, it alone says how the call ended.
    sent.then(
      (text) => call.began || takeAnswer(call, "native", text ?? ""),
      (error) => call.began || refuse(call, "missing", error.message),
    );
  } else {
    // Registered before the bridge attached to this tab, so there is only Chromium's word for it.
    emit("acts", { call: call.id });
    sent.then(
      (text) => takeAnswer(call, "native", text ?? ""),
      (error) => takeAnswer(call, "masked", error.message),
    );
  }
}

/** Resolves once the tool has answered, its form has been submitted, or it has been refused. @param {Call} call @param {Order} order */
async function attempt(call, order) {
  const tool = await findTool(order.name);
  if (call.refusal) return;
  if (tool?.id !== order.definition) return refuse(call, tool ? "replaced" : "missing");
  if (order.url && order.url !== location.href) return refuse(call, "moved", location.href);
  if (tool.form) startForm(tool, tool.form, call, JSON.parse(order.input), order);
  else startScript(tool, call, JSON.parse(order.input), order);
  await until(call, () => call.refusal || call.answer || call.pressed);
}

/** @param {Order} order */
export async function runCall(order) {
  for (const id of order.finished) if (calls.get(id)?.lingering) close(/** @type {Call} */ (calls.get(id)));
  const call = /** @type {Call} */ ({
    id: order.id,
    stop: new AbortController(),
    waiters: new Set(),
    refusedWrites: 0,
  });
  Object.assign(call, {
    reads: new Set(),
    writes: new Set(),
    state: { quiet: true },
    mutations: mutationCount(),
    downloads: downloadCount(),
  });
  call.modals = order.attended ? openModals() : [];
  if (asksPassword()) tell(call, { type: "asks_password" });
  calls.set(call.id, Object.assign(call, { attended: order.attended }));
  takeFiles(call, order);
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });

  await attempt(call, order);
  // "missing" proves that nothing ran: a render took the tool away between our look and Chromium's.
  for (let n = 0; n < 20 && call.refusal?.kind === "missing" && settledTools().has(order.name); n++) {
    await sleep(TIMING.lookAgain);
    if (call.stop.signal.aborted) break;
    call.refusal = undefined;
    await attempt(call, order);
  }
  // The tool is still there, so the browser had another reason for not starting it.
  if (call.refusal?.kind === "missing" && call.refusal.text && liveTools().get(order.name)?.id === order.definition)
    call.refusal.kind = "not_started";
  return conclude(call);
}
