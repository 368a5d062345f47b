// Decides what a file chooser gets when a call has opened it.

import { onCall, takeAnswer, tell, until, waitsOnPerson } from "../../calls/isolated/state.js";
import { send, VETO } from "../../shared/channel.js";
import { transferOf } from "./fields.js";

/** Many pages never listen for a chooser's `cancel`, and would wait for good. @param {Call} call */
async function endIfStillChoosing(call) {
  const isOver = () => call.answer || call.refusal || !call.began;
  do await until(call, () => isOver() || call.state.quiet);
  while (!isOver() && (await until(call, () => isOver() || !call.state.quiet, TIMING.noSign)));
  if (isOver() || (call.attended && waitsOnPerson(call.id))) return;
  takeAnswer(call, "choosing", "");
  call.stop.abort();
}

export function watchChoosers() {
  onCall("chooser", (call, { multiple, folder }) => {
    // A form has to be approved before a chooser gets anything.
    const waiting = folder || (call.form && !call.pressed) ? [] : call.files.filter(({ field }) => field === null);
    if (!waiting.length && call.touched && navigator.userActivation.isActive) return undefined; // The person's own.
    const given = waiting.slice(0, multiple ? undefined : 1);
    call.files = call.files.filter((each) => !given.includes(each));
    tell(call, { type: "chooser", wants: folder ? "folder" : "files", given: given.length });
    // An object of the DOM is the same in both worlds, where a `detail` is not.
    send(new ClipboardEvent("tabbridge:chosen", { clipboardData: transferOf(given.map(({ file }) => file)) }));
    if (!given.length) endIfStillChoosing(call);
    return VETO;
  });
}
