// Answers the tracker when it asks whether a filled form may be sent.

import { calls, onCall, tell, update } from "../../calls/isolated/state.js";
import { attribute } from "../../dom/isolated/elements.js";
import { notePress } from "../../forms/isolated/calls.js";
import { fullDestinationOf, recordedValues } from "../../forms/isolated/values.js";
import { on, VETO } from "../../shared/channel.js";
import { guards } from "./approved.js";
import { hasUnapprovedFile, isUnapproved, rewrittenIn } from "./matching.js";

export function watchFormCalls() {
  // A form that would submit itself with other values than were approved waits for a second yes, like a manual one.
  onCall("submits", (call, { early }) => {
    call.early ??= call.approved && !!early;
    if (call.early) return VETO;
    call.diverted = call.approved && !call.covered();
    return call.diverted ? VETO : undefined;
  });
  onCall(
    "pressed",
    (call, { byPerson }) => call.form && !call.pressed && notePress(call, call.form, !!byPerson && !!call.touched),
  );
  on("entries", ({ call: id, fields }) => {
    const guard = guards.get(id);
    if (!guard?.binding) return undefined;
    guard.rewritten = rewrittenIn(guard, fields);
    return guard.rewritten.length ? VETO : undefined;
  });
  on("sending", ({ call: id, fields, first, rerouted }) => {
    const [guard, call] = [guards.get(id), calls.get(id)];
    if (!guard) return undefined;
    const form = presentForm(guard);
    const moved = fields ? rerouted : guard.destination !== fullDestinationOf(form);
    if (guard.binding && (moved || isUnapproved(guard, form, fields, first) || hasUnapprovedFile(guard, fields))) {
      if (call) tell(call, { type: "blocked" });
      if (call) update(call, { blocked: true, concluded: true });
      return VETO;
    }
    // A script may have emptied the form by the time that it sends what it read.
    if (call && !fields) tell(call, { type: "submitted", values: recordedValues(form) });
    return undefined;
  });
}

/** The guard's form, or the one that a render has put in its place. @param {Guard} guard */
function presentForm({ form, root }) {
  if (form.isConnected) return form;
  const key = ["toolname", "id", "name"].find((each) => attribute(form, each)) ?? "action";
  const twins = [...root.querySelectorAll("form")].filter((each) => attribute(each, key) === attribute(form, key));
  return twins.length === 1 ? twins[0] : form;
}
