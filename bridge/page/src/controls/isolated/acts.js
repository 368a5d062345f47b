// An act in this document: which element it is for, what it may not touch, and what it changed. Playwright gives the input.

import { fieldsIn } from "../../calls/isolated/arguments.js";
import { watchAct } from "../../calls/isolated/changes.js";
import { conclude } from "../../calls/isolated/conclude.js";
import { anyMutation, calls, close, downloadCount, mutationCount, tell } from "../../calls/isolated/state.js";
import { pageName } from "../../dom/isolated/document.js";
import {
  addressOf,
  around,
  attribute,
  drawnAncestors,
  everywhere,
  FRAMES,
  focused,
  isVisible,
} from "../../dom/isolated/elements.js";
import { takeFiles } from "../../files/isolated/call-files.js";
import { isSecret } from "../../forms/isolated/fields.js";
import { shownValues } from "../../forms/isolated/values.js";
import { lineOf } from "../../reading/isolated/alerts.js";
import { isPassword } from "../../reading/isolated/secrets.js";
import { asksPassword } from "../../reading/isolated/sign-in-fields.js";
import { emit } from "../../shared/channel.js";
import { CLICKS, OWN_EVENTS, USES_KEYS, USES_POINTER } from "./actions.js";
import { hasFocus } from "./focus.js";
import { keptAs } from "./kept-forms.js";
import { acts, controlFor, formAround, isSubmitButton, targets } from "./targets.js";

export const INPUT_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "input",
  "change",
];

/**
 * What a person is told of the element, and what stands against the act. Null if the element is not in this document.
 * @param {ActOrder} order
 * @param {Element[]} owners the elements of its frames
 */
export function describeTarget({ id, action, key, rules }, ...owners) {
  const element = targets.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  const form = formAround(control);
  const enters =
    key === "Enter" &&
    (control instanceof HTMLInputElement
      ? !["button", "reset"].includes(control.type)
      : control instanceof HTMLSelectElement);
  const submits =
    enters || (isSubmitButton(control) && (CLICKS.includes(action) || ["Enter", "Space", " "].includes(key)));
  const frames = USES_POINTER.includes(action) ? [...owners, ...everywhere(FRAMES)].filter(isVisible) : [];
  const obstacles = {
    frame: element.matches(FRAMES) || frames.some((frame) => drawnAncestors(frame).includes(element)),
    password: !["click", "scroll"].includes(action) && isPassword(control),
    file: !["upload", "scroll"].includes(action) && control.matches("input[type=file]"),
  };
  const row = element.closest("tr, li, [role=row], [role=listitem]");
  const dialog = around(element, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");
  const sendsTo =
    submits && form
      ? URL.parse(attribute(control, "formaction") ?? attribute(form, "action") ?? "", document.baseURI)
      : null;
  return {
    ...pageName(),
    obstacle: Object.entries(obstacles).find(([, holds]) => holds)?.[0] ?? "",
    // A field's handler or a plain button can send a form as well as its submit button can.
    kept: control.matches("a[href]:not([href^='#'], [href^='javascript:'])") ? "" : keptAs(form, rules),
    leads_to: control.matches("a[href]") ? addressOf(control) : sendsTo ? sendsTo.origin + sendsTo.pathname : "",
    shows: element.matches("input, select, textarea") ? "" : lineOf(element),
    row: row ? lineOf(row) : "",
    dialog: dialog ? lineOf(dialog) : "",
    holds: submits && form ? shownValues(form) : [],
    field_names: ["name", "id", "placeholder"]
      .map((name) => attribute(control, name) ?? "")
      .filter(Boolean)
      .map((name) => name.toWellFormed()),
    secret: control instanceof HTMLInputElement && isSecret(control),
  };
}

/** Keys go wherever the focus is, which may be another site's frame. @param {Element} element @param {boolean} exactly */
function takeFocus(element, exactly) {
  const control = /** @type {HTMLElement} */ (controlFor(element));
  /** @type {HTMLElement | null} */ (focused() === control ? null : focused())?.blur();
  window.focus();
  control.focus();
  const now = focused();
  if (!now || now.matches(FRAMES) || isPassword(now)) return false;
  return (
    drawnAncestors(now).includes(control) ||
    (drawnAncestors(control).includes(now) && (!exactly || /** @type {HTMLElement} */ (now).isContentEditable))
  );
}

/** From here on, input in this document is the act's. False if the element does not take the focus. @param {ActOrder} order */
export function beginAct({ id, action, text, key, domain, finished, files, atFocus }) {
  const [element, act] = [targets.get(id), acts.get(id)];
  if (!element || !act) return false;
  for (const each of finished) if (calls.get(each)?.lingering) close(/** @type {Call} */ (calls.get(each)));
  const call = /** @type {Call} */ ({ id, stop: new AbortController(), waiters: new Set(), refusedWrites: 0 });
  Object.assign(call, {
    reads: new Set(),
    writes: new Set(),
    state: { quiet: true },
    mutations: mutationCount(),
    downloads: downloadCount(),
    modals: [],
    files: [],
  });
  calls.set(id, call);
  takeFiles(call, /** @type {Order} */ ({ files }));
  if (asksPassword()) tell(call, { type: "asks_password" });
  anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  const given = ["type", "select"].includes(action) ? fieldsIn({ "": text }) : [];
  emit("watch", { call: id, given, domain, onlyReads: false });
  emit("act-input-begins", { call: id });
  watchAct(call, controlFor(element), { action, text, key });

  const listening = { capture: true, signal: act.over.signal };
  // The browser's own menu is of no use to an agent, and would stay open over a visible window.
  addEventListener("contextmenu", (event) => event.preventDefault(), { signal: act.over.signal });
  for (const type of [...INPUT_EVENTS, ...(OWN_EVENTS[action] ?? [])]) {
    addEventListener(
      type,
      (event) => {
        const [target] = /** @type {Element[]} */ (event.composedPath());
        // Playwright chooses an option, and fills a date, by script.
        if (act.given || !(event.isTrusted || target === controlFor(element))) return;
        emit("acts", { call: id });
        if (!call.touched) tell(call, { type: "touched" });
        call.touched = true;
      },
      listening,
    );
  }
  emit("acts", { call: id });
  return !USES_KEYS.includes(action) || (atFocus ? hasFocus(element) : takeFocus(element, action === "type"));
}

/** Replies once what the input set off has ended. @param {ActOrder} order */
export async function endAct({ id, action }) {
  const [element, act, call] = [targets.get(id), acts.get(id), calls.get(id)];
  if (!element || !act || !call) return null;
  act.given = true;
  tell(call, { type: "input_ended" });
  emit("act-input-ended", { call: id, decided: action === "type" });
  return conclude(call);
}
