// Which rows of a long list are worth a look. Walking 10,000 of them would take a second for each act.

import { drawnAncestors } from "../../dom/isolated/elements.js";

/** A list is followed from this length on, and that many of its first rows are always looked at. */
export const FIRST_ROWS = 100;
const LONGEST_WALKED = 500;
/** Of one batch of changes. A page that draws the whole list anew has changed its first rows too. */
const MOST_CHANGED = 50;

/** The rows that have been looked at, have changed or have been acted on. @type {WeakSet<Node>} */
const watched = new WeakSet();
/** @type {WeakSet<Node>} */
const lists = new WeakSet();

const changes = new MutationObserver((records) => {
  const changed = records.flatMap(({ target, addedNodes }) => (lists.has(target) ? [...addedNodes] : [target]));
  changed.slice(0, MOST_CHANGED).forEach(watchRowOf);
});

/** @param {Node} node */
export function watchRowOf(node) {
  drawnAncestors(node).forEach((each, n, all) => void (lists.has(all[n + 1]) && watched.add(each)));
}

/** @param {Node[]} children @returns {Element[]} */
const rowsAmong = (children) => {
  const rows = children.filter((child) => child instanceof Element);
  const isInline = (/** @type {Element} */ row) => /^(inline|contents)$/.test(getComputedStyle(row).display);
  return rows.length <= FIRST_ROWS || isInline(rows[0]) ? [] : rows;
};

/** The first rows that are shown, and the watched ones. @type {RowChoice} */
export function watchedRows(list, children) {
  const rows = rowsAmong(children);
  if (!rows.length) return { children };
  if (!lists.has(list))
    changes.observe(list, { childList: true, characterData: true, attributes: true, subtree: true });
  lists.add(list);
  const shown = rows.filter((row) => Element.prototype.checkVisibility.call(row));
  for (const row of rows.length > LONGEST_WALKED ? shown.slice(0, FIRST_ROWS) : rows) watched.add(row);
  const chosen = children.filter((child) => !(child instanceof Element) || watched.has(child));
  return chosen.length < children.length ? { children: chosen, total: shown.length } : { children };
}

/** The rows that could have one of the texts, in their markup or in a field. @param {string} find @returns {RowChoice} */
export function rowsThatMayHave(find) {
  const texts = find.split("|").map((text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
  // The markup does not tell what a field holds, or what is in a custom element or a frame.
  const opaque = /<(input|select|textarea|slot|iframe|\w+-)/;
  const mayHave = (/** @type {Element} */ row) => {
    const all = `${row.outerHTML} ${row.textContent}`.toLowerCase();
    return !!row.shadowRoot || texts.some((words) => words.every((word) => all.includes(word))) || opaque.test(all);
  };
  return (_, children) =>
    rowsAmong(children).length > LONGEST_WALKED
      ? { children: children.filter((child) => !(child instanceof Element) || mayHave(child)) }
      : { children };
}
