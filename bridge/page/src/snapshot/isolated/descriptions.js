// What the bridge may ask about descriptions and rows. matching.js has the rules.

import { around, attribute, drawnAncestors, within } from "../../dom/isolated/elements.js";
import { describe, listsHolding, matching } from "./matching.js";
import { boxOf } from "./nodes.js";
import { pageTree } from "./page-tree.js";
import { lastingName, nodeFor, numberOf, signatureOf } from "./references.js";

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";

/** Null if the element has gone or changed. @param {number} number @param {string} signature */
export function describeElement(number, signature) {
  const element = nodeFor(number, signature)?.element;
  return element
    ? describe(pageTree().nodes, (node) => node.element === element && signatureOf(node) === signature)
    : null;
}

/** @param {Description} description */
export const elementsMatching = (description) =>
  matching(pageTree().nodes, description).map((node) => [
    numberOf(node.element),
    signatureOf(node),
    node.role,
    lastingName(node),
  ]);

/** A virtual list keeps room for the rows that it has not drawn. @param {Element[]} rows */
function hasUndrawnRows(rows) {
  const scrolls = (/** @type {Node} */ box) =>
    box instanceof Element &&
    /auto|scroll/.test(getComputedStyle(box).overflowY) &&
    box.scrollHeight > box.clientHeight;
  const box =
    /** @type {Element | undefined} */ (drawnAncestors(rows[0]).slice(1).find(scrolls)) ?? document.documentElement;
  const boxes = rows.map(boxOf);
  const drawn =
    boxes.reduce((low, each) => Math.max(low, each.bottom), -Infinity) -
    boxes.reduce((top, each) => Math.min(top, each.top), Infinity);
  const list = around(rows[0], TABLE) ?? rows[0].parentElement ?? box;
  const room = box === document.documentElement ? boxOf(list).height : box.scrollHeight;
  return room - drawn > box.clientHeight;
}

/** By its markup and its geometry, in any language. In doubt it is partial. @param {Element[]} rows */
function isPartial(rows) {
  const counts = [attribute(around(rows[0], TABLE) ?? rows[0], "aria-rowcount"), attribute(rows[0], "aria-setsize")];
  if (counts.some((count) => count && (+count < 0 || +count > rows.length))) return true;
  const pagers = within(document.documentElement, "[rel~=next], [rel~=prev], [class*=pagina i], [class*=pager i]");
  return pagers.some((each) => each.localName === "link" || each.checkVisibility()) || hasUndrawnRows(rows);
}

/** @param {string[]} texts */
export function rowsHolding(texts) {
  const listOf = (/** @type {TreeNode} */ { role, element }) =>
    (role === "row" && around(element, TABLE)) || element.parentNode;
  return listsHolding(pageTree().nodes, texts, listOf).map(({ headers, rows, items }) => ({
    headers,
    rows,
    is_partial: isPartial(items.map(({ element }) => element)),
  }));
}
