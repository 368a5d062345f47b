// Menus and buttons that a style shows only under the pointer. A tool has to point at the same place to get them.

import { drawnAncestors } from "../../dom/isolated/elements.js";

/** The selectors of the rules that show something. @param {CSSStyleSheet | CSSRule} holder @returns {string[]} */
function showingSelectors(holder, outer = ":scope") {
  if (holder instanceof CSSMediaRule && !matchMedia(holder.conditionText).matches) return [];
  const { selectorText, style, styleSheet } = /** @type {CSSStyleRule & CSSImportRule} */ (holder);
  const selector = selectorText?.replace(/(?<!\\)&/g, `:is(${outer})`) ?? outer;
  const shows = !!style && ((!!style.display && style.display !== "none") || style.visibility === "visible");
  return [
    ...(shows && selector.includes(":hover") ? [selector] : []),
    ...rulesIn(styleSheet ?? holder).flatMap((rule) => showingSelectors(rule, selector)),
  ];
}

/** @param {any} holder @returns {CSSRule[]} */
function rulesIn(holder) {
  try {
    return [...(holder.cssRules ?? [])];
  } catch {
    return []; // Another origin's sheet.
  }
}

/** The element or those around it that show only because of the pointer, the outermost first. @param {Element} element */
export function shownByHovering(element) {
  const outwards = drawnAncestors(element);
  const sheets = outwards.flatMap((each) =>
    each instanceof Document || each instanceof ShadowRoot ? [...each.styleSheets, ...each.adoptedStyleSheets] : [],
  );
  const selectors = sheets.flatMap((sheet) => showingSelectors(sheet));
  const needsThePointer = (/** @type {Element} */ each, /** @type {string} */ selector) => {
    const matches = (/** @type {string} */ one) => Element.prototype.matches.call(each, one);
    return matches(selector) && !matches(selector.replace(/(?<!\\):hover/g, ":not(*)"));
  };
  return outwards
    .filter((each) => each instanceof Element && selectors.some((selector) => needsThePointer(each, selector)))
    .reverse();
}
