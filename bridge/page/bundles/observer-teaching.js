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

// entries/observer-teaching.js
var observer_teaching_exports = {};
__export(observer_teaching_exports, {
  leaveField: () => leaveField,
  startRecording: () => startRecording,
  stopRecording: () => stopRecording
});
module.exports = __toCommonJS(observer_teaching_exports);

// teaching/isolated/fields.js
var import_scrolling = require("controls/isolated/scrolling.js");
var import_typing = require("controls/isolated/typing.js");
var import_secrets3 = require("reading/isolated/secrets.js");
var import_hints = require("snapshot/isolated/hints.js");

// teaching/isolated/secrets.js
var import_elements = require("dom/isolated/elements.js");
var import_secret_names = require("reading/isolated/secret-names.js");
var import_secrets = require("reading/isolated/secrets.js");
var import_sign_in_fields = require("reading/isolated/sign-in-fields.js");
var import_names = require("snapshot/isolated/names.js");
var secretField;
function isGivenASecret(field, name) {
  const isSecret = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement ? (0, import_secrets.mayHoldSecret)(field, (0, import_names.labelsOf)(field)) : (0, import_secret_names.isSecretName)(name) || getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  if (isSecret || field === secretField) secretField = isSecret ? field : void 0;
  return isSecret;
}
function secretsAround(element) {
  const isBeside = (field) => (0, import_elements.drawnAncestors)(element).includes((0, import_elements.around)(field, "dialog, [role=dialog]") ?? field.form ?? document);
  return {
    signs_in: (0, import_sign_in_fields.signInFields)().some((field) => !!field.value && isBeside(field)),
    follows_a_secret: !!secretField?.isConnected && (0, import_elements.isShown)(secretField)
  };
}

// teaching/isolated/reactions.js
var waiting;
var timer = 0;
var changes = new MutationObserver(() => {
  const reacted = waiting;
  anyChange(void 0);
  reacted?.();
});
function anyChange(reacted) {
  clearTimeout(timer);
  changes.disconnect();
  waiting = reacted;
  if (!reacted) return;
  changes.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
  timer = setTimeout(() => anyChange(void 0), TIMING.followUp);
}

// teaching/isolated/steps.js
var count = 0;
var latest;
var latestStep = () => latest;
function amend(step, changes2) {
  Object.assign(step, changes2);
  const json = JSON.stringify(
    { type: "taught", n: step.n, ...changes2 },
    (_, value) => typeof value === "string" ? value.toWellFormed() : value
  );
  tellBridge(json);
}
function begin(element, what) {
  latest = /** @type {TaughtStep} */
  { n: ++count };
  amend(latest, { ...secretsAround(element), ...what });
  return latest;
}
var withdraw = (step) => amend(step, { action: "", text: "" });
var keepIfThePageReacts = (step) => anyChange(() => amend(step, { is_idle: false }));

// teaching/isolated/targets.js
var import_elements2 = require("dom/isolated/elements.js");
var import_descriptions = require("snapshot/isolated/descriptions.js");
var import_long_lists = require("snapshot/isolated/long-lists.js");
var import_page_tree = require("snapshot/isolated/page-tree.js");
var import_surroundings = require("snapshot/isolated/surroundings.js");
var TICKED = /* @__PURE__ */ new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
var without = (hidden, nodes) => nodes.filter(({ element }) => !Node.prototype.contains.call(hidden, element)).map((node) => ({ ...node, children: without(hidden, node.children) }));
var PageNow = class {
  #places;
  #byElement;
  /**
   * @param {Element} touched its row is looked at even in a very long list
   * @param {Element} [hidden] is left out, with all that is in it
   */
  constructor(touched, hidden) {
    (0, import_long_lists.watchRowOf)(touched);
    const { nodes } = (0, import_page_tree.pageTree)(import_long_lists.watchedRows);
    this.#places = (0, import_surroundings.placesOf)(hidden ? without(hidden, nodes) : nodes);
    this.#byElement = Map.groupBy(
      this.#places.map(({ node }) => node),
      (node) => node.element
    );
  }
  /** @param {Element} element */
  nodeOf(element) {
    const nodes = this.#byElement.get(element);
    return nodes?.find((node) => node.usable) ?? nodes?.[0];
  }
  /** The innermost thing that can be used, or else the innermost that can be read. @param {Element} element */
  nodeAround(element) {
    const nodes = (0, import_elements2.drawnAncestors)(element).flatMap(
      (each) => this.nodeOf(each) ?? (each instanceof HTMLLabelElement && this.nodeOf(
        /** @type {Element} */
        each.control
      )) ?? []
    ).filter((node) => !!node);
    return nodes.find((node) => node.usable) ?? nodes.find((node) => node.isItem || node.name && !node.children.length);
  }
  /** What to point at so that `hidden` shows: the row that it is in, or else the title beside it. @param {Element} hidden */
  nodeBeside(hidden) {
    for (const box of (0, import_elements2.drawnAncestors)(hidden).slice(1, 4)) {
      const own = this.nodeOf(box);
      if (own?.role === "row") return own;
      const beside = this.#places.find(({ node }) => node.name && (0, import_elements2.drawnAncestors)(node.element).includes(box));
      if (beside) return beside.node;
    }
    return void 0;
  }
  /** @param {TreeNode} node @returns {TaughtTarget} */
  target(node) {
    return (0, import_descriptions.amongItsLike)(
      /** @type {Place} */
      this.#places.find((each) => each.node === node),
      this.#places
    );
  }
};
function clickOn({ role, states }) {
  if (!TICKED.has(role)) return "click";
  return states.includes("checked") && !role.endsWith("radio") ? "uncheck" : "check";
}
var elementOf = (event) => (
  /** @type {Element} */
  event.composedPath().find((each) => each instanceof Element) ?? document.documentElement
);

// teaching/isolated/fields.js
var visit;
var visitTo = (field) => visit?.field === field ? visit : void 0;
function entryOf(element) {
  if (element instanceof HTMLSelectElement) return "choice";
  if ((0, import_secrets3.isPassword)(element)) return "line";
  const kind = element instanceof HTMLElement ? (0, import_typing.kindOf)(element) : "none";
  return kind === "none" || kind === "read-only" ? "" : kind;
}
function arriveAt(field, page) {
  if (visit?.field === field && (!visit.step || visit.step === latestStep())) return visit;
  leaveField();
  page ??= new PageNow(field);
  const node = page.nodeOf(field) ?? page.nodeAround(field);
  visit = {
    field,
    name: node?.name ?? "",
    entry: entryOf(field),
    target: node && page.target(node),
    held: textIn(field),
    isTyping: false
  };
  return visit;
}
function textIn(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((each) => (0, import_hints.tidy)(each.label)).join("\n");
  return (
    /** @type {HTMLInputElement} */
    field.value ?? /** @type {HTMLElement} */
    field.innerText
  );
}
function note(at, text) {
  if (text === at.held && !(at.entry === "code" && !at.step)) return;
  at.held = text;
  const is_secret = isGivenASecret(at.field, at.name);
  const typed = at.entry === "rich" ? text.replaceAll("\xA0", " ").trim() : text;
  const isSeveral = at.entry === "choice" && text.includes("\n");
  const problem = (0, import_secrets3.isPassword)(at.field) ? "password" : isSeveral ? "choices" : "";
  const value = { problem, text: is_secret ? "" : typed, is_secret, ...secretsAround(at.field) };
  if (at.step) amend(at.step, value);
  else at.step = begin(at.field, { action: at.entry === "choice" ? "select" : "type", target: at.target, ...value });
}
async function beforeTyping(field) {
  const at = arriveAt(field);
  at.isTyping = true;
  if (at.entry === "code") return note(at, at.held);
  await (0, import_scrolling.nextFrames)();
  if (at === visit && field.isConnected) note(at, textIn(field));
}
function onInput(event) {
  const { inputType } = (
    /** @type {InputEvent} */
    event
  );
  const at = visitTo(elementOf(event));
  if (!at || at.entry === "code") return;
  if (at.isTyping || !inputType || inputType === "insertReplacementText") note(at, textIn(at.field));
}
function leaveField() {
  const at = visit;
  visit = void 0;
  if (at?.step && at.entry === "code" && at.field.isConnected) {
    const text = textOfEditor(at.field);
    amend(at.step, text === void 0 ? { problem: "editor" } : { text: at.step.is_secret ? "" : text });
  } else if (at?.isTyping && at.entry === "rich" && at.field.isConnected) note(at, textIn(at.field));
}
function textOfEditor(field) {
  const reaches = { bubbles: true, cancelable: true, composed: true };
  const press2 = (key) => ["keydown", "keyup"].map((type) => field.dispatchEvent(new KeyboardEvent(type, { ...reaches, ...key })))[0];
  const command = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  if (press2({ key: "a", code: "KeyA", keyCode: 65, [command]: true }))
    return (
      /** @type {HTMLElement} */
      field.isContentEditable ? textIn(field) : void 0
    );
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { ...reaches, clipboardData }));
  const text = clipboardData.types.includes("text/plain") ? clipboardData.getData("text/plain") : textIn(field);
  press2({ key: "ArrowRight", code: "ArrowRight", keyCode: 39 });
  return text;
}
function onFilesChosen(event) {
  const [field, step] = [elementOf(event), latestStep()];
  if (field instanceof HTMLInputElement && field.files?.length && step?.action === "click")
    amend(step, { action: "upload", text: Array.from(field.files, (file) => file.name).join("\n"), is_idle: false });
}

// teaching/isolated/recorder.js
var import_acts = require("controls/isolated/acts.js");
var import_channel = require("shared/channel.js");

// teaching/isolated/keys.js
var import_scrolling2 = require("controls/isolated/scrolling.js");
var import_elements3 = require("dom/isolated/elements.js");
var import_sign_in_fields2 = require("reading/isolated/sign-in-fields.js");
var NO_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified)$/;
var MOVES_THE_CARET = /^(Arrow\w+|Home|End|Page\w+)$/;
var EDITS = /^([vxzy]|Backspace|Delete)$/i;
var hasCommand = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;
function nameOf(event) {
  const { key, altKey, shiftKey, ctrlKey, metaKey } = event;
  const held = [
    (ctrlKey || metaKey) && "ControlOrMeta",
    altKey && "Alt",
    shiftKey && (key.length > 1 || ctrlKey || metaKey) && "Shift"
  ];
  return [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
}
function onKey(event) {
  if (!event.key || event.isComposing || NO_KEYS.test(event.key)) return;
  const element = elementOf(event);
  if (entryOf(element)) inAField(event, element);
  else elsewhere(event, element);
}
async function inAField(event, field) {
  const { key } = event;
  const at = arriveAt(field);
  const isOneLine = at.entry === "line" || at.entry === "picker";
  const picksFromAList = at.entry === "line" && /^Arrow(Up|Down)$/.test(key) && (0, import_elements3.attribute)(field, "type") !== "number";
  if (MOVES_THE_CARET.test(key) && !picksFromAList) return;
  if (hasCommand(event) && /^[ac]$/i.test(key)) return;
  const isForThePage = hasCommand(event) ? !EDITS.test(key) : at.entry !== "code" && (picksFromAList || /^(Enter|Tab|Escape|F\d+)$/.test(key));
  if (!isForThePage) return beforeTyping(field);
  leaveField();
  const option = key === "Enter" ? activeOption(field) : void 0;
  if (option) return void begin(field, { action: "click", target: option, ends_a_choice: true });
  const before = textIn(field);
  const is_idle = !(key === "Enter" && (isOneLine || hasCommand(event)));
  const target = key === "Enter" && isOneLine && withSuggestion(field) || at.target;
  const step = begin(field, { action: "press", text: nameOf(event), target, is_idle });
  if (!is_idle || at.entry === "choice") return;
  if (key === "Escape" || picksFromAList) return keepIfThePageReacts(step);
  await (0, import_scrolling2.nextFrames)();
  if (!isOneLine && field.isConnected && textIn(field).length > before.length) {
    withdraw(step);
    if (latestStep() === step) {
      Object.assign(arriveAt(field), { held: before });
      beforeTyping(field);
    }
  } else if (event.defaultPrevented || !field.isConnected) amend(step, { is_idle: false });
}
function withSuggestion(field) {
  if (!(0, import_elements3.around)(field, "[aria-controls], [aria-owns]")) return void 0;
  const page = new PageNow(field);
  const node = page.nodeOf(field);
  const target = node && page.target(node);
  return target?.suggestion ? target : void 0;
}
function activeOption(field) {
  const option = (0, import_elements3.rootOf)(field).getElementById((0, import_elements3.attribute)(field, "aria-activedescendant") ?? "");
  if (!option) return void 0;
  const page = new PageNow(option);
  const node = page.nodeOf(option);
  return node?.usable ? page.target(node) : void 0;
}
async function elsewhere(event, element) {
  const { key } = event;
  if (key.length === 1 && (latestStep()?.problem === "field" || key !== " " && (0, import_sign_in_fields2.asksPassword)())) return;
  leaveField();
  if (key === "Tab") return;
  const page = new PageNow(element);
  const node = element.matches("html, body") ? void 0 : page.nodeOf(element);
  const target = node && page.target(node);
  const clicks2 = key === " " ? "button, summary, input" : key === "Enter" ? "button, summary, a[href], input:not([type=checkbox], [type=radio])" : "";
  if (node && clicks2 && element.matches(clicks2) && !element.matches("[readonly]") && !hasCommand(event))
    return void begin(element, { action: clickOn(node), target });
  const step = begin(element, { action: "press", text: nameOf(event), target, is_idle: true });
  keepIfThePageReacts(step);
  if (!element.matches("input[type=radio]")) return;
  await (0, import_scrolling2.nextFrames)();
  const ticked = (0, import_elements3.focused)() !== element && page.nodeOf((0, import_elements3.focused)() ?? element);
  if (ticked && ticked.role === "radio")
    amend(step, { action: "check", text: "", target: page.target(ticked), is_idle: false });
}
function onEdit(event) {
  const [field, step] = [elementOf(event), latestStep()];
  if (/^insert(LineBreak|Paragraph)$/.test(
    /** @type {InputEvent} */
    event.inputType ?? ""
  )) return;
  if (entryOf(field)) return void beforeTyping(field);
  if (event.type !== "beforeinput") return;
  if (step?.action === "press") withdraw(step);
  if (step?.problem !== "field") begin(field, { action: "type", problem: "field" });
}

// teaching/isolated/pointer.js
var import_pointer = require("controls/isolated/pointer.js");
var import_elements5 = require("dom/isolated/elements.js");
var import_nodes = require("snapshot/isolated/nodes.js");

// teaching/isolated/hovering.js
var import_elements4 = require("dom/isolated/elements.js");
function showingSelectors(holder, outer = ":scope") {
  if (holder instanceof CSSMediaRule && !matchMedia(holder.conditionText).matches) return [];
  const { selectorText, style, styleSheet } = (
    /** @type {CSSStyleRule & CSSImportRule} */
    holder
  );
  const selector = selectorText?.replace(/(?<!\\)&/g, `:is(${outer})`) ?? outer;
  const shows = !!style && (!!style.display && style.display !== "none" || style.visibility === "visible");
  return [
    ...shows && selector.includes(":hover") ? [selector] : [],
    ...rulesIn(styleSheet ?? holder).flatMap((rule) => showingSelectors(rule, selector))
  ];
}
function rulesIn(holder) {
  try {
    return [...holder.cssRules ?? []];
  } catch {
    return [];
  }
}
function shownByHovering(element) {
  const outwards = (0, import_elements4.drawnAncestors)(element);
  const sheets = outwards.flatMap(
    (each) => each instanceof Document || each instanceof ShadowRoot ? [...each.styleSheets, ...each.adoptedStyleSheets] : []
  );
  const selectors = sheets.flatMap((sheet) => showingSelectors(sheet));
  const needsThePointer = (each, selector) => {
    const matches = (one) => Element.prototype.matches.call(each, one);
    return matches(selector) && !matches(selector.replace(/(?<!\\):hover/g, ":not(*)"));
  };
  return outwards.filter((each) => each instanceof Element && selectors.some((selector) => needsThePointer(each, selector))).reverse();
}

// teaching/isolated/pointer.js
var SHORTEST_DRAG = 12;
var press;
var clicks = [];
var isOnScrollBar = ({ offsetX, offsetY }, { clientWidth, clientHeight, scrollWidth, scrollHeight }) => scrollHeight > clientHeight && offsetX >= clientWidth || scrollWidth > clientWidth && offsetY >= clientHeight;
function onPress(event) {
  const element = elementOf(event);
  [press, clicks] = [void 0, [clicks[1]]];
  if (event.button > 2 || isOnScrollBar(event, element)) return;
  const left = visitTo((0, import_elements5.focused)());
  if (left && (0, import_elements5.drawnAncestors)(element).includes(left.field)) return;
  leaveField();
  const page = new PageNow(element);
  const node = page.nodeAround(element);
  if (node?.states.includes("disabled") || event.button === 1 && node?.role !== "link") return;
  if (!node?.usable && left?.step)
    begin(left.field, { action: "press", text: "Tab", target: left.target, is_idle: true });
  if (!node) return void begin(element, { action: "click", is_idle: true, problem: "target" });
  for (const hidden of node.usable ? shownByHovering(node.element) : []) {
    const before = new PageNow(element, hidden);
    const beside = before.nodeBeside(hidden);
    if (beside) begin(element, { action: "hover", target: before.target(beside) });
  }
  const entry = entryOf(node.element);
  if (entry) arriveAt(node.element, page);
  if (entry === "choice" || entry === "picker") return;
  const holdsAKey = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
  const step = begin(element, {
    action: event.button === 2 ? "right_click" : clickOn(node),
    target: page.target(node),
    is_idle: !node.usable || !!entry || event.button === 2,
    is_in_a_field: !!entry,
    problem: holdsAKey && node.role !== "link" && !entry ? "modifier" : ""
  });
  if (step.is_idle) keepIfThePageReacts(step);
  if (entry || event.button) return;
  clicks[1] = step;
  const others = [...node.element.parentNode?.children ?? []].filter((each) => each !== node.element);
  const boxes = new Map(others.map((each) => [each, (0, import_nodes.boxOf)(each)]));
  press = { step, page, node, x: event.clientX, y: event.clientY, box: (0, import_nodes.boxOf)(node.element), boxes };
}
function onDoubleClick() {
  const [first, second] = clicks;
  if (first?.action !== "click" || !second) return;
  withdraw(second);
  amend(first, { action: "double_click", is_idle: first.is_idle && second.is_idle });
  if (first.is_idle) keepIfThePageReacts(first);
}
function onDragStart() {
  if (press) amend(press.step, { action: "", is_idle: true });
}
function onRelease(event) {
  const [from, { clientX: x, clientY: y }] = [press, event];
  press = void 0;
  if (!from) {
    if (event instanceof DragEvent && event.dataTransfer?.files.length)
      begin(elementOf(event), { action: "upload", problem: "dropped file" });
    return;
  }
  const { step, page, node, box } = from;
  const isDrop = event.type === "drop";
  const staysInside = holds(box, x, y) && node.role !== "graphic" && (0, import_nodes.boxOf)(node.element).x === box.x && (0, import_nodes.boxOf)(node.element).y === box.y;
  if (!isDrop && (Math.hypot(x - from.x, y - from.y) < SHORTEST_DRAG || staysInside)) {
    if (step.is_idle) keepIfThePageReacts(step);
    return;
  }
  if (!isDrop && !node.usable && getSelection()?.isCollapsed === false) return withdraw(step);
  const place = placeAt(from, x, y);
  const problem = !place ? "place" : place.node === node ? "drawing" : step.problem;
  const is_idle = !isDrop && (node.role === "button" || node.role === "link" || !!step.is_idle);
  amend(step, { action: "drag", to: place && page.target(place.node), text: place?.point ?? "", problem, is_idle });
  if (is_idle) keepIfThePageReacts(step);
}
var holds = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
function placeAt({ page, node: source, boxes }, x, y) {
  const under = document.elementsFromPoint(x, y);
  const isDragged = (each) => (0, import_elements5.drawnAncestors)(each).includes(source.element);
  const displaced = under.some(isDragged) ? [...boxes].find(([each, box2]) => holds(box2, x, y) && page.nodeOf(each)?.isItem) : void 0;
  const nodesAround = (each) => (0, import_elements5.drawnAncestors)(each).flatMap((outer) => page.nodeOf(outer) ?? []);
  const nodes = displaced ? nodesAround(displaced[0]) : under.filter((each) => !isDragged(each)).flatMap(nodesAround);
  const node = nodes.find((each) => each.role !== "text") ?? nodes[0] ?? (source.role === "graphic" ? source : void 0);
  const box = displaced?.[1] ?? (node && (0, import_pointer.partInView)(node.element));
  if (!node || !box || !holds(box, x, y)) return void 0;
  const [dx, dy] = [x - box.left, y - box.top];
  const point = node.role === "graphic" ? `${Math.round(dx)},${Math.round(dy)}` : `${Math.round(100 * dx / box.width)}%,${Math.round(100 * dy / box.height)}%`;
  return { node, point };
}

// teaching/isolated/recorder.js
var call = "teaching";
var HANDLERS = {
  pointerdown: onPress,
  pointerup: onRelease,
  dragstart: onDragStart,
  drop: onRelease,
  dblclick: onDoubleClick,
  keydown: onKey,
  beforeinput: onEdit,
  paste: onEdit,
  cut: onEdit,
  input: onInput,
  change: onFilesChosen
};
var recording;
(0, import_channel.on)("fact", (said) => {
  const { type, method, url } = said.fact ?? {};
  if (recording && said.call === call && (type === "polls" || type === "request"))
    tellBridge(JSON.stringify({ type: "taught write", is_own: type === "polls", method: `${method}`, url: `${url}` }));
});
function startRecording() {
  if (recording) return;
  recording = new AbortController();
  (0, import_channel.emit)("watch", { call, given: [], domain: location.hostname, onlyReads: false });
  for (const type of /* @__PURE__ */ new Set([...Object.keys(HANDLERS), ...import_acts.INPUT_EVENTS, "contextmenu", "dragend"])) {
    const hear = (event) => {
      if (!event.isTrusted) return;
      (0, import_channel.emit)("acts", { call });
      if (type === "pointerdown" || type === "keydown") anyChange(void 0);
      HANDLERS[type]?.(event);
    };
    addEventListener(type, hear, { capture: true, passive: true, signal: recording.signal });
  }
  const onNavigate = ({ isTrusted, navigationType, userInitiated, destination }) => {
    if (isTrusted && navigationType === "traverse" && !userInitiated)
      tellBridge(JSON.stringify({ type: "taught route", url: destination.url }));
  };
  window.navigation?.addEventListener("navigate", onNavigate, { signal: recording.signal });
  addEventListener("blur", ({ isTrusted }) => isTrusted && leaveField(), { signal: recording.signal });
}
function stopRecording() {
  leaveField();
  recording?.abort();
  recording = void 0;
  (0, import_channel.emit)("close", { call });
}
