// Whether a request bears on a call's outcome. It has no bearing on whether the request may leave.

import { fieldsOf } from "./outgoing.js";

/** A short value could be anything, so it counts only under its own name. @param {Run} run @param {Outgoing} request */
export const carries = ({ given }, request) =>
  given.length > 0 &&
  fieldsOf(request).some(([name, value]) =>
    given.some((each) => each[1] === value && (each[0] === name || value.length > 2)),
  );

/** @param {Run} run @param {Outgoing} request */
export const isOwnSite = ({ domain }, { url: { hostname } }) =>
  hostname === location.hostname || `.${hostname}`.endsWith(`.${domain}`);

/** Whether the request is what the call is about. @param {Cause} origin @param {Outgoing} request */
export function isCentral({ role, run }, request) {
  if (!run || (run.onlyReads && run.answered)) return false;
  // A queue or a batch that the filling began may be what sends the form.
  if (role === "fill") return !!run.acted && request.writes && carries(run, request);
  const sure = role === "act" || run.reaches || !!run.form;
  return (sure && isOwnSite(run, request)) || carries(run, request);
}
