// Keeps an act from sending a form that waits for a person.

import { actedOn, acts, formAround, isSubmitButton } from "../../controls/isolated/targets.js";
import { attribute, everywhere, focused, treesIn } from "../../dom/isolated/elements.js";
import { buttonsOf, isSearch } from "../../forms/isolated/buttons.js";
import { controlsOf, elementsOf, offeredAs, routeOf, toolNameOf } from "../../forms/isolated/fields.js";
import { isForSigningIn } from "../../forms/isolated/sign-in.js";
import { valuesIn } from "../../forms/isolated/state.js";
import { isPassword } from "../../reading/isolated/secrets.js";
import { channel, emit, on, VETO } from "../../shared/channel.js";
import { liveTools } from "../../webmcp/isolated/tools.js";
import { mute, unmute } from "./muting.js";

/** Its buttons, or none. @param {HTMLFormElement} form */
function waysToSend(form) {
  const buttons = [...buttonsOf(form).values()];
  return buttons.length ? buttons : [undefined];
}

/**
 * @param {unknown} form
 * @param {FormRules} rules
 * @param {Element | null} [button] the one that sends it, which may be a search where the others are not
 * @returns {string} its name, if it is kept for a person
 */
export function keptAs(form, { free, everyForm, approved }, button) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = attribute(form, "toolname");
  const [name] = [...liveTools()].find(([, tool]) => tool.form === form) ?? [];
  const runsByItself = () =>
    declared === null
      ? (button ? [button] : waysToSend(form)).every((each) => isSearch(form, each))
      : attribute(form, "toolautosubmit") !== null;
  if (name && free.includes(name) && runsByItself()) return "";
  // No tool could ever ask about a form that has none, so the yes to the act stands for it.
  const waits = everyForm && (!approved || offeredAs.has(form) || isForSigningIn(form));
  return (name || declared || (waits ? attribute(form, "id") || "unnamed" : "")).toWellFormed();
}

/** Until `unguard`, no form that is kept for a person is submitted here, and no password typed. @param {string} id @param {FormRules} rules */
export function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  unmute();
  const listening = { capture: true, signal: act.over.signal };
  const halt = (/** @type {Event} */ event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (/** @type {Event} */ event, /** @type {unknown} */ form, /** @type {Element | null} */ button) =>
    keptAs(form, rules, button) && (halt(event), noteKept(id, keptAs(form, rules, button)));
  for (const tree of [window, ...treesIn(document).slice(1)])
    tree.addEventListener(
      "submit",
      (event) => haltIfKept(event, event.target, /** @type {SubmitEvent} */ (event).submitter),
      listening,
    );
  addEventListener(
    "click",
    (event) => {
      const button = /** @type {any} */ (
        event.composedPath().find((each) => each instanceof Element && isSubmitButton(each))
      );
      haltIfKept(event, button?.form, button);
    },
    listening,
  );
  addEventListener("beforeinput", (event) => isPassword(event.composedPath()[0]) && halt(event), listening);
  emit("guard", { call: id });
  return true;
}

/** @param {string} id */
export function unguard(id) {
  const [act, field] = [acts.get(id), focused()];
  act?.over.abort();
  if (act && field && actedOn.has(field) && keptAs(formAround(field), act.rules))
    mute(field, ["change", "blur", "focusout"]);
  emit("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}

/** @param {string} id @param {string} name */
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}

/** Whether a script's request is the form by other means. @param {HTMLFormElement} form @param {{writes: boolean, path: string, fields: Field[]}} request @param {FormRules} rules */
function standsFor(form, { writes, path, fields }, rules) {
  const filled = controlsOf(form).filter((control) => valuesIn(control).some(Boolean));
  const isSent = (/** @type {Control} */ control) =>
    fields.some(
      ([name, value]) =>
        valuesIn(control).includes(value) && (name === control.name || (value.length > 2 && actedOn.has(control))),
    );
  const goesLike = (/** @type {Control | undefined} */ button) => {
    const { method, url } = routeOf(form, button);
    return !["post", "dialog"].includes(method ?? "") && !!url && url.origin + url.pathname === path;
  };
  if (!writes) {
    const ways = waysToSend(form).filter(goesLike);
    const named = ways.filter((button) => fields.some(([name]) => name && name === button?.name));
    const [first] = ways;
    const meant = named.length ? named : first && !first.name ? [first] : ways;
    return meant.some((button) => keptAs(form, rules, button)) && filled.length > 0 && filled.every(isSent);
  }
  const action = attribute(form, "action") ? URL.parse(attribute(form, "action") ?? "", document.baseURI) : null;
  return (!!action && action.origin + action.pathname === path) || filled.some(isSent);
}

/** The kept form whose values a form that has no tool would send. @param {unknown} copy @param {FormRules} rules */
function copiedInto(copy, rules) {
  if (!(copy instanceof HTMLFormElement) || toolNameOf(copy) || !rules.everyForm) return "";
  const request = {
    writes: true,
    path: "",
    fields: elementsOf(copy).map(({ name, value }) => /** @type {Field} */ ([name, value])),
  };
  const forms = /** @type {HTMLFormElement[]} */ (everywhere("form"));
  return keptAs(
    forms.find((form) => keptAs(form, rules) && standsFor(form, request, rules)),
    rules,
  );
}

export function watchKeptForms() {
  /** @type {unknown} */
  let form;
  /** @type {Element | null} */
  let button;
  channel.addEventListener("tabbridge:act-button", (event) => (button = /** @type {SubmitEvent} */ (event).submitter));
  channel.addEventListener("tabbridge:act-form", (event) => (form = /** @type {SubmitEvent} */ (event).submitter));
  on("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && (keptAs(form, act.rules, button) || copiedInto(form, act.rules));
    if (name) noteKept(call, name);
    return name ? VETO : undefined;
  });
  on("act-sends", ({ call, request }) => {
    const act = acts.get(call);
    if (!act) return undefined;
    const kept = /** @type {HTMLFormElement[]} */ (everywhere("form")).filter((form) => keptAs(form, act.rules));
    const name =
      (request.writes && act.within) ||
      keptAs(
        kept.find((form) => standsFor(form, request, act.rules)),
        act.rules,
      );
    if (name) noteKept(call, name);
    return name ? VETO : undefined;
  });
}

/** Chromium holds `change` back until the field is left. The page is not told of the leaving, so its list of suggestions stays open. @param {Act} act */
export function flushChange({ id, rules }) {
  const field = /** @type {HTMLElement | null} */ (focused());
  if (!field?.matches("textarea, input:read-write:not([type^=date], [type=time], [type=month], [type=week])")) return;
  const own = formAround(field);
  if (!(own ? [own] : everywhere("form")).some((form) => keptAs(form, rules))) return;
  emit("acts", { call: id });
  mute(field, ["blur", "focusout", "focus", "focusin"]);
  field.blur();
  if (focused() === document.body) field.focus({ preventScroll: true });
  unmute();
}
