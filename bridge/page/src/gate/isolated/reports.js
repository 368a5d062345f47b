// What the gate needs to know of a document and cannot see in the browser: a person's input, forms that are sent by
// GET, and the socket messages that the page's world is holding.

import { isShown } from "../../dom/isolated/elements.js";
import { routeOf, submitButtons } from "../../forms/isolated/fields.js";
import { isSearch } from "../../forms/isolated/search.js";
import { emit, on } from "../../shared/channel.js";

const tellGate = (/** @type {object} */ fact) => tellBridge(JSON.stringify(fact));
let isPrepared = false;

/** An act's input is trusted too. The gate knows when one is under way. */
export function reportInput() {
  let toldAt = -Infinity;
  for (const type of ["pointerdown", "pointerup", "keydown", "beforeinput"]) {
    addEventListener(
      type,
      ({ isTrusted }) => {
        if (!isTrusted || performance.now() - toldAt < TIMING.inputReported) return;
        toldAt = performance.now();
        tellGate({ type: "input" });
      },
      { capture: true, passive: true },
    );
  }
}

/** `formdata` fires for each way of sending a form, `submit()` and a script's `new FormData()` included. Neither event leaves
 * a shadow tree. @param {EventTarget} root */
export function reportSubmissions(root) {
  root.addEventListener("submit", noteButton, true);
  root.addEventListener("formdata", noteSubmission, true);
}

/** @type {WeakMap<EventTarget, Element | undefined>} */
const buttons = new WeakMap();

/** @param {Event} event */
function noteButton(event) {
  if (event.target) buttons.set(event.target, /** @type {SubmitEvent} */ (event).submitter ?? undefined);
}

/** Enter presses the first button even if that is hidden. One that adds nothing sends what the first in sight would.
 * @param {HTMLFormElement} form @param {Element | undefined} button */
const asSeen = (form, button) =>
  !button || isShown(button) || button.matches("[name], [formaction], [formmethod]")
    ? button
    : (submitButtons(form).find(isShown) ?? button);

/** @param {Event} event */
function noteSubmission({ target: form }) {
  if (!(form instanceof HTMLFormElement)) return;
  const button = buttons.get(form);
  const { method, url } = routeOf(form, button);
  if (url && method !== "post" && method !== "dialog" && !isSearch(form, asSeen(form, button))) {
    tellGate({ type: "submission", url: url.href });
  }
}

/** For a site that may be guarded from now on. @param {boolean} holds whether socket messages are to wait for the gate */
export function prepareGate(holds) {
  if (!isPrepared) {
    reportSubmissions(window);
    on("socket-message", ({ n, url, binary, shown }, text) =>
      tellGate({ type: "socket", n: n | 0, url: `${url}`, binary: !!binary, data: shown ? text.toWellFormed() : null }),
    );
  }
  emit("hold-sockets", { holds, isFirst: !isPrepared });
  isPrepared = true;
}

/** The page is the person's again. What is still held never had a yes. */
export const leaveGate = () => emit("leave-gate");

/** False if the message did not leave. @param {number} n @param {boolean} sends */
export const releaseMessage = (n, sends) => emit("release-message", { n, sends });
