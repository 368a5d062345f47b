// A call to a form: filling it, showing it to a person, submitting it for them, and seeing what came of that.

import { fieldsIn } from "../../calls/isolated/arguments.js";
import { watchChanges } from "../../calls/isolated/changes.js";
import { abortCall, calls, refuse, tell, until, update } from "../../calls/isolated/state.js";
import { pageName } from "../../dom/isolated/document.js";
import { attribute } from "../../dom/isolated/elements.js";
import { fillFiles } from "../../files/isolated/call-files.js";
import { dropFiles, emptyFileFields, filePrints, hasTakenFiles, missingFiles } from "../../files/isolated/fields.js";
import { reportSubmissions } from "../../gate/isolated/reports.js";
import { openModals } from "../../reading/isolated/alerts.js";
import { emit, send } from "../../shared/channel.js";
import { nextTask } from "../../shared/waiting.js";
import { executeTool, toolEvents } from "../../webmcp/isolated/context.js";
import { followForms, rereadTools } from "../../webmcp/isolated/tools.js";
import { replacedValues } from "./approved-values.js";
import {
  buttonKey,
  chooseButton,
  chosenButtonHasGone,
  chosenButtons,
  defaultButton,
  sendsByPost,
  submitsItself,
} from "./chosen-button.js";
import { endPendingCall } from "./declared.js";
import { noteSaved, restoreDefaults, staleFields, trackChanges, trackEdits } from "./defaults.js";
import { controlsOf, isOrdinary, routeOf, serialOf, toolNameOf } from "./fields.js";
import { isOfferable } from "./offerable-forms.js";
import { pressedForms } from "./pressed-forms.js";
import { isSearch } from "./search.js";
import { finishSearch, linesBeforeReaction, noteUnfilledPage } from "./search-as-typed.js";
import { tellReactOfToggles } from "./state.js";
import {
  fingerprint,
  fullDestinationOf,
  invalidFields,
  onlyReads,
  recordedValues,
  shownValues,
  takenAway,
  valuesByName,
} from "./values.js";

/** What each call's form held before it was filled. @type {WeakMap<Call, Map<string, string[]>>} */
const unfilled = new WeakMap();

/** @param {HTMLFormElement} form @param {Control[]} [spared] */
function resetForm(form, spared) {
  // From here on the form holds values that no earlier call asked for.
  for (const pressed of pressedForms.values()) if (pressed.form === form) pressed.binding = true;
  chosenButtons.delete(form);
  emptyFileFields(form);
  restoreDefaults(form, spared);
}

/** @param {HTMLFormElement} form @param {string[]} given */
export function pinForm(form, given) {
  const stale = staleFields(form, given);
  if (!stale.length && !calls.has(`form:${toolNameOf(form)}`)) resetForm(form);
  return { registration: serialOf(form), print: fingerprint(form), values: shownValues(form, given), stale };
}

/** @param {LiveTool} tool @param {HTMLFormElement} form @param {Call} call @param {any} input @param {Order} order */
export async function startForm({ handle, ordinary, fill }, form, call, input, order) {
  const { name } = handle;
  const given = Object.keys(input);
  const stale = staleFields(form, given);
  if (stale.length) return refuse(call, "stale", stale.join("\n"));
  resetForm(form);
  await nextTask();
  if (call.refusal) return;
  if (
    (order.registration && order.registration !== serialOf(form)) ||
    (order.print && order.print !== fingerprint(form))
  ) {
    return refuse(call, "replaced");
  }

  if ((ordinary && !isOfferable(form)) || !chooseButton(form, input)) {
    await (ordinary ? followForms() : rereadTools());
    return refuse(call, "replaced");
  }

  const isAutomatic = submitsItself(form);
  const rest = JSON.stringify(shownValues(form, given));
  Object.assign(call, {
    form,
    input,
    given,
    over: new AbortController(),
    recordEdits: trackEdits(form),
    url: location.href,
  });
  // A yes that came before the filling covers the other fields only as they were then.
  const stillApproved = () => !!order.print && rest === JSON.stringify(shownValues(form, given));
  call.covered = () =>
    order.waived || (order.print ? stillApproved() : !!ordinary && isSearch(form, defaultButton(form)));
  call.approved = !!order.print;
  call.mustSearch = ordinary && order.onlyReads;
  calls.set(`form:${name}`, call);
  const root = Node.prototype.getRootNode.call(form);
  if (root !== document) reportSubmissions(root);
  const listening = { signal: call.over?.signal, capture: true };
  for (const type of ["click", "keydown", "beforeinput"])
    addEventListener(type, (event) => (call.touched ||= event.isTrusted), listening);
  followCorrections(call, form, listening);
  const stopTelling = ordinary ? () => {} : tellReactOfToggles(form);
  call.over?.signal.addEventListener("abort", stopTelling);
  toolEvents.addEventListener(
    "toolactivated",
    async (/** @type {ToolEvent} */ { toolName, isTrusted }) => {
      if (!isTrusted || toolName !== name || ordinary) return;
      stopTelling();
      emit("filled", { call: call.id });
      if (call.early) return;
      await until(call, () => call.state.quiet || call.refusal);
      // The event also fires when Chromium has refused the values.
      if (
        !call.pressed &&
        !call.refusal &&
        (call.diverted || Element.prototype.matches.call(form, ":tool-form-active"))
      )
        show(call, form);
    },
    listening,
  );
  // An element is the same in both worlds, so this is how the tracker comes to know a form with no `toolname`.
  if (ordinary) send(new SubmitEvent("tabbridge:form", { submitter: form }));
  const facts = {
    name: ordinary ? `#${serialOf(form)}` : name,
    ordinary,
    submitsItself: isAutomatic,
    needsYes: !isAutomatic || call.approved,
    reads: onlyReads(form),
  };
  unfilled.set(call, valuesByName(form));
  const named = call.files.flatMap(({ field, file }) => (field === null ? [] : [[field, file.name]]));
  emit("watch", {
    call: call.id,
    form: facts,
    given: [...fieldsIn(input), ...named],
    domain: order.domain,
    onlyReads: order.onlyReads,
  });
  if (named.length) await fillFiles(call, form);
  if (call.refusal || call.pressed) return;
  if (fill) return startOrdinary(call, form, input, fill);

  const { [buttonKey(form)]: _, ...fields } = input;
  await execute(call, handle, fields);
  if (!call.early) return;
  // Only a submission of Chromium's own lets the page answer, so it is asked for another once the page has caught up.
  await settleForm(call.id, true);
  if (call.refusal || call.pressed) return;
  if (!form.isConnected || location.href !== call.url) return refuse(call, "replaced");
  call.early = false;
  emit("refills", { call: call.id });
  await execute(call, handle, fields);
}

/** Has Chromium fill the form, and submit it if it has `toolautosubmit`. @param {Call} call @param {ListedTool} handle @param {any} input */
async function execute(call, handle, input) {
  try {
    await executeTool(handle, input, call.stop.signal);
  } catch (error) {
    // Once the form has been submitted, Chromium's word for how it ended is no guide.
    const { message } = /** @type {Error} */ (error);
    if (!call.pressed && !call.diverted && !call.early)
      refuse(call, /cancelled by a form reset/.test(message) ? "reset" : "rejected", message);
  }
}

/** Even a search waits until it has been filled, since only then is it known to be one still.
 * @param {Call} call @param {HTMLFormElement} form @param {any} input @param {FillForm} fill */
async function startOrdinary(call, form, input, fill) {
  EventTarget.prototype.addEventListener.call(form, "reset", () => call.pressed || refuse(call, "reset"), {
    signal: call.over?.signal,
  });
  if (!defaultButton(form) && !controlsOf(form).length && !call.files.length && !call.attended) {
    return refuse(call, "rejected", "It is sent by choosing a file, and the call gave none.");
  }
  if (isSearch(form, defaultButton(form))) noteUnfilledPage(call);
  await fill(call, form, input);
  emit("filled", { call: call.id });
  await until(call, () => call.state.quiet || call.refusal);
  if (!call.pressed && !call.refusal) show(call, form);
}

/** Whether a person has changed the form since it was last shown. @param {Call} call @param {HTMLFormElement} form */
const isCorrected = (call, form) =>
  !!(call.touched && call.shown) && !call.pressed && !call.refusal && fingerprint(form) !== call.shown;

/** @param {Call} call @param {HTMLFormElement} form @param {AddEventListenerOptions} listening */
function followCorrections(call, form, listening) {
  let timer = 0;
  const look = () => {
    timer = 0;
    if (!listening.signal?.aborted && isCorrected(call, form)) show(call, form);
  };
  // Not `input`, which a script can cause too, and which a page's own widget does without.
  for (const type of ["beforeinput", "click", "keyup"])
    addEventListener(type, (event) => event.isTrusted && (timer ||= setTimeout(look, TIMING.inputReported)), listening);
}

/** Tells the bridge what a person has to say yes to. @param {Call} call @param {HTMLFormElement} form */
function show(call, form) {
  if (call.mustSearch && !isSearch(form, defaultButton(form)))
    return refuse(call, "rejected", "Once it was filled, it was no longer a search.");
  const replaced = !call.touched && replacedValues(form, call.input);
  if (replaced) return refuse(call, "rejected", replaced);
  const corrected = !!(call.touched && call.shown);
  if (!corrected) Object.assign(call, { filled: valuesByName(form), changedSinceFilled: trackChanges(form) });
  Object.assign(call, { shown: fingerprint(form), showings: (call.showings ?? 0) + 1, lookedUp: false });
  // A person who has the tab can still choose a file.
  const validates = attribute(form, "novalidate") === null && !defaultButton(form)?.hasAttribute("formnovalidate");
  const invalid = (validates ? invalidFields(form) : "") || (call.attended ? "" : missingFiles(form));
  // A host shows few lines, and an ordinary form has many fields that the call did not touch.
  const leads = (/** @type {string[]} */ [name]) =>
    +["(button)", "(row)", "(button sends)", "(sent by)", ...(isOrdinary(form) ? call.given : [])].includes(name);
  const values = [...shownValues(form), ...takenAway(form, unfilled.get(call) ?? new Map())].sort(
    (a, b) => leads(b) - leads(a),
  );
  const facts = { number: call.showings, corrected, values, invalid, covered: call.covered() };
  tell(call, { type: "filled", ...pageName(), ...facts, ...wayOut(call, form) });
}

/** What the gate needs to know to deal with the writes that the filling has set off. @param {Call} call @param {HTMLFormElement} form */
function wayOut(call, form) {
  const button = defaultButton(form);
  const { method, action, url } = routeOf(form, button);
  // A form with no `action` is as likely to be sent by a script, to an address that only it knows.
  const isKnown = url && action && !action.startsWith("#") && method !== "dialog";
  return {
    submits_to: isKnown && /^https?:$/.test(url.protocol) ? url.origin + url.pathname : "",
    needs_its_writes: !!button?.disabled || hasTakenFiles(call, form) || (!isKnown && call.files.length > 0),
  };
}

/** @param {Call} call @param {HTMLFormElement} form @param {boolean} byPerson */
export function notePress(call, form, byPerson) {
  const held = valuesByName(form);
  const files = filePrints(form).map(({ serial }) => serial);
  const [root, before] = [
    /** @type {ParentNode} */ (Node.prototype.getRootNode.call(form)),
    unfilled.get(call) ?? held,
  ];
  pressedForms.set(call.id, {
    form,
    root,
    held,
    before,
    rewritten: [],
    files,
    destination: fullDestinationOf(form),
    binding: call.approved && !byPerson,
  });
  const edited = call.touched
    ? [...held].filter(([name, values]) => call.filled && `${call.filled.get(name)}` !== `${values}`)
    : [];
  watchChanges(call, form);
  call.modals = openModals();
  tell(call, {
    type: "pressed",
    by_hand: byPerson,
    values: recordedValues(form),
    edited: edited.map(([name]) => name),
    searches: isSearch(form, defaultButton(form)) || routeOf(form, defaultButton(form)).method === "get",
    signs_in: controlsOf(form).some(({ type }) => type === "password"),
  });
  update(call, { pressed: true });
}

/**
 * After a yes: resolves when what the form has set off has ended, its debounces included.
 * @param {string} id
 * @param {boolean} writesReleased false while the gate holds the filling's writes, which then cannot end
 */
export async function settleForm(id, writesReleased) {
  const call = calls.get(id);
  if (!call) return;
  emit("approved", { call: id, writesReleased });
  await until(call, () => call.state.quiet || call.refusal);
}

/**
 * Submits a form for the person who said yes, unless it is no longer what they saw.
 * @param {string} id
 * @param {boolean} approved false under a waiver, where nobody has seen the values
 * @param {number} showing the number of the one that has the yes
 */
export function submitForm(id, approved, showing) {
  const call = calls.get(id);
  const form = call?.form;
  if (!call || !form || call.pressed || call.refusal) return "over";
  if (location.href !== call.url) return "moved";
  if ((isOrdinary(form) && !form.isConnected) || chosenButtonHasGone(form)) return "moved";
  if (showing !== call.showings) return "revised";
  if (approved && fingerprint(form) !== call.shown) {
    if (!call.lookedUp && !call.touched) return "changed";
    show(call, form);
    return "revised";
  }
  const button = defaultButton(form);
  if (button?.disabled) return "disabled";
  const fault = missingFiles(form) || (!call.touched && replacedValues(form, call.input));
  if (fault) {
    refuse(call, "rejected", fault);
    return "over";
  }
  Object.assign(call, { approved, shown: undefined });
  const searches = isOrdinary(form) && isSearch(form, button);
  if (searches) call.earlierLines = linesBeforeReaction(call);
  emit("press", { call: id });
  // A click, so that the button's own handler gets to ask its "Are you sure?".
  const submit = () => (button ? button.click() : HTMLFormElement.prototype.requestSubmit.call(form));
  if (searches) finishSearch(call, form, submit);
  else submit();
  return "pressed";
}

/** After a no. False if the form has been submitted meanwhile, by a person in the tab. @param {string} id */
export const withdrawForm = (id) => !calls.get(id)?.pressed && abortCall(id);

/** @param {Call} call */
export function endForm(call) {
  const { form, over, id } = call;
  if (!form || !over || over.signal.aborted) return;
  call.recordEdits();
  for (const [key, each] of calls) if (each === call && key !== id) calls.delete(key);
  if (call.pressed) {
    if (!call.blocked && (call.writes.size ? call.writes.size > call.refusedWrites : sendsByPost(form)))
      noteSaved(form);
    setTimeout(() => pressedForms.delete(id), TIMING.held);
    dropFiles(call, form);
    // A form that a script sent in its own way would stay pending.
    if (!isOrdinary(form) && Element.prototype.matches.call(form, ":tool-form-active")) call.stop.abort();
  } else {
    emit("close", { call: id });
    resetForm(form, call.touched ? call.changedSinceFilled?.() : []);
  }
  if (!isOrdinary(form)) endPendingCall(form);
  over.abort();
  update(call, {});
}
