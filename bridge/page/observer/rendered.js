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

/** `content-visibility: auto` puts off the drawing of what is out of view. @param {Element} element */
function mayBePutOff(element) {
  const isVisible = (options = {}) => Element.prototype.checkVisibility.call(element, options);
  return isVisible() && (!isVisible({ contentVisibilityAuto: true }) || getComputedStyle(element).contentVisibility === "auto");
}

const SECRET_WORDS = new RegExp(
  "pass ?(word|wd|phrase|code)|\\b(pass|pwd?|pin|t?otp|2fa|mfa|cv[vc]|csc|ssn|secret|token)\\d?\\b|\\b(card|cc) ?(num|no\\b)|credit ?card" +
    "|\\b(api|access|private) ?key|\\b(one ?time|security|verification|confirmation|auth\\w*|recovery|backup|sms) ?code",
);

/** By its length and its check digit. @param {string} value */
function isCardNumber(value) {
  const digits = value.replace(/[ -]/g, "");
  if (!/^\d{13,19}$/.test(digits)) return false;
  return [...digits].reverse().reduce((sum, digit, n) => sum + (n % 2 ? +"0246813579"[+digit] : +digit), 0) % 10 === 0;
}

/** Few sites mark their secrets, and a "show password" button takes the mark away. @param {Control} control @param {Element[]} labels */
function mayHoldSecret(control, labels) {
  if (isSecret(control) || isPassword(control) || /cc-exp/.test(control.autocomplete)) return true;
  if (control instanceof HTMLSelectElement) return false;
  if (control.form && hadPassword.has(control.form) && !within(control.form, "[type=password]").length) return true;
  const words = wordsOf(control.name, control.id, ariaName(control), attribute(control, "placeholder"), ...labels.map(({ textContent }) => textContent));
  // A one-time code often has a box for each digit.
  const isCode = control.maxLength === 1 || (/\bcode\b/.test(words) && !/zip|post/.test(words) && /^[\d -]{4,9}$/.test(control.value));
  const isMasked = getComputedStyle(control).getPropertyValue("-webkit-text-security") !== "none";
  return isCode || isMasked || SECRET_WORDS.test(words) || isCardNumber(control.value);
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
  if (NOT_FILLED.includes(control.type)) return ["submit", "reset", "button"].includes(control.type) ? control.value : "";
  if (mayHoldSecret(control, labels)) return "[not shown]";
  if (!(control instanceof HTMLSelectElement)) return `[${control.value}]`;
  const options = (/** @type {boolean} */ chosen) =>
    [...control.options].filter(({ selected, hidden, label }) => selected === chosen && label && (chosen || !hidden)).map(({ label }) => label).join(", ");
  return `[${options(true)}]${options(false) && ` (not chosen: ${options(false)})`}`;
}

/**
 * `innerText` knows nothing of shadow trees, frames, fields and what is put off. It still reads each part that has none.
 * @param {Element} root
 * @param {Map<Element, string>} [framed] the text of each frame that may be read
 * @param {boolean} [links] whether a link's address follows its text
 * @param {boolean} [values] whether fields show what they hold. Not for evidence: filling a form would change the text.
 */
function renderedText(root, framed = new Map(), links = false, values = false) {
  const fields = new Set(values ? everywhere("input, select, textarea", root) : []);
  // A field's own `labels` searches the whole document.
  const labels = Map.groupBy(values ? everywhere("label", root) : [], (label) => /** @type {Element} */ (/** @type {HTMLLabelElement} */ (label).control));
  const marked = treesIn(root).flatMap((tree) => [
    ...(tree instanceof ShadowRoot ? [tree.host] : []),
    ...tree.querySelectorAll(links ? "slot, a[href]" : "slot"),
    ...[...(tree instanceof Element ? [tree] : []), ...tree.querySelectorAll("*")].filter(mayBePutOff),
  ]);
  const mixed = new Set([...marked, ...fields, ...framed.keys()].flatMap(lineage));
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
    const matches = (/** @type {string} */ selector) => Element.prototype.matches.call(element, selector);
    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== "contents" && !fields.has(element) && !element.checkVisibility()) return;
    const held = fields.has(element) ? fieldText(/** @type {Control} */ (element), labels.get(element) ?? []) : undefined;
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
