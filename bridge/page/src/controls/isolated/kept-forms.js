// The forms that are out of an act's reach: those that policy denies or asks about, those that the site keeps for a
// person, and those for signing in.

import { attribute, treesIn } from "../../dom/isolated/elements.js";
import { isForSigningIn } from "../../forms/isolated/sign-in.js";
import { reportSubmissions } from "../../gate/isolated/reports.js";
import { isPassword } from "../../reading/isolated/secrets.js";
import { channel, emit, on, VETO } from "../../shared/channel.js";
import { liveTools } from "../../webmcp/isolated/tools.js";
import { acts, isSubmitButton } from "./targets.js";

/** @param {unknown} form @param {FormRules} rules @returns {string} its name, if it is out of reach */
export function keptAs(form, { free, formsAreTools }) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = attribute(form, "toolname");
  const [name] = [...liveTools()].find(([, tool]) => tool.form === form) ?? [];
  const isKept =
    declared === null
      ? (name && !free.includes(name)) || (formsAreTools && isForSigningIn(form))
      : !(name && free.includes(name) && attribute(form, "toolautosubmit") !== null);
  return isKept ? (name || declared || attribute(form, "id") || "unnamed").toWellFormed() : "";
}

/** Until `unguard`, no form that is kept for a person is submitted here, and no password typed. @param {string} id @param {FormRules} rules */
export function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  const listening = { capture: true, signal: act.over.signal };
  const halt = (/** @type {Event} */ event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (/** @type {Event} */ event, /** @type {unknown} */ form) =>
    keptAs(form, rules) && (halt(event), noteKept(id, keptAs(form, rules)));
  for (const tree of [window, ...treesIn(document).slice(1)]) {
    tree.addEventListener("submit", (event) => haltIfKept(event, event.target), listening);
    reportSubmissions(tree);
  }
  addEventListener(
    "click",
    (event) => {
      const button = /** @type {any} */ (
        event.composedPath().find((each) => each instanceof Element && isSubmitButton(each))
      );
      haltIfKept(event, button?.form);
    },
    listening,
  );
  addEventListener("beforeinput", (event) => isPassword(event.composedPath()[0]) && halt(event), listening);
  emit("guard", { call: id });
  return true;
}

/** @param {string} id */
export function unguard(id) {
  acts.get(id)?.over.abort();
  emit("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}

/** @param {string} id @param {string} name */
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}

export function watchKeptForms() {
  /** @type {unknown} */
  let form;
  channel.addEventListener("tabbridge:act-form", (event) => (form = /** @type {SubmitEvent} */ (event).submitter));
  on("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && keptAs(form, act.rules);
    if (name) noteKept(call, name);
    return name ? VETO : undefined;
  });
}
