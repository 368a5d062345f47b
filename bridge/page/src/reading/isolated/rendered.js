// The document as it is drawn: shadow trees, slots and frames, each in its place.

import { addressOf, attribute, drawnAncestors, everywhere, isShown, treesIn } from "../../dom/isolated/elements.js";
import { isToggle, NOT_FILLED } from "../../forms/isolated/fields.js";
import { stateOf } from "../../forms/isolated/state.js";
import { putOffIn } from "./put-off.js";
import { mayHoldSecret } from "./secrets.js";

/** @param {Element} element @returns {Node[]} */
function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open)
    return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  return [
    ...Reflect.get(
      Node.prototype,
      "childNodes",
      element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : element,
    ),
  ];
}

/** @param {Element} cell */
function hasCellAfter(cell) {
  let next = cell.nextElementSibling;
  while (next && getComputedStyle(next).display === "none") next = next.nextElementSibling;
  return !!next;
}

/** What a person sees in the field. @param {Control} control @param {Element[]} labels */
function fieldText(control, labels) {
  if (isToggle(control)) {
    // A styled box is hidden, and its label stands for it.
    if (![control, ...labels].some(isShown)) return "";
    const mark = stateOf(control) === "true" ? "x" : " ";
    return control.type === "radio" ? `(${mark})` : `[${mark}]`;
  }
  if (!isShown(control)) return "";
  if (NOT_FILLED.includes(control.type))
    return ["submit", "reset", "button"].includes(control.type) ? control.value : "";
  if (mayHoldSecret(control, labels)) return "[not shown]";
  if (!(control instanceof HTMLSelectElement)) return `[${control.value}]`;
  const options = (/** @type {boolean} */ chosen) =>
    [...control.options]
      .filter(({ selected, hidden, label }) => selected === chosen && label && (chosen || !hidden))
      .map(({ label }) => label)
      .join(", ");
  return `[${options(true)}]${options(false) && ` (not chosen: ${options(false)})`}`;
}

/**
 * `innerText` knows nothing of shadow trees, frames, fields and what is put off. It still reads each part that has none.
 * @param {Element} root
 * @param {Map<Element, string>} [framed] the text of each frame that may be read
 * @param {boolean} [links] whether a link's address follows its text
 * @param {boolean} [values] whether fields show what they hold. Not for evidence: filling a form would change the text.
 */
export function renderedText(root, framed = new Map(), links = false, values = false) {
  const fields = new Set(values ? everywhere("input, select, textarea", root) : []);
  // A field's own `labels` searches the whole document.
  const labels = Map.groupBy(
    values ? everywhere("label", root) : [],
    (label) => /** @type {Element} */ (/** @type {HTMLLabelElement} */ (label).control),
  );
  const marked = treesIn(root).flatMap((tree) => [
    ...(tree instanceof ShadowRoot ? [tree.host] : []),
    ...tree.querySelectorAll(links ? "slot, a[href]" : "slot"),
    ...putOffIn(tree),
  ]);
  const mixed = new Set([...marked, ...fields, ...framed.keys()].flatMap(drawnAncestors));
  if (!mixed.size) return root instanceof HTMLElement ? root.innerText : "";

  let [text, breaks, gap, written] = ["", 0, "", 0];
  // Looking at the end of `text` itself would have V8 copy all of it each time.
  let endsInTab = false;
  const write = (/** @type {string} */ more) => {
    if (!more) return;
    text += (text && breaks ? "\n".repeat(breaks) : text && !endsInTab ? gap : "") + more;
    [breaks, gap, endsInTab] = [0, "", more.endsWith("\t")];
    written++;
  };
  const writeWords = (/** @type {string} */ words) => {
    if (words.startsWith(" ")) gap ||= " ";
    write(words.replace(/^ | $/g, ""));
    if (words.endsWith(" ")) gap ||= " ";
  };

  /** @param {Text} node @param {CSSStyleDeclaration} style */
  function visitText({ data }, style) {
    if (style.visibility !== "visible") return;
    if (style.whiteSpaceCollapse === "collapse") writeWords(data.replace(/[ \t\r\n]+/g, " "));
    else write(data);
  }

  /** @param {Element} element */
  function visit(element) {
    const matches = (/** @type {string} */ selector) => Element.prototype.matches.call(element, selector);
    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== "contents" && !fields.has(element) && !element.checkVisibility()) return;
    const held = fields.has(element)
      ? fieldText(/** @type {Control} */ (element), labels.get(element) ?? [])
      : undefined;
    if (held === "") return;
    if (element instanceof HTMLBRElement) return void breaks++;
    const isBlock = framed.has(element) || !/^(none|inline|contents|table-cell|ruby|math)/.test(display);
    const around = element instanceof HTMLParagraphElement ? 2 : +isBlock;
    const before = written;
    breaks = Math.max(breaks, around);
    if (held) {
      writeWords(` ${held} `);
    } else if (framed.has(element)) {
      if (style.visibility === "visible") write(framed.get(element) ?? "");
    } else if (element instanceof HTMLElement && !mixed.has(element) && display !== "contents") {
      writeWords(element.innerText);
    } else if (style.contentVisibility !== "hidden" && !matches("title, desc, style, script")) {
      for (const child of drawnChildren(element)) {
        if (child instanceof Text) visitText(child, style);
        else if (child instanceof Element) visit(child);
      }
    }
    if (links && matches("a[href]") && style.visibility === "visible" && addressOf(element)) {
      const pictured =
        attribute(element, "aria-label") ?? element.querySelector("img")?.alt ?? attribute(element, "title");
      if (written === before) writeWords(` ${pictured ?? ""}`);
      const [owed, spaced] = written === before ? [0, ""] : [breaks, gap];
      [breaks, gap] = [written === before ? breaks : 0, " "];
      write(`<${addressOf(element)}>`);
      [breaks, gap] = [owed, spaced];
    }
    breaks = Math.max(breaks, around);
    if (display === "table-cell" && hasCellAfter(element)) {
      gap = "";
      write("\t");
    }
  }

  visit(root);
  return text;
}

/** @param {boolean} links @param {string[]} texts those of the frames that may be read @param {Element[]} owners their elements
 * @param {boolean} values whether fields show what they hold */
export function pageText(links = false, texts = [], owners = [], values = false) {
  const root = document.body ?? document.documentElement;
  return root ? renderedText(root, new Map(owners.map((owner, n) => [owner, texts[n]])), links, values).trim() : "";
}

/** @param {boolean} links @param {string[]} texts @param {Element[]} owners */
export const readFrame = (links, texts, ...owners) => pageText(links, texts, owners, true).toWellFormed();
