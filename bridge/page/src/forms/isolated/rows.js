// The row or card that a form or a button belongs to, which tells it from others like it.

import { around, attribute, drawnAncestors, within } from "../../dom/isolated/elements.js";
import { renderedText } from "../../reading/isolated/rendered.js";
import { oneLine } from "../../shared/text.js";
import { controlsOf, sentBy } from "./fields.js";

export const ROW = "tr, li, [role=row], [role=listitem]";
/** Reading a row takes a tenth of a millisecond. The buttons of later rows go by what they send. */
const MOST_NAMED_BY_ROW = 1000;

/** The nodes that hold more than one of them. @param {Element[]} twins */
export function sharedBy(twins) {
  const [seen, shared] = [new Set(), new Set()];
  for (const node of twins.flatMap(drawnAncestors)) (seen.has(node) ? shared : seen).add(node);
  return shared;
}

/** What it says besides its buttons' labels. @param {Element} element */
function ownText(element) {
  let text = oneLine(`${renderedText(element)}`, 1000);
  for (const button of [element, ...within(element, "button")].filter((each) => each instanceof HTMLButtonElement)) {
    const label = oneLine(button.innerText);
    const at = text.lastIndexOf(label);
    if (at >= 0) text = text.slice(0, at) + text.slice(at + label.length);
  }
  return oneLine(text, 1000);
}

/**
 * The row or the card that tells one "Delete" from the next.
 * @param {Element} element
 * @param {Set<Node>} [shared] what it has in common with its twins. Without it, only a row counts.
 */
export function recordOf(element, shared) {
  const row = around(element, ROW);
  if (row && !shared?.has(row) && ownText(row)) return row;
  if (!shared) return undefined;
  const isOneOfAKind = (/** @type {Element} */ each) =>
    [each.previousElementSibling, each.nextElementSibling].some(
      (other) => attribute(each, "class") && other && attribute(other, "class") === attribute(each, "class"),
    );
  let card;
  for (const each of drawnAncestors(element).filter((node) => node instanceof Element)) {
    if (shared.has(each) || Element.prototype.matches.call(each, "body, main")) break;
    const text = ownText(each);
    if (text.length > 300 && (card || !shared.size)) break;
    if (text) card = each;
    if (text && isOneOfAKind(each)) break;
  }
  return card ?? (row && ownText(row) ? row : undefined);
}

/** A number would come to mean the next row once this one is deleted. @param {string} label @param {Control[]} twins */
export function labelsApart(label, twins) {
  if (twins.length === 1) return [label];
  const named = twins.slice(0, MOST_NAMED_BY_ROW);
  const shared = sharedBy(twins);
  const rows = named
    .map((button) => recordOf(button, shared))
    .map((record) => (record ? oneLine(ownText(record), 60) : ""));
  const alike = Map.groupBy(rows, (row) => row);
  return twins.map((button, n) => {
    const isEnough = rows[n] && alike.get(rows[n])?.length === 1;
    const said = [
      rows[n],
      ...(isEnough ? [] : [oneLine(sentBy(button)), oneLine(attribute(button, "formaction"))]),
    ].filter(Boolean);
    return said.length ? `${label} (${said.join(", ")})` : label;
  });
}

/** For a form that others are named like, the nodes that hold several of them. @type {WeakMap<HTMLFormElement, Set<Node> | undefined>} */
export const sharedWithTwins = new WeakMap();

/** What tells one row's "Delete" from the next. @param {HTMLFormElement} form */
export function rowOf(form) {
  // The last card of a list has no twin left.
  const record = recordOf(form, sharedWithTwins.get(form) ?? (controlsOf(form).length ? undefined : new Set()));
  return record ? oneLine(`${renderedText(record)}`) : "";
}
