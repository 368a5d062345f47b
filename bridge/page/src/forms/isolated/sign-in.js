// Recognises a form for signing in, which is never offered as a tool.

import { attribute, isShown } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel } from "../../dom/isolated/labels.js";
import { hadPassword } from "../../reading/isolated/secrets.js";
import { canBeSeen, isFirstStep } from "../../reading/isolated/sign-in-fields.js";
import { says } from "../../reading/isolated/words.js";
import { wordsOf } from "../../shared/text.js";
import { controlsOf, routeOf, submitButtons, typedFields } from "./fields.js";
import { isWithinReach } from "./reachable-fields.js";

/** @param {Control} control */
export const takesCredential = ({ type, autocomplete, name }) =>
  type === "password" ||
  /password|one-time-code|webauthn/.test(autocomplete) ||
  (type === "text" && /\b(password|passwd|otp|totp)\d?$/.test(wordsOf(name)));

/** It takes a password or a code, or is the step before that. @param {HTMLFormElement} form */
export function isForSigningIn(form) {
  const credentials = controlsOf(form).filter(takesCredential);
  // The boxes for a code are often drawn over a transparent field.
  if (credentials.some((each) => canBeSeen(each) || each.autocomplete.includes("one-time-code"))) hadPassword.add(form);
  if (hadPassword.has(form) || credentials.some((each) => !isShown(each) && isWithinReach(each))) return true;
  const { action, url } = routeOf(form, undefined);
  const signs = [
    attribute(form, "id"),
    attribute(form, "name"),
    ariaName(form),
    action && url?.pathname,
    ...submitButtons(form).slice(0, 1).map(buttonLabel),
  ];
  const first = typedFields(form).find(canBeSeen);
  return says(WORDS.caution.sign_in, ...signs) || (!!first && isFirstStep(first));
}
