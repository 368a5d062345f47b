// What the document says, and what it says about itself.

import { navigationEntry, pageName } from "../../dom/isolated/document.js";
import { attribute } from "../../dom/isolated/elements.js";
import { formsLeftOut } from "../../forms/isolated/offerable-forms.js";
import { lockedFields } from "../../forms/isolated/unlisted-fields.js";
import { emit } from "../../shared/channel.js";
import { isNative } from "../../webmcp/isolated/context.js";
import { registrationRefusals } from "../../webmcp/isolated/registrations.js";
import { liveTools } from "../../webmcp/isolated/tools.js";
import { alertsShown } from "./alerts.js";
import { pageText } from "./rendered.js";
import { asksPassword, isSignInGate } from "./sign-in-fields.js";

/**
 * @param {number} offset
 * @param {number} length how much of the text to return; 0 for the facts alone
 * @param {boolean} links
 * @param {string[]} texts
 * @param {Element[]} owners
 */
export function readPage(offset, length, links, texts, ...owners) {
  const text = length ? [...pageText(links, texts, owners, true)] : [];
  const linked = length ? [...document.querySelectorAll('script[type="application/ld+json"]')] : [];
  emit("registrations?");
  return {
    ...pageName(),
    text: text
      .slice(offset, offset + length)
      .join("")
      .toWellFormed(),
    length: text.length,
    json_ld: linked
      .map((script) => script.textContent?.trim())
      .join("\n")
      .slice(0, length)
      .toWellFormed(),
    status: navigationEntry()?.responseStatus ?? 0,
    secure: isSecureContext,
    native: isNative,
    asks_password: asksPassword(),
    is_gate: isSignInGate(),
    loading: document.readyState === "loading",
    framed: window !== window.top,
    alerts: length ? alertsShown() : [],
    ...formsLeftOut(),
    idle_forms: [...document.querySelectorAll("form[toolname]")]
      .map((form) => (attribute(form, "toolname") ?? "").slice(0, 200).toWellFormed())
      .filter((name) => !liveTools().has(name))
      .slice(0, 20),
    locked_fields: [...liveTools()]
      .flatMap(([name, tool]) => (tool.form ? lockedFields(tool.form).map((field) => `${field} of ${name}`) : []))
      .slice(0, 20),
    closed_frames: [...document.querySelectorAll("iframe")]
      .filter((frame) => /^https?:/.test(frame.src) && !frame.contentDocument && !/\btools\b/.test(frame.allow))
      .map((frame) => new URL(frame.src).origin)
      .slice(0, 20),
    refusals: registrationRefusals()
      .slice(0, 20)
      .map((refusal) => String(refusal).slice(0, 300).toWellFormed()),
  };
}
