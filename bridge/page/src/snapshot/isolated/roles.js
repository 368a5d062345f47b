// An element's role, and the states that are shown beside it.

import { attribute } from "../../dom/isolated/elements.js";

const setOf = (/** @type {string} */ words) => new Set(words.split(" "));

/** Their text is their name. */
export const PRESSED = setOf(
  "button link tab menuitem menuitemcheckbox menuitemradio option treeitem checkbox radio switch",
);
/** Their text is their value. */
export const FILLED = setOf("textbox searchbox combobox spinbutton slider");
export const CELLS = setOf("cell gridcell columnheader rowheader");
export const DIALOGS = setOf("dialog alertdialog");
/** These have a line even with no name. Any other container needs one. */
export const CONTAINERS = setOf(
  "dialog alertdialog alert status menu listbox tree table grid treegrid navigation row listitem article heading",
);
const IGNORED = setOf("none presentation generic paragraph document rowgroup separator");

/** @type {Record<string, string>} */
const BY_TAG = {
  __proto__: /** @type {any} */ (null),
  article: "article",
  aside: "complementary",
  button: "button",
  canvas: "canvas",
  dialog: "dialog",
  fieldset: "group",
  form: "form",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
  img: "img",
  li: "listitem",
  meter: "meter",
  nav: "navigation",
  ol: "list",
  output: "status",
  progress: "progressbar",
  section: "region",
  select: "combobox",
  summary: "button",
  table: "table",
  td: "cell",
  textarea: "textbox",
  th: "columnheader",
  tr: "row",
  ul: "list",
};
/** @type {Record<string, string>} */
const BY_TYPE = {
  button: "button",
  checkbox: "checkbox",
  file: "button",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};
const TYPES_WITH_A_FORMAT = setOf("date time datetime-local month week color file password");

/** @param {Element} element @param {string} tag @param {Attributes} attributes @returns {string} empty if it has none */
export function roleOf(element, tag, attributes) {
  const given = attributes.role?.trim().split(/\s+/)[0].toLowerCase() ?? "";
  const native = nativeRole(element, tag, attributes);
  const isControl = PRESSED.has(native) || FILLED.has(native);
  // A role is printed without quotes, so it must be one plain word.
  if (!/^[a-z]{1,20}$/.test(given)) return native;
  if (isControl) return PRESSED.has(given) || FILLED.has(given) ? given : native;
  return IGNORED.has(given) ? "" : given;
}

/** @param {Element} element @param {string} tag @param {Attributes} attributes */
function nativeRole(element, tag, attributes) {
  if (element instanceof HTMLInputElement) return BY_TYPE[element.type] ?? "textbox";
  if (tag === "a") return "href" in attributes || "xlink:href" in attributes ? "link" : "";
  if ("contenteditable" in attributes && /** @type {HTMLElement} */ (element).isContentEditable) return "textbox";
  if (tag === "body" && document.designMode === "on") return "textbox";
  return BY_TAG[tag] ?? "";
}

/** @param {Element} element @param {Attributes} attributes */
export function statesOf(element, attributes) {
  const states = [];
  if (element instanceof HTMLInputElement) {
    if (TYPES_WITH_A_FORMAT.has(element.type)) states.push(element.type);
    if (element.indeterminate) states.push("mixed");
    else if (element.checked) states.push("checked");
  }
  for (const state of ["checked", "pressed", "selected", "expanded", "disabled", "invalid", "required", "readonly"]) {
    if (attributes[`aria-${state}`] === "true") states.push(state);
  }
  if (attributes["aria-checked"] === "mixed") states.push("mixed");
  if (attributes["aria-expanded"] === "false" && attributes.role !== "combobox") states.push("collapsed");
  if ((attributes["aria-current"] ?? "false") !== "false") states.push("current");
  if (Element.prototype.matches.call(element, ":disabled")) states.push("disabled");
  for (const state of ["required", "readonly"]) if (state in attributes) states.push(state);
  if (element.localName === "summary" && element.parentElement) {
    states.push(attribute(element.parentElement, "open") === null ? "collapsed" : "expanded");
  }
  return states.length > 1 ? [...new Set(states)] : states;
}
