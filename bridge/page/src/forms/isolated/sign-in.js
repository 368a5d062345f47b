// Recognises a form for signing in, which is never offered as a tool.

import { attribute } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel } from "../../dom/isolated/labels.js";
import { SIGNS_IN } from "../../guard/isolated/words.js";
import { hadPassword } from "../../reading/isolated/secrets.js";
import { wordsOf } from "../../shared/text.js";
import { controlsOf, routeOf, submitButtons } from "./fields.js";

/** It takes a password or a code, or is the step before that. @param {HTMLFormElement} form */
export function isForSigningIn(form) {
  const isCredential = (/** @type {Control} */ { type, autocomplete, name }) =>
    type === "password" ||
    /password|one-time-code|webauthn/.test(autocomplete) ||
    (type === "text" && /\b(password|passwd|otp|totp)\d?$/.test(wordsOf(name)));
  if (controlsOf(form).some(isCredential)) hadPassword.add(form);
  const { action, url } = routeOf(form, undefined);
  const signs = [
    attribute(form, "id"),
    attribute(form, "name"),
    ariaName(form),
    action && url?.pathname,
    ...submitButtons(form).slice(0, 1).map(buttonLabel),
  ];
  return hadPassword.has(form) || SIGNS_IN.test(wordsOf(...signs));
}
