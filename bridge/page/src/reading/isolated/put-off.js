// `content-visibility: auto` puts off the drawing of what is out of view, and `innerText` then leaves that out.

import { treesIn } from "../../dom/isolated/elements.js";

/** With more elements than this, reading the style sheets is quicker than asking each element. */
const MANY_ELEMENTS = 3000;

/** @type {WeakMap<CSSStyleSheet, {rules: number, answer: boolean}>} */
const sheets = new WeakMap();

/** Also true of a sheet that cannot be read. @param {CSSStyleSheet} sheet */
function mayPutOff(sheet) {
  try {
    const { cssRules } = sheet;
    if (sheets.get(sheet)?.rules !== cssRules.length) {
      const answer = [...cssRules].some(({ cssText }) => /content-visibility|^@import/.test(cssText));
      sheets.set(sheet, { rules: cssRules.length, answer });
    }
    return !!sheets.get(sheet)?.answer;
  } catch {
    return true;
  }
}

const isUsedInTheDocument = () =>
  /** @type {(Document | ShadowRoot)[]} */ (treesIn(document)).some(
    (tree) =>
      tree.querySelector("[style*=content-visibility]") ||
      [...tree.styleSheets, ...tree.adoptedStyleSheets].some(mayPutOff),
  );

/** @param {Element} element */
function mayBePutOff(element) {
  const isVisible = (options = {}) => Element.prototype.checkVisibility.call(element, options);
  return (
    isVisible() &&
    (!isVisible({ contentVisibilityAuto: true }) || getComputedStyle(element).contentVisibility === "auto")
  );
}

/** @param {Document | Element | ShadowRoot} tree */
export function putOffIn(tree) {
  const inside = tree.querySelectorAll("*");
  if (inside.length > MANY_ELEMENTS && !isUsedInTheDocument()) return [];
  return [...(tree instanceof Element ? [tree] : []), ...inside].filter(mayBePutOff);
}
