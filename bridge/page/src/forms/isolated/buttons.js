// The buttons that an ordinary form can be sent by, and whether one only searches.

import { around, attribute, isShown, within } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel, fieldLabel } from "../../dom/isolated/labels.js";
import { ACTS, COMMAND, DISMISSES, ECHOES, ORDERS, QUERY, SEARCHES, SENDS } from "../../guard/isolated/words.js";
import { wordsOf } from "../../shared/text.js";
import { controlsOf, elementsOf, hasRoute, isToggle, routeOf, submitButtons, takesEnter } from "./fields.js";
import { labelsApart } from "./rows.js";
import { isMachineToken } from "./tokens.js";

/** What a script sends the form by, where it has no submit button. The likeliest comes first. @param {HTMLFormElement} form */
function scriptButtons(form) {
  const says = (/** @type {RegExp} */ words) => (/** @type {Element} */ each) =>
    words.test(wordsOf(ariaName(each), each.textContent, attribute(each, "value"), attribute(each, "title")));
  const isPlain = (/** @type {Element} */ each) =>
    isShown(each) && !each.matches("[aria-haspopup], [aria-expanded], [aria-pressed], [aria-checked], [popovertarget]");
  const buttons = elementsOf(form).filter(
    (each) => each.type === "button" && isPlain(each) && !DISMISSES.test(wordsOf(buttonLabel(each))),
  );
  const links = /** @type {Control[]} */ (
    within(form, "[role=button]:not(button, input), a[onclick], a[href='#'], a[href^='javascript:']")
  ).filter(isPlain);
  const senders = [...buttons, ...links].filter(says(SENDS));
  if (takesEnter(form) && isSearch(form, undefined)) return senders.filter(says(SEARCHES));
  if (!senders.length && takesEnter(form) && (hasRoute(form) || attribute(form, "onsubmit"))) return [];
  return [...new Set([...senders, ...buttons])];
}

/** Those that a person could press, by label. The same one above and below a long form counts once. @param {HTMLFormElement} form */
export function buttonsOf(form) {
  const effects = new Set();
  const images = /** @type {Control[]} */ (within(form, "input[type=image]")); // `elements` leaves them out.
  const submitters = [...submitButtons(form), ...images];
  const distinct = (submitters.length ? submitters.filter(isShown) : scriptButtons(form)).filter((button) => {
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
  for (const button of distinct) {
    let unique = `${labels.get(button)}`;
    for (let n = 2; buttons.has(unique); n++) unique = `${labels.get(button)} (${n})`;
    buttons.set(unique, button);
  }
  return buttons;
}

/** Whether the field can make its form do more than search, whatever it holds just now. @param {Control} field */
function canOrder(field) {
  const { type, name } = field;
  const choices = field instanceof HTMLSelectElement ? [...field.options] : [field];
  if (COMMAND.test(name)) return choices.some(({ value }) => !SEARCHES.test(wordsOf(value)));
  if (ORDERS.test(wordsOf(name))) return true;
  if (type === "hidden") {
    // It may only carry the last query, its order or the way back.
    return (
      !isMachineToken(field) && !QUERY.test(name) && !ECHOES.test(wordsOf(name)) && ACTS.test(wordsOf(field.value))
    );
  }
  if (isToggle(field)) return ORDERS.test(wordsOf(field.value, fieldLabel(field)));
  return (
    field instanceof HTMLSelectElement &&
    [...field.options].some(({ value, label }) => [value, label].some((text) => wordsOf(text).search(ORDERS) === 0))
  );
}

/**
 * Whether that button only looks something up on this site. GET alone does not say so: sites log out and delete by it.
 * @param {HTMLFormElement} form
 * @param {Element | undefined} button
 */
export function isSearch(form, button) {
  const { method, action, url } = routeOf(form, button);
  if ((method && method !== "get") || url?.origin !== window.origin) return false;
  const [controls, all] = [controlsOf(form), elementsOf(form)];
  if (!controls.length || all.some(({ type }) => type === "textarea" || type === "file")) return false;

  const pressed = button ? wordsOf(buttonLabel(button), attribute(button, "name"), attribute(button, "value")) : "";
  const fields = all.filter((each) => each.type === "hidden" || controls.includes(each));
  if (ACTS.test(wordsOf(pressed, url.pathname, action && url.search)) || fields.some(canOrder)) return false;
  if (SEARCHES.test(pressed)) return true;
  if (button && button !== [...buttonsOf(form).values()][0]) return false;
  if (around(form, "search, [role=search]") || controls.some(({ type }) => type === "search")) return true;
  // With neither a method nor an action it is a script's, which may send anything.
  const named = SEARCHES.test(wordsOf(attribute(form, "id"), ariaName(form), action && url.pathname));
  return !!(method || action) && (named || controls.some(({ name }) => QUERY.test(name)));
}
