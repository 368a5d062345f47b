// Which ordinary forms could be tools, and noticing when that changes.

import { around, attribute, hostsIn, isShown, within } from "../../dom/isolated/elements.js";
import { labelsOf } from "../../dom/isolated/labels.js";
import { fileFields } from "../../files/isolated/fields.js";
import { sparingly } from "../../shared/waiting.js";
import { followForms, liveTools } from "../../webmcp/isolated/tools.js";
import { pressable } from "./buttons.js";
import { controlsOf, hasRoute, takesEnter, typedFields } from "./fields.js";
import { isForSigningIn } from "./sign-in.js";

const WATCHED = [
  "class",
  "style",
  "hidden",
  "open",
  "inert",
  "name",
  "type",
  "disabled",
  "readonly",
  "required",
  "multiple",
  "method",
  "action",
  "formmethod",
  "formaction",
  "toolname",
];

let offersForms = false;
/** Custom elements that may yet get a shadow tree, of which no event tells. @type {Element[]} */
let notUpgraded = [];

const followFormsSoon = sparingly(followForms).ask;
/** One change is enough to know. `formsUnder` listens again. */
const pageChanges = new MutationObserver(() => {
  pageChanges.disconnect();
  followFormsSoon();
});
/** A style sheet can show a form with no change to the DOM. */
const sizeChanges = new ResizeObserver(followFormsSoon);
/** @type {Set<HTMLFormElement>} */
let measured = new Set();

/** @param {Element} one @param {Element} other */
const byPlace = (one, other) => (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);

/** @param {Document | ShadowRoot} root @returns {HTMLFormElement[]} */
function formsUnder(root) {
  if (offersForms) pageChanges.observe(root, { childList: true, subtree: true, attributeFilter: WATCHED });
  if (offersForms)
    notUpgraded = notUpgraded.concat([...root.querySelectorAll(":not(:defined)")].filter((each) => !each.shadowRoot));
  const inside = new Map(hostsIn(root).map((host) => [/** @type {Element} */ (host), formsUnder(host.shadowRoot)]));
  const [forms, hosts] = [
    [...root.querySelectorAll("form")],
    [...inside.keys()].filter((host) => inside.get(host)?.length),
  ];
  const inOrder = hosts.length ? [...forms, ...hosts].sort(byPlace) : forms;
  return inOrder.flatMap((each) => inside.get(each) ?? /** @type {HTMLFormElement} */ (each));
}

/** @param {HTMLFormElement} form */
export function isOfferable(form) {
  if (attribute(form, "toolname") !== null || around(form, "[inert]") || isForSigningIn(form)) return false;
  if (pressable(form).length) return true;
  const sendsOnChange = hasRoute(form) && (!typedFields(form).length || within(form, "[onchange]").length > 0);
  // A styled file field is hidden, and its label stands for it.
  const files = [...fileFields(form).values()].flatMap((input) => [input, ...labelsOf(input)]);
  return [...controlsOf(form), ...files].some(isShown) && (takesEnter(form) || sendsOnChange);
}

/** Every form that could be a tool. A sandboxed frame holds what its site does not trust. */
export function offerableForms() {
  notUpgraded = [];
  const sandboxed = window.origin === "null" && location.protocol !== "file:";
  if (document.readyState === "loading" || sandboxed || (window !== top && !(innerWidth && innerHeight))) return [];
  const forms = formsUnder(document);
  if (offersForms) {
    const present = new Set(forms);
    for (const form of measured) if (!present.has(form)) sizeChanges.unobserve(form);
    for (const form of present) if (!measured.has(form)) sizeChanges.observe(form);
    measured = present;
  }
  return forms.filter(isOfferable);
}

/** For `readPage`: how many forms are no tools because the setting is off, and how many because of the limit. */
export function formsLeftOut() {
  if (!offersForms) return { plain_forms: liveTools().size ? 0 : offerableForms().length };
  return { surplus_forms: liveTools().size < LIMITS.forms ? 0 : Math.max(0, offerableForms().length - LIMITS.forms) };
}

/** Keeps the tools up to date as forms come, go and change. */
export function watchOrdinaryForms() {
  offersForms = true;
  for (const type of ["DOMContentLoaded", "resize", "transitionend"]) addEventListener(type, followFormsSoon, true);
  setInterval(() => notUpgraded.some(({ shadowRoot }) => shadowRoot) && followFormsSoon(), TIMING.churn);
}
