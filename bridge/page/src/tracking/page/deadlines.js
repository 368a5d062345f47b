// How long a call waits for each kind of work that it has set off.

/** A timer of the filling's, which may be what copies a value to where the page sends it from. @param {Run} run @param {Work} work */
export const isDebounce = ({ filledAt = 0 }, { kind, began, due = 0 }) =>
  kind === "timer" && began <= filledAt + TIMING.followUp && due <= filledAt + TIMING.sendsLater;

/** Whether its last write failed, so that a timer may be the page's next try. @param {Run} run */
function mayTryAgain({ exchanges = [] }) {
  const ending = exchanges.findLast(({ central, request }) => central && request.writes)?.ending;
  return !!ending && (!!ending.failure || (ending.status ?? 0) >= 400);
}

/**
 * Until when the call waits for this work. Once it is `decided`, by an answer or by the reply to a write, the rest is
 * only what follows promptly: a toast's timer and a long poll are not its business. A refusal does not decide it.
 * @param {Run} run
 * @param {Work} work
 */
export function deadlineFor(run, work) {
  const { kind, began, due = 0 } = work;
  if (work.mayBeHeld && !run.writesReleased) return 0;
  if (run.approved && !run.acted && isDebounce(run, work)) return Infinity;
  const isSettled = run.decided && !(kind === "timer" && mayTryAgain(run));
  const mayYetSend = run.actId && !mayTryAgain(run) ? TIMING.actSendsLater : TIMING.sendsLater;
  const horizon = run.since + (isSettled || !run.acted ? TIMING.followUp : mayYetSend);
  if (kind === "write" || (kind === "read" && !run.decided && run.acted)) return Infinity;
  if (kind === "timer" || kind === "interval") return due <= horizon ? Infinity : 0;
  if (kind === "step") return horizon;
  return began <= horizon
    ? began + (kind === "read" && run.url !== location.href ? TIMING.routeData : TIMING.sideRequest)
    : 0;
}
