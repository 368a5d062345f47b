// Knows a sign-in page by the fields that a person can see on it.

import { drawnAncestors, everywhere, isShown } from "../../dom/isolated/elements.js";
import { buttonLabel } from "../../dom/isolated/labels.js";
import { submitButtons, typedFields } from "../../forms/isolated/fields.js";
import { openModals } from "./alerts.js";
import { pageText, renderedText } from "./rendered.js";
import { says, saysOnly } from "./words.js";

const LONGEST_GATE = 3000;
/** A company, a user name, a password and a code. A longer form keeps settings. */
const MOST_FIELDS = 4;

/** Whether the element shows nothing of what is inside it. @param {Element} element */
function clipsEverything(element) {
  const { overflow, clip, clipPath, display } = getComputedStyle(element);
  const { width, height } = Element.prototype.getBoundingClientRect.call(element);
  // The overflow of these two is the window's.
  const clips =
    overflow !== "visible" &&
    display !== "contents" &&
    ![document.body, document.documentElement].some((each) => each === element);
  return (
    (clips && Math.min(width, height) <= 1) ||
    /^rect\(([01]px,? ?){4}\)/.test(clip) ||
    /^inset\((50|100)%\)/.test(clipPath)
  );
}

/** Pages keep a password field where nobody can see it, so that the browser's autofill leaves the others alone.
 * @param {Control} field */
export function canBeSeen(field) {
  if (!isShown(field) || (field.tabIndex < 0 && field.closest("[aria-hidden=true]"))) return false;
  const around = drawnAncestors(field).filter((node) => node instanceof Element);
  const scrolled = (/** @type {"scrollTop" | "scrollLeft"} */ way) =>
    around.reduce((sum, each) => sum + Reflect.get(Element.prototype, way, each), 0);
  const { right, bottom, width, height } = field.getBoundingClientRect();
  const isOffThePage = bottom + scrolled("scrollTop") < 0 || right + scrolled("scrollLeft") < 0;
  // A whole form may be fading in, so only what is transparent within it counts.
  const isTransparent = (/** @type {Element} */ each) =>
    getComputedStyle(each).opacity === "0" &&
    (field.form ? !Node.prototype.contains.call(each, field.form) : each === field);
  return (
    Math.min(width, height) > 2 && !isOffThePage && !around.some((each) => clipsEverything(each) || isTransparent(each))
  );
}

/** Whether it is the only field of a form that asks who the person is, before it asks for a password. @param {Control} field */
export function isFirstStep(field) {
  const { form, autocomplete, type, name } = field;
  if (!form || typedFields(form).some((other) => other !== field && canBeSeen(other))) return false;
  if (/\b(username|webauthn)\b/.test(autocomplete)) return canBeSeen(field);
  const { sign_in, may_sign_in, user_name_fields } = WORDS.caution;
  const labels = submitButtons(form).map(buttonLabel);
  const isUserName = type === "email" || saysOnly(user_name_fields, name);
  return (
    (says(sign_in, ...labels) ? isUserName : says(may_sign_in, ...labels) && type !== "email" && isUserName) &&
    canBeSeen(field)
  );
}

/** A form with a second password field makes an account or changes a password. */
export function signInFields() {
  const inputs = /** @type {HTMLInputElement[]} */ (everywhere("input"));
  const passwords = inputs.filter((each) => each.type === "password" && canBeSeen(each));
  const asksForOne = (/** @type {HTMLInputElement} */ field) =>
    !field.autocomplete.includes("new-password") &&
    passwords.every((other) => other === field || other.form !== field.form) &&
    !(field.form && typedFields(field.form).filter(isShown).length > MOST_FIELDS);
  const mayBeUserName = (/** @type {HTMLInputElement} */ { autocomplete, type, name }) =>
    ["text", "email", "tel"].includes(type) &&
    (type === "email" || /username|webauthn/.test(autocomplete) || saysOnly(WORDS.caution.user_name_fields, name));
  return [...passwords.filter(asksForOne), ...inputs.filter(mayBeUserName).slice(0, 20).filter(isFirstStep)];
}

export const asksPassword = () => signInFields().length > 0;

/** Not so a page that has a sign-in form beside its content, or that wants the password of someone who is signed in. */
export function isSignInGate() {
  const offersSignOut = () =>
    [...document.querySelectorAll("a, button")].some((each) => saysOnly(WORDS.caution.sign_out, each.textContent));
  return signInFields().some((field) => {
    const text = renderedText(field.form ?? document.documentElement);
    if (!says(WORDS.caution.sign_in, text) && offersSignOut()) return false;
    if (openModals().some((modal) => modal.contains(field))) return true;
    return !field.closest("header, nav, footer") && pageText().length < LONGEST_GATE;
  });
}
