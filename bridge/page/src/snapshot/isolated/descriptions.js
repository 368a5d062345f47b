// Elements as a saved tool knows them. Each answer is JSON for `Candidate` and `Touched` in bridge/saved/recording.py.

import { attribute, around as closestAround, drawnAncestors, isShown, rootOf } from "../../dom/isolated/elements.js";
import { controlsOf, submitButtons } from "../../forms/isolated/fields.js";
import { liveTools } from "../../webmcp/isolated/tools.js";
import { isEditorsInput } from "./fields.js";
import { tidy } from "./hints.js";
import { rowsThatMayHave, watchedRows, watchRowOf } from "./long-lists.js";
import { pageTree } from "./page-tree.js";
import { destinationOf, elementNumbered, numberOf, signatureOf } from "./references.js";
import { aroundOf, columnOf, cut, nameOf, placesOf, textsIn } from "./surroundings.js";

/** How many elements like the one of a step are looked at, on each side of it. */
const NEIGHBOURS = 60;

/** Ace 1.45 names its input after the row that the cursor is in. @param {TreeNode} node */
const lastingNameOf = (node) =>
  node.role === "textbox" && isEditorsInput(node.element, getComputedStyle(node.element)) ? "" : cut(nameOf(node));

/** What several elements are in is given once. @param {Place[]} places */
function described(places) {
  /** @type {Map<Place, number>} */
  const around = new Map();
  const indexOf = (/** @type {Place} */ place) => around.get(place) ?? around.set(place, around.size).size - 1;
  const elements = places.map((place) => {
    const { node, heading } = place;
    return {
      role: node.role,
      name: lastingNameOf(node),
      texts: node.isItem ? [] : textsIn(node),
      states: node.states,
      options: node.options?.slice(0, LIMITS.choices + 1).map(cut) ?? [],
      address: destinationOf(node),
      column: columnOf(place),
      around: [...place.around, ...(heading ? [heading] : [])].map(indexOf),
      number: numberOf(node.element),
      signature: signatureOf(node),
    };
  });
  return { elements, around: [...around.keys()].map(aroundOf) };
}

/** @param {Element} element @param {(places: Place[]) => Place | undefined} choose */
function touched(element, choose) {
  watchRowOf(element);
  const places = placesOf(pageTree(watchedRows).nodes);
  const own = choose(places);
  return JSON.stringify(own ? amongItsLike(own, places) : null);
}

/** The option, in the list that a field controls, that has just the field's text. @param {TreeNode} field @param {Place[]} places */
function suggestionFor({ element, value }, places) {
  const owner = value ? closestAround(element, "[aria-controls], [aria-owns]") : null;
  if (!owner) return undefined;
  const ids = ["aria-controls", "aria-owns"].flatMap((name) => attribute(owner, name)?.split(/\s+/) ?? []);
  const lists = ids.map((id) => rootOf(owner).getElementById(id));
  return places.find(
    ({ node }) =>
      node.role === "option" &&
      node.name === tidy(value) &&
      lists.some((list) => list && drawnAncestors(node.element).includes(list)),
  );
}

/** @param {Place} own @param {Place[]} places */
export function amongItsLike(own, places) {
  const suggestion = suggestionFor(own.node, places);
  return { ...withItsLike(own, places), suggestion: suggestion && withItsLike(suggestion, places) };
}

/** @param {Place} own @param {Place[]} places */
function withItsLike(own, places) {
  const withoutNumbers = (/** @type {TreeNode} */ node) => lastingNameOf(node).replace(/[\d.,\s]/g, "");
  const name = withoutNumbers(own.node);
  const alike = places.filter(({ node }) => node.role === own.node.role && withoutNumbers(node) === name);
  const near = alike.slice(Math.max(0, alike.indexOf(own) - NEIGHBOURS), alike.indexOf(own) + NEIGHBOURS);
  return { ...described(near), index: near.indexOf(own) };
}

/** "null" if it has gone or changed. The element that has the focus comes with no signature. @param {number} number @param {string} signature */
export function describeElement(number, signature) {
  const element = elementNumbered(number);
  const isIt = (/** @type {Place} */ { node }) =>
    node.element === element && (!signature || signatureOf(node) === signature);
  return element ? touched(element, (places) => places.find(isIt)) : "null";
}

/** A form is known by its first button, or else by its first field. @param {string} name its tool's */
export function describeForm(name) {
  const form = liveTools().get(name)?.form;
  const part = form && [...submitButtons(form), ...controlsOf(form)].find(isShown);
  return part ? touched(part, (places) => places.find(({ node }) => node.element === part)) : "null";
}

/** The name of the tool whose form the element belongs to. @param {number} number */
export function formToolOf(number) {
  const form = Reflect.get(elementNumbered(number) ?? {}, "form");
  return (form && [...liveTools()].find(([, tool]) => tool.form === form)?.[0]) || "";
}

/**
 * The elements that may fit a target. Each of `inName` is part of the name, and each of `around` of a text around it.
 * @param {string} role @param {string[]} inName @param {string[]} around
 * @param {string} inRow In a very long list, only the rows that can have this text are walked.
 */
export function elementsLike(role, inName, around, inRow) {
  /** @type {Map<Place, string>} */
  const texts = new Map();
  const said = (/** @type {Place | undefined} */ place) => {
    if (place && !texts.has(place)) texts.set(place, Object.values(aroundOf(place)).flat().join("\n"));
    return (place && texts.get(place)) ?? "";
  };
  const places = placesOf(pageTree(rowsThatMayHave(inRow)).nodes).filter(
    (place) =>
      (!role || place.node.role === role) &&
      inName.every((part) => [nameOf(place.node), ...textsIn(place.node)].some((each) => each.includes(part))) &&
      around.every((part) => [...place.around, place.heading].some((each) => said(each).includes(part))),
  );
  return JSON.stringify(described(places));
}

/** Resolves to true at the page's next change, and to false if there is none in time. @param {number} ms */
export function whenChanged(ms) {
  return new Promise((resolve) => {
    const end = (/** @type {boolean} */ changed) => (changes.disconnect(), resolve(changed));
    const changes = new MutationObserver(() => end(true));
    changes.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
    setTimeout(end, ms, false);
  });
}
