// Generated from bridge/page/src by `npm run build`. Do not edit.
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// <stdin>
var stdin_exports = {};
__export(stdin_exports, {
  beginAct: () => beginAct,
  copyFromField: () => copyFromField,
  describeElement: () => describeElement,
  describeForm: () => describeForm,
  describeTarget: () => describeTarget,
  dropPoint: () => dropPoint,
  dropTarget: () => dropTarget,
  elementsLike: () => elementsLike,
  endAct: () => endAct,
  fieldHasFocus: () => fieldHasFocus,
  fieldKind: () => fieldKind,
  fieldText: () => fieldText,
  fillFileField: () => fillFileField,
  formToolOf: () => formToolOf,
  guard: () => guard,
  hasPointer: () => hasPointer,
  isCurrent: () => isCurrent,
  isFrameAtDropPoint: () => isFrameAtDropPoint,
  isOverStandIn: () => isOverStandIn,
  isTicked: () => isTicked,
  listsOnPage: () => listsOnPage,
  modules: () => modules,
  offerFrame: () => offerFrame,
  offerTarget: () => offerTarget,
  passNumberToCopy: () => passNumberToCopy,
  pasteInField: () => pasteInField,
  scrollTarget: () => scrollTarget,
  selectField: () => selectField,
  snapshotLines: () => snapshotLines,
  standInPoint: () => standInPoint,
  targetFocus: () => targetFocus,
  unguard: () => unguard,
  whenChanged: () => whenChanged,
  whenStarted: () => whenStarted,
  whenStill: () => whenStill
});
module.exports = __toCommonJS(stdin_exports);

// controls/isolated/kept-forms.js
var import_elements2 = require("dom/isolated/elements.js");
var import_sign_in = require("forms/isolated/sign-in.js");
var import_reports = require("gate/isolated/reports.js");
var import_secrets = require("reading/isolated/secrets.js");
var import_channel = require("shared/channel.js");
var import_tools = require("webmcp/isolated/tools.js");

// controls/isolated/targets.js
var import_elements = require("dom/isolated/elements.js");
var targets = /* @__PURE__ */ new Map();
var acts = /* @__PURE__ */ new Map();
var dropTarget = (id) => void targets.delete(id);
function controlFor(element) {
  const holder = (0, import_elements.drawnAncestors)(element).find(
    (each) => each instanceof Element && each.matches("input, select, textarea, button, a[href], label")
  );
  return (holder instanceof HTMLLabelElement ? holder.control : holder) ?? element;
}
var formAround = (control) => control.form instanceof HTMLFormElement ? control.form : (0, import_elements.drawnAncestors)(control).find((each) => each instanceof HTMLFormElement);
var isSubmitButton = (control) => control.matches("button, input") && ["submit", "image"].includes(control.type);

// controls/isolated/kept-forms.js
function keptAs(form, { free, formsAreTools }) {
  if (!(form instanceof HTMLFormElement)) return "";
  const declared = (0, import_elements2.attribute)(form, "toolname");
  const [name] = [...(0, import_tools.liveTools)()].find(([, tool]) => tool.form === form) ?? [];
  const isKept = declared === null ? name && !free.includes(name) || formsAreTools && (0, import_sign_in.isForSigningIn)(form) : !(name && free.includes(name) && (0, import_elements2.attribute)(form, "toolautosubmit") !== null);
  return isKept ? (name || declared || (0, import_elements2.attribute)(form, "id") || "unnamed").toWellFormed() : "";
}
function guard(id, rules) {
  const act = { id, rules, over: new AbortController() };
  acts.set(id, act);
  const listening = { capture: true, signal: act.over.signal };
  const halt = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  const haltIfKept = (event, form) => keptAs(form, rules) && (halt(event), noteKept(id, keptAs(form, rules)));
  for (const tree of [window, ...(0, import_elements2.treesIn)(document).slice(1)]) {
    tree.addEventListener("submit", (event) => haltIfKept(event, event.target), listening);
    (0, import_reports.reportSubmissions)(tree);
  }
  addEventListener(
    "click",
    (event) => {
      const button = (
        /** @type {any} */
        event.composedPath().find((each) => each instanceof Element && isSubmitButton(each))
      );
      haltIfKept(event, button?.form);
    },
    listening
  );
  addEventListener("beforeinput", (event) => (0, import_secrets.isPassword)(event.composedPath()[0]) && halt(event), listening);
  (0, import_channel.emit)("guard", { call: id });
  return true;
}
function unguard(id) {
  acts.get(id)?.over.abort();
  (0, import_channel.emit)("unguard", { call: id });
  setTimeout(() => acts.delete(id), TIMING.held);
}
function noteKept(id, name) {
  tellBridge(JSON.stringify({ call: id, type: "kept", name: name.slice(0, 128).toWellFormed() }));
}
function watchKeptForms() {
  let form;
  import_channel.channel.addEventListener("tabbridge:act-form", (event) => form = /** @type {SubmitEvent} */
  event.submitter);
  (0, import_channel.on)("act-submits", ({ call }) => {
    const act = acts.get(call);
    const name = act && keptAs(form, act.rules);
    if (name) noteKept(call, name);
    return name ? import_channel.VETO : void 0;
  });
}

// controls/isolated/acts.js
var acts_exports = {};
__export(acts_exports, {
  INPUT_EVENTS: () => INPUT_EVENTS,
  beginAct: () => beginAct,
  describeTarget: () => describeTarget,
  endAct: () => endAct
});
var import_arguments = require("calls/isolated/arguments.js");
var import_changes = require("calls/isolated/changes.js");
var import_conclude = require("calls/isolated/conclude.js");
var import_state = require("calls/isolated/state.js");
var import_document = require("dom/isolated/document.js");
var import_elements11 = require("dom/isolated/elements.js");
var import_call_files = require("files/isolated/call-files.js");
var import_fields4 = require("forms/isolated/fields.js");
var import_values = require("forms/isolated/values.js");
var import_alerts = require("reading/isolated/alerts.js");
var import_secrets3 = require("reading/isolated/secrets.js");
var import_sign_in_fields = require("reading/isolated/sign-in-fields.js");
var import_channel3 = require("shared/channel.js");

// controls/isolated/actions.js
var MOVES = ["pointerover", "mouseover", "pointermove", "mousemove"];
var CLICKS = ["click", "double_click", "check", "uncheck", "upload"];
var USES_POINTER = [...CLICKS, "right_click", "hover", "drag"];
var USES_KEYS = ["type", "press"];
var OWN_EVENTS = {
  double_click: ["dblclick"],
  right_click: ["contextmenu"],
  hover: MOVES,
  drag: [...MOVES, "dragstart", "dragenter", "dragover", "drop", "dragend"],
  scroll: ["scroll"],
  type: ["paste"]
};

// controls/isolated/focus.js
var import_elements10 = require("dom/isolated/elements.js");

// snapshot/isolated/page-tree.js
var page_tree_exports = {};
__export(page_tree_exports, {
  pageTree: () => pageTree,
  treeOf: () => treeOf
});

// snapshot/isolated/covers.js
var import_elements4 = require("dom/isolated/elements.js");

// snapshot/isolated/roles.js
var import_elements3 = require("dom/isolated/elements.js");
var setOf = (words) => new Set(words.split(" "));
var PRESSED = setOf(
  "button link tab menuitem menuitemcheckbox menuitemradio option treeitem checkbox radio switch"
);
var FILLED = setOf("textbox searchbox combobox spinbutton slider");
var CELLS = setOf("cell gridcell columnheader rowheader");
var DIALOGS = setOf("dialog alertdialog");
var CONTAINERS = setOf(
  "dialog alertdialog alert status menu listbox tree table grid treegrid navigation row listitem article heading"
);
var IGNORED = setOf("none presentation generic paragraph document rowgroup separator");
var BY_TAG = {
  __proto__: (
    /** @type {any} */
    null
  ),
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
  ul: "list"
};
var BY_TYPE = {
  button: "button",
  checkbox: "checkbox",
  file: "button",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button"
};
var TYPES_WITH_A_FORMAT = setOf("date time datetime-local month week color file password");
function roleOf(element, tag, attributes) {
  const given = attributes.role?.trim().split(/\s+/)[0].toLowerCase() ?? "";
  const native = nativeRole(element, tag, attributes);
  const isControl = PRESSED.has(native) || FILLED.has(native);
  if (!/^[a-z]{1,20}$/.test(given)) return native;
  if (isControl) return PRESSED.has(given) || FILLED.has(given) ? given : native;
  return IGNORED.has(given) ? "" : given;
}
function nativeRole(element, tag, attributes) {
  if (element instanceof HTMLInputElement) return BY_TYPE[element.type] ?? "textbox";
  if (tag === "a") return "href" in attributes || "xlink:href" in attributes ? "link" : "";
  if ("contenteditable" in attributes && /** @type {HTMLElement} */
  element.isContentEditable) return "textbox";
  if (tag === "body" && document.designMode === "on") return "textbox";
  return BY_TAG[tag] ?? "";
}
function statesOf(element, attributes) {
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
    states.push((0, import_elements3.attribute)(element.parentElement, "open") === null ? "collapsed" : "expanded");
  }
  return states.length > 1 ? [...new Set(states)] : states;
}

// snapshot/isolated/shaping.js
var SEPARATOR = " | ";
var MOST_JOINED = 200;
var isPlain = (node) => (node.role === "text" || CELLS.has(node.role)) && !node.usable && !node.children.length && !node.states.length;
var textIn = (node) => [node.isGuessed ? "" : node.name, ...node.children.map(textIn)].filter(Boolean).join(" ");
function* everyNode(nodes) {
  const waiting = nodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (let n = node.children.length; n--; ) waiting.push(node.children[n]);
  }
}
function wordsAndParts(nodes) {
  const [words, parts] = [
    /** @type {string[]} */
    [],
    /** @type {TreeNode[]} */
    []
  ];
  let afterPicture = false;
  const take = (node) => {
    const isOwn = node.isClickable ? node.isGuessed : node.usable || node.role === "iframe";
    if (isOwn) return void parts.push(node);
    const isRepeat = afterPicture && node.name === words.at(-1);
    if (node.name && !node.isGuessed && !isRepeat) words.push(...node.pieces ?? [node.name]);
    afterPicture = node.role === "img";
    node.children.forEach(take);
  };
  nodes.forEach(take);
  return { words: words.join(" "), pieces: words, parts };
}
function compacted(node) {
  const { name, role, children } = node;
  if (name || !children.length) return { name, children };
  if (role === "row") {
    const texts = children.map((cell) => isPlain(cell) ? cell.name : "");
    const rest2 = children.filter((cell) => !isPlain(cell));
    return {
      name: texts.slice(0, texts.findLastIndex(Boolean) + 1).join(SEPARATOR).replace(/ {2}/g, " ").trim(),
      children: rest2.flatMap((cell) => CELLS.has(cell.role) && !cell.name && !cell.usable ? cell.children : [cell])
    };
  }
  const isWhole = node.isItem || node.isClickable;
  const first = children.findIndex((each) => !isPlain(each));
  const last2 = children.findLastIndex((each) => !isPlain(each) && !each.isItem);
  const hasOneText = children.filter(isPlain).length === 1;
  const [taken, rest] = [
    /** @type {string[]} */
    [],
    /** @type {TreeNode[]} */
    []
  ];
  let length = 0;
  children.forEach((child, n) => {
    const mayJoin = isWhole ? hasOneText || first < 0 || n < first || n > last2 : n === 0;
    if (mayJoin && isPlain(child) && (!taken.length || length + child.name.length <= MOST_JOINED)) {
      taken.push(child.name);
      length += child.name.length;
    } else rest.push(child);
  });
  return { name: taken.join(SEPARATOR), children: rest };
}
var outermost = (nodes, keeps) => nodes.flatMap((node) => keeps(node) ? [node] : outermost(node.children, keeps));
function withFirst(nodes, isFirst) {
  const first = [];
  const without = (these) => these.filter((node) => {
    if (isFirst(node)) return !first.unshift(node);
    if (node.children.length) node.children = without(node.children);
    return true;
  });
  const rest = without(nodes);
  return [...first, ...rest];
}

// snapshot/isolated/covers.js
var POPUPS = /* @__PURE__ */ new Set([...DIALOGS, "menu", "listbox", "alert", "status"]);
var SMALLEST_OVERLAY = 0.04;
var NODES_TRIED = 40;
function partInView(element) {
  const box = Element.prototype.getBoundingClientRect.call(element);
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return width > 0 && height > 0 ? { x: left + width / 2, y: top + height / 2, area: width * height } : null;
}
function scopeOf({ element, position, outer }) {
  if (position !== "fixed" && position !== "absolute") return null;
  const viewport = innerWidth * innerHeight;
  let area = partInView(element)?.area ?? 0;
  if (area >= SMALLEST_OVERLAY * viewport && position === "absolute" && outer) {
    if (getComputedStyle(outer.element).overflow !== "visible")
      area = Math.min(area, partInView(outer.element)?.area ?? 0);
  }
  if (area < SMALLEST_OVERLAY * viewport) return null;
  const { pointerEvents, backgroundColor, opacity, visibility } = getComputedStyle(element);
  if (pointerEvents === "none" || visibility !== "visible") return null;
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)";
  if (area >= 0.9 * viewport && (position === "fixed" || isPainted)) return document.documentElement;
  if (!isPainted || !(backgroundColor.startsWith("rgba") || +opacity < 1)) return null;
  return outer && area >= 0.9 * (partInView(outer.element)?.area ?? viewport) ? outer.element : null;
}
function order(element, overlay) {
  const point = partInView(element);
  if (!point) return "unknown";
  const stack = (0, import_elements4.rootOf)(element).elementsFromPoint(point.x, point.y);
  const own = stack.indexOf(element);
  if (own < 0) return "unknown";
  const hosts = (0, import_elements4.drawnAncestors)(overlay).flatMap(
    (each) => each instanceof ShadowRoot && each !== (0, import_elements4.rootOf)(element) ? [each.host] : []
  );
  const other = stack.findIndex((each) => each === overlay || hosts.includes(each));
  return other < 0 ? "apart" : own < other ? "above" : "below";
}
function withoutCovered(nodes, overlay, scope) {
  const known = /* @__PURE__ */ new Map();
  const isAbove = (layer) => {
    if (!layer) return false;
    if (!known.has(layer)) {
      const { element, outer } = layer;
      const isOver = () => !Node.prototype.contains.call(element, overlay) && order(element, overlay) === "above";
      known.set(layer, element === overlay || isAbove(outer) || isOver());
    }
    return !!known.get(layer);
  };
  const isInScope = (element) => scope === document.documentElement || Node.prototype.contains.call(scope, element);
  const isFree = (node) => !isInScope(node.element) || isAbove(node.layer);
  const suspects = [];
  for (const node of everyNode(nodes)) {
    if (!node.children.length && !isFree(node) && partInView(node.element) && suspects.push(node) === NODES_TRIED)
      break;
  }
  const isUnder = ({ element }) => !Node.prototype.contains.call(element, overlay) && order(element, overlay) === "below";
  if (!suspects.some(isUnder)) return null;
  const kept = (these) => these.flatMap((node) => {
    const children = kept(node.children);
    return isFree(node) || DIALOGS.has(node.role) && children.length ? [{ ...node, children }] : children;
  });
  return kept(nodes);
}
function uncovered(all, layers) {
  let [nodes, cover] = [
    all,
    /** @type {Element | undefined} */
    void 0
  ];
  for (const layer of layers) {
    const scope = scopeOf(layer);
    const left = scope && withoutCovered(nodes, layer.element, scope);
    if (left) [nodes, cover] = [left, layer.element];
  }
  const dialogs = outermost(nodes, (node) => DIALOGS.has(node.role)).filter((node) => partInView(node.element));
  const modal = dialogs.findLast((node) => node.element.ariaModal === "true");
  if (modal && !cover) return { nodes: outermost(nodes, (node) => POPUPS.has(node.role)), cover: modal.element };
  return { nodes, cover: cover && (dialogs.at(-1)?.element ?? cover) };
}
function nativeModal() {
  const hit = (root) => root.elementFromPoint(innerWidth / 2, innerHeight / 2);
  let element = hit(document);
  while (element?.shadowRoot instanceof ShadowRoot) {
    const inner = hit(element.shadowRoot);
    if (!inner || inner === element || (0, import_elements4.rootOf)(inner) !== element.shadowRoot) break;
    element = inner;
  }
  const isModal = (node) => node instanceof HTMLDialogElement && node.matches(":modal");
  const found = element && (0, import_elements4.drawnAncestors)(element).find(isModal);
  return (
    /** @type {Element | undefined} */
    found ?? [...document.querySelectorAll("dialog:modal")].at(-1)
  );
}

// snapshot/isolated/listeners.js
var import_channel2 = require("shared/channel.js");
var listenedTo = /* @__PURE__ */ new WeakSet();
var hasAsked = false;
function learnListeners() {
  if (!hasAsked) {
    import_channel2.channel.addEventListener("tabbridge:listened-to", (event) => {
      const { relatedTarget } = (
        /** @type {FocusEvent} */
        event
      );
      if (relatedTarget) listenedTo.add(relatedTarget);
    });
  }
  (0, import_channel2.emit)("listeners?", { again: !hasAsked });
  hasAsked = true;
}

// snapshot/isolated/tree.js
var import_elements8 = require("dom/isolated/elements.js");

// snapshot/isolated/fields.js
var import_secrets2 = require("reading/isolated/secrets.js");

// snapshot/isolated/hints.js
var hints_exports = {};
__export(hints_exports, {
  fileName: () => fileName,
  iconName: () => iconName,
  markupName: () => markupName,
  tidy: () => tidy,
  tooltipIn: () => tooltipIn
});
var import_text = require("shared/text.js");
var UNREADABLE = /[\p{Co}\u00ad\u200b\ufeff]/gu;
var ICON_CLASS = /^(?:fa|bi|mdi|ti|ri|la|pi|ph|bx|ion|glyphicon|octicon|codicon|lucide|feather|(?:.*[-_])?icons?)[-_]+(.+)$|^([a-z]+)[-_]icon$/i;
var ICON_STYLE = /^(fw|lg|sm|xs|xl|\d+x?|solid|regular|light|brands|spin|only|left|right|small|large|button|btn)$/;
var tidy = (text) => text ? text.replace(UNREADABLE, "").replace(/\s+/g, " ").trim() : "";
function iconName(classes) {
  const found = classes.split(/\s+/).map((each) => ICON_CLASS.exec(each));
  const names = found.map((each) => (0, import_text.wordsOf)(each?.[1] ?? each?.[2] ?? ""));
  return names.find((name) => name && !ICON_STYLE.test(name)) ?? "";
}
function fileName(address) {
  if (/^(data|blob):/.test(address)) return "";
  const [path, fragment] = address.split("#");
  return (0, import_text.wordsOf)(fragment || path.split("?")[0].replace(/\/+$/, "").split("/").at(-1)?.split(".")[0]).slice(0, 40);
}
function markupName(names) {
  const written = names.split(/\s+/).find((each) => each && !/\d/.test(each)) ?? "";
  return (0, import_text.wordsOf)(written).split(" ").slice(-3).join(" ");
}
function tooltipIn(attributes) {
  if (tidy(attributes.title)) return tidy(attributes.title);
  const name = Object.keys(attributes).find(
    (each) => /(tooltip|tippy|-tip|-title)(-content|-text)?$/.test(each) && new RegExp("\\p{L}", "u").test(attributes[each] ?? "")
  );
  return name ? tidy(attributes[name]) : "";
}

// snapshot/isolated/fields.js
var BUTTONS = ["submit", "reset", "button", "image"];
function describeField(node, field, attributes, labels) {
  const { type } = field;
  if (BUTTONS.includes(type)) {
    node.name ||= tidy(field.value) || tooltipIn(attributes) || (type === "reset" ? "Reset" : "Submit");
    return;
  }
  node.name ||= tidy(attributes.placeholder) || tooltipIn(attributes);
  if (type === "checkbox" || type === "radio") return;
  if (field instanceof HTMLSelectElement) {
    node.options = [...field.options].filter((each) => !each.hidden && !each.disabled).map((each) => tidy(each.label));
    node.value = [...field.selectedOptions].map((each) => tidy(each.label)).join(", ");
    if (field.multiple) node.states.push("multiple");
  } else if (type === "file") {
    const files = field instanceof HTMLInputElement ? field.files : null;
    node.value = Array.from(files ?? [], (file) => file.name).join(", ");
  } else {
    node.value = field.value;
  }
  if ((0, import_secrets2.mayHoldSecret)(field, labels) && node.value) {
    node.value = "";
    node.states.push("value not shown");
  }
}
function isEditorsInput(field, style) {
  if (!(field instanceof HTMLTextAreaElement || Reflect.get(field, "editContext"))) return false;
  const isTiny = (box) => !!box && Math.min(box.clientWidth, box.clientHeight) <= 3;
  const clips = !!field.parentElement && getComputedStyle(field.parentElement).overflowY === "hidden";
  const isAside = style.position === "absolute";
  return isAside && (style.opacity === "0" || isTiny(field) || clips && isTiny(field.parentElement) || +style.zIndex < 0);
}

// snapshot/isolated/long-lists.js
var long_lists_exports = {};
__export(long_lists_exports, {
  FIRST_ROWS: () => FIRST_ROWS,
  rowsThatMayHave: () => rowsThatMayHave,
  watchRowOf: () => watchRowOf,
  watchedRows: () => watchedRows
});
var import_elements5 = require("dom/isolated/elements.js");
var FIRST_ROWS = 100;
var LONGEST_WALKED = 500;
var MOST_CHANGED = 50;
var watched = /* @__PURE__ */ new WeakSet();
var lists = /* @__PURE__ */ new WeakSet();
var changes = new MutationObserver((records) => {
  const changed = records.flatMap(({ target, addedNodes }) => lists.has(target) ? [...addedNodes] : [target]);
  changed.slice(0, MOST_CHANGED).forEach(watchRowOf);
});
function watchRowOf(node) {
  (0, import_elements5.drawnAncestors)(node).forEach((each, n, all) => void (lists.has(all[n + 1]) && watched.add(each)));
}
var rowsAmong = (children) => {
  const rows = children.filter((child) => child instanceof Element);
  const isInline = (row) => /^(inline|contents)$/.test(getComputedStyle(row).display);
  return rows.length <= FIRST_ROWS || isInline(rows[0]) ? [] : rows;
};
function watchedRows(list, children) {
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
function rowsThatMayHave(find) {
  const texts = find.split("|").map((text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
  const opaque = /<(input|select|textarea|slot|iframe|\w+-)/;
  const mayHave = (row) => {
    const all = `${row.outerHTML} ${row.textContent}`.toLowerCase();
    return !!row.shadowRoot || texts.some((words) => words.every((word) => all.includes(word))) || opaque.test(all);
  };
  return (_, children) => rowsAmong(children).length > LONGEST_WALKED ? { children: children.filter((child) => !(child instanceof Element) || mayHave(child)) } : { children };
}

// snapshot/isolated/names.js
var names_exports = {};
__export(names_exports, {
  attributesOf: () => attributesOf,
  forgetLabels: () => forgetLabels,
  givenName: () => givenName,
  labelsOf: () => labelsOf,
  nameInMarkup: () => nameInMarkup,
  pictureName: () => pictureName
});
var import_elements6 = require("dom/isolated/elements.js");
var NONE = Object.freeze(/* @__PURE__ */ Object.create(null));
var FIELDS = "input, select, textarea, [contenteditable], [role=textbox], script, style";
var { getAttributeNames } = Element.prototype;
function attributesOf(element) {
  const names = getAttributeNames.call(element);
  if (!names.length) return NONE;
  const attributes = /* @__PURE__ */ Object.create(null);
  for (const name of names) attributes[name] = (0, import_elements6.attribute)(element, name);
  return attributes;
}
var labelsIn = /* @__PURE__ */ new WeakMap();
var forgetLabels = () => void (labelsIn = /* @__PURE__ */ new WeakMap());
function labelsOf(element) {
  const root = (0, import_elements6.rootOf)(element);
  const labels = labelsIn.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (each) => each.control);
  labelsIn.set(root, labels);
  return labels.get(element) ?? [];
}
function labelText(node, isOutermost = true) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node instanceof HTMLFormElement) return "";
  if (node.matches(isOutermost ? FIELDS : `${FIELDS}, button, [role=listbox], [role=menu]`)) return "";
  const { display } = getComputedStyle(node);
  if (display === "none" && !isOutermost) return "";
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const parts = assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  const text = (0, import_elements6.attribute)(node, "alt") ?? parts.map((each) => labelText(each, false)).join("");
  return display === "inline" ? text : ` ${text} `;
}
function givenName(element, attributes, labels) {
  const named = attributes["aria-labelledby"]?.split(/\s+/).flatMap((id) => (0, import_elements6.rootOf)(element).getElementById(id) ?? []);
  const textOf2 = (these) => tidy(these?.map((each) => labelText(each)).join(" "));
  return textOf2(named) || tidy(attributes["aria-label"]) || textOf2(labels) || tidy(attributes.alt);
}
function pictureName(element) {
  const parts = [element, ...(0, import_elements6.within)(element, "*").slice(0, 8)].map((part) => ({ part, has: attributesOf(part) }));
  const sources = [
    (part, has) => tooltipIn(has) || tidy(has["aria-label"] ?? has.alt) || (part.localName === "title" ? tidy(part.textContent) : ""),
    (_, has) => markupName(has["data-icon"] ?? has.icon ?? "") || iconName(has.class ?? ""),
    (part, has) => fileName(has.src ?? (part instanceof SVGElement ? has.href ?? has["xlink:href"] ?? "" : "")),
    (part) => fileName(/^url\("(.*?)"/.exec(getComputedStyle(part).backgroundImage)?.[1] ?? ""),
    (part) => tidy(/^"(.*?)"/.exec(getComputedStyle(part, "::before").content)?.[1])
  ];
  for (const source of sources) {
    for (const { part, has } of parts) {
      const name = source(part, has);
      if (name) return name;
    }
  }
  return "";
}
var nameInMarkup = (attributes) => markupName(attributes.name ?? "") || markupName(attributes.id ?? "") || fileName(attributes.href ?? "") || markupName(attributes.class ?? "");

// snapshot/isolated/nodes.js
var nodes_exports = {};
__export(nodes_exports, {
  asContainer: () => asContainer,
  asControl: () => asControl,
  asField: () => asField,
  asLabel: () => asLabel,
  boxOf: () => boxOf
});
var import_elements7 = require("dom/isolated/elements.js");
var MOST_IN_A_CARD = 15;
var LONGEST_LABEL = 60;
var SMALLEST_SURFACE = 150;
var boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);
var guess = (node, name) => Object.assign(node, { name, isGuessed: true });
function asField(node, attributes, field = (
  /** @type {Control} */
  node.element
)) {
  const labels = labelsOf(field);
  Object.assign(node, {
    usable: true,
    name: givenName(field, attributes, labels),
    states: statesOf(field, attributes)
  });
  describeField(node, field, attributes, labels);
  return node.name ? node : guess(node, nameInMarkup(attributes));
}
function asLabel(node, control, wasMuted) {
  if ((0, import_elements7.isShown)(control) && (0, import_elements7.attribute)(control, "aria-hidden") !== "true") return node.children;
  const attributes = attributesOf(control);
  if (["checkbox", "radio", "file"].includes(control.type)) {
    node.role = roleOf(control, "input", attributes);
    return [asField(node, attributes, control)];
  }
  if (!wasMuted) return node.children;
  return [{ ...node, role: "text", name: givenName(control, {}, [node.element]), children: [] }, ...node.children];
}
function asControl(node, attributes, style) {
  const { element, role } = node;
  const { words, pieces, parts } = wordsAndParts(node.children);
  const given = givenName(element, attributes, role === "link" ? void 0 : labelsOf(element));
  Object.assign(node, { usable: true, states: [...statesOf(element, attributes), ...node.states] });
  if (pieces.length > 1) node.madeOf = node.children;
  node.children = words || parts.length > 1 ? parts : parts.filter((part) => !part.isClickable);
  if (FILLED.has(role)) {
    const text = role === "textbox" ? (
      /** @type {HTMLElement} */
      element.innerText?.trim()
    ) : words;
    const isMasked = style.getPropertyValue("-webkit-text-security") !== "none";
    const tooltip = tidy(text).includes(tooltipIn(attributes)) ? "" : tooltipIn(attributes);
    node.name = given || tidy(attributes["aria-placeholder"] ?? attributes["data-placeholder"]) || tooltip;
    node.value = isMasked ? "" : attributes["aria-valuetext"] ?? attributes["aria-valuenow"] ?? text ?? "";
    return node;
  }
  node.name = given || (new RegExp("\\p{N}|\\p{L}.*\\p{L}|\\p{Lo}", "u").test(words) ? words : tooltipIn(attributes) || words);
  if (pieces.length > 1 && node.name === words) node.pieces = pieces;
  if (given && !given.toLowerCase().includes(words.toLowerCase()) && words.length > 1) node.value = words;
  return node.name ? node : guess(node, pictureName(element) || nameInMarkup(attributes));
}
function asContainer(node, tag, attributes, sign) {
  const { element, role, children } = node;
  if (tag === "g") nameShapes(node);
  else if (!role) nameField(children);
  node.name = givenName(element, attributes);
  const isText = children.length === 1 && isPlain(children[0]);
  if (sign === "invites") node.usable = !children.length || children.some((each) => !each.usable && !each.isItem);
  else if (sign) node.usable = isText || !children.length || role === "row" && children.every(isPlain);
  node.isClickable = node.usable;
  if (node.usable && !children.length && !hasArea(element)) return [];
  if (role || node.usable) node.states.unshift(...statesOf(element, attributes));
  if (attributes["aria-rowcount"]) node.states.push(`${Number.parseInt(attributes["aria-rowcount"], 10) || 0} rows`);
  node.value = attributes["aria-valuenow"] ?? (tag === "progress" || tag === "meter" ? attributes.value ?? "" : "");
  if (isText && children[0].name === node.name) children.pop();
  const repeatsItsControl = children.length === 1 && children[0].usable && node.name && children[0].name === node.name;
  if (repeatsItsControl && !node.states.length && (!role || role === "group")) return children;
  if (CELLS.has(role) || role === "heading") {
    if (!node.name && children.every(isPlain)) {
      node.name = children.map((each) => each.name).join(" ");
      if (children.length > 1) node.pieces = children.map((each) => each.name);
      node.children = [];
      if (!node.name && element.firstElementChild) guess(node, pictureName(element));
    }
    return role === "heading" && !node.name ? children : [node];
  }
  const isSurface = (tag === "svg" || tag === "canvas") && isLarge(element);
  if (isSurface || node.usable) node.role ||= isSurface ? "graphic" : "clickable";
  if (isSurface || node.usable && !children.length) {
    node.name ||= tooltipIn(attributes);
    node.usable = true;
    return [node.name ? node : guess(node, (isSurface ? "" : pictureName(element)) || nameInMarkup(attributes))];
  }
  if (!node.name && !children.length && !node.value) return [];
  node.isItem = ["row", "listitem", "article"].includes(role) || !role && tag !== "form" && isCard(node, tag, attributes);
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
function hasArea(element) {
  const { width, height } = boxOf(element);
  return element instanceof SVGElement ? width + height > 0 : width > 0 && height > 0;
}
function isLarge(element) {
  const { width, height } = boxOf(element);
  return Math.min(width, height) >= SMALLEST_SURFACE;
}
function isCard({ element, children }, tag, attributes) {
  if (children.length < 2 || children.length > MOST_IN_A_CARD || children.some((each) => each.isItem)) return false;
  if (FILLED.has(children[0].role)) return false;
  const isMixed = children.some((each) => each.role !== children[0].role) || !!attributes.class && children.every(isPlain);
  const kindOf3 = (box) => (0, import_elements7.attribute)(box, "class")?.trim().split(/\s/)[0];
  const isAlike = (other) => other?.localName === tag && kindOf3(other) === kindOf3(element);
  if (!isMixed || tag === "p" || !(isAlike(element.previousElementSibling) || isAlike(element.nextElementSibling)))
    return false;
  return boxOf(element).height < 0.8 * innerHeight;
}
function nameField(nodes) {
  if (nodes.length < 2 || nodes.length > 4 || !isPlain(nodes[0]) || nodes[0].name.length > LONGEST_LABEL) return;
  const [field, ...others] = nodes.filter((each) => FILLED.has(each.role));
  if (!field || others.length || field.name && !field.isGuessed || nodes.some((each) => each.role === "button"))
    return;
  Object.assign(field, { name: nodes[0].name, isGuessed: false });
  nodes.shift();
  nodes.unshift(...nodes.splice(nodes.indexOf(field), 1));
}
function nameShapes(group) {
  const labels = group.children.filter(isPlain);
  const shapes = group.children.filter((each) => each.usable && each.isGuessed);
  if (!shapes.length || !labels.length || labels.length > 3) return;
  const area = ({ element }) => boxOf(element).width * boxOf(element).height;
  const largest = shapes.reduce((one, other) => area(other) > area(one) ? other : one);
  Object.assign(largest, { name: labels.map((each) => each.name).join(" "), isGuessed: false });
  largest.children.push(...group.children.filter((each) => each !== largest && !labels.includes(each)));
  group.children.splice(0, Number.POSITIVE_INFINITY, largest);
}

// snapshot/isolated/tree.js
var SKIPPED = /* @__PURE__ */ new Set([
  "script",
  "style",
  "template",
  "noscript",
  "head",
  "title",
  "desc",
  "defs",
  "symbol",
  "metadata"
]);
var FRAME_TAGS = new Set(import_elements8.FRAMES.split(", "));
var FIELD_TAGS = /* @__PURE__ */ new Set(["input", "select", "textarea"]);
var HANDLERS = ["onclick", "ondblclick", "oncontextmenu", "onmousedown", "ondrop"];
var INVITING_CURSORS = /* @__PURE__ */ new Set(["pointer", "move", "grab", "crosshair"]);
var ONLY_PUNCTUATION = /^[\s.,:;|·•()/*]*$/;
var OFF_THE_PAGE = -900;
var member = (node, name) => Reflect.get(Node.prototype, name, node);
function drawnChildren(element, tag) {
  if (tag === "slot" && element instanceof HTMLSlotElement && element.assignedNodes().length)
    return element.assignedNodes();
  const holder = tag !== "form" && element.shadowRoot ? element.shadowRoot : element;
  const children = [];
  for (let child = tag === "form" ? member(holder, "firstChild") : holder.firstChild; child; ) {
    children.push(child);
    child = child instanceof HTMLFormElement ? member(child, "nextSibling") : child.nextSibling;
  }
  if (tag !== "details" || (0, import_elements8.attribute)(element, "open") !== null) return children;
  return children.filter((child) => child.localName === "summary");
}
function scrollStates(box) {
  const [above, below] = [box.scrollTop, box.scrollHeight - box.clientHeight - box.scrollTop];
  return [...above > 8 ? ["more above"] : [], ...below > 8 ? ["more below"] : []];
}
var Walk = class {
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
      repeat
    };
  }
  /** @param {string} text @param {Element} parent @param {Surroundings} around @param {TreeNode[]} into */
  #write(text, parent, around3, into) {
    if (this.#run) {
      const isNewWord = this.#run.element !== parent && new RegExp("^\\p{Lu}", "u").test(text) && new RegExp("\\p{Ll}", "u").test(this.#run.name.slice(-1));
      this.#run.name += isNewWord ? ` ${text}` : text;
      if (!text.trim()) return;
      while (!Node.prototype.contains.call(this.#run.element, parent) && member(this.#run.element, "parentElement")) {
        this.#run.element = member(this.#run.element, "parentElement");
      }
    } else if (text.trim()) {
      this.#run = this.#node("text", parent, around3);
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
  #visitChildren(element, tag, around3, isVisible3, into) {
    let [count, lastTag] = [0, ""];
    const all = drawnChildren(element, tag);
    const { children, total } = all.length > FIRST_ROWS && this.#chooseRows?.(element, all) || { children: all };
    if (total) {
      this.#endRun(into);
      this.isAbridged = true;
      into.push({ ...this.#node("list", element, around3), states: [`${total} rows`] });
    }
    for (const child of children) {
      if (child instanceof Text) {
        if (isVisible3 && !around3.isMuted) this.#write(child.data, element, around3, into);
      } else if (child instanceof Element) {
        const [before, childTag] = [into.length, child.localName];
        if (childTag !== lastTag) count = 0;
        this.#visit(child, count > around3.repeat ? { ...around3, repeat: count } : around3, into);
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
    if (style.contentVisibility === "hidden" && style.opacity === "0") return;
    if (tag === "br") return void this.#write(" ", element, outer, into);
    const attributes = attributesOf(element);
    if ("inert" in attributes || attributes.hidden === "until-found") return;
    const { cursor, position, overflowY } = style;
    const isVisible3 = style.visibility === "visible";
    const listens = listenedTo.has(element) || HANDLERS.some((name) => name in attributes);
    const invites = cursor !== outer.cursor && INVITING_CURSORS.has(cursor) || attributes.draggable === "true";
    const isClickable = isVisible3 && tag !== "body" && tag !== "html" && (listens || invites && !outer.isInControl);
    const isIcon = isClickable && !outer.isInControl && element.childElementCount < 4;
    if (attributes["aria-hidden"] === "true" && !isIcon && !isInUse(element, attributes)) return;
    const clips = overflowY !== "visible" && display !== "inline" && display !== "contents" && tag !== "body" && tag !== "html";
    if (clips && !FIELD_TAGS.has(tag) && isCollapsed(element)) return;
    let around3 = cursor === outer.cursor ? outer : { ...outer, cursor };
    if (position !== "static") {
      around3 = { ...around3, layer: { element, position, outer: outer.layer } };
      this.layers.push(
        /** @type {Layer} */
        around3.layer
      );
      const isAside = () => Math.min(Number.parseFloat(style.top), Number.parseFloat(style.left)) < OFF_THE_PAGE;
      if (position === "absolute" && !outer.isInControl && !element.firstElementChild && isAside())
        around3.isMuted = true;
    }
    const role = FRAME_TAGS.has(tag) ? "iframe" : roleOf(element, tag, attributes);
    const control = element instanceof HTMLLabelElement ? (
      /** @type {Control | null} */
      element.control
    ) : null;
    const isBlock = !display.startsWith("inline") && display !== "contents" || element instanceof SVGElement && tag !== "tspan";
    if (!role && !isBlock && !isClickable && !control && !attributes["aria-label"]) {
      const gap = display === "inline" || display === "contents" ? "" : " ";
      this.#write(gap, element, around3, into);
      this.#visitChildren(element, tag, around3, isVisible3, into);
      return this.#write(gap, element, around3, into);
    }
    this.#endRun(into);
    const node = this.#node(role, element, around3);
    if (role === "iframe" || FIELD_TAGS.has(tag)) {
      if (!isVisible3) return;
      if (role === "iframe") node.name = givenName(element, attributes) || tidy(attributes.title);
      else if (isEditorsInput(asField(node, attributes).element, style)) this.#editor = node;
      into.push(node);
      return;
    }
    const isControl = PRESSED.has(role) || FILLED.has(role);
    if (isControl) around3 = { ...around3, isInControl: true, isMuted: false };
    else if (control && !control.matches("[aria-label], [aria-labelledby], button"))
      around3 = { ...around3, isMuted: true };
    const editorBefore = this.#editor;
    if (style.contentVisibility !== "hidden" && role !== "canvas" && !(role === "textbox" && isVisible3)) {
      this.#visitChildren(element, tag, around3, isVisible3, node.children);
      this.#endRun(node.children);
    }
    if (this.#editor && !editorBefore && element.clientHeight >= 15 && element.clientWidth >= 50) {
      into.push(this.#codeEditor(this.#editor, element));
      return;
    }
    if (clips && overflowY !== "hidden" && overflowY !== "clip") node.states.push(...scrollStates(element));
    let nodes = node.children;
    if (isVisible3 && control && !attributes["aria-label"]) nodes = asLabel(node, control, around3.isMuted);
    else if (isVisible3 && isControl) nodes = [asControl(node, attributes, style)];
    else if (isVisible3) nodes = asContainer(node, tag, attributes, isClickable && (invites ? "invites" : "listens"));
    if (isVisible3 && role === "textbox" && isEditorsInput(element, style)) this.#editor = node;
    for (const each of nodes) into.push(each);
  }
  /** @param {TreeNode} input @param {Element} box */
  #codeEditor(input, box) {
    this.#editor = null;
    const text = (
      /** @type {HTMLElement} */
      box.innerText?.trim() ?? ""
    );
    if (!input.states.includes("value not shown")) input.value = text.replaceAll("\xA0", " ");
    if (input.isGuessed) input.name = "editor";
    return input;
  }
};
var isInUse = (element, attributes) => DIALOGS.has(attributes.role ?? "") && Node.prototype.contains.call(element, document.activeElement);
function isCollapsed(element) {
  const { width, height } = boxOf(element);
  const clipsAll = !height && element.scrollHeight > 0 || !width && element.scrollWidth > 0;
  return clipsAll && !Element.prototype.querySelector.call(element, ":scope > textarea");
}

// snapshot/isolated/page-tree.js
var comesFirst = ({ role, layer }) => DIALOGS.has(role) || (role === "menu" || role === "listbox") && ["absolute", "fixed"].includes(layer?.position ?? "");
function pageTree(chooseRows) {
  const modal = nativeModal();
  const root = modal ?? document.body ?? document.documentElement;
  if (!root) return { nodes: [], cover: void 0, isAbridged: false };
  learnListeners();
  const walk = new Walk(chooseRows);
  const { nodes, cover } = uncovered(walk.nodesOf(root), walk.layers);
  return { nodes: withFirst(nodes, comesFirst), cover: cover ?? modal, isAbridged: walk.isAbridged };
}
var treeOf = (element) => new Walk().nodesOf(element);

// snapshot/isolated/references.js
var import_elements9 = require("dom/isolated/elements.js");
var import_text2 = require("shared/text.js");
var numbers = /* @__PURE__ */ new WeakMap();
var elements = /* @__PURE__ */ new Map();
var [last, sweepAt] = [0, 5e4];
function numberOf(element) {
  const known = numbers.get(element);
  if (known) return known;
  if (elements.size > sweepAt) {
    for (const [number, held] of elements) if (!held.deref()) elements.delete(number);
    sweepAt = Math.max(sweepAt, 2 * elements.size);
  }
  numbers.set(element, ++last);
  elements.set(last, new WeakRef(element));
  return last;
}
function renumber(number, element) {
  numbers.set(element, number);
  elements.set(number, new WeakRef(element));
}
var elementNumbered = (number) => elements.get(number)?.deref();
function lastingName(node) {
  if (node.role === "textbox" && isEditorsInput(node.element, getComputedStyle(node.element))) return "";
  return node.isItem || node.isClickable ? compacted(node).name : node.name;
}
var destinationOf = ({ role, element }) => role === "link" && !/^(#(?![/!])|$)/.test((0, import_elements9.attribute)(element, "href") ?? "") ? (0, import_elements9.addressOf)(element) : "";
var signatureOf = (node) => (0, import_text2.markOf)(`${node.role} ${lastingName(node)} ${destinationOf(node)}`);
function nodeFor(number, signature) {
  const element = elementNumbered(number);
  if (!element?.isConnected) return void 0;
  watchRowOf(element);
  const findIn = (nodes) => {
    for (const node of everyNode(nodes)) if (node.element === element && signatureOf(node) === signature) return node;
    return void 0;
  };
  return findIn(treeOf(element)) ?? findIn(pageTree(watchedRows).nodes);
}
var isCurrent = (number, signature) => !!nodeFor(number, signature);

// controls/isolated/focus.js
function targetFocus(id, ...owners) {
  const element = (0, import_elements10.focused)() ?? document.documentElement;
  targets.set(id, element);
  const found = { number: numberOf(element), frame: owners.indexOf(element) };
  if (element.matches("html, body") || element.matches(import_elements10.FRAMES))
    return { ...found, role: "page", name: (document.title || location.pathname).toWellFormed() };
  const node = [...everyNode(treeOf(element))].find((each) => each.element === element);
  return { ...found, role: node?.role || "element", name: (node?.name ?? "").slice(0, 1e3).toWellFormed() };
}
var hasFocus = (element) => element === ((0, import_elements10.focused)() ?? document.documentElement);

// controls/isolated/acts.js
var INPUT_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
  "input",
  "change"
];
function describeTarget({ id, action, key, rules }, ...owners) {
  const element = targets.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  const form = formAround(control);
  const enters = key === "Enter" && (control instanceof HTMLInputElement ? !["button", "reset"].includes(control.type) : control instanceof HTMLSelectElement);
  const submits = enters || isSubmitButton(control) && (CLICKS.includes(action) || ["Enter", "Space", " "].includes(key));
  const frames = USES_POINTER.includes(action) ? [...owners, ...(0, import_elements11.everywhere)(import_elements11.FRAMES)].filter(import_elements11.isVisible) : [];
  const obstacles = {
    frame: element.matches(import_elements11.FRAMES) || frames.some((frame) => (0, import_elements11.drawnAncestors)(frame).includes(element)),
    password: !["click", "scroll"].includes(action) && (0, import_secrets3.isPassword)(control),
    file: !["upload", "scroll"].includes(action) && control.matches("input[type=file]")
  };
  const row = element.closest("tr, li, [role=row], [role=listitem]");
  const dialog = (0, import_elements11.around)(element, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");
  const sendsTo = submits && form ? URL.parse((0, import_elements11.attribute)(control, "formaction") ?? (0, import_elements11.attribute)(form, "action") ?? "", document.baseURI) : null;
  return {
    ...(0, import_document.pageName)(),
    obstacle: Object.entries(obstacles).find(([, holds]) => holds)?.[0] ?? "",
    // A field's handler or a plain button can send a form as well as its submit button can.
    kept: control.matches("a[href]:not([href^='#'], [href^='javascript:'])") ? "" : keptAs(form, rules),
    leads_to: control.matches("a[href]") ? (0, import_elements11.addressOf)(control) : sendsTo ? sendsTo.origin + sendsTo.pathname : "",
    shows: element.matches("input, select, textarea") ? "" : (0, import_alerts.lineOf)(element),
    row: row ? (0, import_alerts.lineOf)(row) : "",
    dialog: dialog ? (0, import_alerts.lineOf)(dialog) : "",
    holds: submits && form ? (0, import_values.shownValues)(form) : [],
    field_names: ["name", "id", "placeholder"].map((name) => (0, import_elements11.attribute)(control, name) ?? "").filter(Boolean).map((name) => name.toWellFormed()),
    secret: control instanceof HTMLInputElement && (0, import_fields4.isSecret)(control)
  };
}
function takeFocus(element, exactly) {
  const control = (
    /** @type {HTMLElement} */
    controlFor(element)
  );
  ((0, import_elements11.focused)() === control ? null : (0, import_elements11.focused)())?.blur();
  window.focus();
  control.focus();
  const now = (0, import_elements11.focused)();
  if (!now || now.matches(import_elements11.FRAMES) || (0, import_secrets3.isPassword)(now)) return false;
  return (0, import_elements11.drawnAncestors)(now).includes(control) || (0, import_elements11.drawnAncestors)(control).includes(now) && (!exactly || /** @type {HTMLElement} */
  now.isContentEditable);
}
function beginAct({ id, action, text, key, domain, finished, files, atFocus }) {
  const [element, act] = [targets.get(id), acts.get(id)];
  if (!element || !act) return false;
  for (const each of finished) if (import_state.calls.get(each)?.lingering) (0, import_state.close)(
    /** @type {Call} */
    import_state.calls.get(each)
  );
  const call = (
    /** @type {Call} */
    { id, stop: new AbortController(), waiters: /* @__PURE__ */ new Set(), refusedWrites: 0 }
  );
  Object.assign(call, {
    reads: /* @__PURE__ */ new Set(),
    writes: /* @__PURE__ */ new Set(),
    state: { quiet: true },
    mutations: (0, import_state.mutationCount)(),
    downloads: (0, import_state.downloadCount)(),
    modals: [],
    files: []
  });
  import_state.calls.set(id, call);
  (0, import_call_files.takeFiles)(
    call,
    /** @type {Order} */
    { files }
  );
  if ((0, import_sign_in_fields.asksPassword)()) (0, import_state.tell)(call, { type: "asks_password" });
  import_state.anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
  const given = ["type", "select"].includes(action) ? (0, import_arguments.fieldsIn)({ "": text }) : [];
  (0, import_channel3.emit)("watch", { call: id, given, domain, onlyReads: false });
  (0, import_channel3.emit)("act-input-begins", { call: id });
  (0, import_changes.watchAct)(call, controlFor(element), { action, text, key });
  const listening = { capture: true, signal: act.over.signal };
  addEventListener("contextmenu", (event) => event.preventDefault(), { signal: act.over.signal });
  for (const type of [...INPUT_EVENTS, ...OWN_EVENTS[action] ?? []]) {
    addEventListener(
      type,
      (event) => {
        const [target] = (
          /** @type {Element[]} */
          event.composedPath()
        );
        if (act.given || !(event.isTrusted || target === controlFor(element))) return;
        (0, import_channel3.emit)("acts", { call: id });
        if (!call.touched) (0, import_state.tell)(call, { type: "touched" });
        call.touched = true;
      },
      listening
    );
  }
  (0, import_channel3.emit)("acts", { call: id });
  return !USES_KEYS.includes(action) || (atFocus ? hasFocus(element) : takeFocus(element, action === "type"));
}
async function endAct({ id, action }) {
  const [element, act, call] = [targets.get(id), acts.get(id), import_state.calls.get(id)];
  if (!element || !act || !call) return null;
  act.given = true;
  (0, import_state.tell)(call, { type: "input_ended" });
  (0, import_channel3.emit)("act-input-ended", { call: id, decided: action === "type" });
  return (0, import_conclude.conclude)(call);
}

// controls/isolated/handover.js
var import_channel4 = require("shared/channel.js");

// controls/isolated/redrawn.js
var import_elements12 = require("dom/isolated/elements.js");
var places = /* @__PURE__ */ new WeakMap();
var MOST_REPLACED = 6;
var boxesOf = (element) => [.../* @__PURE__ */ new Set([element, ...(0, import_elements12.drawnAncestors)(element)])].filter((each) => each instanceof Element);
var textOf = (box) => Reflect.get(Node.prototype, "textContent", box) ?? "";
function notePlace(element) {
  const boxes = boxesOf(element).slice(0, MOST_REPLACED + 1);
  places.set(
    element,
    boxes.map((box) => ({
      box,
      text: textOf(box),
      parts: new WeakSet(Reflect.get(Node.prototype, "childNodes", box))
    }))
  );
}
function passNumberToCopy(number, signature) {
  const element = elementNumbered(number);
  const place = (element && places.get(element)) ?? [];
  const depth = place.findIndex(({ box }) => box.isConnected);
  if (depth < 1) return false;
  const [stayed, replaced] = [place[depth].box, place[depth - 1]];
  const alike = [...everyNode(treeOf(stayed))].filter((node) => signatureOf(node) === signature);
  if (alike.length !== 1) return false;
  const boxes = boxesOf(alike[0].element);
  if (boxes[depth] !== stayed || textOf(boxes[depth - 1]) !== replaced.text) return false;
  if (place[depth].parts.has(boxes[depth - 1])) return false;
  renumber(number, alike[0].element);
  return true;
}

// controls/isolated/handover.js
function offer(key, element) {
  const answer = () => (0, import_channel4.send)(new FocusEvent(`${key}:element`, { relatedTarget: element }));
  import_channel4.channel.addEventListener(key, answer, { once: true, signal: AbortSignal.timeout(TIMING.held) });
}
var offerFrame = (key, owner) => (offer(key, owner), true);
function offerTarget(key, id, number, signature) {
  const element = nodeFor(number, signature)?.element;
  if (!element) return false;
  offer(key, element);
  notePlace(element);
  targets.set(id, void 0);
  const confirm = (event) => targets.has(id) && event.composedPath()[0] === element && targets.set(id, element);
  addEventListener(id, confirm, { capture: true, once: true });
  return true;
}

// controls/isolated/pointer.js
var pointer_exports = {};
__export(pointer_exports, {
  dropPoint: () => dropPoint,
  hasPointer: () => hasPointer,
  isFrameAtDropPoint: () => isFrameAtDropPoint,
  isOverStandIn: () => isOverStandIn,
  isTicked: () => isTicked,
  partInView: () => partInView2,
  standInPoint: () => standInPoint
});
var import_elements13 = require("dom/isolated/elements.js");
var USABLE = `a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], [onclick], dialog, ${import_elements13.FRAMES}`;
var DECORATION_MARGIN = 48;
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}
function partInView2(element) {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  for (const each of (0, import_elements13.drawnAncestors)(element)) {
    if (!(each instanceof Element) || each !== element && each.matches("html, body")) continue;
    const { overflow, position } = getComputedStyle(each);
    if (each === element || overflow !== "visible") {
      const box = each.getBoundingClientRect();
      [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
      [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
    }
    if (position === "fixed") break;
  }
  return right > left && bottom > top ? new DOMRect(left, top, right - left, bottom - top) : null;
}
function bringIntoView(element) {
  const [part, whole] = [partInView2(element), element.getBoundingClientRect()];
  if (!part || part.height < Math.min(whole.height, 40))
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return partInView2(element);
}
function standsFor(hit, control, labels) {
  const around3 = (0, import_elements13.drawnAncestors)(hit).filter((each) => each instanceof Element);
  const nearest = around3.find((each) => labels.includes(each) || each.contains(control) || each.matches(USABLE));
  if (!nearest || labels.includes(nearest)) return !!nearest;
  if (!nearest.contains(control) || (0, import_elements13.within)(nearest, USABLE).some((each) => each !== control)) return false;
  const [outer, inner] = [hit.getBoundingClientRect(), control.getBoundingClientRect()];
  return !hit.contains(control) && control.matches("input, select") && outer.height <= inner.height + DECORATION_MARGIN;
}
var standIn = null;
function standInPoint(id) {
  const control = (
    /** @type {Control | undefined} */
    targets.get(id)
  );
  if (!control?.labels || control.matches(":disabled")) return null;
  const labels = [...control.labels].filter(import_elements13.isVisible);
  for (const each of [control, ...labels]) {
    const part = bringIntoView(each);
    for (const across of each === control ? [0.5] : [0.5, 0.05, 0.95, 0.25, 0.75]) {
      if (!part) break;
      const [x, y] = [part.left + part.width * across, part.top + part.height / 2];
      standIn = elementAt(x, y);
      if (standIn && (0, import_elements13.drawnAncestors)(standIn).includes(control)) return null;
      const corner = control.getBoundingClientRect();
      if (standIn && standsFor(standIn, control, labels)) return [x - corner.left, y - corner.top];
    }
  }
  return null;
}
var isOverStandIn = () => !!standIn?.matches(":hover");
var droppedAt = [0, 0];
var isFrameAtDropPoint = () => !!elementAt(...droppedAt)?.matches(import_elements13.FRAMES);
function dropPoint(id, { x, y, in_percent }) {
  const element = targets.get(id);
  const part = element?.isConnected && bringIntoView(element);
  if (!element || !part) return { problem: "the place to drop it is not visible" };
  const [dx, dy] = in_percent ? [part.width * x / 100, part.height * y / 100] : [x, y];
  if (dx > part.width || dy > part.height)
    return {
      problem: `the place to drop it shows only ${Math.floor(part.width)} by ${Math.floor(part.height)} pixels`
    };
  const [left, top] = [part.left + Math.min(dx, part.width - 1), part.top + Math.min(dy, part.height - 1)];
  droppedAt = [left, top];
  if (isFrameAtDropPoint()) return { problem: "a frame covers the place to drop it" };
  const corner = element.getBoundingClientRect();
  return { point: [left - corner.left, top - corner.top] };
}
var hasPointer = () => document.documentElement.matches(":hover");
function isTicked(id) {
  const element = targets.get(id);
  if (!element?.isConnected) return null;
  const control = controlFor(element);
  if (control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type))
    return control.indeterminate ? "mixed" : control.checked;
  const state = element.ariaChecked ?? element.ariaPressed;
  return state === null ? null : state === "mixed" ? state : state === "true";
}

// controls/isolated/scrolling.js
var scrolling_exports = {};
__export(scrolling_exports, {
  nextFrames: () => nextFrames,
  scrollTarget: () => scrollTarget
});
var import_elements14 = require("dom/isolated/elements.js");
var import_waiting = require("shared/waiting.js");
var nextFrames = () => Promise.race([
  new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  (0, import_waiting.sleep)(TIMING.animation)
]);
function scrolls(node) {
  if (!(node instanceof Element) || node.scrollHeight <= node.clientHeight + 1) return false;
  if (node === document.body && getComputedStyle(document.documentElement).overflowY === "visible") return false;
  return ["auto", "scroll"].includes(getComputedStyle(node).overflowY);
}
async function scrollTarget(id, where) {
  const element = targets.get(id);
  const box = element && ((0, import_elements14.drawnAncestors)(element).find(scrolls) ?? document.scrollingElement);
  if (!box) return false;
  const [from, height, whole] = [box.scrollTop, box.clientHeight, box.scrollHeight];
  box.scrollBy({ top: { up: -height, down: height, top: -whole, bottom: whole }[where], behavior: "instant" });
  const moved = box.scrollTop !== from;
  await nextFrames();
  return moved;
}

// controls/isolated/typing.js
var typing_exports = {};
__export(typing_exports, {
  copyFromField: () => copyFromField,
  fieldHasFocus: () => fieldHasFocus,
  fieldKind: () => fieldKind,
  fieldText: () => fieldText,
  kindOf: () => kindOf,
  pasteInField: () => pasteInField,
  selectField: () => selectField
});
var import_elements15 = require("dom/isolated/elements.js");
var LINES = ["text", "search", "email", "url", "tel", "number"];
var PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "range"];
var fieldOf = (id) => (
  /** @type {HTMLTextAreaElement | undefined} */
  acts.get(id)?.field
);
function fieldKind(id) {
  const [act, field] = [acts.get(id), (0, import_elements15.focused)()];
  if (!act || !(field instanceof HTMLElement)) return "none";
  act.field = field;
  return kindOf(field);
}
function kindOf(field) {
  const style = getComputedStyle(field);
  if (field.matches("input[readonly], textarea[readonly]")) return "read-only";
  if (field instanceof HTMLInputElement)
    return LINES.includes(field.type) ? "line" : PICKERS.includes(field.type) ? "picker" : "none";
  if (isEditorsInput(field, style)) return "code";
  if (field instanceof HTMLTextAreaElement) return "lines";
  if (!field.isContentEditable) return "none";
  return style.whiteSpace !== "normal" && style.fontFamily.includes("monospace") ? "code" : "rich";
}
var fieldHasFocus = (id) => (0, import_elements15.focused)() === fieldOf(id);
var selectField = (id) => void fieldOf(id)?.select();
var sendClipboardEvent = (id, type, clipboardData) => fieldOf(id)?.dispatchEvent(
  new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true })
);
async function pasteInField(id, text) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const taken = sendClipboardEvent(id, "paste", data) === false;
  await nextFrames();
  return taken;
}
async function copyFromField(id) {
  await nextFrames();
  const data = new DataTransfer();
  sendClipboardEvent(id, "copy", data);
  return data.types.includes("text/plain") ? data.getData("text/plain").toWellFormed() : fieldText(id);
}
function fieldText(id) {
  const field = fieldOf(id);
  return field?.isConnected ? (field.value ?? field.innerText).toWellFormed() : null;
}

// controls/isolated/uploading.js
var import_state2 = require("calls/isolated/state.js");
var import_fields6 = require("files/isolated/fields.js");
function fillFileField(id) {
  const [element, call] = [targets.get(id), import_state2.calls.get(id)];
  const input = element && controlFor(element);
  if (!call || !(input instanceof HTMLInputElement) || input.type !== "file") return { is_field: false };
  const problems = {
    "it is disabled": input.matches(":disabled"),
    "it takes a folder": input.webkitdirectory,
    "it takes only one file": call.files.length > 1 && !input.multiple
  };
  const problem = Object.entries(problems).find(([, holds]) => holds)?.[0];
  if (!problem) {
    const files = call.files.splice(0).map(({ file }) => file);
    (0, import_state2.tell)(call, { type: "chooser", wants: "files", given: files.length });
    (0, import_fields6.setFiles)(input, files);
  }
  return { is_field: true, problem };
}

// snapshot/isolated/descriptions.js
var descriptions_exports = {};
__export(descriptions_exports, {
  amongItsLike: () => amongItsLike,
  describeElement: () => describeElement,
  describeForm: () => describeForm,
  elementsLike: () => elementsLike,
  formToolOf: () => formToolOf,
  whenChanged: () => whenChanged
});
var import_elements17 = require("dom/isolated/elements.js");
var import_fields7 = require("forms/isolated/fields.js");
var import_tools2 = require("webmcp/isolated/tools.js");

// snapshot/isolated/surroundings.js
var surroundings_exports = {};
__export(surroundings_exports, {
  aroundOf: () => aroundOf,
  cellsOf: () => cellsOf,
  columnOf: () => columnOf,
  cut: () => cut,
  isHeaderRow: () => isHeaderRow,
  nameOf: () => nameOf,
  partsOf: () => partsOf,
  placesOf: () => placesOf,
  textsIn: () => textsIn,
  wordsOf: () => wordsOf2
});

// snapshot/isolated/paths.js
var import_elements16 = require("dom/isolated/elements.js");
function stepTo(element) {
  const [first] = (0, import_elements16.attribute)(element, "class")?.trim().split(/\s/) ?? [];
  const tag = element instanceof HTMLFormElement ? "form" : element.localName;
  return /^[a-z_-]+$/i.test(first ?? "") ? `${tag}.${first}` : tag;
}
function pathTo(element, top) {
  const outwards = (0, import_elements16.drawnAncestors)(element).filter((each) => each instanceof Element);
  return outwards.slice(0, Math.max(0, outwards.indexOf(top))).reverse().map(stepTo).join(" ");
}

// snapshot/isolated/surroundings.js
var SECTIONS = new Set(
  "form group region navigation banner contentinfo complementary tabpanel toolbar menu listbox table grid".split(" ")
);
var [LONGEST_TEXT, MOST_TEXTS] = [2e3, 100];
var cut = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\u2026` : text).toWellFormed();
function partsOf(node, outer = node) {
  const own = node.children.filter((child) => !(child.isItem && outer.isItem && child.role === outer.role));
  return [node, ...own.flatMap((child) => partsOf(child, outer))];
}
var wordsOf2 = (node) => node.isGuessed || !node.name ? [] : node.pieces ?? [node.name];
var ownTexts = (node) => node.pieces ? [node.name, ...node.pieces] : wordsOf2(node);
var textsIn = (node) => partsOf(node).flatMap(ownTexts).slice(0, MOST_TEXTS).map(cut);
function slotsIn(node, headers) {
  const columns = new Map(
    node.role === "row" ? node.children.flatMap((cell, n) => partsOf(cell, node).map((part) => [part, headers[n] || `${n + 1}`])) : []
  );
  const counts = /* @__PURE__ */ new Map();
  return partsOf(node).slice(0, 4 * MOST_TEXTS).flatMap(
    (part) => ownTexts(part).map(() => {
      const slot = [columns.get(part), pathTo(part.element, node.element)].filter(Boolean).join(": ");
      const nth = counts.set(slot, (counts.get(slot) ?? 0) + 1).get(slot);
      return nth === 1 ? slot : `${slot} (${nth})`;
    })
  ).slice(0, MOST_TEXTS);
}
function cellsOf(node) {
  const own = new Set(partsOf(node));
  const said = (part) => own.has(part) ? [part.isGuessed ? "" : part.name, ...part.children.map(said)].filter(Boolean).join(" ") : "";
  const texts = node.children.slice(0, MOST_TEXTS).map(said);
  return (node.role === "row" ? texts : [node.name, ...texts].filter(Boolean)).map(cut);
}
function isHeaderRow({ element, children }) {
  const headers = children.filter(({ role }) => role === "columnheader").length;
  const isBelowTheHead = element?.matches("tr ~ tr:not(thead > *), :is(thead, tbody) ~ :is(tbody, tfoot) > tr");
  if (!headers || isBelowTheHead && headers === 1) return false;
  return children.every((each) => each.role === "columnheader" || CELLS.has(each.role) && !textIn(each));
}
var nameOf = (node) => node.isItem || DIALOGS.has(node.role) ? "" : node.name || (node.isClickable ? textIn(node) : "");
function kindOf2({ role, isItem }) {
  if (DIALOGS.has(role)) return "dialog";
  if (isItem) return role === "row" ? "row" : "card";
  return role === "heading" ? "heading" : SECTIONS.has(role) ? "section" : "";
}
function aroundOf({ node, headerRow, isLone }) {
  const kind = kindOf2(node);
  if (kind === "section") return { kind, cells: [cut(node.name || node.role)] };
  if (kind === "heading") return { kind, cells: [cut(textIn(node))], texts: textsIn(node) };
  const [cells, headers] = [cellsOf(node), headerRow && kind === "row" ? cellsOf(headerRow) : []];
  return {
    kind,
    cells: kind === "dialog" ? [] : cells,
    headers: headers.length === cells.length ? headers : [],
    is_lone: isLone,
    slots: kind === "dialog" ? [] : slotsIn(node, headers.length === cells.length ? headers : []),
    texts: textsIn(node),
    values: partsOf(node).flatMap(({ role, value }) => FILLED.has(role) && value ? [cut(value)] : [])
  };
}
function columnOf({ node, around: [row] }) {
  if (!row?.headerRow) return "";
  const [headers, cells] = [cellsOf(row.headerRow), row.node.children];
  return headers.length === cells.length && headers[cells.findIndex((cell) => partsOf(cell).includes(node))] || "";
}
var areAlike = (one, other) => other.role === one.role && one.children.filter(({ role }) => other.children.some((each) => each.role === role)).length >= one.children.length - 1 && one.children[0]?.role === other.children[0]?.role;
function placesOf(nodes) {
  const places2 = [];
  let heading;
  function visit(these, outer, table) {
    for (const node of these) {
      const kind = kindOf2(node);
      const isLone = node.role === "item" && !these.some((other) => other !== node && areAlike(node, other));
      const place = { node, around: outer, heading, headerRow: table.headerRow, isLone };
      if (kind === "row" && isHeaderRow(node)) [table.headerRow, place.headerRow] = [node, void 0];
      const inner = kind && kind !== "heading" ? [place, ...outer] : outer;
      if (node.isItem || kind === "dialog") place.around = inner;
      places2.push(place);
      const before = heading;
      if (kind === "heading") heading = place;
      visit(node.children, inner, ["table", "grid", "treegrid"].includes(node.role) ? {} : table);
      if (node.isItem || kind === "dialog") heading = before;
    }
  }
  visit(nodes, [], {});
  return places2;
}

// snapshot/isolated/descriptions.js
var NEIGHBOURS = 60;
var lastingNameOf = (node) => node.role === "textbox" && isEditorsInput(node.element, getComputedStyle(node.element)) ? "" : cut(nameOf(node));
function described(places2) {
  const around3 = /* @__PURE__ */ new Map();
  const indexOf = (place) => around3.get(place) ?? around3.set(place, around3.size).size - 1;
  const elements2 = places2.map((place) => {
    const { node, heading } = place;
    return {
      role: node.role,
      name: lastingNameOf(node),
      texts: node.isItem ? [] : textsIn(node),
      states: node.states,
      options: node.options?.slice(0, LIMITS.choices + 1).map(cut) ?? [],
      address: destinationOf(node),
      column: columnOf(place),
      around: [...place.around, ...heading ? [heading] : []].map(indexOf),
      number: numberOf(node.element),
      signature: signatureOf(node)
    };
  });
  return { elements: elements2, around: [...around3.keys()].map(aroundOf) };
}
function touched(element, choose) {
  watchRowOf(element);
  const places2 = placesOf(pageTree(watchedRows).nodes);
  const own = choose(places2);
  return JSON.stringify(own ? amongItsLike(own, places2) : null);
}
function suggestionFor({ element, value }, places2) {
  const owner = value ? (0, import_elements17.around)(element, "[aria-controls], [aria-owns]") : null;
  if (!owner) return void 0;
  const ids = ["aria-controls", "aria-owns"].flatMap((name) => (0, import_elements17.attribute)(owner, name)?.split(/\s+/) ?? []);
  const lists2 = ids.map((id) => (0, import_elements17.rootOf)(owner).getElementById(id));
  return places2.find(
    ({ node }) => node.role === "option" && node.name === tidy(value) && lists2.some((list) => list && (0, import_elements17.drawnAncestors)(node.element).includes(list))
  );
}
function amongItsLike(own, places2) {
  const suggestion = suggestionFor(own.node, places2);
  return { ...withItsLike(own, places2), suggestion: suggestion && withItsLike(suggestion, places2) };
}
function withItsLike(own, places2) {
  const withoutNumbers = (node) => lastingNameOf(node).replace(/[\d.,\s]/g, "");
  const name = withoutNumbers(own.node);
  const alike = places2.filter(({ node }) => node.role === own.node.role && withoutNumbers(node) === name);
  const near = alike.slice(Math.max(0, alike.indexOf(own) - NEIGHBOURS), alike.indexOf(own) + NEIGHBOURS);
  return { ...described(near), index: near.indexOf(own) };
}
function describeElement(number, signature) {
  const element = elementNumbered(number);
  const isIt = ({ node }) => node.element === element && (!signature || signatureOf(node) === signature);
  return element ? touched(element, (places2) => places2.find(isIt)) : "null";
}
function describeForm(name) {
  const form = (0, import_tools2.liveTools)().get(name)?.form;
  const part = form && [...(0, import_fields7.submitButtons)(form), ...(0, import_fields7.controlsOf)(form)].find(import_elements17.isShown);
  return part ? touched(part, (places2) => places2.find(({ node }) => node.element === part)) : "null";
}
function formToolOf(number) {
  const form = Reflect.get(elementNumbered(number) ?? {}, "form");
  return form && [...(0, import_tools2.liveTools)()].find(([, tool]) => tool.form === form)?.[0] || "";
}
function elementsLike(role, inName, around3, inRow) {
  const texts = /* @__PURE__ */ new Map();
  const said = (place) => {
    if (place && !texts.has(place)) texts.set(place, Object.values(aroundOf(place)).flat().join("\n"));
    return (place && texts.get(place)) ?? "";
  };
  const places2 = placesOf(pageTree(rowsThatMayHave(inRow)).nodes).filter(
    (place) => (!role || place.node.role === role) && inName.every((part) => [nameOf(place.node), ...textsIn(place.node)].some((each) => each.includes(part))) && around3.every((part) => [...place.around, place.heading].some((each) => said(each).includes(part)))
  );
  return JSON.stringify(described(places2));
}
function whenChanged(ms) {
  return new Promise((resolve) => {
    const end = (changed) => (changes2.disconnect(), resolve(changed));
    const changes2 = new MutationObserver(() => end(true));
    changes2.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
    setTimeout(end, ms, false);
  });
}

// snapshot/isolated/lines.js
var import_secrets4 = require("reading/isolated/secrets.js");
var HEADS = /* @__PURE__ */ new Set(["link", "heading", "clickable"]);
var LONGEST_TEXT2 = 2e4;
var cut2 = (text) => text ? text.slice(0, LONGEST_TEXT2).toWellFormed() : "";
function linesOf(nodes, owners, inDetail) {
  const lines = [];
  const numbered = /* @__PURE__ */ new Set();
  function add(node, depth, headsItem = false) {
    const { element, role, usable } = node;
    const staysApart = inDetail && !(node.children.length === 1 && isPlain(node.children[0]));
    const { name, children } = staysApart ? node : compacted(node);
    const saysNothing = !name && !usable && !node.states.length && !node.value && role !== "iframe";
    if (saysNothing && (CELLS.has(role) || role === "text" || !children.length)) {
      for (const child of children) add(child, depth);
      return;
    }
    if (saysNothing && node.isItem && !inDetail && (children.length === 1 || HEADS.has(children[0].role))) {
      children.forEach((child, n) => void add(child, n ? depth + 1 : depth, !n));
      return;
    }
    const number = numbered.has(element) ? 0 : numberOf(element);
    numbered.add(element);
    const states = node.isClickable && role !== "clickable" ? ["clickable", ...node.states] : node.states;
    const isLoadable = role === "iframe" && /^https?:/.test(Reflect.get(element, "src") ?? "");
    lines.push([
      depth,
      number,
      signatureOf(node),
      role,
      cut2(name),
      isLoadable ? ["has address"] : states,
      cut2(node.value),
      node.options?.map(cut2) ?? [],
      destinationOf(node),
      usable,
      headsItem || node.isItem || DIALOGS.has(role),
      node.repeat,
      !!partInView(element),
      role === "iframe" ? owners.indexOf(element) : -1
    ]);
    for (const child of children) add(child, depth + 1);
  }
  for (const node of nodes) add(node, 0);
  return lines;
}
function hasUndrawnEnd(nodes) {
  const page = document.scrollingElement;
  if (!page || !scrollStates(page).includes("more below")) return false;
  const bottomOf = (these) => these.slice(-20).reduce((lowest, { element, children }) => {
    const own = children.length ? bottomOf(children) : Element.prototype.getBoundingClientRect.call(element).bottom;
    return Math.max(lowest, own);
  }, 0);
  return page.scrollHeight - page.scrollTop - bottomOf(nodes) > 2 * innerHeight;
}
function snapshotLines({ within: within4, rows, find }, ...owners) {
  const node = within4 && nodeFor(...within4);
  if (within4 && !node) return "null";
  const chooseRows = rows === "watched" ? watchedRows : find ? rowsThatMayHave(find) : void 0;
  const { nodes, cover, isAbridged } = node ? { nodes: [node], cover: void 0, isAbridged: false } : pageTree(chooseRows);
  return JSON.stringify({
    lines: linesOf(nodes, owners, !!node),
    cover: cover ? numberOf(cover) : 0,
    goes_on: !node && !cover && !isAbridged && !find && hasUndrawnEnd(nodes),
    is_abridged: isAbridged,
    secrets: (0, import_secrets4.secretValues)()
  });
}

// snapshot/isolated/lists.js
var import_elements18 = require("dom/isolated/elements.js");
var TABLE = "table, [role=table], [role=grid], [role=treegrid]";
function hasUndrawnRows(rows) {
  const scrolls2 = (box2) => box2 instanceof Element && /auto|scroll/.test(getComputedStyle(box2).overflowY) && box2.scrollHeight > box2.clientHeight;
  const box = (
    /** @type {Element | undefined} */
    (0, import_elements18.drawnAncestors)(rows[0]).slice(1).find(scrolls2) ?? document.documentElement
  );
  const boxes = rows.map(boxOf);
  const drawn = boxes.reduce((low, each) => Math.max(low, each.bottom), -Infinity) - boxes.reduce((top, each) => Math.min(top, each.top), Infinity);
  const list = (0, import_elements18.around)(rows[0], TABLE) ?? rows[0].parentElement ?? box;
  const room = box === document.documentElement ? boxOf(list).height : box.scrollHeight;
  return room - drawn > box.clientHeight;
}
var onlyCounts = (pager, rows) => !pager.matches("a, button") && !(0, import_elements18.within)(pager, "a, button, select, li").length && pager.textContent.match(/\d+/g)?.join() === `${rows}`;
function isPartial(rows) {
  const counts = [(0, import_elements18.attribute)((0, import_elements18.around)(rows[0], TABLE) ?? rows[0], "aria-rowcount"), (0, import_elements18.attribute)(rows[0], "aria-setsize")];
  if (counts.some((count) => count && (+count < 0 || +count > rows.length))) return true;
  const pagers = (0, import_elements18.within)(document.documentElement, "[rel~=next], [rel~=prev], [class*=pagina i], [class*=pager i]");
  const leadsOn = (each) => each.checkVisibility() && !onlyCounts(each, rows.length);
  return pagers.some((each) => each.localName === "link" || leadsOn(each)) || hasUndrawnRows(rows);
}
var pathOfRow = (row) => row.matches("tr, li") ? pathTo(row, document.body).replace(/\.\S*$/, "") : pathTo(row, document.body);
var piecesIn = (nodes, row, cell) => nodes.flatMap(
  (node) => (FILLED.has(node.role) ? [node.value].filter(Boolean) : wordsOf2(node)).map((text) => [
    cut(text),
    pathTo(node.element, row),
    cell
  ])
);
function itemOf(node) {
  if (node.role !== "row") return [[], piecesIn(partsOf(node), node.element, 0)];
  const pieces = node.children.flatMap((cell, n) => piecesIn([...everyNode([cell])], cell.element, n + 1));
  return [cellsOf(node), pieces];
}
function loneCards(nodes, path) {
  const depth = path.split(" ").length;
  const boxAround = ({ element }) => {
    const inwards = (0, import_elements18.drawnAncestors)(element).filter((each) => each instanceof Element).reverse();
    return inwards[inwards.indexOf(document.body) + depth];
  };
  return [...Map.groupBy(everyNode(nodes), boxAround)].filter(([box, inside]) => box && pathOfRow(box) === path && !inside.some((n) => n.isItem && n.element === box)).map(([box, inside]) => ({ element: box, item: () => [[], piecesIn(inside, box, 0)], header: void 0 }));
}
function rowsOfOneLink(nodes, rows) {
  const paths = new Set(rows.map(({ element }) => pathOfRow(element)));
  const inRows = new Set(everyNode(rows));
  return [...everyNode(nodes)].flatMap((node) => {
    if (!node.usable || node.isItem || !(node.aloneIn || node.role === "link" && node.madeOf)) return [];
    const element = node.aloneIn ?? node.element;
    const parts = paths.has(pathOfRow(element)) ? [node] : inRows.has(node) ? void 0 : node.madeOf;
    return parts ? [{ element, item: () => [[], piecesIn([...everyNode(parts)], element, 0)], header: void 0 }] : [];
  });
}
var inPageOrder = (one, other) => one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
function listsOnPage(path) {
  const { nodes } = pageTree();
  const shownRows = [...everyNode(nodes)].filter((node) => node.isItem && !(0, import_elements18.around)(node.element, "tfoot"));
  const items = shownRows.map((node) => ({
    element: node.element,
    item: () => itemOf(node),
    header: node.role === "row" && isHeaderRow(node) ? cellsOf(node) : void 0
  }));
  const links = rowsOfOneLink(nodes, shownRows);
  const taken = new Set(links.map(({ element }) => element));
  const lone = path ? loneCards(nodes, path).filter(({ element }) => !taken.has(element)) : [];
  const lists2 = Map.groupBy(
    [...items, ...links, ...lone],
    ({ element }) => element.matches("tr, [role=row]") && (0, import_elements18.around)(element, TABLE) || pathOfRow(element)
  );
  return JSON.stringify(
    [...lists2.values()].map((all) => {
      const rows = all.filter(({ header }) => !header);
      if (rows.some(({ element }) => taken.has(element))) rows.sort((a, b) => inPageOrder(a.element, b.element));
      const elements2 = (rows.length ? rows : all).map(({ element }) => element);
      return {
        path: pathOfRow(elements2[0]),
        headers: all.findLast(({ header }) => header)?.header ?? [],
        items: rows.slice(0, LIMITS.rows).map(({ item }) => item()),
        is_partial: rows.length > LIMITS.rows || rows.length > 0 && isPartial(elements2)
      };
    })
  );
}

// snapshot/isolated/settling.js
var MOST_ON_A_SPLASH_SCREEN = 4;
var pause = (ms = 0) => new Promise((done) => setTimeout(done, ms));
function isBriefMove(animation) {
  const paints = animation instanceof CSSTransition && /color|shadow|border|outline|background|fill|stroke/.test(animation.transitionProperty);
  return !paints && animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) <= TIMING.animation;
}
async function whenStill() {
  const deadline = performance.now() + TIMING.animation;
  while (performance.now() < deadline) {
    const running = document.getAnimations().filter(isBriefMove);
    if (!running.length) return;
    await Promise.race([Promise.allSettled(running.map((each) => each.finished)), pause(deadline - performance.now())]);
    await pause();
  }
}
async function whenStarted() {
  const entries = (
    /** @type {PerformanceResourceTiming[]} */
    performance.getEntriesByType("resource")
  );
  let last2 = Math.max(0, ...entries.map((each) => each.responseEnd));
  const note = () => last2 = performance.now();
  const requests = new PerformanceObserver(note);
  requests.observe({ type: "resource" });
  const deadline = performance.now() + TIMING.restless;
  while (performance.now() < Math.min(deadline, last2 + TIMING.rest)) {
    const due = Math.min(deadline, last2 + TIMING.rest);
    await pause(due - performance.now());
    if (performance.now() > due + TIMING.churn / 5) note();
  }
  requests.disconnect();
  const isApplication = !!document.querySelector("script[src]");
  while (isApplication && performance.now() < deadline + TIMING.restless && showsNextToNothing())
    await pause(TIMING.churn);
}
function showsNextToNothing() {
  const nodes = [...everyNode(pageTree(watchedRows).nodes)];
  return nodes.length <= MOST_ON_A_SPLASH_SCREEN && !nodes.some(({ usable, role }) => usable || role === "iframe" || role === "heading");
}

// entries/observer-controls.js
watchKeptForms();

// <stdin>
var modules = {
  "controls/isolated/acts.js": acts_exports,
  "controls/isolated/pointer.js": pointer_exports,
  "controls/isolated/scrolling.js": scrolling_exports,
  "controls/isolated/typing.js": typing_exports,
  "snapshot/isolated/descriptions.js": descriptions_exports,
  "snapshot/isolated/hints.js": hints_exports,
  "snapshot/isolated/long-lists.js": long_lists_exports,
  "snapshot/isolated/names.js": names_exports,
  "snapshot/isolated/nodes.js": nodes_exports,
  "snapshot/isolated/page-tree.js": page_tree_exports,
  "snapshot/isolated/surroundings.js": surroundings_exports
};
