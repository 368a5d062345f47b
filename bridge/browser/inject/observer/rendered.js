// The document as it is drawn: shadow trees, slots and frames, each in its place.

const FRAMES = "iframe, frame, embed, object, fencedframe";

/** `root` and the open shadow trees inside it. @param {Document | Element | ShadowRoot} root @returns {(Document | Element | ShadowRoot)[]} */
function treesIn(root) {
  const hosts = [...(root instanceof Element ? [root] : []), ...root.querySelectorAll("*")];
  return [root, ...hosts.flatMap(({ shadowRoot }) => (shadowRoot instanceof ShadowRoot ? treesIn(shadowRoot) : []))];
}

/** @param {string} selector @param {Document | Element} root */
const everywhere = (selector, root = document) => treesIn(root).flatMap((tree) => [...tree.querySelectorAll(selector)]);

/** The node and all that it is drawn inside of. @param {Node} node */
function lineage(node) {
  const nodes = [];
  // A form's field can be named "parentNode".
  for (let each = /** @type {any} */ (node); each; ) {
    nodes.push(each);
    each = each instanceof ShadowRoot ? each.host : (each instanceof HTMLFormElement ? null : each.assignedSlot) ?? Reflect.get(Node.prototype, "parentNode", each);
  }
  return nodes;
}

/** @param {Element} element @returns {Node[]} */
function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  if (element instanceof HTMLDetailsElement && !element.open) return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  return [...Reflect.get(Node.prototype, "childNodes", element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : element)];
}

/** @param {Element} cell */
function hasCellAfter(cell) {
  let next = cell.nextElementSibling;
  while (next && getComputedStyle(next).display === "none") next = next.nextElementSibling;
  return !!next;
}

/** @param {Element} link */
function addressOf(link) {
  const url = URL.parse(attribute(link, "href") ?? "", link.baseURI);
  if (!url || ["javascript:", "data:"].includes(url.protocol)) return "";
  url.username = url.password = "";
  return url.href.slice(0, 2000);
}

/**
 * `innerText` knows nothing of shadow trees and frames. It still reads each part that has neither.
 * @param {Element} root
 * @param {Map<Element, string>} [framed] the text of each frame that may be read
 * @param {boolean} [links] whether a link's address follows its text
 */
function renderedText(root, framed = new Map(), links = false) {
  const marked = treesIn(root).flatMap((tree) => [
    ...(tree instanceof ShadowRoot ? [tree.host] : []),
    ...tree.querySelectorAll(links ? "slot, a[href]" : "slot"),
  ]);
  const mixed = new Set([...marked, ...framed.keys()].flatMap(lineage));
  if (!mixed.size) return root instanceof HTMLElement ? root.innerText : "";

  let [text, breaks, gap, written] = ["", 0, "", 0];
  const write = (/** @type {string} */ more) => {
    if (!more) return;
    text += (text && breaks ? "\n".repeat(breaks) : text && !text.endsWith("\t") ? gap : "") + more;
    [breaks, gap] = [0, ""];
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
    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== "contents" && !element.checkVisibility()) return;
    if (element instanceof HTMLBRElement) return void breaks++;
    const isBlock = framed.has(element) || !/^(inline|contents|table-cell|ruby|math)/.test(display);
    const around = element instanceof HTMLParagraphElement ? 2 : +isBlock;
    const before = written;
    breaks = Math.max(breaks, around);
    if (framed.has(element)) {
      if (style.visibility === "visible") write(framed.get(element) ?? "");
    } else if (element instanceof HTMLElement && !mixed.has(element) && display !== "contents") {
      writeWords(element.innerText);
    } else if (style.contentVisibility !== "hidden" && !element.matches("title, desc, style, script")) {
      for (const child of drawnChildren(element)) {
        if (child instanceof Text) visitText(child, style);
        else if (child instanceof Element) visit(child);
      }
    }
    if (links && element.matches("a[href]") && style.visibility === "visible" && addressOf(element)) {
      const pictured = attribute(element, "aria-label") ?? element.querySelector("img")?.alt ?? attribute(element, "title");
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
