// What the page shows of a form that has been submitted and has given no answer.

import { attribute } from "../../dom/isolated/elements.js";
import { openModals } from "../../reading/isolated/alerts.js";
import { pageText } from "../../reading/isolated/rendered.js";
import { differsFrom } from "./approved-values.js";
import { defaultButton } from "./chosen-button.js";
import { controlsOf } from "./fields.js";
import { pressedForms } from "./pressed-forms.js";

const AT_WORK =
  /^(sending|saving|submitting|loading|processing|checking|verifying|please wait)(\W*|.{0,40}(…|\.\.\.))$/i;
/** The same in any language, and also "Read more…". */
const TRAILS_OFF = /^\S+( \S+){0,2}(…|\.\.\.)$/;

/** A calculator shows its result in a read-only field. @param {Call} call */
export const shownText = ({ form }) =>
  [
    pageText(),
    ...(form ? controlsOf(form) : []).filter((control) => control.matches("[readonly]")).map(({ value }) => value),
  ].join("\n");

export function storage() {
  try {
    return JSON.stringify(localStorage);
  } catch {
    return ""; // A sandboxed frame has none.
  }
}

/** @param {Call} call @param {HTMLFormElement} form */
function looksBusy(call, form) {
  const held = pressedForms.get(call.id)?.held;
  const locked = form.isConnected && defaultButton(form)?.disabled && held && !differsFrom(form, held);
  const before = new Set(call.text?.split("\n"));
  const fresh = pageText()
    .split("\n")
    .filter((line) => !before.has(line))
    .map((line) => line.trim());
  const says = fresh.some(
    (line) => AT_WORK.test(line) || (!call.reads.size && fresh.length === 1 && TRAILS_OFF.test(line)),
  );
  return locked || attribute(form, "aria-busy") === "true" || says;
}

/** A toast that has come and gone counts if the page has stored something too. @param {Call} call */
function hasChanged(call) {
  const text = shownText(call);
  const computed = !call.state.changed && !!call.text?.startsWith(`${pageText()}\n`);
  return text === call.text ? !!call.changed && storage() !== call.storage : !!call.state.changed || computed;
}

/** How long the animations that the form has begun have left to run, in ms. A page may send it when one ends. @param {Call} call */
function animating(call) {
  const begun = document
    .getAnimations()
    .filter((each) => each.playState === "running" && !call.animations?.includes(each));
  const left = begun.map(
    ({ effect, currentTime }) => Number(effect?.getComputedTiming().endTime) - Number(currentTime),
  );
  return Math.max(0, ...left.filter((ms) => ms < TIMING.noSign).map((ms) => ms + TIMING.grace));
}

/** How much longer a form that is quiet may take to show a sign, in ms. @param {Call} call @param {number} waited */
export function timeLeftForSign(call, waited) {
  if (!call.form || call.refusal || call.answer || call.concluded || call.writes.size) return 0;
  if (looksBusy(call, call.form)) return TIMING.busy - waited;
  return call.reads.size
    ? 0
    : hasChanged(call)
      ? Math.min(animating(call), TIMING.busy - waited)
      : TIMING.noSign - waited;
}

/** What a form that gave no answer did to the page. @param {Call} call */
export function formOutcome(call) {
  if (!call.form || !call.pressed) return {};
  const opened = openModals().some((modal) => !call.modals.includes(modal));
  const changed = hasChanged(call);
  // Beside a change that the page has stored, a long timer only hides a toast.
  const postponed = call.state.postponed && !(changed && storage() !== call.storage);
  return { changed, unfinished: !!(postponed || opened || looksBusy(call, call.form)) };
}
