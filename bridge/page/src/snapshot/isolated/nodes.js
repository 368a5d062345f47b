// Decides what an element's node says, once the walk has found what is in the element.

import { attribute, isShown } from "../../dom/isolated/elements.js";
import { describeField } from "./fields.js";
import { tidy, tooltipIn } from "./hints.js";
import { attributesOf, givenName, labelsOf, nameInMarkup, pictureName } from "./names.js";
import { CELLS, CONTAINERS, FILLED, roleOf, statesOf } from "./roles.js";
import { isPlain, wordsAndParts } from "./shaping.js";

/** A repeated box with more nodes than this is a part of the layout, and no card. */
const MOST_IN_A_CARD = 15;
const LONGEST_LABEL = 60;
/** In pixels. A smaller picture is an icon, and no surface to draw or drop on. */
const SMALLEST_SURFACE = 150;

/** @param {Element} element */
export const boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);

/** @param {TreeNode} node @param {string} name */
const guess = (node, name) => Object.assign(node, { name, isGuessed: true });

/** @param {TreeNode} node @param {Attributes} attributes @param {Control} [field] the node's element, unless that is a label */
export function asField(node, attributes, field = /** @type {Control} */ (node.element)) {
  const labels = labelsOf(field);
  Object.assign(node, {
    usable: true,
    name: givenName(field, attributes, labels),
    states: statesOf(field, attributes),
  });
  describeField(node, field, attributes, labels);
  return node.name ? node : guess(node, nameInMarkup(attributes));
}

/** A label stands for a tick box or a file field that the page has hidden. @param {TreeNode} node @param {Control} control @param {boolean} wasMuted */
export function asLabel(node, control, wasMuted) {
  if (isShown(control) && attribute(control, "aria-hidden") !== "true") return node.children;
  const attributes = attributesOf(control);
  if (["checkbox", "radio", "file"].includes(control.type)) {
    node.role = roleOf(control, "input", attributes);
    return [asField(node, attributes, control)];
  }
  if (!wasMuted) return node.children;
  return [{ ...node, role: "text", name: givenName(control, {}, [node.element]), children: [] }, ...node.children];
}

/** @param {TreeNode} node @param {Attributes} attributes @param {CSSStyleDeclaration} style */
export function asControl(node, attributes, style) {
  const { element, role } = node;
  const { words, pieces, parts } = wordsAndParts(node.children);
  const given = givenName(element, attributes, role === "link" ? undefined : labelsOf(element));
  Object.assign(node, { usable: true, states: [...statesOf(element, attributes), ...node.states] });
  if (pieces.length > 1) node.madeOf = node.children;
  // The only icon in a control is the control's own picture.
  node.children = words || parts.length > 1 ? parts : parts.filter((part) => !part.isClickable);
  if (FILLED.has(role)) {
    const text = role === "textbox" ? /** @type {HTMLElement} */ (element).innerText?.trim() : words;
    const isMasked = style.getPropertyValue("-webkit-text-security") !== "none";
    // Select2 4.0 repeats the chosen option as a tooltip, and a name has to outlast the value.
    const tooltip = tidy(text).includes(tooltipIn(attributes)) ? "" : tooltipIn(attributes);
    node.name = given || tidy(attributes["aria-placeholder"] ?? attributes["data-placeholder"]) || tooltip;
    node.value = isMasked ? "" : (attributes["aria-valuetext"] ?? attributes["aria-valuenow"] ?? text ?? "");
    return node;
  }
  // A single letter or sign says less than a tooltip.
  node.name = given || (/\p{N}|\p{L}.*\p{L}|\p{Lo}/u.test(words) ? words : tooltipIn(attributes) || words);
  if (pieces.length > 1 && node.name === words) node.pieces = pieces;
  if (given && !given.toLowerCase().includes(words.toLowerCase()) && words.length > 1) node.value = words;
  return node.name ? node : guess(node, pictureName(element) || nameInMarkup(attributes));
}

/**
 * For any element that is no control.
 * @param {TreeNode} node @param {string} tag @param {Attributes} attributes
 * @param {false | "invites" | "listens"} sign why it may be clickable. A listener alone may be there for what is inside.
 * @returns {TreeNode[]} the node, or what takes its place
 */
export function asContainer(node, tag, attributes, sign) {
  const { element, role, children } = node;
  if (tag === "g") nameShapes(node);
  else if (!role) nameField(children);
  node.name = givenName(element, attributes);
  const isText = children.length === 1 && isPlain(children[0]);
  if (sign === "invites") node.usable = !children.length || children.some((each) => !each.usable && !each.isItem);
  else if (sign) node.usable = isText || !children.length || (role === "row" && children.every(isPlain));
  node.isClickable = node.usable;
  if (node.usable && !children.length && !hasArea(element)) return [];
  if (role || node.usable) node.states.unshift(...statesOf(element, attributes));
  if (attributes["aria-rowcount"]) node.states.push(`${Number.parseInt(attributes["aria-rowcount"], 10) || 0} rows`);
  node.value = attributes["aria-valuenow"] ?? (tag === "progress" || tag === "meter" ? (attributes.value ?? "") : "");
  if (isText && children[0].name === node.name) children.pop();
  const repeatsItsControl = children.length === 1 && children[0].usable && node.name && children[0].name === node.name;
  if (repeatsItsControl && !node.states.length && (!role || role === "group")) return children;

  if (CELLS.has(role) || role === "heading") {
    if (!node.name && children.every(isPlain)) {
      node.name = children.map((each) => each.name).join(" ");
      if (children.length > 1) node.pieces = children.map((each) => each.name);
      node.children = [];
      // A table often shows a state as an icon with a tooltip.
      if (!node.name && element.firstElementChild) guess(node, pictureName(element));
    }
    return role === "heading" && !node.name ? children : [node];
  }
  const isSurface = (tag === "svg" || tag === "canvas") && isLarge(element);
  if (isSurface || node.usable) node.role ||= isSurface ? "graphic" : "clickable";
  if (isSurface || (node.usable && !children.length)) {
    node.name ||= tooltipIn(attributes);
    node.usable = true;
    return [node.name ? node : guess(node, (isSurface ? "" : pictureName(element)) || nameInMarkup(attributes))];
  }
  if (!node.name && !children.length && !node.value) return [];
  node.isItem =
    ["row", "listitem", "article"].includes(role) || (!role && tag !== "form" && isCard(node, tag, attributes));
  if (node.usable || node.name || node.value || node.states.length) {
    node.role ||= node.isItem ? "item" : "group";
    return [node];
  }
  if (role !== "row" && node.isItem && children.length === 1 && !isText) {
    children[0].aloneIn ??= element;
    return children;
  }
  if (node.isItem) node.role ||= "item";
  return node.isItem || CONTAINERS.has(role) ? [node] : children;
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
  if (FILLED.has(children[0].role)) return false;
  const isMixed =
    children.some((each) => each.role !== children[0].role) || (!!attributes.class && children.every(isPlain));
  const kindOf = (/** @type {Element} */ box) => attribute(box, "class")?.trim().split(/\s/)[0];
  const isAlike = (/** @type {Element | null} */ other) =>
    other?.localName === tag && kindOf(other) === kindOf(element);
  if (!isMixed || tag === "p" || !(isAlike(element.previousElementSibling) || isAlike(element.nextElementSibling)))
    return false;
  return boxOf(element).height < 0.8 * innerHeight;
}

/** A field with no label, alone in a box that begins with a few words, takes those as its name. @param {TreeNode[]} nodes */
function nameField(nodes) {
  if (nodes.length < 2 || nodes.length > 4 || !isPlain(nodes[0]) || nodes[0].name.length > LONGEST_LABEL) return;
  const [field, ...others] = nodes.filter((each) => FILLED.has(each.role));
  if (!field || others.length || (field.name && !field.isGuessed) || nodes.some((each) => each.role === "button"))
    return;
  Object.assign(field, { name: nodes[0].name, isGuessed: false });
  nodes.shift();
  nodes.unshift(...nodes.splice(nodes.indexOf(field), 1));
}

/** In a drawing, a label lies beside its shape and not in it. The largest shape of a group takes it. @param {TreeNode} group */
function nameShapes(group) {
  const labels = group.children.filter(isPlain);
  const shapes = group.children.filter((each) => each.usable && each.isGuessed);
  if (!shapes.length || !labels.length || labels.length > 3) return;
  const area = (/** @type {TreeNode} */ { element }) => boxOf(element).width * boxOf(element).height;
  const largest = shapes.reduce((one, other) => (area(other) > area(one) ? other : one));
  Object.assign(largest, { name: labels.map((each) => each.name).join(" "), isGuessed: false });
  largest.children.push(...group.children.filter((each) => each !== largest && !labels.includes(each)));
  group.children.splice(0, Number.POSITIVE_INFINITY, largest);
}
