// Answers the tracker when it asks whether a form that is being submitted still holds what was approved.

import { calls, onCall, refuse, tell, update } from "../../calls/isolated/state.js";
import { attribute } from "../../dom/isolated/elements.js";
import { on, VETO } from "../../shared/channel.js";
import { hasUnapprovedFile, isUnapproved, replacedValues, rewrittenIn } from "./approved-values.js";
import { notePress } from "./calls.js";
import { pressedForms } from "./pressed-forms.js";
import { fullDestinationOf, recordedValues } from "./values.js";

export function watchFormCalls() {
  // A form that would submit itself with other values than were approved waits for a second yes, like a manual one.
  onCall("submits", (call, { early }) => {
    call.early ??= call.approved && !!early;
    if (call.early) return VETO;
    const replaced = call.form && replacedValues(call.form, call.input);
    if (replaced) return (refuse(call, "rejected", replaced), VETO);
    call.diverted = call.approved && !call.covered();
    return call.diverted ? VETO : undefined;
  });
  onCall(
    "pressed",
    (call, { byPerson }) => call.form && !call.pressed && notePress(call, call.form, !!byPerson && !!call.touched),
  );
  on("entries", ({ call: id, fields }) => {
    const pressed = pressedForms.get(id);
    if (!pressed?.binding) return undefined;
    pressed.rewritten = rewrittenIn(pressed, fields);
    return pressed.rewritten.length ? VETO : undefined;
  });
  on("sending", ({ call: id, fields, first, rerouted }) => {
    const [pressed, call] = [pressedForms.get(id), calls.get(id)];
    if (!pressed) return undefined;
    const form = presentForm(pressed);
    const moved = fields ? rerouted : pressed.destination !== fullDestinationOf(form);
    if (
      pressed.binding &&
      (moved || isUnapproved(pressed, form, fields, first) || hasUnapprovedFile(pressed, fields))
    ) {
      if (call) tell(call, { type: "blocked" });
      if (call) update(call, { blocked: true, concluded: true });
      return VETO;
    }
    // A script may have emptied the form by the time that it sends what it read.
    if (call && !fields) tell(call, { type: "submitted", values: recordedValues(form) });
    return undefined;
  });
}

/** The form, or the one that a render has put in its place. @param {PressedForm} pressed */
function presentForm({ form, root }) {
  if (form.isConnected) return form;
  const key = ["toolname", "id", "name"].find((each) => attribute(form, each)) ?? "action";
  const twins = [...root.querySelectorAll("form")].filter((each) => attribute(each, key) === attribute(form, key));
  return twins.length === 1 ? twins[0] : form;
}
