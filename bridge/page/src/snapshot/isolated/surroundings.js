// What is around an element, by what a person sees. bridge/saved/ decides which of that tells it from others.

import { pathTo } from "./paths.js";
import { CELLS, DIALOGS, FILLED } from "./roles.js";
import { textIn } from "./shaping.js";

const SECTIONS = new Set(
  "form group region navigation banner contentinfo complementary tabpanel toolbar menu listbox table grid".split(" "),
);
const [LONGEST_TEXT, MOST_TEXTS] = [2000, 100];

/** A text that was cut ends in a sign that keeps it from passing for a whole one. @param {string} text */
export const cut = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text).toWellFormed();

/** The node and all in it, apart from the rows or items of an inner list of its own kind. @param {TreeNode} node @returns {TreeNode[]} */
export function partsOf(node, outer = node) {
  const own = node.children.filter((child) => !(child.isItem && outer.isItem && child.role === outer.role));
  return [node, ...own.flatMap((child) => partsOf(child, outer))];
}

/** The pieces of text that a node has itself. @param {TreeNode} node */
export const wordsOf = (node) => (node.isGuessed || !node.name ? [] : (node.pieces ?? [node.name]));

/** A name, and then its pieces if it has several. @param {TreeNode} node */
const ownTexts = (node) => (node.pieces ? [node.name, ...node.pieces] : wordsOf(node));

/** @param {TreeNode} node */
export const textsIn = (node) => partsOf(node).flatMap(ownTexts).slice(0, MOST_TEXTS).map(cut);

/** For each of `textsIn` a row or a card: its column, its path, and which text of that path it is. @param {TreeNode} node @param {string[]} headers */
function slotsIn(node, headers) {
  const columns = new Map(
    node.role === "row"
      ? node.children.flatMap((cell, n) => partsOf(cell, node).map((part) => [part, headers[n] || `${n + 1}`]))
      : [],
  );
  /** @type {Map<string, number>} */
  const counts = new Map();
  return partsOf(node)
    .slice(0, 4 * MOST_TEXTS)
    .flatMap((part) =>
      ownTexts(part).map(() => {
        const slot = [columns.get(part), pathTo(part.element, node.element)].filter(Boolean).join(": ");
        const nth = counts.set(slot, (counts.get(slot) ?? 0) + 1).get(slot);
        return nth === 1 ? slot : `${slot} (${nth})`;
      }),
    )
    .slice(0, MOST_TEXTS);
}

/** A row has a text for each cell, and a card or a dialog one for each thing in it. @param {TreeNode} node */
export function cellsOf(node) {
  const own = new Set(partsOf(node));
  /** @param {TreeNode} part @returns {string} */
  const said = (part) =>
    own.has(part) ? [part.isGuessed ? "" : part.name, ...part.children.map(said)].filter(Boolean).join(" ") : "";
  const texts = node.children.slice(0, MOST_TEXTS).map(said);
  return (node.role === "row" ? texts : [node.name, ...texts].filter(Boolean)).map(cut);
}

/** Below a table's head, a lone header is a label with no value, or the title of a group. @param {TreeNode} node */
export function isHeaderRow({ element, children }) {
  const headers = children.filter(({ role }) => role === "columnheader").length;
  const isBelowTheHead = element?.matches("tr ~ tr:not(thead > *), :is(thead, tbody) ~ :is(tbody, tfoot) > tr");
  if (!headers || (isBelowTheHead && headers === 1)) return false;
  return children.every((each) => each.role === "columnheader" || (CELLS.has(each.role) && !textIn(each)));
}

/** A row or a card is known by its cells, and any other clickable box by its words. @param {TreeNode} node */
export const nameOf = (node) =>
  node.isItem || DIALOGS.has(node.role) ? "" : node.name || (node.isClickable ? textIn(node) : "");

/** @param {TreeNode} node */
function kindOf({ role, isItem }) {
  if (DIALOGS.has(role)) return "dialog";
  if (isItem) return role === "row" ? "row" : "card";
  return role === "heading" ? "heading" : SECTIONS.has(role) ? "section" : "";
}

/** @param {Place} place */
export function aroundOf({ node, headerRow, isLone }) {
  const kind = kindOf(node);
  if (kind === "section") return { kind, cells: [cut(node.name || node.role)] };
  if (kind === "heading") return { kind, cells: [cut(textIn(node))], texts: textsIn(node) };
  const [cells, headers] = [cellsOf(node), headerRow && kind === "row" ? cellsOf(headerRow) : []];
  return {
    kind,
    cells: kind === "dialog" ? [] : cells,
    headers: headers.length === cells.length ? headers : [],
    is_lone: isLone,
    slots: kind === "dialog" ? [] : slotsIn(node, headers.length === cells.length ? headers : []),
    texts: textsIn(node),
    values: partsOf(node).flatMap(({ role, value }) => (FILLED.has(role) && value ? [cut(value)] : [])),
  };
}

/** The header above a cell, or above what is in one. @param {Place} place */
export function columnOf({ node, around: [row] }) {
  if (!row?.headerRow) return "";
  const [headers, cells] = [cellsOf(row.headerRow), row.node.children];
  return (headers.length === cells.length && headers[cells.findIndex((cell) => partsOf(cell).includes(node))]) || "";
}

/** @param {TreeNode} one @param {TreeNode} other */
const areAlike = (one, other) =>
  other.role === one.role &&
  one.children.filter(({ role }) => other.children.some((each) => each.role === role)).length >=
    one.children.length - 1 &&
  one.children[0]?.role === other.children[0]?.role;

/** Every node, in the order of the page, with what it is in. @param {TreeNode[]} nodes */
export function placesOf(nodes) {
  /** @type {Place[]} */
  const places = [];
  /** @type {Place | undefined} */
  let heading;
  /** @param {TreeNode[]} these @param {Place[]} outer @param {{headerRow?: TreeNode}} table */
  function visit(these, outer, table) {
    for (const node of these) {
      const kind = kindOf(node);
      const isLone = node.role === "item" && !these.some((other) => other !== node && areAlike(node, other));
      /** @type {Place} */
      const place = { node, around: outer, heading, headerRow: table.headerRow, isLone };
      if (kind === "row" && isHeaderRow(node)) [table.headerRow, place.headerRow] = [node, undefined];
      const inner = kind && kind !== "heading" ? [place, ...outer] : outer;
      if (node.isItem || kind === "dialog") place.around = inner;
      places.push(place);
      const before = heading;
      if (kind === "heading") heading = place;
      visit(node.children, inner, ["table", "grid", "treegrid"].includes(node.role) ? {} : table);
      // What comes after a card or a dialog is not under a heading inside it.
      if (node.isItem || kind === "dialog") heading = before;
    }
  }
  visit(nodes, [], {});
  return places;
}
