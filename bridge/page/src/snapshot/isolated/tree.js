// Walks the document as it is drawn, and keeps what can be read or used.

import { attribute, FRAMES, isShown, rootOf } from "../../dom/isolated/elements.js";
import { describeField, isEditorsInput } from "./fields.js";
import { tidy, tooltipIn } from "./hints.js";
import { listenedTo } from "./listeners.js";
import { attributesOf, givenName, nameInMarkup, pictureName } from "./names.js";
import { CELLS, CONTAINERS, DIALOGS, FILLED, PRESSED, roleOf, statesOf } from "./roles.js";
import { isPlain, wordsAndParts } from "./shaping.js";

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
/** A repeated box with more nodes than this is a part of the layout, and no card. */
const MOST_IN_A_CARD = 15;
/** In pixels. A smaller picture is an icon, and no surface to draw or drop on. */
const SMALLEST_SURFACE = 150;

/** A form's field can hide any member of the form by its name. @param {Node} node @param {string} name */
const member = (node, name) => Reflect.get(name === "localName" ? Element.prototype : Node.prototype, name, node);

/** @param {Element} element @param {string} tag @returns {Iterable<Node>} */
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

/** @param {Element} element */
const boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);

/** @param {Element} element @param {string} tag @param {Attributes} attributes */
function isRepeated(element, tag, attributes) {
  const kind = attributes.class?.trim().split(/\s/)[0];
  const isAlike = (/** @type {Element | null} */ other) =>
    other?.localName === tag && attribute(other, "class")?.trim().split(/\s/)[0] === kind;
  return isAlike(element.previousElementSibling) || isAlike(element.nextElementSibling);
}

/** Where a box that scrolls has more than it shows. @param {Element} box */
export function scrollStates(box) {
  const [above, below] = [box.scrollTop, box.scrollHeight - box.clientHeight - box.scrollTop];
  return [...(above > 8 ? ["more above"] : []), ...(below > 8 ? ["more below"] : [])];
}

export class Walk {
  /** The positioned elements that were passed, any of which may cover others. @type {Layer[]} */
  layers = [];
  /** @type {Map<Node, Map<Element | null, Element[]>>} */
  #labels = new Map();
  /** The text that the next piece of text continues. @type {TreeNode | null} */
  #run = null;
  /** The input of a code editor, until the walk has left the editor's box. @type {TreeNode | null} */
  #editor = null;

  /** @param {Element} root */
  nodesOf(root) {
    /** @type {TreeNode[]} */
    const nodes = [];
    const cursor = root.parentElement ? getComputedStyle(root.parentElement).cursor : "auto";
    this.#visit(root, { cursor, layer: null, repeat: 0, isMuted: false, isInControl: false }, nodes);
    this.#endRun(nodes);
    return nodes;
  }

  /** A field's own `labels` searches the whole document. @param {Element} element */
  #labelsOf(element) {
    const root = rootOf(element);
    if (!this.#labels.has(root))
      this.#labels.set(
        root,
        Map.groupBy(root.querySelectorAll("label"), (each) => each.control),
      );
    return this.#labels.get(root)?.get(element) ?? [];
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
      isGuessed: false,
      isItem: false,
      layer,
      repeat,
    };
  }

  /** @param {string} text @param {Element} parent @param {Surroundings} around @param {TreeNode[]} into */
  #write(text, parent, around, into) {
    if (this.#run) {
      this.#run.name += text;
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
    for (const child of drawnChildren(element, tag)) {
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
    if (tag === "br") return void this.#write(" ", element, outer, into);
    const attributes = attributesOf(element);
    if ("inert" in attributes || attributes.hidden === "until-found") return;
    const { cursor, position, overflowY } = style;
    const isVisible = style.visibility === "visible";
    const listens = listenedTo.has(element) || HANDLERS.some((name) => name in attributes);
    const invites = (cursor !== outer.cursor && INVITING_CURSORS.has(cursor)) || attributes.draggable === "true";
    const isClickable = isVisible && tag !== "body" && tag !== "html" && (listens || (invites && !outer.isInControl));
    // An icon is often hidden from screen readers even where it is all there is to click.
    if (attributes["aria-hidden"] === "true" && !(isClickable && !outer.isInControl && element.childElementCount < 4))
      return;
    const clips =
      overflowY !== "visible" && display !== "inline" && display !== "contents" && tag !== "body" && tag !== "html";
    if (clips && !FIELD_TAGS.has(tag) && this.#isCollapsed(element)) return;

    let around = cursor === outer.cursor ? outer : { ...outer, cursor };
    if (position !== "static") {
      around = { ...around, layer: { element, position, outer: outer.layer } };
      this.layers.push(/** @type {Layer} */ (around.layer));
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
      if (isVisible)
        into.push(role === "iframe" ? this.#frame(node, attributes) : this.#field(node, attributes, style));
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
    if (isVisible && control && !attributes["aria-label"]) nodes = this.#label(node, control, around);
    else if (isVisible && isControl) nodes = [this.#control(node, attributes, style)];
    else if (isVisible)
      nodes = this.#container(node, tag, attributes, isClickable && (invites ? "invites" : "listens"));
    for (const each of nodes) into.push(each);
  }

  /** A code editor keeps its input in a box with no height. @param {Element} element */
  #isCollapsed(element) {
    const { width, height } = boxOf(element);
    return (
      (!width || !height) && !Element.prototype.querySelector.call(element, ":scope > textarea, dialog, [role=dialog]")
    );
  }

  /** @param {TreeNode} node @param {Attributes} attributes */
  #frame(node, attributes) {
    node.name = givenName(node.element, attributes) || tidy(attributes.title);
    return node;
  }

  /** @param {TreeNode} node @param {Attributes} attributes @param {CSSStyleDeclaration} [style] */
  #field(node, attributes, style, field = /** @type {Control} */ (node.element)) {
    const labels = this.#labelsOf(field);
    Object.assign(node, {
      usable: true,
      name: givenName(field, attributes, labels),
      states: statesOf(field, attributes),
    });
    describeField(node, field, attributes, labels);
    if (!node.name) Object.assign(node, { name: nameInMarkup(attributes), isGuessed: true });
    if (style && isEditorsInput(field, style)) this.#editor = node;
    return node;
  }

  /** @param {TreeNode} input @param {Element} box */
  #codeEditor(input, box) {
    this.#editor = null;
    if (!input.states.includes("value not shown"))
      input.value = /** @type {HTMLElement} */ (box).innerText?.trim() ?? "";
    if (input.isGuessed) input.name = "editor";
    return input;
  }

  /** A label stands for a tick box or a file field that the page has hidden. @param {TreeNode} node @param {Control} control @param {Surroundings} around */
  #label(node, control, around) {
    if (isShown(control) && attribute(control, "aria-hidden") !== "true") return node.children;
    const attributes = attributesOf(control);
    if (["checkbox", "radio", "file"].includes(control.type)) {
      node.role = roleOf(control, "input", attributes);
      return [this.#field(node, attributes, undefined, control)];
    }
    if (!around.isMuted) return node.children;
    return [{ ...node, role: "text", name: givenName(control, {}, [node.element]), children: [] }, ...node.children];
  }

  /** @param {TreeNode} node @param {Attributes} attributes @param {CSSStyleDeclaration} style */
  #control(node, attributes, style) {
    const { element, role } = node;
    const { words, parts } = wordsAndParts(node.children);
    const given = givenName(element, attributes, role === "link" ? undefined : this.#labelsOf(element));
    Object.assign(node, { usable: true, states: [...statesOf(element, attributes), ...node.states] });
    // The only icon in a control is the control's own picture.
    node.children = words || parts.length > 1 ? parts : parts.filter((part) => part.role !== "clickable");
    if (FILLED.has(role)) {
      const text = role === "textbox" ? /** @type {HTMLElement} */ (element).innerText?.trim() : words;
      node.name =
        given || tidy(attributes["aria-placeholder"] ?? attributes["data-placeholder"]) || tooltipIn(attributes);
      node.value = attributes["aria-valuetext"] ?? attributes["aria-valuenow"] ?? text ?? "";
      if (style.getPropertyValue("-webkit-text-security") !== "none") node.value = "";
      if (isEditorsInput(element, style)) this.#editor = node;
      return node;
    }
    node.name = given || (/[\p{L}\p{N}]/u.test(words) ? words : tooltipIn(attributes) || words);
    if (given && !given.toLowerCase().includes(words.toLowerCase()) && words.length > 1) node.value = words;
    if (!node.name) Object.assign(node, { name: pictureName(element) || nameInMarkup(attributes), isGuessed: true });
    return node;
  }

  /**
   * @param {TreeNode} node @param {string} tag @param {Attributes} attributes
   * @param {false | "invites" | "listens"} sign why it may be clickable. A listener alone may be there for what is inside.
   * @returns {TreeNode[]} the node, or what takes its place
   */
  #container(node, tag, attributes, sign) {
    const { element, role, children } = node;
    if (tag === "g") nameShapes(node);
    node.name = givenName(element, attributes);
    const isText = children.length === 1 && isPlain(children[0]);
    if (sign === "invites") node.usable = !children.length || children.some((each) => !each.usable && !each.isItem);
    else if (sign) node.usable = isText || !children.length || (role === "row" && children.every(isPlain));
    if (node.usable && !children.length && !hasArea(element)) return [];
    if (role || node.usable) node.states.unshift(...statesOf(element, attributes));
    if (attributes["aria-rowcount"]) node.states.push(`rows=${Number.parseInt(attributes["aria-rowcount"], 10) || 0}`);
    if (attributes["aria-valuenow"] || tag === "progress" || tag === "meter")
      node.value = attributes["aria-valuenow"] ?? attributes.value ?? "";
    if (isText && children[0].name === node.name) children.pop();

    if (CELLS.has(role) || role === "heading") {
      if (!node.name && children.every(isPlain))
        node.name = children
          .splice(0)
          .map((each) => each.name)
          .join(" ");
      if (node.usable && !node.name && !children.length)
        Object.assign(node, { name: pictureName(element), isGuessed: true });
      return role === "heading" && !node.name ? children : [node];
    }
    const isSurface = (tag === "svg" || tag === "canvas") && isLarge(element);
    if (node.usable && !CONTAINERS.has(role) && !isSurface) node.role = "clickable";
    if ((node.usable && !children.length) || isSurface) {
      node.role ||= "graphic";
      node.name ||= tooltipIn(attributes);
      if (!node.name)
        Object.assign(node, {
          name: (isSurface ? "" : pictureName(element)) || nameInMarkup(attributes),
          isGuessed: true,
        });
      return [node];
    }
    if (!node.name && !children.length && !node.value) return [];
    node.isItem =
      ["row", "listitem", "article"].includes(role) || (!role && tag !== "form" && isCard(node, tag, attributes));
    if (node.usable || node.name || node.value || node.states.length) {
      node.role ||= node.isItem ? "item" : "group";
      return [node];
    }
    if (role !== "row" && node.isItem && children.length === 1 && !isText) return children;
    if (node.isItem) node.role ||= "item";
    return node.isItem || CONTAINERS.has(role) || DIALOGS.has(role) ? [node] : children;
  }
}

/** @param {Element} element */
function hasArea(element) {
  const { width, height } = boxOf(element);
  return element instanceof SVGElement ? width + height > 0 : width > 0 && height > 0;
}

/** @param {Element} element */
function isLarge(element) {
  const { width, height } = boxOf(element);
  return Math.min(width, height) >= SMALLEST_SURFACE;
}

/** One of several boxes of a kind, with more in it than a row of buttons. @param {TreeNode} node @param {string} tag @param {Attributes} attributes */
function isCard({ element, children }, tag, attributes) {
  if (children.length < 2 || children.length > MOST_IN_A_CARD || children.some((each) => each.isItem)) return false;
  const isMixed =
    children.some((each) => each.role !== children[0].role) || (!!attributes.class && children.every(isPlain));
  return isMixed && tag !== "p" && isRepeated(element, tag, attributes);
}

/** In a drawing, a label lies beside its shape and not in it. The largest shape of a group takes it. @param {TreeNode} group */
function nameShapes(group) {
  const labels = group.children.filter(isPlain);
  const shapes = group.children.filter((each) => each.usable && each.isGuessed);
  if (!shapes.length || !labels.length || labels.length > 3) return;
  const area = (/** @type {TreeNode} */ { element }) => boxOf(element).width * boxOf(element).height;
  const largest = shapes.reduce((one, other) => (area(other) > area(one) ? other : one));
  Object.assign(largest, { name: labels.map((each) => each.name).join(" "), isGuessed: false });
  const others = group.children.filter((each) => each !== largest && !labels.includes(each));
  largest.children.push(...others);
  group.children.splice(0, Number.POSITIVE_INFINITY, largest);
}
