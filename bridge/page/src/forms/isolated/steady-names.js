// Keeps a form's name when a render replaces the form, gives it a new id, or has its button say "Saving…".

import { attribute } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel, fieldLabel } from "../../dom/isolated/labels.js";
import { TRAILS_OFF } from "../../reading/isolated/new-text.js";
import { buttonsOf } from "./buttons.js";
import { controlsOf } from "./fields.js";
import { identityOf } from "./values.js";

/** By `looksOf`, oldest first. @type {Map<string, {form: WeakRef<HTMLFormElement>, label: string, stem: string}>} */
const known = new Map();

/** @param {HTMLFormElement} form */
export const fieldNamesOf = (form) => controlsOf(form).map((each) => each.name || fieldLabel(each));

/** @param {HTMLFormElement} form @param {string} heading */
const looksOf = (form, heading) =>
  JSON.stringify([
    location.pathname,
    location.hash,
    heading,
    ariaName(form),
    attribute(form, "action"),
    identityOf(form),
    fieldNamesOf(form),
  ]);

/**
 * Gives each form the stem of the one whose place it has taken. A waiver goes by name, so a form that a person could
 * tell from the earlier one does not get its name.
 * @param {{form: HTMLFormElement, stem: string}[]} all
 * @param {(form: HTMLFormElement) => string} headingOf
 */
export function keepStems(all, headingOf) {
  const candidates = all.filter(({ form, stem }) => stem !== "search" && controlsOf(form).length);
  const groups = Map.groupBy(candidates.slice(0, LIMITS.forms), ({ form }) => looksOf(form, headingOf(form)));
  for (const [looks, [entry, twin]] of groups) {
    const earlier = known.get(looks);
    known.delete(looks);
    if (twin) continue;
    const { form } = entry;
    const [button] = buttonsOf(form).values();
    const label = button ? buttonLabel(button) : "";
    const earlierForm = earlier?.form.deref();
    const isSame =
      earlier &&
      (earlierForm === form || !earlierForm?.isConnected) &&
      (label === earlier.label || TRAILS_OFF.test(label));
    if (isSame) entry.stem = earlier.stem;
    known.set(looks, { form: new WeakRef(form), label: isSame ? earlier.label : label, stem: entry.stem });
  }
  for (const looks of [...known.keys()].slice(0, -2 * LIMITS.forms)) known.delete(looks);
}
