// Whether a form only searches, and so may be sent unasked. That needs a positive mark, and in doubt it is no search.

import { around, attribute, within } from "../../dom/isolated/elements.js";
import { ariaName, fieldLabel } from "../../dom/isolated/labels.js";
import { plainWords, says, saysOnly, startsWith } from "../../reading/isolated/words.js";
import { controlsOf, elementsOf, isToggle, routeOf, submitButtons, typedFields } from "./fields.js";
import { isMachineToken } from "./hidden-tokens.js";

const { words: SEARCHING, neutral_buttons: NEUTRAL, echo_fields: ECHOES } = WORDS.search;
const { orders: ORDERS, actions: ACTIONS, command_fields: COMMANDS } = WORDS.caution;

const acts = (/** @type {unknown[]} */ ...texts) => says(ORDERS, ...texts) || says(ACTIONS, ...texts);

/** All that the button says of itself, an icon's title included. @param {Element} button */
export const textsOf = (button) =>
  [
    ariaName(button),
    button.localName === "input" ? attribute(button, "value") : button.textContent,
    ...[button, ...within(button, "img")].flatMap((each) => [attribute(each, "alt"), attribute(each, "title")]),
  ].filter((text) => plainWords(text));

/** Whether the field can make its form do more than search, whatever it holds just now. @param {Control} field */
function canOrder(field) {
  const { type, name, value } = field;
  const choices = field instanceof HTMLSelectElement ? [...field.options] : [field];
  if (saysOnly(COMMANDS, name)) return choices.some((each) => !saysOnly(SEARCHING, each.value));
  // A range of dates is a filter, even by `send_date`.
  if (says(ORDERS, name) && !/^(date|time|month|week)/.test(type)) return true;
  if (type === "hidden") return !isMachineToken(field) && !says(ECHOES, name) && acts(value);
  if (isToggle(field)) return says(ORDERS, value, fieldLabel(field));
  return (
    field instanceof HTMLSelectElement &&
    [...field.options].some((each) => startsWith(ORDERS, each.value) || startsWith(ORDERS, each.label))
  );
}

/** A field's name is no mark: sites delete by `q` too. @param {HTMLFormElement} form @param {string} path */
function isMarkedAsSearch(form, path) {
  const fields = typedFields(form);
  if (around(form, "search, [role=search]") || fields.some((each) => each.matches("[type=search], [role=searchbox]")))
    return true;
  const labels = fields.length === 1 ? [fieldLabel(fields[0])] : [];
  return says(SEARCHING, attribute(form, "id"), ariaName(form), path.split("/").findLast(Boolean), ...labels);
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

  const texts = button ? textsOf(button) : [];
  const isFirst = !button || button === (submitButtons(form)[0] ?? button);
  const onlySearches = texts.length > 0 && texts.every((text) => saysOnly(SEARCHING, text));
  // "Invite" beside a search box is no search, nor is a word that we do not know. "Search the docs" needs the form's mark.
  const leavesItToTheForm =
    texts.some((text) => says(SEARCHING, text)) || texts.every((text) => saysOnly(NEUTRAL, text));
  if (!onlySearches && !(isFirst && leavesItToTheForm && isMarkedAsSearch(form, action ? url.pathname : "")))
    return false;

  const sent = button ? [attribute(button, "name"), attribute(button, "value")] : [];
  const said = [...texts, ...sent, ...(action ? [url.pathname, url.search] : [])];
  const fields = all.filter((each) => each.type === "hidden" || controls.includes(each));
  return !acts(...said) && !fields.some(canOrder);
}
