// Keeps an act from sending a form that waits for a person.

import { currentActId } from "../../controls/page/current-act.js";
import { emit, send } from "../../shared/channel.js";
import { cause, currentCause } from "../../tracking/page/causes.js";
import { fieldsOf } from "../../tracking/page/outgoing.js";

const Submit = window.SubmitEvent;

/** Whether submitting the form now would be an act's doing, and is not an act's to do. @param {HTMLFormElement} form @param {unknown} button */
export function isKeptFromAct(form, button) {
  const call = currentActId() ?? cause().run?.actId;
  if (!call || !(form instanceof HTMLFormElement)) return false;
  // An element is the same in both worlds, and this is an event that can carry one.
  send(new Submit("tabbridge:act-form", { submitter: form }));
  send(new Submit("tabbridge:act-button", { submitter: button instanceof HTMLElement ? button : null }));
  return !emit("act-submits", { call });
}

/** The observer knows what those forms hold. @param {Cause} origin @param {Outgoing} request */
export function sendsKeptForm({ run }, request) {
  // What another frame's act sets off here has no known cause.
  const call = run ? run.actId : currentCause() ? undefined : currentActId();
  const { writes, url } = request;
  return (
    !!call &&
    !emit("act-sends", { call, request: { writes, path: url.origin + url.pathname, fields: fieldsOf(request) } })
  );
}
