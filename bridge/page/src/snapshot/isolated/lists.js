// The tables and other repeated structures of a page, for `PageList` in bridge/saved/recording.py.

import { around, attribute, drawnAncestors, within } from "../../dom/isolated/elements.js";
import { boxOf } from "./nodes.js";
import { pageTree } from "./page-tree.js";
import { pathTo } from "./paths.js";
import { FILLED } from "./roles.js";
import { everyNode } from "./shaping.js";
import { cellsOf, cut, isHeaderRow, partsOf, wordsOf } from "./surroundings.js";

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";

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

/** Django's admin keeps the pager of a list that has one page, with only the number of rows in it. @param {Element} pager @param {number} rows */
const onlyCounts = (pager, rows) =>
  !pager.matches("a, button") &&
  !within(pager, "a, button, select, li").length &&
  pager.textContent.match(/\d+/g)?.join() === `${rows}`;

/** By its markup and its geometry, in any language. In doubt it is partial. @param {Element[]} rows */
function isPartial(rows) {
  const counts = [attribute(around(rows[0], TABLE) ?? rows[0], "aria-rowcount"), attribute(rows[0], "aria-setsize")];
  if (counts.some((count) => count && (+count < 0 || +count > rows.length))) return true;
  const pagers = within(document.documentElement, "[rel~=next], [rel~=prev], [class*=pagina i], [class*=pager i]");
  const leadsOn = (/** @type {Element} */ each) => each.checkVisibility() && !onlyCounts(each, rows.length);
  return pagers.some((each) => each.localName === "link" || leadsOn(each)) || hasUndrawnRows(rows);
}

/** A row's own class often gives its state. @param {Element} row */
const pathOfRow = (row) =>
  row.matches("tr, li") ? pathTo(row, document.body).replace(/\.\S*$/, "") : pathTo(row, document.body);

/** @param {TreeNode[]} nodes @param {Element} row @param {number} cell */
const piecesIn = (nodes, row, cell) =>
  nodes.flatMap((node) =>
    (FILLED.has(node.role) ? [node.value].filter(Boolean) : wordsOf(node)).map((text) => [
      cut(text),
      pathTo(node.element, row),
      cell,
    ]),
  );

/** @param {TreeNode} node */
function itemOf(node) {
  if (node.role !== "row") return [[], piecesIn(partsOf(node), node.element, 0)];
  const pieces = node.children.flatMap((cell, n) => piecesIn([...everyNode([cell])], cell.element, n + 1));
  return [cellsOf(node), pieces];
}

/** A snapshot takes a box for a card only beside another like it, and a list may have only one. @param {TreeNode[]} nodes @param {string} path */
function loneCards(nodes, path) {
  const depth = path.split(" ").length;
  const boxAround = (/** @type {TreeNode} */ { element }) => {
    const inwards = drawnAncestors(element)
      .filter((each) => each instanceof Element)
      .reverse();
    return inwards[inwards.indexOf(document.body) + depth];
  };
  return [...Map.groupBy(everyNode(nodes), boxAround)]
    .filter(([box, inside]) => box && pathOfRow(box) === path && !inside.some((n) => n.isItem && n.element === box))
    .map(([box, inside]) => ({ element: box, item: () => [[], piecesIn(inside, box, 0)], header: undefined }));
}

/**
 * A snapshot shows a row that is one link as just that link. Beside other rows it is one of them. By themselves, such
 * links make a list if they are cards with several texts, and not a menu or a part of some row.
 * @param {TreeNode[]} nodes @param {TreeNode[]} rows
 */
function rowsOfOneLink(nodes, rows) {
  const paths = new Set(rows.map(({ element }) => pathOfRow(element)));
  const inRows = new Set(everyNode(rows));
  return [...everyNode(nodes)].flatMap((node) => {
    if (!node.usable || node.isItem || !(node.aloneIn || (node.role === "link" && node.madeOf))) return [];
    const element = node.aloneIn ?? node.element;
    const parts = paths.has(pathOfRow(element)) ? [node] : inRows.has(node) ? undefined : node.madeOf;
    return parts ? [{ element, item: () => [[], piecesIn([...everyNode(parts)], element, 0)], header: undefined }] : [];
  });
}

const inPageOrder = (/** @type {Element} */ one, /** @type {Element} */ other) =>
  one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

/** As JSON. `path` is that of a list which is being looked for, if one is. @param {string} path */
export function listsOnPage(path) {
  const { nodes } = pageTree();
  const shownRows = [...everyNode(nodes)].filter((node) => node.isItem && !around(node.element, "tfoot"));
  const items = shownRows.map((node) => ({
    element: node.element,
    item: () => itemOf(node),
    header: node.role === "row" && isHeaderRow(node) ? cellsOf(node) : undefined,
  }));
  const links = rowsOfOneLink(nodes, shownRows);
  const taken = new Set(links.map(({ element }) => element));
  const lone = path ? loneCards(nodes, path).filter(({ element }) => !taken.has(element)) : [];
  const lists = Map.groupBy(
    [...items, ...links, ...lone],
    ({ element }) => (element.matches("tr, [role=row]") && around(element, TABLE)) || pathOfRow(element),
  );
  return JSON.stringify(
    [...lists.values()].map((all) => {
      const rows = all.filter(({ header }) => !header);
      if (rows.some(({ element }) => taken.has(element))) rows.sort((a, b) => inPageOrder(a.element, b.element));
      const elements = (rows.length ? rows : all).map(({ element }) => element);
      return {
        path: pathOfRow(elements[0]),
        headers: all.findLast(({ header }) => header)?.header ?? [],
        items: rows.slice(0, LIMITS.rows).map(({ item }) => item()),
        is_partial: rows.length > LIMITS.rows || (rows.length > 0 && isPartial(elements)),
      };
    }),
  );
}
