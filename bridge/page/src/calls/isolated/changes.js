// What a form or an act has done to the page. The bridge asks once the call's writes have ended, and judges it.

import { attribute, everywhere, focused, isShown } from "../../dom/isolated/elements.js";
import { defaultButton } from "../../forms/isolated/chosen-button.js";
import { controlsOf } from "../../forms/isolated/fields.js";
import {
  complaintOf,
  holdsItsValues,
  isInView,
  isMarkedInvalid,
  remember,
  tellingFields,
  twinOf,
  wasReset,
} from "../../forms/isolated/held-values.js";
import { lineOf, linesIn, openModals } from "../../reading/isolated/alerts.js";
import { marksOf, NewText, noteQuoted, TRAILS_OFF } from "../../reading/isolated/new-text.js";
import { pageText, renderedText } from "../../reading/isolated/rendered.js";
import { mayHoldSecret } from "../../reading/isolated/secrets.js";
import { plainWords, says } from "../../reading/isolated/words.js";
import { sleep } from "../../shared/waiting.js";
import { tell } from "./state.js";

/** By the id of the call. One outlives its call, whose write may be waiting for a person. @type {Map<string, Watch>} */
const watches = new Map();
/** A call that was cancelled never asks for its changes. */
const MOST_WATCHES = 10;

/** Notes how the page is just before a form is sent or an act's input arrives.
 * @param {Call} call @param {HTMLFormElement | null} [form] @param {Watch["typed"]} [typed] */
export function watchChanges(call, form, typed) {
  const given = call.given ?? [];
  const lines = call.earlierLines ?? linesIn(pageText());
  const before = { marks: marksOf(lines), form: form ? remember(form, given) : null };
  // The document may not live to be asked, and then the next one is.
  tell(call, { type: "before", before });
  const text = new NewText(before.marks, lines, (line) => tell(call, { type: "said", line }));
  text.watch();
  for (const id of [call.id, ...[...watches.keys()].slice(0, -MOST_WATCHES)]) stopWatching(id);
  const fields = form ? controlsOf(form) : [];
  /** @type {Watch} */
  const watch = {
    text,
    form: form ?? undefined,
    sent: before.form,
    typed,
    values: (form ? tellingFields(form, given) : []).map(({ value }) => value).filter((value) => plainWords(value)),
    markedBefore: fields.filter(isMarkedInvalid),
    foundInvalid: new Set(),
    modals: openModals(),
    animations: form ? document.getAnimations() : [],
    over: new AbortController(),
  };
  noteInvalid(watch, fields);
  watches.set(call.id, watch);
  return watch;
}

/** @param {Watch} watch @param {Control[]} fields */
function noteInvalid(watch, fields) {
  for (const field of fields)
    field.addEventListener("invalid", () => watch.foundInvalid.add(field), { signal: watch.over.signal });
}

/** @param {Call} call @param {any} control @param {{action: string, text: string, key: string}} act */
export function watchAct(call, control, { action, text, key }) {
  const isButton = control.matches("button, input:is([type=submit], [type=image], [type=button])");
  const maySend =
    action === "click" || action === "double_click" ? isButton : action === "press" && (key === "Enter" || isButton);
  // What was typed is read back by browser/controls/text_entry.py, which can ask an editor for it.
  const watch = watchChanges(call, maySend ? control.form : null, action === "select" ? { control, text } : undefined);
  // A dialog often has its buttons outside its form, and their script has the browser check that.
  if (maySend && !control.form)
    noteInvalid(watch, /** @type {Control[]} */ (everywhere(":is(input, select, textarea):invalid").filter(isShown)));
}

/** @param {string} id */
export function stopWatching(id) {
  watches.get(id)?.text.stop();
  watches.get(id)?.over.abort();
  watches.delete(id);
}

/** What the list holds, if that is not what the act chose. @param {NonNullable<Watch["typed"]>} typed */
function otherValueOf({ control, text }) {
  if (!(control instanceof HTMLSelectElement && control.isConnected && isShown(control))) return null;
  const tidy = (/** @type {string} */ value) => value.replace(/[\s\u200b]+/g, " ").trim();
  const held = [...control.selectedOptions].flatMap(({ label, value }) => [label, value]);
  if (held.some((value) => tidy(value) === tidy(text))) return null;
  return mayHoldSecret(control, [...control.labels]) ? "[not shown]" : (held[0] ?? "").slice(0, 300).toWellFormed();
}

/** @param {Watch} watch @param {HTMLFormElement} form @param {string[]} lines */
function looksBusy({ foundInvalid }, form, lines) {
  const button = defaultButton(form);
  const isLocked = button?.disabled && !foundInvalid.size && lines.every((line) => line.includes(lineOf(button)));
  return !!isLocked || attribute(form, "aria-busy") === "true" || (lines.length === 1 && TRAILS_OFF.test(lines[0]));
}

/** @param {Watch} watch */
function changesSince(watch) {
  const { sent, text, typed } = watch;
  const isNewDocument = !watch.form;
  const form = watch.form?.isConnected
    ? isInView(watch.form)
      ? watch.form
      : undefined
    : sent
      ? twinOf(sent)
      : undefined;
  const isKept = !!(form && sent && holdsItsValues(form, sent));
  const { lines, quoted, hasAlert, hasError, hasWarning, hasLostLines } = text.read(isKept);
  const marked =
    form && sent
      ? controlsOf(form).filter(
          (each) => (isMarkedInvalid(each) || watch.foundInvalid.has(each)) && !wasReset(each, sent),
        )
      : // The browser moves the focus to the field that it complains of. A script's silent check does not.
        [...watch.foundInvalid].filter((each) => !sent && each === focused());
  // A mark from before may be one that the page forgot to take away, so it is only an alert.
  const invalid = marked.filter((each) => !watch.markedBefore.includes(each) || watch.foundInvalid.has(each));
  const inside = form ? linesIn(renderedText(form)) : [];
  const outside = lines.filter((line) => !inside.includes(line));
  const hasOpenedDialog = openModals().some((modal) => !watch.modals.includes(modal));
  return {
    said: quoted,
    invalid: [...new Set(invalid.map((each) => complaintOf(each, text.linesOf)))].slice(0, 20),
    has_new_text: lines.length > 0,
    has_other_text: lines.length > 0 || hasLostLines,
    has_alert: hasAlert || marked.length > 0,
    has_error: hasError,
    has_warning: hasWarning,
    form: !sent ? "none" : !form ? "gone" : isKept ? "kept" : "cleared",
    came_back: !!form && form !== watch.form && (isNewDocument || isKept),
    shows_values: watch.values.some((value) =>
      says([plainWords(value).split(" ", 8).join(" ").slice(0, 200)], ...outside),
    ),
    is_unfinished: !!form && isKept && (hasOpenedDialog || looksBusy(watch, form, lines)),
    field_holds: typed ? otherValueOf(typed) : null,
  };
}

const showsASign = (/** @type {ReturnType<typeof changesSince>} */ changes) =>
  changes.form !== "kept" || changes.shows_values || changes.has_alert;

/** How long the animations that the form has begun have left to run, in ms. A page may send it when one ends. @param {Watch} watch */
function animating({ animations }) {
  const begun = document.getAnimations().filter((each) => each.playState === "running" && !animations.includes(each));
  const left = begun.map(
    ({ effect, currentTime }) => Number(effect?.getComputedTiming().endTime) - Number(currentTime),
  );
  return Math.max(0, ...left.filter((ms) => ms < TIMING.noSign).map((ms) => ms + TIMING.grace));
}

/** How much longer a form that is quiet may take to show a sign, in ms. @param {Call} call @param {number} waited */
export function timeLeftForSign(call, waited) {
  const watch = watches.get(call.id);
  if (!watch || !call.form || call.refusal || call.answer || call.concluded || call.writes.size) return 0;
  const changes = changesSince(watch);
  if (changes.is_unfinished && openModals().every((modal) => watch.modals.includes(modal))) return TIMING.busy - waited;
  if (call.reads.size) return 0;
  const hasReacted = showsASign(changes) || changes.has_other_text;
  return hasReacted ? Math.min(animating(watch), TIMING.busy - waited) : TIMING.noSign - waited;
}

/**
 * @param {string} id
 * @param {{marks: string[], form: SentForm | null} | null} before for a document that has replaced the call's own
 * @param {boolean} awaitsSign for a form that went by a socket, whose answer only the page can show
 */
export async function readChanges(id, before, awaitsSign) {
  const watch = watches.get(id) ?? (before && inANewDocument(before.marks, before.form));
  if (!watch) return null;
  let changes = changesSince(watch);
  for (const end = performance.now() + TIMING.noSign; awaitsSign && !showsASign(changes) && performance.now() < end; ) {
    await sleep(TIMING.grace);
    changes = changesSince(watch);
  }
  stopWatching(id);
  if (changes.form !== "none") noteQuoted(changes.form === "kept" || changes.came_back ? changes.said : []);
  return changes;
}

/** @param {string[]} marks @param {SentForm | null} sent @returns {Watch} */
const inANewDocument = (marks, sent) => ({
  text: new NewText(marks),
  sent,
  values: [],
  markedBefore: [],
  foundInvalid: new Set(),
  modals: [],
  animations: [],
  over: new AbortController(),
});
