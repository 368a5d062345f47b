// Keeps an act from submitting a form that is out of its reach. The observer knows which forms those are.

import { emit, send } from "../../shared/channel.js";
import { cause } from "../../tracking/page/causes.js";
import { currentActId } from "./current-act.js";

const Submit = window.SubmitEvent;

/** Whether submitting the form now would be an act's doing, and is not an act's to do. @param {HTMLFormElement} form */
export function isKeptFromAct(form) {
  const call = currentActId() ?? cause().run?.actId;
  if (!call || !(form instanceof HTMLFormElement)) return false;
  // An element is the same in both worlds, and this is an event that can carry one.
  send(new Submit("tabbridge:act-form", { submitter: form }));
  return !emit("act-submits", { call });
}

/** A script has made a `FormData` of the form, which is how it submits one without the browser. @param {HTMLFormElement} form */
export function noteFormRead(form) {
  const { run } = cause();
  if (run?.actId) (run.formsRead ??= new Set()).add(form);
}

/** @param {Run} run */
export const hasReadAKeptForm = (run) => [...(run.formsRead ?? [])].some((form) => isKeptFromAct(form));
