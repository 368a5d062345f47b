// The buttons that a form can be sent by.

import { attribute, isShown, within } from "../../dom/isolated/elements.js";
import { buttonLabel } from "../../dom/isolated/labels.js";
import { remembered } from "../../dom/isolated/remembered.js";
import { says, saysOnly } from "../../reading/isolated/words.js";
import { numbering } from "../../shared/text.js";
import { elementsOf, hasRoute, submitButtons, takesEnter } from "./fields.js";
import { labelsApart } from "./rows.js";
import { isSearch, textsOf } from "./search.js";

/** What a script sends the form by, where it has no submit button. @param {HTMLFormElement} form */
function scriptButtons(form) {
  const isPlain = (/** @type {Element} */ each) =>
    isShown(each) &&
    !each.matches("[aria-haspopup], [aria-expanded], [aria-pressed], [aria-checked], [popovertarget]") &&
    !saysOnly(WORDS.caution.dismissals, buttonLabel(each));
  const buttons = elementsOf(form).filter((each) => each.type === "button" && isPlain(each));
  const links = /** @type {Control[]} */ (
    within(form, "[role=button]:not(button, input), a[onclick], a[href='#'], a[href^='javascript:']")
  ).filter(isPlain);
  if (takesEnter(form) && isSearch(form, undefined))
    return [...buttons, ...links].filter((each) => says(WORDS.search.words, ...textsOf(each)));
  if (takesEnter(form) && attribute(form, "onsubmit")) return [];
  // Where Enter sends the form, an icon more likely clears the field, and a link opens some help.
  if (takesEnter(form) && hasRoute(form)) return buttons.filter((each) => /\p{L}{2}/u.test(textsOf(each).join()));
  return buttons.length ? buttons : links;
}

/** Those that a person could press. @param {HTMLFormElement} form */
export function pressable(form) {
  const images = /** @type {Control[]} */ (within(form, "input[type=image]")); // `elements` leaves them out.
  const submitters = [...submitButtons(form), ...images];
  const shown = submitters.filter(isShown);
  // A declared form is a tool even while it is hidden, and is never sent by a script's button.
  if (attribute(form, "toolname") !== null) return shown.length ? shown : submitters;
  return submitters.length ? shown : scriptButtons(form);
}

/** The same by label. One that is both above and below a long form counts once. */
export const buttonsOf = remembered(byLabel);

/** @param {HTMLFormElement} form */
function byLabel(form) {
  const effects = new Set();
  const distinct = pressable(form).filter((button) => {
    const effect = JSON.stringify([
      buttonLabel(button),
      ...["name", "value", "formaction", "formmethod"].map((name) => attribute(button, name)),
    ]);
    return !(effects.has(effect) && button.matches("[name], [formaction]")) && effects.add(effect);
  });
  const labels = new Map(
    [...Map.groupBy(distinct, buttonLabel)].flatMap(([label, twins]) =>
      labelsApart(label, twins).map((text, n) => [twins[n], text]),
    ),
  );
  /** @type {Map<string, Control>} */
  const buttons = new Map();
  const uniqueAmong = numbering(buttons, (label, n) => `${label} (${n})`);
  for (const button of distinct) {
    const unique = uniqueAmong(`${labels.get(button)}`);
    buttons.set(unique, button);
  }
  return buttons;
}

/** Whether a call has to name its button. The first may close the issue that the second only comments on.
 * @param {HTMLFormElement} form */
export function needsAChoice(form) {
  const [first, second] = buttonsOf(form).values();
  return !!second && !isSearch(form, first);
}
