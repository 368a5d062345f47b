// Replies to the bridge once nothing that a call set off is pending.

import { endForm } from "../../forms/isolated/calls.js";
import { emit } from "../../shared/channel.js";
import { formsRegistered } from "../../webmcp/isolated/loading.js";
import {
  followForms,
  neverSettles,
  settledTools,
  settledVersion,
  settleNow,
  toolsVersion,
  whenFieldsRead,
  whenSettled,
} from "../../webmcp/isolated/tools.js";
import { stopWatching, timeLeftForSign } from "./changes.js";
import { anyMutation, calls, close, downloadCount, mutationCount, until } from "./state.js";

/** @param {Call} call */
export async function conclude(call) {
  const isQuiet = () => call.refusal || (call.state.quiet && (call.answer || !call.began));
  const began = performance.now();
  // A form that shows no sign yet may be waiting on something that nobody can see, such as a captcha's frame.
  do await until(call, isQuiet);
  while (call.form && (await until(call, () => !isQuiet(), timeLeftForSign(call, performance.now() - began))));

  if (!call.refusal && !call.leaving) await toolsSettled(call);
  if (call.answer || call.refusal) stopWatching(call.id);
  emit("replied", { call: call.id });
  if (call.form) endForm(call);
  // It stays a moment, in case the bridge has seen it load a script and wants that followed.
  call.lingering = setTimeout(() => close(call), call.refusal ? 0 : TIMING.linger);
  const { refusal, unsent: answer } = call;
  call.unsent = undefined;
  const spans = Array.from(call.state.spans ?? [], ([from, to]) => [+from || 0, +to || 0]);
  return {
    refusal,
    answer,
    postponed: !!call.state.postponed,
    spans,
    version: toolsVersion(),
    download: downloadCount() !== call.downloads,
  };
}

/** So that the result can name the tools that the call brought or took away. @param {Call} call */
async function toolsSettled(call) {
  const mutated = mutationCount() !== call.mutations;
  await whenFieldsRead();
  if (await followForms()) await settledVersion();
  const came = mutated && (await formsRegistered());
  const went = mutated
    ? [...settledTools()].filter(([, { form }]) => form && !form.isConnected).map(([name]) => name)
    : [];
  if (call.retooled || came || went.length) await settleNow([...(call.retooled ?? []), ...went]);
  else if (whenSettled() && !neverSettles()) await settledVersion();
}

/** Replies again, once `scriptsLoaded` has come and what those scripts set off has ended. @param {string} id */
export async function followCall(id) {
  const call = calls.get(id);
  if (!call) return null;
  clearTimeout(call.lingering);
  call.lingering = undefined;
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  emit("loading", { call: id });
  return conclude(call);
}

/** @param {string} id */
export const scriptsLoaded = (id) => void emit("loaded", { call: id });
