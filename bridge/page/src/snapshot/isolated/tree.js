// Walks the document as it is drawn, and keeps what can be read or used.

import { attribute, FRAMES } from "../../dom/isolated/elements.js";
import { isEditorsInput } from "./fields.js";
import { tidy } from "./hints.js";
import { listenedTo } from "./listeners.js";
import { FIRST_ROWS } from "./long-lists.js";
import { attributesOf, forgetLabels, givenName } from "./names.js";
import { asContainer, asControl, asField, asLabel, boxOf } from "./nodes.js";
import { DIALOGS, FILLED, PRESSED, roleOf } from "./roles.js";

const SKIPPED = new Set([
  "script",
  "style",
  "template",
  "noscript",
  "head",
  "title",
  "desc",
  "defs",
  "symbol",
  "metadata",
]);
const FRAME_TAGS = new Set(FRAMES.split(", "));
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const HANDLERS = ["onclick", "ondblclick", "oncontextmenu", "onmousedown", "ondrop"];
const INVITING_CURSORS = new Set(["pointer", "move", "grab", "crosshair"]);
const ONLY_PUNCTUATION = /^[\s.,:;|·•()/*]*$/;
/** In pixels. Text that is placed this far outside the page is there to be measured or read aloud. */
const OFF_THE_PAGE = -900;

/** A form's field can hide any member of the form by its name. @param {Node} node @param {string} name */
const member = (node, name) => Reflect.get(Node.prototype, name, node);

/** @param {Element} element @param {string} tag @returns {Node[]} */
function drawnChildren(element, tag) {
  if (tag === "slot" && element instanceof HTMLSlotElement && element.assignedNodes().length)
    return element.assignedNodes();
  const holder = tag !== "form" && element.shadowRoot ? element.shadowRoot : element;
  const children = [];
  for (let child = tag === "form" ? member(holder, "firstChild") : holder.firstChild; child; ) {
    children.push(child);
    child = child instanceof HTMLFormElement ? member(child, "nextSibling") : child.nextSibling;
  }
  if (tag !== "details" || attribute(element, "open") !== null) return children;
  return children.filter((child) => child.localName === "summary");
}

/** Where a box that scrolls has more than it shows. @param {Element} box */
export function scrollStates(box) {
  const [above, below] = [box.scrollTop, box.scrollHeight - box.clientHeight - box.scrollTop];
  return [...(above > 8 ? ["more above"] : []), ...(below > 8 ? ["more below"] : [])];
}

export class Walk {
  /** The positioned elements that were passed, any of which may cover others. @type {Layer[]} */
  layers = [];
  /** Whether rows of a long list were passed over. */
  isAbridged = false;
  #chooseRows;
  /** The text that the next piece of text continues. @type {TreeNode | null} */
  #run = null;
  /** The input of a code editor, until the walk has left the editor's box. @type {TreeNode | null} */
  #editor = null;

  /** @param {RowChoice} [chooseRows] */
  constructor(chooseRows) {
    this.#chooseRows = chooseRows;
  }

  /** @param {Element} root */
  nodesOf(root) {
    forgetLabels();
    /** @type {TreeNode[]} */
    const nodes = [];
    const cursor = root.parentElement ? getComputedStyle(root.parentElement).cursor : "auto";
    this.#visit(root, { cursor, layer: null, repeat: 0, isMuted: false, isInControl: false }, nodes);
    this.#endRun(nodes);
    return nodes;
  }

  /** @param {string} role @param {Element} element @param {Surroundings} around @returns {TreeNode} */
  #node(role, element, { layer, repeat }) {
    return {
      role,
      name: "",
      element,
      states: [],
      value: "",
      children: [],
      usable: false,
      isClickable: false,
      isGuessed: false,
      isItem: false,
      layer,
      repeat,
    };
  }

  /** @param {string} text @param {Element} parent @param {Surroundings} around @param {TreeNode[]} into */
  #write(text, parent, around, into) {
    if (this.#run) {
      // A style often parts two elements whose words would otherwise run together.
      const isNewWord =
        this.#run.element !== parent && /^\p{Lu}/u.test(text) && /\p{Ll}/u.test(this.#run.name.slice(-1));
      this.#run.name += isNewWord ? ` ${text}` : text;
      if (!text.trim()) return;
      while (!Node.prototype.contains.call(this.#run.element, parent) && member(this.#run.element, "parentElement")) {
        this.#run.element = member(this.#run.element, "parentElement");
      }
    } else if (text.trim()) {
      this.#run = this.#node("text", parent, around);
      this.#run.name = text;
      into.push(this.#run);
    }
  }

  /** @param {TreeNode[]} into the list that the text is the last of */
  #endRun(into) {
    if (!this.#run) return;
    this.#run.name = tidy(this.#run.name);
    if (ONLY_PUNCTUATION.test(this.#run.name)) into.pop();
    this.#run = null;
  }

  /** @param {Element} element @param {string} tag @param {Surroundings} around @param {boolean} isVisible @param {TreeNode[]} into */
  #visitChildren(element, tag, around, isVisible, into) {
    let [count, lastTag] = [0, ""];
    const all = drawnChildren(element, tag);
    const { children, total } = (all.length > FIRST_ROWS && this.#chooseRows?.(element, all)) || { children: all };
    if (total) {
      this.#endRun(into);
      this.isAbridged = true;
      into.push({ ...this.#node("list", element, around), states: [`${total} rows`] });
    }
    for (const child of children) {
      if (child instanceof Text) {
        if (isVisible && !around.isMuted) this.#write(child.data, element, around, into);
      } else if (child instanceof Element) {
        const [before, childTag] = [into.length, child.localName];
        if (childTag !== lastTag) count = 0;
        this.#visit(child, count > around.repeat ? { ...around, repeat: count } : around, into);
        if (into.length > before) [count, lastTag] = [count + 1, childTag];
      }
    }
  }

  /** @param {Element} element @param {Surroundings} outer @param {TreeNode[]} into */
  #visit(element, outer, into) {
    const tag = element instanceof HTMLFormElement ? "form" : element.localName;
    if (SKIPPED.has(tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    // Lumino 2 hides the panels of other tabs in this way. Their empty boxes would pass for buttons and overlays.
    if (style.contentVisibility === "hidden" && style.opacity === "0") return;
    if (tag === "br") return void this.#write(" ", element, outer, into);
    const attributes = attributesOf(element);
    if ("inert" in attributes || attributes.hidden === "until-found") return;
    const { cursor, position, overflowY } = style;
    const isVisible = style.visibility === "visible";
    const listens = listenedTo.has(element) || HANDLERS.some((name) => name in attributes);
    const invites = (cursor !== outer.cursor && INVITING_CURSORS.has(cursor)) || attributes.draggable === "true";
    const isClickable = isVisible && tag !== "body" && tag !== "html" && (listens || (invites && !outer.isInControl));
    // An icon is often hidden from screen readers even where it is all there is to click.
    const isIcon = isClickable && !outer.isInControl && element.childElementCount < 4;
    if (attributes["aria-hidden"] === "true" && !isIcon && !isInUse(element, attributes)) return;
    const clips =
      overflowY !== "visible" && display !== "inline" && display !== "contents" && tag !== "body" && tag !== "html";
    if (clips && !FIELD_TAGS.has(tag) && isCollapsed(element)) return;

    let around = cursor === outer.cursor ? outer : { ...outer, cursor };
    if (position !== "static") {
      around = { ...around, layer: { element, position, outer: outer.layer } };
      this.layers.push(/** @type {Layer} */ (around.layer));
      const isAside = () => Math.min(Number.parseFloat(style.top), Number.parseFloat(style.left)) < OFF_THE_PAGE;
      if (position === "absolute" && !outer.isInControl && !element.firstElementChild && isAside())
        around.isMuted = true;
    }
    const role = FRAME_TAGS.has(tag) ? "iframe" : roleOf(element, tag, attributes);
    const control = element instanceof HTMLLabelElement ? /** @type {Control | null} */ (element.control) : null;
    const isBlock =
      (!display.startsWith("inline") && display !== "contents") || (element instanceof SVGElement && tag !== "tspan");
    if (!role && !isBlock && !isClickable && !control && !attributes["aria-label"]) {
      const gap = display === "inline" || display === "contents" ? "" : " ";
      this.#write(gap, element, around, into);
      this.#visitChildren(element, tag, around, isVisible, into);
      return this.#write(gap, element, around, into);
    }

    this.#endRun(into);
    const node = this.#node(role, element, around);
    if (role === "iframe" || FIELD_TAGS.has(tag)) {
      if (!isVisible) return;
      if (role === "iframe") node.name = givenName(element, attributes) || tidy(attributes.title);
      else if (isEditorsInput(asField(node, attributes).element, style)) this.#editor = node;
      into.push(node);
      return;
    }
    const isControl = PRESSED.has(role) || FILLED.has(role);
    if (isControl) around = { ...around, isInControl: true, isMuted: false };
    // A label's words are in the name of its field.
    else if (control && !control.matches("[aria-label], [aria-labelledby], button"))
      around = { ...around, isMuted: true };
    const editorBefore = this.#editor;
    if (style.contentVisibility !== "hidden" && role !== "canvas" && !(role === "textbox" && isVisible)) {
      this.#visitChildren(element, tag, around, isVisible, node.children);
      this.#endRun(node.children);
    }
    if (this.#editor && !editorBefore && element.clientHeight >= 15 && element.clientWidth >= 50) {
      into.push(this.#codeEditor(this.#editor, element));
      return;
    }
    if (clips && overflowY !== "hidden" && overflowY !== "clip") node.states.push(...scrollStates(element));

    let nodes = node.children;
    if (isVisible && control && !attributes["aria-label"]) nodes = asLabel(node, control, around.isMuted);
    else if (isVisible && isControl) nodes = [asControl(node, attributes, style)];
    else if (isVisible) nodes = asContainer(node, tag, attributes, isClickable && (invites ? "invites" : "listens"));
    if (isVisible && role === "textbox" && isEditorsInput(element, style)) this.#editor = node;
    for (const each of nodes) into.push(each);
  }

  /** @param {TreeNode} input @param {Element} box */
  #codeEditor(input, box) {
    this.#editor = null;
    const text = /** @type {HTMLElement} */ (box).innerText?.trim() ?? "";
    if (!input.states.includes("value not shown")) input.value = text.replaceAll("\u00a0", " ");
    if (input.isGuessed) input.name = "editor";
    return input;
  }
}

/** Pages often leave `aria-hidden` on a dialog that they have opened. @param {Element} element @param {Attributes} attributes */
const isInUse = (element, attributes) =>
  DIALOGS.has(attributes.role ?? "") && Node.prototype.contains.call(element, document.activeElement);

/** Whether a box with no size clips all that is in it. A code editor keeps its input in such a box. @param {Element} element */
function isCollapsed(element) {
  const { width, height } = boxOf(element);
  const clipsAll = (!height && element.scrollHeight > 0) || (!width && element.scrollWidth > 0);
  return clipsAll && !Element.prototype.querySelector.call(element, ":scope > textarea");
}
