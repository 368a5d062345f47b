// Generated from bridge/page/src by `npm run build`. Do not edit.
var bundle = (() => {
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
    abortCall: () => abortCall,
    fitPicture: () => fitPicture,
    followCall: () => followCall,
    hideFrames: () => hideFrames,
    leaveGate: () => leaveGate,
    modules: () => modules,
    nextReport: () => nextReport,
    pageLinks: () => pageLinks,
    pin: () => pin,
    prefilled: () => prefilled,
    prepareGate: () => prepareGate,
    readChanges: () => readChanges,
    readFrame: () => readFrame,
    readPage: () => readPage,
    releaseMessage: () => releaseMessage,
    runCall: () => runCall,
    scriptsLoaded: () => scriptsLoaded,
    secretValues: () => secretValues,
    settleForm: () => settleForm,
    settledVersion: () => settledVersion,
    showFrames: () => showFrames,
    submitForm: () => submitForm,
    suppliedFeatures: () => suppliedFeatures,
    waitsOnPerson: () => waitsOnPerson,
    whenAtRest: () => whenAtRest,
    whenFormsListed: () => whenFormsListed,
    whenLateFormsListed: () => whenLateFormsListed,
    whenLoaded: () => whenLoaded,
    whenRouted: () => whenRouted,
    withdrawForm: () => withdrawForm
  });

  // shared/channel.js
  var channel_exports = {};
  __export(channel_exports, {
    CALL_KEY: () => CALL_KEY,
    DECLARED: () => DECLARED,
    VETO: () => VETO,
    asDeclared: () => asDeclared,
    channel: () => channel,
    emit: () => emit,
    on: () => on,
    send: () => send
  });

  // shared/json.js
  var { stringify, parse: fromJson } = JSON;
  var { keys: keysOf } = Object;
  var { toISOString } = Date.prototype;
  function afterToJson(value, key) {
    const { toJSON } = value;
    if (typeof toJSON !== "function") return value;
    if (toJSON === Date.prototype.toJSON && value instanceof Date)
      return Number.isNaN(+value) ? null : toISOString.call(value);
    const isPatch = [Object, Array, String, Number].some((type) => toJSON === Reflect.get(type.prototype, "toJSON"));
    return isPatch ? value : toJSON.call(value, `${key}`);
  }
  function unpatched(value, key = "") {
    if (!("toJSON" in []) || !value || typeof value !== "object") return value;
    const data = afterToJson(value, key);
    if (!data || typeof data !== "object") return data;
    const copy = Object.defineProperty(Array.isArray(data) ? [] : {}, "toJSON", { configurable: true });
    for (const name of keysOf(data)) {
      if (name === "toJSON" && typeof data[name] === "function") continue;
      Object.defineProperty(copy, name, {
        value: unpatched(data[name], name),
        enumerable: true,
        writable: true,
        configurable: true
      });
    }
    return copy;
  }
  var toJson = (value) => stringify(unpatched(value));

  // shared/channel.js
  var channel = window.performance;
  var send = channel.dispatchEvent.bind(channel);
  var Message = window.CustomEvent;
  var CALL_KEY = "__tabbridge_call";
  var DECLARED = "x-tabbridge-declared";
  var VETO = /* @__PURE__ */ Symbol();
  function asDeclared(schema) {
    if (typeof schema === "string") return schema.includes(DECLARED) && fromJson(schema)[DECLARED] || schema;
    return typeof schema?.[DECLARED] === "string" ? fromJson(schema[DECLARED]) : schema;
  }
  function emit(type, head = {}, body = "") {
    return send(new Message(`tabbridge:${type}`, { detail: `${toJson(head)}
${body}`, cancelable: true }));
  }
  function on(type, listener) {
    channel.addEventListener(`tabbridge:${type}`, (event) => {
      const { detail } = (
        /** @type {CustomEvent<string>} */
        event
      );
      const cut = detail.indexOf("\n");
      if (listener(fromJson(detail.slice(0, cut)), detail.slice(cut + 1)) === VETO) event.preventDefault();
    });
  }

  // calls/isolated/state.js
  var state_exports2 = {};
  __export(state_exports2, {
    abortCall: () => abortCall,
    anyMutation: () => anyMutation,
    calls: () => calls,
    close: () => close,
    countDownload: () => countDownload,
    downloadCount: () => downloadCount,
    mutationCount: () => mutationCount,
    onCall: () => onCall,
    refuse: () => refuse,
    sendAnswer: () => sendAnswer,
    takeAnswer: () => takeAnswer,
    tell: () => tell,
    until: () => until,
    update: () => update,
    waitsOnPerson: () => waitsOnPerson
  });

  // reading/isolated/alerts.js
  var alerts_exports = {};
  __export(alerts_exports, {
    ALERT: () => ALERT,
    ERROR: () => ERROR,
    ERROR_MESSAGE: () => ERROR_MESSAGE,
    MARKED_INVALID: () => MARKED_INVALID,
    MESSAGE: () => MESSAGE,
    WARNING_MESSAGE: () => WARNING_MESSAGE,
    alertsShown: () => alertsShown,
    lineOf: () => lineOf,
    linesIn: () => linesIn,
    openModals: () => openModals,
    shownEverywhere: () => shownEverywhere
  });

  // dom/isolated/elements.js
  var elements_exports = {};
  __export(elements_exports, {
    FRAMES: () => FRAMES,
    HEADING: () => HEADING,
    addressOf: () => addressOf,
    around: () => around,
    attribute: () => attribute,
    drawnAncestors: () => drawnAncestors,
    everywhere: () => everywhere,
    focused: () => focused,
    hostsIn: () => hostsIn,
    isShown: () => isShown,
    isVisible: () => isVisible,
    rootOf: () => rootOf,
    treesIn: () => treesIn,
    within: () => within
  });

  // dom/isolated/remembered.js
  var remembered_exports = {};
  __export(remembered_exports, {
    remembered: () => remembered
  });
  var filled = /* @__PURE__ */ new Set();
  var roots = /* @__PURE__ */ new Set();
  var changes;
  function forget() {
    changes?.disconnect();
    for (const answers of filled) answers.clear();
    filled.clear();
    roots.clear();
  }
  function watchTreeOf(node) {
    const root = Node.prototype.getRootNode.call(node);
    if (!roots.size) queueMicrotask(forget);
    changes ??= new MutationObserver(forget);
    if (!roots.has(root))
      changes.observe(root, { childList: true, attributes: true, characterData: true, subtree: true });
    roots.add(root);
  }
  function remembered(find) {
    const answers = /* @__PURE__ */ new Map();
    return (node) => {
      if (changes?.takeRecords().length) forget();
      if (!answers.has(node)) {
        const answer = find(node);
        watchTreeOf(node);
        filled.add(answers.set(node, answer));
      }
      return (
        /** @type {T} */
        answers.get(node)
      );
    };
  }

  // dom/isolated/elements.js
  var attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
  var isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  var within = (element, selector) => [
    ...Element.prototype.querySelectorAll.call(element, selector)
  ];
  var around = (element, selector) => Element.prototype.closest.call(element, selector);
  var rootOf = (element) => (
    /** @type {Document | ShadowRoot} */
    Node.prototype.getRootNode.call(element)
  );
  var isShown = (element) => Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
  var HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
  var FRAMES = "iframe, frame, embed, object, fencedframe";
  var hostsIn = remembered((root) => {
    const hosts = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let each = (
      /** @type {any} */
      root
    ); each; each = walker.nextNode()) {
      if (each.shadowRoot instanceof ShadowRoot) hosts.push(
        /** @type {Element & {shadowRoot: ShadowRoot}} */
        each
      );
    }
    return hosts;
  });
  var treesIn = (root) => [root, ...hostsIn(root).flatMap(({ shadowRoot }) => treesIn(shadowRoot))];
  var everywhere = (selector, root = document) => treesIn(root).flatMap((tree) => [...tree.querySelectorAll(selector)]);
  function drawnAncestors(node) {
    const nodes = [];
    for (let each = (
      /** @type {any} */
      node
    ); each; ) {
      nodes.push(each);
      each = each instanceof ShadowRoot ? each.host : (each instanceof HTMLFormElement ? null : each.assignedSlot) ?? Reflect.get(Node.prototype, "parentNode", each);
    }
    return nodes;
  }
  function addressOf(link) {
    const url = URL.parse(attribute(link, "href") ?? "", link.baseURI);
    if (!url || ["javascript:", "data:"].includes(url.protocol)) return "";
    url.username = url.password = "";
    return url.href.slice(0, 2e3);
  }
  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  // forms/isolated/fields.js
  var fields_exports = {};
  __export(fields_exports, {
    NOT_FILLED: () => NOT_FILLED,
    controlsOf: () => controlsOf,
    elementsOf: () => elementsOf,
    givenTexts: () => givenTexts,
    hasRoute: () => hasRoute,
    isOrdinary: () => isOrdinary,
    isSecret: () => isSecret,
    isToggle: () => isToggle,
    keyOf: () => keyOf,
    madeUpNames: () => madeUpNames,
    offeredAs: () => offeredAs,
    routeOf: () => routeOf,
    sentBy: () => sentBy,
    serialOf: () => serialOf,
    submitButtons: () => submitButtons,
    takesEnter: () => takesEnter,
    toolNameOf: () => toolNameOf,
    typedFields: () => typedFields
  });

  // dom/isolated/labels.js
  var labels_exports = {};
  __export(labels_exports, {
    ariaName: () => ariaName,
    buttonLabel: () => buttonLabel,
    fieldLabel: () => fieldLabel,
    labelOf: () => labelOf,
    labelsOf: () => labelsOf
  });

  // shared/text.js
  var text_exports = {};
  __export(text_exports, {
    markOf: () => markOf,
    numbering: () => numbering,
    oneLine: () => oneLine,
    slug: () => slug,
    wordsOf: () => wordsOf
  });
  var wordsOf = (...texts) => texts.join(" ").normalize("NFKD").replace(new RegExp("\\p{M}", "gu"), "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z\d]+/g, " ").trim();
  var oneLine = (text, most = 100) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, most).toWellFormed();
  var slug = (text) => `${wordsOf(text)} `.slice(0, 25).replace(/ \S*$/, "").trim().replaceAll(" ", "_");
  function markOf(text) {
    let hash = 2166136261;
    for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 16777619);
    return (hash >>> 0).toString(36).padStart(5, "0").slice(-5);
  }
  function numbering(taken, numbered) {
    const last = /* @__PURE__ */ new Map();
    return (wanted) => {
      let name = wanted;
      for (let n = last.get(wanted) ?? 2; taken.has(name); last.set(wanted, n++)) name = numbered(wanted, n);
      return name;
    };
  }

  // dom/isolated/labels.js
  var labelsIn = remembered(
    (root) => Map.groupBy(root.querySelectorAll("label"), (label) => (
      /** @type {Element | null} */
      label.control
    ))
  );
  var labelsOf = (field) => labelsIn(rootOf(field)).get(field) ?? [];
  function labelOf(element) {
    const [label] = labelsOf(element);
    const text = ariaName(element) || label?.textContent || attribute(element, "placeholder") || "";
    return text.replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
  }
  function ariaName(element) {
    const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
    return oneLine(ids.map((id) => rootOf(element).getElementById(id)?.textContent ?? "").join(" ")) || oneLine(attribute(element, "aria-label"));
  }
  function buttonLabel(button) {
    const text = button.localName === "input" ? attribute(button, "alt") ?? attribute(button, "value") : button.textContent;
    return ariaName(button) || oneLine(text) || oneLine(attribute(button, "title") ?? attribute(button, "name")) || "Submit";
  }
  function fieldLabel(control) {
    const words = (node) => {
      const own = [...node.childNodes].filter((each) => !each.contains(control));
      return oneLine(own.map((each) => each.textContent).join(""), 200);
    };
    const label = ariaName(control) || labelsOf(control).map(words).find(Boolean);
    return (label || oneLine(attribute(control, "placeholder") ?? attribute(control, "title"))).replace(/[\s:*]+$/, "");
  }

  // reading/isolated/secret-names.js
  var secret_names_exports = {};
  __export(secret_names_exports, {
    isSecretName: () => isSecretName
  });
  var LONGEST = 2e3;
  var ONE_TIME_CODE = /^(?=.*\d)[a-z\d -]{4,12}$/i;
  function isSecretName(name, value = "") {
    const words = wordsIn(name.slice(0, LONGEST)).replace(pattern("harmless"), "-");
    const has = (kind) => words.search(pattern(kind)) >= 0;
    return has("parts") || has("words") || ONE_TIME_CODE.test(value) && has("codes");
  }
  function wordsIn(text) {
    const plain = text.normalize("NFKD").replace(new RegExp("\\p{M}", "gu"), "").replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ").toLowerCase().replaceAll("\u0131", "i").replaceAll("\u0142", "l");
    return plain.match(/[a-z]+|\d+|(?:(?![a-z\d])[\p{L}\p{N}])+/gu)?.join(" ") ?? "";
  }
  var patterns = {};
  function pattern(kind) {
    if (!patterns[kind]) {
      const source = (piece) => wordsIn(piece).replaceAll(" ", " ?");
      const phrases = WORDS.secret[kind].map((phrase) => phrase.split("*").map(source).join("(?: \\S+){0,3} ")).join("|");
      patterns[kind] = new RegExp(kind === "parts" ? phrases : `(?<!\\S)(?:${phrases})(?!\\S)`, "g");
    }
    return patterns[kind];
  }

  // shared/ids.js
  var lastId = 0;
  var nextId = () => ++lastId;

  // forms/isolated/fields.js
  var elementsOf = remembered(
    (form) => (
      /** @type {Control[]} */
      [...Reflect.get(HTMLFormElement.prototype, "elements", form)]
    )
  );
  var NOT_FILLED = ["hidden", "file", "submit", "image", "reset", "button"];
  var controlsOf = remembered(
    (form) => elementsOf(form).filter((each) => each.matches("input, select, textarea") && !NOT_FILLED.includes(each.type))
  );
  var isToggle = (control) => control.type === "checkbox" || control.type === "radio";
  function isSecret(control) {
    if (control.type === "password" || /cc-number|cc-csc|one-time-code|password/.test(control.autocomplete)) return true;
    if (!["text", "tel", "number", "textarea"].includes(control.type)) return false;
    const labels = labelsOf(control).map(({ textContent }) => textContent);
    return [control.name, control.id, attribute(control, "aria-label"), ...labels].some(
      // A longer label is a sentence, which may only mention a secret.
      (name) => name && name.trim().length <= 40 && isSecretName(name)
    );
  }
  var submitButtons = remembered(
    (form) => elementsOf(form).filter((each) => each.type === "submit")
  );
  var formSerials = /* @__PURE__ */ new WeakMap();
  function serialOf(form) {
    if (!formSerials.has(form)) formSerials.set(form, nextId());
    return formSerials.get(form);
  }
  var TYPED = [
    "text",
    "search",
    "url",
    "tel",
    "email",
    "password",
    "number",
    "date",
    "month",
    "week",
    "time",
    "datetime-local"
  ];
  var sentBy = (button) => attribute(button, "name") ? `${attribute(button, "name")}=${attribute(button, "value") ?? ""}` : "";
  var typedFields = remembered(
    (form) => controlsOf(form).filter(({ type }) => TYPED.includes(type))
  );
  var takesEnter = (form) => submitButtons(form).length > 0 || typedFields(form).length === 1;
  var hasRoute = (form) => !!(attribute(form, "method") || attribute(form, "action"));
  function routeOf(form, button) {
    const setting = (name) => (button && attribute(button, `form${name}`)) ?? attribute(form, name);
    const [method, action] = [setting("method")?.toLowerCase(), setting("action")];
    return { method, action, url: URL.parse(action || location.href, document.baseURI) };
  }
  var madeUpNames = /* @__PURE__ */ new WeakMap();
  var givenTexts = /* @__PURE__ */ new WeakMap();
  var keyOf = (control) => control.name || madeUpNames.get(control) || "";
  var offeredAs = /* @__PURE__ */ new WeakMap();
  var isOrdinary = (form) => offeredAs.has(form) && attribute(form, "toolname") === null;
  var toolNameOf = (form) => attribute(form, "toolname") ?? offeredAs.get(form);

  // forms/isolated/state.js
  var state_exports = {};
  __export(state_exports, {
    fieldsOf: () => fieldsOf,
    isChosen: () => isChosen,
    setState: () => setState,
    stateOf: () => stateOf,
    tellReactOfToggles: () => tellReactOfToggles,
    valuesIn: () => valuesIn
  });

  // forms/isolated/hidden-tokens.js
  var READABLE = new RegExp("^(\\p{Lu}?\\p{Ll}{1,20}|\\p{Lu}{1,20})(\\p{Lu}\\p{Ll}{2,20}|[-_.:/](\\p{Lu}?\\p{Ll}{1,20}|\\p{Lu}{1,20}|\\d{1,4}))*\\d?$", "u");
  function isMachineToken({ type, name, value }) {
    if (type !== "hidden") return false;
    if (/csrf|xsrf|authenticity|captcha|turnstile|(?<!an)nonce|^__|^utf8$|^_charset_$/i.test(name)) return true;
    return /token|signature|hash|checksum|state$/i.test(name) && /^\S{8,}$/.test(value) && !/^[\d.,]+$/.test(value) && !READABLE.test(value);
  }

  // forms/isolated/two-list-pickers.js
  var two_list_pickers_exports = {};
  __export(two_list_pickers_exports, {
    chosenOptions: () => chosenOptions,
    isPickerSource: () => isPickerSource,
    pick: () => pick,
    pickerSource: () => pickerSource
  });
  function pickerSource(control) {
    if (control.type !== "select-multiple" || !control.id.endsWith("_to") || !control.form) return void 0;
    const source = rootOf(control).getElementById(control.id.replace(/_to$/, "_from"));
    return source instanceof HTMLSelectElement && source.name === `${control.name}_old` ? source : void 0;
  }
  function isPickerSource(control) {
    const other = control.id.endsWith("_from") && rootOf(control).getElementById(control.id.replace(/_from$/, "_to"));
    return other instanceof HTMLSelectElement && pickerSource(other) === control;
  }
  var chosenOptions = (select) => [...pickerSource(select) ? select.options : select.selectedOptions];
  function pick(source, target, values) {
    for (const list of [target, source]) {
      for (const option of list.options) option.selected = values.includes(option.value) === (list === source);
      list.selectedOptions[0]?.dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
    }
  }

  // forms/isolated/state.js
  function stateOf(control, initial = false) {
    if (control instanceof HTMLSelectElement) {
      const options = initial && !pickerSource(control) ? [...control.options].filter((o) => o.defaultSelected) : chosenOptions(control);
      return JSON.stringify(options.map((o) => o.value));
    }
    if (control instanceof HTMLInputElement && isToggle(control))
      return `${initial ? control.defaultChecked : control.checked}`;
    return initial ? control.defaultValue : control.value;
  }
  function setState(control, state) {
    if (stateOf(control) === state) return;
    const reach = { bubbles: true, composed: true };
    if (control instanceof HTMLSelectElement) {
      const [chosen, source] = [JSON.parse(state), pickerSource(control)];
      if (source) return pick(source, control, chosen);
      for (const option of control.options) option.selected = chosen.includes(option.value);
    } else if (control instanceof HTMLInputElement && isToggle(control)) {
      if (control.type === "checkbox" || state === "true") return control.click();
      control.checked = false;
    } else {
      control.value = state;
    }
    control.dispatchEvent(new Event("input", reach));
    if (!isToggle(control) && !(control instanceof HTMLSelectElement))
      control.dispatchEvent(new KeyboardEvent("keyup", { ...reach, key: "Unidentified" }));
    control.dispatchEvent(new Event("change", reach));
  }
  function tellReactOfToggles(form) {
    const stop = new AbortController();
    EventTarget.prototype.addEventListener.call(
      form,
      "change",
      ({ target }) => {
        if (target instanceof HTMLInputElement && isToggle(target))
          target.dispatchEvent(new Event("click", { bubbles: true }));
      },
      { signal: stop.signal, capture: true }
    );
    EventTarget.prototype.addEventListener.call(form, "submit", () => stop.abort(), { signal: stop.signal });
    return () => stop.abort();
  }
  var fieldsOf = (form) => elementsOf(form).filter((each) => {
    if (!keyOf(each) || !each.matches("input, select, textarea") || isMachineToken(each) || isPickerSource(each))
      return false;
    return each.type === "hidden" ? each.value : !NOT_FILLED.includes(each.type);
  });
  var isChosen = (control) => !isToggle(control) || stateOf(control) === "true";
  var valuesIn = (control) => control instanceof HTMLSelectElement ? chosenOptions(control).map(({ value }) => value) : isChosen(control) ? [control.value] : [];

  // reading/isolated/put-off.js
  var MANY_ELEMENTS = 3e3;
  var sheets = /* @__PURE__ */ new WeakMap();
  function mayPutOff(sheet) {
    try {
      const { cssRules } = sheet;
      if (sheets.get(sheet)?.rules !== cssRules.length) {
        const answer = [...cssRules].some(({ cssText }) => /content-visibility|^@import/.test(cssText));
        sheets.set(sheet, { rules: cssRules.length, answer });
      }
      return !!sheets.get(sheet)?.answer;
    } catch {
      return true;
    }
  }
  var isUsedInTheDocument = () => (
    /** @type {(Document | ShadowRoot)[]} */
    treesIn(document).some(
      (tree) => tree.querySelector("[style*=content-visibility]") || [...tree.styleSheets, ...tree.adoptedStyleSheets].some(mayPutOff)
    )
  );
  function mayBePutOff(element) {
    const isVisible2 = (options = {}) => Element.prototype.checkVisibility.call(element, options);
    return isVisible2() && (!isVisible2({ contentVisibilityAuto: true }) || getComputedStyle(element).contentVisibility === "auto");
  }
  function putOffIn(tree) {
    const inside = tree.querySelectorAll("*");
    if (inside.length > MANY_ELEMENTS && !isUsedInTheDocument()) return [];
    return [...tree instanceof Element ? [tree] : [], ...inside].filter(mayBePutOff);
  }

  // reading/isolated/secrets.js
  var secrets_exports = {};
  __export(secrets_exports, {
    hadPassword: () => hadPassword,
    isPassword: () => isPassword,
    mayHoldSecret: () => mayHoldSecret,
    secretValues: () => secretValues
  });

  // reading/isolated/card-numbers.js
  function isCardNumber(value) {
    const digits = value.replace(/[ -]/g, "");
    if (!/^\d{13,19}$/.test(digits)) return false;
    return [...digits].reverse().reduce((sum, digit, n) => sum + (n % 2 ? +"0246813579"[+digit] : +digit), 0) % 10 === 0;
  }

  // reading/isolated/secrets.js
  var hadPassword = /* @__PURE__ */ new WeakSet();
  function mayHoldSecret(control, labels) {
    if (isSecret(control) || isPassword(control) || /cc-exp/.test(control.autocomplete)) return true;
    if (control instanceof HTMLSelectElement) return false;
    if (control.form && hadPassword.has(control.form) && !within(control.form, "[type=password]").length) return true;
    const names = [control.name, control.id, ariaName(control), attribute(control, "placeholder")];
    const isNamedSo = [...names, ...labels.map(({ textContent }) => textContent)].some(
      (name) => name && isSecretName(name, control.value)
    );
    const isMasked = getComputedStyle(control).getPropertyValue("-webkit-text-security") !== "none";
    return isNamedSo || isMasked || control.maxLength === 1 || isCardNumber(control.value);
  }
  var werePasswords = /* @__PURE__ */ new WeakSet();
  function isPassword(field) {
    if (!(field instanceof HTMLInputElement)) return false;
    if (field.type === "password" || /password/.test(field.autocomplete)) werePasswords.add(field);
    return werePasswords.has(field);
  }
  var secretValues = () => (
    /** @type {HTMLInputElement[]} */
    everywhere("input").filter((field) => (isPassword(field) || isSecret(field)) && field.value).map(({ value }) => value.toWellFormed())
  );

  // reading/isolated/rendered.js
  function drawnChildren(element) {
    if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
    if (element instanceof HTMLDetailsElement && !element.open)
      return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
    return [
      ...Reflect.get(
        Node.prototype,
        "childNodes",
        element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : element
      )
    ];
  }
  function hasCellAfter(cell) {
    let next = cell.nextElementSibling;
    while (next && getComputedStyle(next).display === "none") next = next.nextElementSibling;
    return !!next;
  }
  function fieldText(control, labels) {
    if (isToggle(control)) {
      if (![control, ...labels].some(isShown)) return "";
      const mark = stateOf(control) === "true" ? "x" : " ";
      return control.type === "radio" ? `(${mark})` : `[${mark}]`;
    }
    if (!isShown(control)) return "";
    if (NOT_FILLED.includes(control.type))
      return ["submit", "reset", "button"].includes(control.type) ? control.value : "";
    if (mayHoldSecret(control, labels)) return "[not shown]";
    if (!(control instanceof HTMLSelectElement)) return `[${control.value}]`;
    const options = (chosen) => [...control.options].filter(({ selected, hidden, label }) => selected === chosen && label && (chosen || !hidden)).map(({ label }) => label).join(", ");
    return `[${options(true)}]${options(false) && ` (not chosen: ${options(false)})`}`;
  }
  function renderedText(root, framed = /* @__PURE__ */ new Map(), links = false, values = false) {
    const fields = new Set(values ? everywhere("input, select, textarea", root) : []);
    const labels = Map.groupBy(
      values ? everywhere("label", root) : [],
      (label) => (
        /** @type {Element} */
        /** @type {HTMLLabelElement} */
        label.control
      )
    );
    const marked = treesIn(root).flatMap((tree) => [
      ...tree instanceof ShadowRoot ? [tree.host] : [],
      ...tree.querySelectorAll(links ? "slot, a[href]" : "slot"),
      ...putOffIn(tree)
    ]);
    const mixed = new Set([...marked, ...fields, ...framed.keys()].flatMap(drawnAncestors));
    if (!mixed.size) return root instanceof HTMLElement ? root.innerText : "";
    let [text, breaks, gap, written] = ["", 0, "", 0];
    let endsInTab = false;
    const write = (more) => {
      if (!more) return;
      text += (text && breaks ? "\n".repeat(breaks) : text && !endsInTab ? gap : "") + more;
      [breaks, gap, endsInTab] = [0, "", more.endsWith("	")];
      written++;
    };
    const writeWords = (words) => {
      if (words.startsWith(" ")) gap ||= " ";
      write(words.replace(/^ | $/g, ""));
      if (words.endsWith(" ")) gap ||= " ";
    };
    function visitText({ data }, style) {
      if (style.visibility !== "visible") return;
      if (style.whiteSpaceCollapse === "collapse") writeWords(data.replace(/[ \t\r\n]+/g, " "));
      else write(data);
    }
    function visit(element) {
      const matches = (selector) => Element.prototype.matches.call(element, selector);
      const style = getComputedStyle(element);
      const { display } = style;
      if (display !== "contents" && !fields.has(element) && !element.checkVisibility()) return;
      const held = fields.has(element) ? fieldText(
        /** @type {Control} */
        element,
        labels.get(element) ?? []
      ) : void 0;
      if (held === "") return;
      if (element instanceof HTMLBRElement) return void breaks++;
      const isBlock = framed.has(element) || !/^(none|inline|contents|table-cell|ruby|math)/.test(display);
      const around2 = element instanceof HTMLParagraphElement ? 2 : +isBlock;
      const before = written;
      breaks = Math.max(breaks, around2);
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
      breaks = Math.max(breaks, around2);
      if (display === "table-cell" && hasCellAfter(element)) {
        gap = "";
        write("	");
      }
    }
    visit(root);
    return text;
  }
  function pageText(links = false, texts = [], owners = [], values = false) {
    const root = document.body ?? document.documentElement;
    return root ? renderedText(root, new Map(owners.map((owner, n) => [owner, texts[n]])), links, values).trim() : "";
  }
  var readFrame = (links, texts, ...owners) => pageText(links, texts, owners, true).toWellFormed();

  // reading/isolated/alerts.js
  var named = (parts) => `:is(${parts.map((part) => `[class*="${part}" i], [id*="${part}" i]`).join()})`;
  var NOT_A_MESSAGE = "html, body, main, form, button, a, input, select, textarea, [role=button]";
  var ALERT_ROLE = "[role=alert], [role=alertdialog], [aria-live=assertive]";
  var ERROR = `${named(WORDS.caution.error_classes)}:not(${NOT_A_MESSAGE})`;
  var WARNING = `${named(WORDS.caution.warning_classes)}:not(${NOT_A_MESSAGE})`;
  var ALERT = `${ALERT_ROLE}, ${ERROR}, ${WARNING}`;
  var STATUS = "[role=status], [aria-live=polite], output";
  var STYLED_MESSAGE = `${named(WORDS.caution.message_classes)}:not(${NOT_A_MESSAGE})`;
  var MESSAGE = `${ALERT}, ${STATUS}, ${STYLED_MESSAGE}`;
  var ERROR_MESSAGE = `:is(${ERROR}, ${named(["danger"])}):is(${ALERT_ROLE}, ${STYLED_MESSAGE})`;
  var WARNING_MESSAGE = `${WARNING}:is(${ALERT_ROLE}, ${STYLED_MESSAGE}, ${STYLED_MESSAGE} > *)`;
  var MARKED_INVALID = [
    "[aria-invalid=true]",
    ...WORDS.caution.invalid_classes.flatMap((name) => [`.${name}`, `.${name} *`])
  ].join();
  var shortened = (text) => text.replace(/\s+/g, " ").trim().slice(0, 300).toWellFormed();
  var lineOf = (element) => shortened(renderedText(element));
  var linesIn = (text) => text.split("\n").map(shortened).filter((line) => /[\p{L}\p{N}]/u.test(line));
  var shownEverywhere = (selector) => everywhere(selector).filter(isShown);
  var openModals = () => [...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]")].filter(isShown);
  function alertsShown() {
    const alerts = shownEverywhere(`${ALERT_ROLE}, [role=status], output, ${ERROR}:not(:has(input, select, textarea))`);
    return [...new Set(alerts.slice(0, 50).map(lineOf).filter(Boolean))].slice(0, 10);
  }

  // calls/isolated/state.js
  var calls = /* @__PURE__ */ new Map();
  var mutations = 0;
  var mutationCount = () => mutations;
  var downloads = 0;
  var downloadCount = () => downloads;
  var countDownload = () => downloads++;
  var anyMutation = new MutationObserver(() => {
    mutations++;
    anyMutation.disconnect();
  });
  var tell = (call, fact) => tellBridge(JSON.stringify({ call: call.id, ...fact }));
  function update(call, change) {
    Object.assign(call, change);
    for (const check of call.waiters) check();
  }
  function until(call, holds, ms = Infinity) {
    return new Promise((done) => {
      const check = () => holds() && finish(true);
      const timer = ms < Infinity ? setTimeout(() => finish(false), ms) : void 0;
      const finish = (held) => {
        clearTimeout(timer);
        call.waiters.delete(check);
        done(held);
      };
      call.waiters.add(check);
      check();
    });
  }
  var refuse = (call, kind, text = "") => update(call, { refusal: call.refusal ?? { kind, text: text.toWellFormed() } });
  function takeAnswer(call, kind, text) {
    if (call.answer || call.refusal) return;
    const answer = text.length > LIMITS.result ? { kind: "oversize", text: `${text.length}` } : { kind, text: text.toWellFormed() };
    emit("answered", { call: call.id });
    update(call, { answer, unsent: { ...answer, at: Date.now(), text: sendStartOf(call, answer.text) } });
    if (call.leaving) sendAnswer(call);
  }
  var [LONGEST_WHOLE, PART] = [1e6, 5e4];
  function sendStartOf(call, text) {
    let from = 0;
    while (text.length > LONGEST_WHOLE && text.length - from > PART) {
      const splitsAPair = (text.codePointAt(from + PART - 1) ?? 0) > 65535;
      tell(call, { type: "part", text: text.slice(from, from += PART + +splitsAPair) });
    }
    return text.slice(from);
  }
  function sendAnswer(call) {
    if (call.unsent) tell(call, { type: "answer", answer: call.unsent });
    call.unsent = void 0;
  }
  var onCall = (type, listener) => on(type, (head, body) => calls.has(head.call) && listener(
    /** @type {Call} */
    calls.get(head.call),
    head,
    body
  ));
  function close(call) {
    clearTimeout(call.lingering);
    emit("close", { call: call.id });
    calls.delete(call.id);
    if (!calls.size) anyMutation.disconnect();
  }
  function waitsOnPerson(id) {
    const call = calls.get(id);
    return !!call && (!!call.waiting || openModals().some((modal) => !call.modals.includes(modal)));
  }
  async function abortCall(id) {
    const call = calls.get(id);
    if (!call) return true;
    if (!call.answer) call.stop.abort();
    refuse(call, "aborted");
    if (call.over) await until(call, () => call.over?.signal.aborted);
    return true;
  }

  // calls/isolated/facts.js
  function passOn(call, fact) {
    const text = (value) => `${value ?? ""}`.slice(0, 2e3);
    const { type } = fact;
    const [n, method, url] = [fact.n | 0, text(fact.method).slice(0, 20), text(fact.url)];
    if (type === "request") {
      tell(call, { type, n, method, url, central: !!fact.central, content: fact.content | 0, carries: !!fact.carries });
      if (fact.central) (["GET", "HEAD", "OPTIONS"].includes(method) ? call.reads : call.writes).add(n);
    } else if (type === "response") {
      tell(call, { type, n, status: fact.status | 0, landed: text(fact.landed), failure: text(fact.failure) });
      call.lookedUp = true;
      call.lookupFailed = fact.status >= 400 || !!fact.failure;
      if (fact.status >= 400 && fact.status < 500 && call.writes.has(n)) call.refusedWrites++;
    } else if (type === "navigates") {
      tell(call, { type, url, method, own: !!fact.own });
      if (fact.own) update(call, { concluded: true });
    } else if (type === "polls" || type === "carried") {
      tell(call, { type, method, url });
    } else if (type === "error") {
      tell(call, { type, message: text(fact.message) });
      update(call, { concluded: true });
    }
  }
  function watchCalls() {
    onCall("began", (call, { turn }) => {
      if (call.form) tell(call, { type: "answering" });
      update(call, { began: turn });
      emit("acts", { call: call.id });
    });
    onCall("answer", (call, { turn, kind }, text) => {
      if (call.began === turn) call.began ? takeAnswer(call, `${kind}`, text) : refuse(call, `${kind}`, text);
    });
    onCall("person", (call, { waiting }) => call.waiting = waiting);
    onCall("fact", (call, { fact }) => passOn(call, fact));
    onCall("retooled", (call, { removed }) => (call.retooled ??= /* @__PURE__ */ new Set()).add(removed));
    onCall("state", (call, state) => {
      if (state.waits) sendAnswer(call);
      update(call, { state });
    });
    window.navigation?.addEventListener("navigate", (event) => {
      if (event.downloadRequest !== null) countDownload();
      else if (!event.destination.sameDocument) {
        for (const call of calls.values()) {
          if (call.lingering) continue;
          sendAnswer(call);
          call.leaving = true;
        }
      }
    });
  }

  // files/isolated/fields.js
  var fields_exports2 = {};
  __export(fields_exports2, {
    broughtFiles: () => broughtFiles,
    dropFiles: () => dropFiles,
    emptyFileFields: () => emptyFileFields,
    fileFields: () => fileFields,
    filePrints: () => filePrints,
    filesIn: () => filesIn,
    hasTakenFiles: () => hasTakenFiles,
    missingFiles: () => missingFiles,
    otherFilesShown: () => otherFilesShown,
    setFiles: () => setFiles,
    transferOf: () => transferOf
  });

  // forms/isolated/chosen-button.js
  var chosen_button_exports = {};
  __export(chosen_button_exports, {
    buttonArgument: () => buttonArgument,
    buttonKey: () => buttonKey,
    chooseButton: () => chooseButton,
    chosenButtonHasGone: () => chosenButtonHasGone,
    chosenButtons: () => chosenButtons,
    defaultButton: () => defaultButton,
    offersButtons: () => offersButtons,
    sendsByPost: () => sendsByPost,
    submitsItself: () => submitsItself
  });

  // forms/isolated/buttons.js
  var buttons_exports = {};
  __export(buttons_exports, {
    buttonsOf: () => buttonsOf,
    needsAChoice: () => needsAChoice,
    pressable: () => pressable
  });

  // reading/isolated/words.js
  var UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;
  var plainWords = (...texts) => texts.join(" ").normalize("NFKD").replace(new RegExp("(\\p{Ll})(\\p{Lu})", "gu"), "$1 $2").toLowerCase().replace(new RegExp("(?<=[\\p{Script=Latin}\\p{Script=Arabic}])\\p{M}+", "gu"), "").normalize("NFC").replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim();
  function patternOf(entry) {
    const words = plainWords(entry);
    return UNSPACED.test(words) ? words : `(?<!\\S)${words}${entry.endsWith("*") ? "\\S*" : "(?!\\S)"}`;
  }
  var patterns2 = /* @__PURE__ */ new WeakMap();
  function patternFor(list) {
    const pattern2 = patterns2.get(list) ?? new RegExp(list.map(patternOf).join("|"), "gu");
    patterns2.set(list, pattern2);
    return pattern2;
  }
  var says = (list, ...texts) => plainWords(...texts).search(patternFor(list)) >= 0;
  var startsWith = (list, text) => plainWords(text).search(patternFor(list)) === 0;
  var saysOnly = (list, text) => says(list, text) && !plainWords(text).replace(patternFor(list), "").trim();

  // forms/isolated/rows.js
  var rows_exports = {};
  __export(rows_exports, {
    ROW: () => ROW,
    labelsApart: () => labelsApart,
    recordOf: () => recordOf,
    rowOf: () => rowOf,
    sharedBy: () => sharedBy,
    sharedWithTwins: () => sharedWithTwins
  });
  var ROW = "tr, li, [role=row], [role=listitem]";
  var MOST_NAMED_BY_ROW = 1e3;
  function sharedBy(twins) {
    const [seen, shared] = [/* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
    for (const node of twins.flatMap(drawnAncestors)) (seen.has(node) ? shared : seen).add(node);
    return shared;
  }
  function ownText(element) {
    let text = oneLine(`${renderedText(element)}`, 1e3);
    for (const button of [element, ...within(element, "button")].filter((each) => each instanceof HTMLButtonElement)) {
      const label = oneLine(button.innerText);
      const at = text.lastIndexOf(label);
      if (at >= 0) text = text.slice(0, at) + text.slice(at + label.length);
    }
    return oneLine(text, 1e3);
  }
  function recordOf(element, shared) {
    const row = around(element, ROW);
    if (row && !shared?.has(row) && ownText(row)) return row;
    if (!shared) return void 0;
    const isOneOfAKind = (each) => [each.previousElementSibling, each.nextElementSibling].some(
      (other) => attribute(each, "class") && other && attribute(other, "class") === attribute(each, "class")
    );
    let card;
    for (const each of drawnAncestors(element).filter((node) => node instanceof Element)) {
      if (shared.has(each) || Element.prototype.matches.call(each, "body, main")) break;
      const text = ownText(each);
      if (text.length > 300 && (card || !shared.size)) break;
      if (text) card = each;
      if (text && isOneOfAKind(each)) break;
    }
    return card ?? (row && ownText(row) ? row : void 0);
  }
  function labelsApart(label, twins) {
    if (twins.length === 1) return [label];
    const named2 = twins.slice(0, MOST_NAMED_BY_ROW);
    const shared = sharedBy(twins);
    const rows = named2.map((button) => recordOf(button, shared)).map((record) => record ? oneLine(ownText(record), 60) : "");
    const alike = Map.groupBy(rows, (row) => row);
    return twins.map((button, n) => {
      const isEnough = rows[n] && alike.get(rows[n])?.length === 1;
      const said = [
        rows[n],
        ...isEnough ? [] : [oneLine(sentBy(button)), oneLine(attribute(button, "formaction"))]
      ].filter(Boolean);
      return said.length ? `${label} (${said.join(", ")})` : label;
    });
  }
  var sharedWithTwins = /* @__PURE__ */ new WeakMap();
  function rowOf(form) {
    const record = recordOf(form, sharedWithTwins.get(form) ?? (controlsOf(form).length ? void 0 : /* @__PURE__ */ new Set()));
    return record ? oneLine(`${renderedText(record)}`) : "";
  }

  // forms/isolated/search.js
  var search_exports = {};
  __export(search_exports, {
    isSearch: () => isSearch,
    textsOf: () => textsOf
  });
  var { words: SEARCHING, neutral_buttons: NEUTRAL, echo_fields: ECHOES } = WORDS.search;
  var { orders: ORDERS, actions: ACTIONS, command_fields: COMMANDS } = WORDS.caution;
  var acts = (...texts) => says(ORDERS, ...texts) || says(ACTIONS, ...texts);
  var textsOf = (button) => [
    ariaName(button),
    button.localName === "input" ? attribute(button, "value") : button.textContent,
    ...[button, ...within(button, "img")].flatMap((each) => [attribute(each, "alt"), attribute(each, "title")])
  ].filter((text) => plainWords(text));
  function canOrder(field) {
    const { type, name, value } = field;
    const choices = field instanceof HTMLSelectElement ? [...field.options] : [field];
    if (saysOnly(COMMANDS, name)) return choices.some((each) => !saysOnly(SEARCHING, each.value));
    if (says(ORDERS, name) && !/^(date|time|month|week)/.test(type)) return true;
    if (type === "hidden") return !isMachineToken(field) && !says(ECHOES, name) && acts(value);
    if (isToggle(field)) return says(ORDERS, value, fieldLabel(field));
    return field instanceof HTMLSelectElement && [...field.options].some((each) => startsWith(ORDERS, each.value) || startsWith(ORDERS, each.label));
  }
  function isMarkedAsSearch(form, path) {
    const fields = typedFields(form);
    if (around(form, "search, [role=search]") || fields.some((each) => each.matches("[type=search], [role=searchbox]")))
      return true;
    const labels = fields.length === 1 ? [fieldLabel(fields[0])] : [];
    return says(SEARCHING, attribute(form, "id"), ariaName(form), path.split("/").findLast(Boolean), ...labels);
  }
  function isSearch(form, button) {
    const { method, action, url } = routeOf(form, button);
    if (method && method !== "get" || url?.origin !== window.origin) return false;
    const [controls, all] = [controlsOf(form), elementsOf(form)];
    if (!controls.length || all.some(({ type }) => type === "textarea" || type === "file")) return false;
    const texts = button ? textsOf(button) : [];
    const isFirst = !button || button === (submitButtons(form)[0] ?? button);
    const onlySearches = texts.length > 0 && texts.every((text) => saysOnly(SEARCHING, text));
    const leavesItToTheForm = texts.some((text) => says(SEARCHING, text)) || texts.every((text) => saysOnly(NEUTRAL, text));
    if (!onlySearches && !(isFirst && leavesItToTheForm && isMarkedAsSearch(form, action ? url.pathname : "")))
      return false;
    const sent = button ? [attribute(button, "name"), attribute(button, "value")] : [];
    const said = [...texts, ...sent, ...action ? [url.pathname, url.search] : []];
    const fields = all.filter((each) => each.type === "hidden" || controls.includes(each));
    return !acts(...said) && !fields.some(canOrder);
  }

  // forms/isolated/buttons.js
  function scriptButtons(form) {
    const isPlain = (each) => isShown(each) && !each.matches("[aria-haspopup], [aria-expanded], [aria-pressed], [aria-checked], [popovertarget]") && !saysOnly(WORDS.caution.dismissals, buttonLabel(each));
    const buttons2 = elementsOf(form).filter((each) => each.type === "button" && isPlain(each));
    const links = (
      /** @type {Control[]} */
      within(form, "[role=button]:not(button, input), a[onclick], a[href='#'], a[href^='javascript:']").filter(isPlain)
    );
    if (takesEnter(form) && isSearch(form, void 0))
      return [...buttons2, ...links].filter((each) => says(WORDS.search.words, ...textsOf(each)));
    if (takesEnter(form) && attribute(form, "onsubmit")) return [];
    if (takesEnter(form) && hasRoute(form)) return buttons2.filter((each) => new RegExp("\\p{L}{2}", "u").test(textsOf(each).join()));
    return buttons2.length ? buttons2 : links;
  }
  function pressable(form) {
    const images = (
      /** @type {Control[]} */
      within(form, "input[type=image]")
    );
    const submitters = [...submitButtons(form), ...images];
    const shown = submitters.filter(isShown);
    if (attribute(form, "toolname") !== null) return shown.length ? shown : submitters;
    return submitters.length ? shown : scriptButtons(form);
  }
  var buttonsOf = remembered(byLabel);
  function byLabel(form) {
    const effects = /* @__PURE__ */ new Set();
    const distinct = pressable(form).filter((button) => {
      const effect = JSON.stringify([
        buttonLabel(button),
        ...["name", "value", "formaction", "formmethod"].map((name) => attribute(button, name))
      ]);
      return !(effects.has(effect) && button.matches("[name], [formaction]")) && effects.add(effect);
    });
    const labels = new Map(
      [...Map.groupBy(distinct, buttonLabel)].flatMap(
        ([label, twins]) => labelsApart(label, twins).map((text, n) => [twins[n], text])
      )
    );
    const buttons2 = /* @__PURE__ */ new Map();
    const uniqueAmong = numbering(buttons2, (label, n) => `${label} (${n})`);
    for (const button of distinct) {
      const unique = uniqueAmong(`${labels.get(button)}`);
      buttons2.set(unique, button);
    }
    return buttons2;
  }
  function needsAChoice(form) {
    const [first, second] = buttonsOf(form).values();
    return !!second && !isSearch(form, first);
  }

  // forms/isolated/chosen-button.js
  var submitsItself = (form) => !isOrdinary(form) && attribute(form, "toolautosubmit") !== null;
  var offersButtons = (form) => buttonsOf(form).size > 1 && !submitsItself(form);
  var defaultButton = (form) => submitsItself(form) ? submitButtons(form)[0] : chosenButton(form);
  var sendsByPost = (form) => routeOf(form, defaultButton(form)).method === "post";
  var chosenButtons = /* @__PURE__ */ new WeakMap();
  function chosenButton(form) {
    const chosen = chosenButtons.get(form);
    if (!chosen) return [...buttonsOf(form).values()][0] ?? submitButtons(form)[0];
    return chosen.button.isConnected ? chosen.button : buttonsOf(form).get(chosen.label) ?? chosen.button;
  }
  var chosenButtonHasGone = (form) => chosenButtons.has(form) && !chosenButton(form).isConnected;
  function buttonKey(form) {
    let key = "button";
    while (controlsOf(form).some((control) => keyOf(control) === key)) key = `submit_${key}`;
    return key;
  }
  function buttonArgument(form) {
    if (!offersButtons(form)) return { properties: {}, required: [] };
    const [labels, mustChoose] = [[...buttonsOf(form).keys()], needsAChoice(form)];
    const description = `The button to press${mustChoose ? "" : `. If left out: ${labels[0]}`}`;
    return {
      properties: { [buttonKey(form)]: { type: "string", enum: labels, description } },
      required: mustChoose ? [buttonKey(form)] : []
    };
  }
  function chooseButton(form, input) {
    if (!isOrdinary(form) && !offersButtons(form)) return input[buttonKey(form)] === void 0;
    const buttons2 = buttonsOf(form);
    const label = `${input[buttonKey(form)] ?? [...buttons2.keys()][0]}`;
    const button = buttons2.get(label);
    if (button) chosenButtons.set(form, { label, button });
    return input[buttonKey(form)] === void 0 ? !needsAChoice(form) : !!button;
  }

  // files/isolated/fields.js
  function fileFields(form) {
    const fields = /* @__PURE__ */ new Map();
    const inputs = elementsOf(form).filter((each) => each instanceof HTMLInputElement && each.type === "file");
    const taken = new Set(inputs.length ? fieldsOf(form).map(({ name }) => name) : []);
    for (
      const input of
      /** @type {HTMLInputElement[]} */
      inputs
    ) {
      const wanted = (input.name || (/^[a-z][\w-]*$/i.test(input.id) ? input.id : "file")).toWellFormed();
      let name = wanted;
      for (let n = 2; fields.has(name) || taken.has(name); n++) name = `${wanted}_${n}`;
      fields.set(name, input);
    }
    return fields;
  }
  var fileSerials = /* @__PURE__ */ new WeakMap();
  var broughtFiles = /* @__PURE__ */ new WeakSet();
  var quietlyEmptied = /* @__PURE__ */ new WeakSet();
  var filesIn = (input) => [...input.files ?? []];
  var filePrints = (form) => [...fileFields(form).values()].flatMap(filesIn).map((file) => {
    if (!fileSerials.has(file)) fileSerials.set(file, nextId());
    return { name: file.name, serial: fileSerials.get(file) };
  });
  function hasTakenFiles(call, form) {
    const fields = fileFields(form);
    return call.files.some(({ field }) => field !== null && !fields.get(field)?.files?.length);
  }
  var otherFilesShown = (form) => [...fileFields(form)].flatMap(
    ([name, input]) => filesIn(input).filter((file) => !broughtFiles.has(file)).map((file) => [name, `${file.name} (file, ${file.size.toLocaleString("en")} bytes)`])
  );
  var missingFiles = (form) => [...fileFields(form)].filter(
    ([, input]) => attribute(form, "novalidate") === null && !defaultButton(form)?.hasAttribute("formnovalidate") && input.willValidate && !input.validity.valid
  ).map(([name, input]) => `${name}: ${input.validationMessage}`).join(" ");
  function transferOf(files) {
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    return transfer;
  }
  function setFiles(input, files) {
    input.files = transferOf(files).files;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
  function emptyFileFields(form) {
    for (const input of fileFields(form).values()) {
      if (!quietlyEmptied.delete(input) && !input.files?.length) continue;
      emit("restoring");
      setFiles(input, []);
    }
  }
  function dropFiles(call, form) {
    for (const input of fileFields(form).values()) {
      const [file] = filesIn(input);
      const drop = () => {
        if (!file || input.files?.[0] !== file) return;
        input.files = transferOf([]).files;
        quietlyEmptied.add(input);
      };
      if (call.writes.size || call.answer || call.concluded) drop();
      else if (file) setTimeout(drop, TIMING.held);
    }
  }

  // files/isolated/choosers.js
  async function endIfStillChoosing(call) {
    const isOver = () => call.answer || call.refusal || !call.began;
    do
      await until(call, () => isOver() || call.state.quiet);
    while (!isOver() && await until(call, () => isOver() || !call.state.quiet, TIMING.noSign));
    if (isOver() || call.attended && waitsOnPerson(call.id)) return;
    takeAnswer(call, "choosing", "");
    call.stop.abort();
  }
  function watchChoosers() {
    onCall("chooser", (call, { multiple, folder }) => {
      const waiting = folder || call.form && !call.pressed ? [] : call.files.filter(({ field }) => field === null);
      if (!waiting.length && call.touched && navigator.userActivation.isActive) return void 0;
      const given = waiting.slice(0, multiple ? void 0 : 1);
      call.files = call.files.filter((each) => !given.includes(each));
      tell(call, { type: "chooser", wants: folder ? "folder" : "files", given: given.length });
      send(new ClipboardEvent("tabbridge:chosen", { clipboardData: transferOf(given.map(({ file }) => file)) }));
      if (!given.length) endIfStillChoosing(call);
      return VETO;
    });
  }

  // dom/isolated/document.js
  var document_exports = {};
  __export(document_exports, {
    navigationEntry: () => navigationEntry,
    pageName: () => pageName
  });
  var navigationEntry = () => (
    /** @type {PerformanceNavigationTiming | undefined} */
    performance.getEntriesByType("navigation")[0]
  );
  var pageName = () => ({ url: location.href, title: document.title.slice(0, 500).toWellFormed() });

  // forms/isolated/defaults.js
  var edits = /* @__PURE__ */ new WeakMap();
  var savedOver = /* @__PURE__ */ new WeakMap();
  var usedForms = /* @__PURE__ */ new WeakSet();
  function restoreDefaults(form, spared = []) {
    const refilled = !usedForms.has(form) && navigationEntry()?.type === "back_forward";
    usedForms.add(form);
    if (isOrdinary(form)) for (const control of spared) edits.delete(control);
    const controls = controlsOf(form).filter((control) => !spared.includes(control));
    const wanted = controls.map((control) => {
      const state = refilled ? stateOf(control, true) : defaultOf(control);
      edits.delete(control);
      return state === stateOf(control) ? void 0 : state;
    });
    if (wanted.some((state) => state !== void 0)) emit("restoring");
    controls.forEach((control, n) => wanted[n] !== void 0 && setState(control, wanted[n]));
  }
  function defaultOf(control) {
    const edit = edits.get(control);
    return edit?.left === stateOf(control) ? edit.before : stateOf(control);
  }
  function noteSaved(form) {
    const controls = controlsOf(form);
    const showsARecord = controls.some(
      (control) => !isToggle(control) && !(control instanceof HTMLSelectElement) && defaultOf(control)
    );
    for (const control of controls) {
      const before = defaultOf(control);
      let prefilled2 = !!before;
      if (isToggle(control)) prefilled2 = before === "true" || showsARecord;
      if (control instanceof HTMLSelectElement)
        prefilled2 = showsARecord || ![[], [control.options[0]?.value]].some((none) => JSON.stringify(none) === before);
      if (prefilled2 && before !== stateOf(control)) savedOver.set(control, before);
      else savedOver.delete(control);
    }
  }
  function staleFields(form, given) {
    const stale = controlsOf(form).filter(
      (control) => !control.disabled && savedOver.get(control) === defaultOf(control)
    );
    return [...new Set(stale.map((control) => keyOf(control).toWellFormed()))].filter(
      (name) => name && !given.includes(name)
    );
  }
  function rememberStates(form) {
    const states = new Map(controlsOf(form).map((control) => [control, stateOf(control)]));
    return (control) => states.get(control) ?? stateOf(control, true);
  }
  function trackEdits(form) {
    const stateBefore = rememberStates(form);
    return () => {
      for (const control of controlsOf(form)) {
        const first = edits.get(control)?.before ?? stateBefore(control);
        if (first !== stateOf(control)) edits.set(control, { before: first, left: stateOf(control) });
      }
    };
  }
  function trackChanges(form) {
    const stateBefore = rememberStates(form);
    return () => {
      const controls = controlsOf(form);
      const changed = controls.filter((control) => stateBefore(control) !== stateOf(control));
      const groups = new Set(changed.filter(({ type }) => type === "radio").map(keyOf));
      return controls.filter((control) => changed.includes(control) || groups.has(keyOf(control)));
    };
  }
  function trackTyping() {
    let record;
    addEventListener(
      "focusin",
      (event) => {
        const { form } = (
          /** @type {Control} */
          event.composedPath()[0]
        );
        record = form instanceof HTMLFormElement && attribute(form, "toolname") ? trackEdits(form) : void 0;
      },
      true
    );
    addEventListener("input", (event) => event.isTrusted && record?.());
  }

  // forms/isolated/choices.js
  var choices_exports = {};
  __export(choices_exports, {
    awaitsOptions: () => awaitsOptions,
    choicesOf: () => choicesOf,
    isDependent: () => isDependent
  });
  function choicesOf(controls) {
    const [first] = controls;
    if (controls.length === 1 && first instanceof HTMLSelectElement) {
      const options = [...first.options, ...pickerSource(first)?.options ?? []].filter(
        (option) => !option.matches(":disabled")
      );
      const choices = options.map(({ value, label }) => [value, oneLine(label)]);
      return pickerSource(first) ? choices.sort() : choices;
    }
    const isSwitch = controls.length === 1 && first.type === "checkbox" && /^(on|1|true|yes|y|)$/i.test(first.value) && !/select|\[\]$/.test(first.name);
    return controls.every(isToggle) && !isSwitch ? controls.map((each) => [each.value, fieldLabel(each)]) : void 0;
  }
  var controlBefore = remembered(
    (form) => new Map(controlsOf(form).map((each, n, all) => [each, all[n - 1]]))
  );
  function isDependent(control) {
    if (!(control instanceof HTMLSelectElement) || !control.form) return false;
    const earlier = controlBefore(control.form).get(control);
    if (!earlier) return false;
    const isBare = [...control.options].filter(({ value }) => value).length < 2;
    return isBare || earlier.matches("[onchange], [oninput], [hx-get], [hx-post]") || control.autocomplete.includes("address-level") || says(WORDS.caution.dependent_lists, control.name);
  }
  var awaitsOptions = (control) => control instanceof HTMLSelectElement && control.disabled && control.options.length < 2 && isDependent(control);

  // forms/isolated/values.js
  var values_exports = {};
  __export(values_exports, {
    alwaysReads: () => alwaysReads,
    fingerprint: () => fingerprint,
    fullDestinationOf: () => fullDestinationOf,
    identityOf: () => identityOf,
    invalidFields: () => invalidFields,
    onlyReads: () => onlyReads,
    recordedValues: () => recordedValues,
    shownValues: () => shownValues,
    takenAway: () => takenAway,
    valuesByName: () => valuesByName
  });

  // forms/isolated/reachable-fields.js
  var reachable_fields_exports = {};
  __export(reachable_fields_exports, {
    isWithinReach: () => isWithinReach
  });
  var FOLDED = /\b(collapsed|folded)\b/;
  function canBeOpened(part) {
    if (part instanceof HTMLFormElement) return false;
    if (part.matches("[role=tabpanel], .tab-pane, [hidden=until-found]")) return true;
    const id = CSS.escape(part.id);
    const openers = id ? [
      ...rootOf(part).querySelectorAll(
        `[aria-controls~="${id}"], [href="#${id}"], [data-target="#${id}"], [data-bs-target="#${id}"]`
      )
    ] : [];
    if (openers.some(isShown)) return true;
    const title = part.previousElementSibling;
    if (!title || !isShown(title)) return false;
    const isMarked = [part.parentElement, part, title].some(
      (each) => each && FOLDED.test(attribute(each, "class") ?? "")
    );
    return title.matches(`${HEADING}, legend, button`) && (isMarked || title.matches("[aria-expanded=false], :has([aria-expanded=false])"));
  }
  var judgedJustNow = /* @__PURE__ */ new Map();
  function isFold(part) {
    if (!judgedJustNow.size) queueMicrotask(() => judgedJustNow.clear());
    if (!judgedJustNow.has(part)) judgedJustNow.set(part, canBeOpened(part));
    return judgedJustNow.get(part);
  }
  function isWithinReach(control) {
    if (isShown(control)) return true;
    const styled = isToggle(control) || control instanceof HTMLSelectElement;
    const [drawn, ...parts] = drawnAncestors(control).filter((node) => node instanceof Element).slice(+styled);
    const isHidden = (each) => getComputedStyle(each).display === "none" || attribute(each, "hidden") === "until-found";
    if (!drawn || getComputedStyle(drawn).visibility !== "visible" || control.closest(".empty-form")) return false;
    return (styled || !isHidden(control)) && [drawn, ...parts].filter(isHidden).every(isFold);
  }

  // forms/isolated/values.js
  function valuesByName(form) {
    const values = /* @__PURE__ */ new Map();
    for (const [key, controls] of Map.groupBy(fieldsOf(form), keyOf))
      values.set(
        key,
        controls.flatMap(valuesIn).map((value) => value.trim())
      );
    for (const [name, input] of fileFields(form))
      values.set(
        name,
        filesIn(input).map((file) => file.name.trim())
      );
    return values;
  }
  function shownValues(form, except = []) {
    const named2 = fieldsOf(form).filter((each) => !each.disabled && isChosen(each) && !except.includes(keyOf(each)));
    const shown = /* @__PURE__ */ new Set([...named2, ...unnamedFields(form)]);
    const fields = elementsOf(form).filter((each) => shown.has(each)).map(fieldShown);
    fields.push(...editorsShown(form), ...otherFilesShown(form));
    if (needsItsButtonShown(form))
      fields.unshift(...except.includes(buttonKey(form)) ? rowShown(form) : buttonShown(form));
    return fields.map((field) => field.map((text) => text.toWellFormed()));
  }
  var hasSeveralButtons = (form) => submitButtons(form).length > 1 || offersButtons(form);
  var needsItsButtonShown = (form) => isOrdinary(form) || hasSeveralButtons(form);
  var unnamedFields = (form) => controlsOf(form).filter(
    (each) => !keyOf(each) && !each.disabled && valuesIn(each).some(Boolean) && !isPickerSource(each) && isWithinReach(each)
  );
  var editorsShown = (form) => within(form, "[contenteditable]:not([contenteditable=false])").filter((each) => isShown(each) && !each.parentElement?.isContentEditable).map((each) => [
    "",
    /** @type {HTMLElement} */
    each.innerText.trim(),
    "field",
    labelOf(each)
  ]).filter(([, text]) => text);
  var labelShown = (control) => !control.name || labelsOf(control).length || ariaName(control) ? fieldLabel(control) : "";
  function fieldShown(control) {
    const [name, label, { type, value }] = [keyOf(control), labelShown(control), control];
    if (type === "hidden") return [name, value.length > 500 ? `${value.slice(0, 500)}\u2026` : value, "hidden"];
    if (value && (isPassword(control) || !control.name && isSecret(control) && givenTexts.get(control) !== value))
      return [name, "\u2022".repeat(value.length), "secret", label];
    if (type === "checkbox" && value === "on") return [name, "", "ticked", label];
    if (isToggle(control)) return [name, labelled(label, value)];
    const chosen = control instanceof HTMLSelectElement ? chosenOptions(control) : void 0;
    return [name, chosen?.map((option) => labelled(option.label, option.value)).join(", ") ?? value, "field", label];
  }
  var labelled = (label, value) => label && label !== value ? `${label} (${value})` : value;
  function takenAway(form, before) {
    const now = valuesByName(form);
    const removable = fieldsOf(form).filter(({ type }) => type === "checkbox" || type === "select-multiple");
    return [...Map.groupBy(removable, keyOf)].flatMap(([name, controls]) => {
      const choices = choicesOf(controls);
      const gone = (before.get(name) ?? []).filter((value) => !now.get(name)?.includes(value));
      const texts = choices ? gone.map((value) => labelled(choices.find(([each]) => each.trim() === value)?.[1], value)) : [];
      const label = choices && isToggle(controls[0]) ? "" : labelShown(controls[0]);
      const line = [name, texts.join(", "), isToggle(controls[0]) ? "unticked" : "removed", label];
      return gone.length ? [line.map((text) => text.toWellFormed())] : [];
    });
  }
  function rowShown(form, button) {
    const record = button && recordOf(button);
    const row = record && !record.contains(form) ? oneLine(renderedText(record)) : rowOf(form);
    return row ? [["(row)", row, "row"]] : [];
  }
  function buttonShown(form) {
    const button = defaultButton(form);
    const { method = "get", url } = routeOf(form, button);
    const elsewhere = url?.protocol.startsWith("http") && url.origin !== window.origin;
    const shown = button ? [["(button)", chosenButtons.get(form)?.label ?? buttonLabel(button), "button"]] : [];
    shown.push(...rowShown(form, button));
    if (button?.value && button.value !== buttonLabel(button) && sentBy(button))
      shown.push(["(button sends)", oneLine(sentBy(button), 500), "button sends"]);
    if (elsewhere || button?.matches("[formaction], [formmethod]")) {
      shown.push(["(sent by)", `${method.toUpperCase()} ${elsewhere ? url?.origin : ""}${url?.pathname}`, "sent by"]);
    }
    return shown;
  }
  function recordedValues(form) {
    const secrets = fieldsOf(form).filter((each) => isSecret(each) || !each.name && mayHoldSecret(each, labelsOf(each))).map(keyOf);
    const pressed = needsItsButtonShown(form) ? buttonShown(form) : [];
    const button = pressed.map(([name, text]) => (
      /** @type {const} */
      [name, [text]]
    ));
    const unnamed = [
      ...Map.groupBy(unnamedFields(form), (each) => `(unnamed) ${fieldLabel(each)}`.trim().toWellFormed())
    ];
    secrets.push(
      ...unnamed.filter(([, controls]) => controls.some((each) => mayHoldSecret(each, labelsOf(each)))).map(([name]) => name)
    );
    const others = unnamed.map(([name, controls]) => (
      /** @type {const} */
      [name, controls.flatMap(valuesIn)]
    ));
    return [...button, ...valuesByName(form), ...others].slice(0, 200).map(([name, values]) => {
      const kept = values.map((value) => value.slice(0, 2e3));
      return [name, secrets.includes(name) ? null : kept.length === 1 ? kept[0] : kept];
    });
  }
  function destinationOf(form) {
    const button = defaultButton(form);
    return [
      attribute(form, "action"),
      attribute(form, "method"),
      ...["formaction", "formmethod"].map((name) => button && attribute(button, name))
    ];
  }
  function fullDestinationOf(form) {
    const { url } = routeOf(form, defaultButton(form));
    return `${[...destinationOf(form), url?.origin, url?.pathname, sendsByPost(form) && url?.search]}`;
  }
  function fingerprint(form) {
    const button = hasSeveralButtons(form) && defaultButton(form);
    const sent = isOrdinary(form) && defaultButton(form) && sentBy(defaultButton(form));
    const row = isOrdinary(form) && !controlsOf(form).length && !identityOf(form).length && rowShown(form, defaultButton(form));
    return JSON.stringify([
      destinationOf(form),
      row,
      sent,
      button && [button.textContent, button.name, button.value],
      [...valuesByName(form)],
      unnamedFields(form).map(valuesIn),
      editorsShown(form),
      filePrints(form)
    ]);
  }
  function invalidFields(form) {
    const invalid = controlsOf(form).filter((control) => control.willValidate && !control.validity.valid);
    return [...new Set(invalid.map((control) => `${keyOf(control)}: ${control.validationMessage}`))].join(" ").toWellFormed();
  }
  function onlyReads(form, button = defaultButton(form)) {
    const { method } = routeOf(form, button);
    if (method) return method === "get";
    const asks = controlsOf(form).some(({ name, type }) => type === "search" || /^(q|query|search)$/.test(name));
    return asks || attribute(form, "role") === "search" || /^(?!javascript:|#)./.test(attribute(form, "action") ?? "");
  }
  var alwaysReads = (form) => offersButtons(form) ? [...buttonsOf(form).values()].every((each) => onlyReads(form, each)) : onlyReads(form);
  function identityOf(form) {
    const fixed = fieldsOf(form).filter((each) => each.matches("[type=hidden], [readonly]")).map(({ name, value }) => `${name}=${value}`);
    const buttons2 = [...buttonsOf(form).values()].flatMap((each) => [
      each.value !== buttonLabel(each) && each.value && sentBy(each),
      attribute(each, "formaction")
    ]);
    const action = attribute(form, "action");
    return [/\d/.test(action ?? "") && action, ...fixed, ...buttons2].filter(Boolean);
  }

  // forms/isolated/approved-values.js
  var hasUnapprovedFile = ({ form, files }, fields) => filePrints(form).some(
    ({ name, serial }) => !files.includes(serial) && (!fields || fields.some(([, value]) => value === name))
  );
  function isAlike(one, other) {
    if ([one, other].every((text) => text.trim() && Number.isFinite(+text))) return +one === +other;
    const bare = (text) => text.toLowerCase().replace(/[.,](?!\d)|(?<=.)-|[\s()+]/g, "");
    return bare(one) === bare(other);
  }
  var lastPart = (name) => name.split(/[[\].]/).findLast(Boolean);
  function isKeptIn(given, held) {
    if ([given, held].every((text) => text.trim() && Number.isFinite(+text))) return +given === +held;
    const partsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const bare = partsOf(held).join("");
    return partsOf(given).every((part) => bare.includes(part));
  }
  function replacedValues(form, input) {
    const isKept = (controls, value) => {
      const held = controls.flatMap(valuesIn);
      if (typeof value === "boolean") return !isToggle(controls[0]) || value === held.length > 0;
      const choices = choicesOf(controls);
      const isChosen2 = (text) => held.includes(text) || !!choices?.some(([each, label]) => label === text && held.includes(each));
      return [value].flat().map(String).every((text) => choices ? !text || isChosen2(text) : !text || held.some((each) => isKeptIn(text, each)));
    };
    const names = [...Map.groupBy(controlsOf(form), keyOf)].filter(([name, controls]) => Object.hasOwn(input, name) && input[name] !== null && !isKept(controls, input[name])).map(([name]) => name);
    return names.length ? `The page replaced the value that was given for ${names.join(", ")}.` : "";
  }
  function rewrittenIn({ held }, entries) {
    return [...Map.groupBy(entries, ([name]) => name)].map(([name, each]) => (
      /** @type {[string, string[]]} */
      [name, each.map(([, value]) => value.trim())]
    )).filter(
      ([name, values]) => held.get(name)?.length && !values.some((value) => held.get(name)?.some((each) => isAlike(each, value)))
    );
  }
  var differing = (values, held) => [...values].filter(([name, each]) => held.has(name) && `${held.get(name)}` !== `${each}`);
  function isUnapproved(pressed, form, fields, first) {
    const { held, rewritten } = pressed;
    const changed = [...differing(valuesByName(form), held), ...rewritten];
    if (!fields) return changed.length > 0;
    const verbatim = changed.some(
      ([name, values]) => fields.some(
        ([key, value]) => key === name && values.includes(value.trim()) && !held.get(name)?.includes(value.trim())
      )
    );
    return verbatim || !!first && substitutes(pressed, changed, fields);
  }
  function substitutes({ held, before }, changed, fields) {
    const isIn = (values, value) => values.some((each) => isAlike(each, value));
    const isSent = (approved) => approved && fields.some(
      ([, value]) => isAlike(approved, value) || approved.length > 2 && Number.isNaN(+approved) && value.includes(approved)
    );
    const isApproved = ([key, value]) => [...held].some(([name, values]) => lastPart(key) === lastPart(name) && isIn(values, value));
    const byName = ([name, values]) => fields.some((field) => lastPart(field[0]) === lastPart(name) && isIn(values, field[1]) && !isApproved(field));
    const byValue = ([, values]) => fields.some(
      ([, value]) => value.trim().length > 1 && isIn(values, value) && !isIn([...held.values()].flat(), value)
    );
    const found = [...changed.filter((each) => byName(each) || byValue(each)), ...differing(before, held).filter(byName)];
    return found.some(([name]) => !held.get(name)?.some(isSent));
  }

  // calls/isolated/arguments.js
  var arguments_exports = {};
  __export(arguments_exports, {
    fieldsIn: () => fieldsIn
  });
  function fieldsIn(input) {
    const fields = [];
    const pending = Object.entries(input).slice(0, 100);
    for (const [name, value] of pending) {
      if (value === null || typeof value !== "object") fields.push([name, `${value}`]);
      else if (pending.length < 200)
        for (const [key, each] of Object.entries(value).slice(0, 100))
          pending.push([Array.isArray(value) ? name : key, each]);
    }
    return fields.filter(([, value]) => value && value.length <= 500);
  }

  // calls/isolated/changes.js
  var changes_exports = {};
  __export(changes_exports, {
    readChanges: () => readChanges,
    stopWatching: () => stopWatching,
    timeLeftForSign: () => timeLeftForSign,
    watchAct: () => watchAct,
    watchChanges: () => watchChanges
  });

  // forms/isolated/held-values.js
  var nameOf = (control) => (control.name || fieldLabel(control)).toWellFormed();
  var isTyped = (control) => !isToggle(control) && !(control instanceof HTMLSelectElement);
  var hasValue = (control) => valuesIn(control).some(Boolean);
  var heldBy = (control) => markOf(JSON.stringify([nameOf(control), valuesIn(control)]));
  function tellingFields(form, given) {
    const filled2 = controlsOf(form).filter((each) => hasValue(each) && !isSecret(each));
    const own = filled2.filter((each) => given.includes(keyOf(each)));
    return [own.filter(isTyped), own, filled2.filter(isTyped)].find(({ length }) => length) ?? filled2;
  }
  function routeMarks(form) {
    const [action, [button]] = [attribute(form, "action") ?? "", submitButtons(form)];
    if (controlsOf(form).length) return [action.split(/[?#]/)[0], button ? buttonLabel(button) : action].map(markOf);
    const sent = elementsOf(form).filter((each) => !isMachineToken(each));
    return [markOf(JSON.stringify([action, sent.map((each) => [each.name, each.value, attribute(each, "formaction")])]))];
  }
  function remember(form, given) {
    const telling = tellingFields(form, given);
    return {
      names: [...new Set(controlsOf(form).map(nameOf))],
      route: routeMarks(form),
      filled: controlsOf(form).filter(hasValue).map(nameOf),
      telling: telling.map(nameOf),
      held: telling.map(heldBy)
    };
  }
  function twinOf({ names, route }) {
    return (
      /** @type {HTMLFormElement[]} */
      everywhere("form").find((form) => {
        const own = new Set(controlsOf(form).map(nameOf));
        const goesThere = () => routeMarks(form).some((mark, n) => mark === route[n]);
        return names.every((name) => own.has(name)) && (names.length > 1 || goesThere()) && isInView(form);
      })
    );
  }
  var isInView = (form) => form.isConnected && [form, ...elementsOf(form)].some(isShown);
  function holdsItsValues(form, { telling, held }) {
    const isTidied = (control) => isTyped(control) && control.value && control.value !== /** @type {HTMLInputElement} */
    control.defaultValue;
    const fields = controlsOf(form).filter((each) => telling.includes(nameOf(each)));
    return !telling.length || fields.some((each) => held.includes(heldBy(each)) || isTidied(each));
  }
  var isMarkedInvalid = (control) => control.matches(MARKED_INVALID) || control.validity.customError;
  var wasReset = (control, { filled: filled2 }) => filled2.includes(nameOf(control)) && !hasValue(control);
  function complaintOf(control, newLinesOf) {
    const ids = ["aria-errormessage", "aria-describedby"].flatMap((name) => attribute(control, name)?.split(/\s+/) ?? []);
    const lines = [...new Set(ids)].flatMap((id) => rootOf(control).getElementById(id) ?? []).flatMap(newLinesOf);
    const said = lines.join(" ") || control.validationMessage || "invalid";
    return `${keyOf(control) || nameOf(control)}: ${said}`.slice(0, 300).toWellFormed();
  }

  // reading/isolated/new-text.js
  var new_text_exports = {};
  __export(new_text_exports, {
    NewText: () => NewText,
    TRAILS_OFF: () => TRAILS_OFF,
    marksOf: () => marksOf,
    noteQuoted: () => noteQuoted
  });
  var TRAILS_OFF = /^\S+( \S+){0,2} ?(…|\.\.\.)$/;
  var MOST_LOOKS = 300;
  var LONGEST_TOAST = 300;
  var MOST_MESSAGES = 8;
  var MOST_OTHER_LINES = 8;
  var lastQuoted = /* @__PURE__ */ new Set();
  var marksOf = (lines) => [...new Set(lines.filter((line) => !lastQuoted.has(line)).map(markOf))];
  function kindOf(element) {
    const isIn = (selector) => Element.prototype.closest.call(element, selector);
    if (isIn(ERROR_MESSAGE)) return "error";
    return isIn(WARNING_MESSAGE) ? "warning" : isIn(ALERT) ? "alert" : isIn(MESSAGE) ? "message" : "other";
  }
  var BY_WEIGHT = ["error", "warning", "alert", "message", "other"];
  var NewText = class {
    /** @type {Map<string, LineKind>} */
    #seen = /* @__PURE__ */ new Map();
    #looks = 0;
    #observer = new MutationObserver((records) => this.#look(records));
    #before;
    #repeated;
    #onMessage;
    /** @param {string[]} marks from `marksOf` @param {string[]} [lines] that they were made of
     * @param {(line: string) => void} [onMessage] */
    constructor(marks, lines = [], onMessage = void 0) {
      this.#before = new Set(marks);
      this.#repeated = new Set(lines.filter((line) => lastQuoted.has(line)));
      this.#onMessage = onMessage;
    }
    watch() {
      const changes3 = { childList: true, characterData: true, attributeFilter: ["class", "style", "hidden", "open"] };
      for (const tree of treesIn(document)) this.#observer.observe(tree, { ...changes3, subtree: true });
    }
    stop() {
      this.#observer.disconnect();
    }
    /** @param {string} line */
    #isNew = (line) => this.#seen.has(line) || !(this.#before.has(markOf(line)) || this.#repeated.has(line));
    /** Also those that the last result quoted, since a form may be refused twice in the same words. @param {Element} element */
    linesOf = (element) => linesIn(renderedText(element)).filter((line) => !this.#before.has(markOf(line)));
    /** @param {Element} element @param {string[]} lines */
    #note(element, lines) {
      const kind = lines.length ? kindOf(element) : "other";
      for (const line of lines.filter((each) => !TRAILS_OFF.test(each))) {
        const known = this.#seen.get(line);
        if (kind !== "other" && (known ?? "other") === "other") this.#onMessage?.(line);
        if (!known || BY_WEIGHT.indexOf(kind) < BY_WEIGHT.indexOf(known)) this.#seen.set(line, kind);
      }
    }
    /** @param {MutationRecord[]} records */
    #look(records) {
      const elementOf = (node) => node instanceof Element ? node : node.parentElement;
      for (const { type, target, addedNodes } of records.slice(0, 50)) {
        for (const element of [...type === "childList" ? addedNodes : [target]].slice(0, 10).map(elementOf)) {
          if (!element?.isConnected || element.textContent?.trim() === "") continue;
          const isToast = type !== "attributes" && `${element.textContent}`.length < LONGEST_TOAST;
          const isMessage = Element.prototype.matches.call(element, MESSAGE);
          const parts = [...isToast || isMessage ? [element] : [], ...within(element, MESSAGE).slice(0, 5)];
          for (const part of parts.filter((each) => !Element.prototype.closest.call(each, "button, option"))) {
            if (++this.#looks > MOST_LOOKS) return this.stop();
            const lines = isShown(part) ? this.linesOf(part) : [];
            this.#note(part, type === "attributes" ? lines.filter(this.#isNew) : lines);
          }
        }
      }
    }
    /** @param {boolean} withRepeats whether an alert counts that the last result quoted, and that still stands */
    read(withRepeats) {
      const [text, shown] = [linesIn(pageText()), shownEverywhere(MESSAGE).slice(0, 200)];
      for (const element of shown) {
        const lines2 = this.linesOf(element);
        this.#note(element, withRepeats && kindOf(element) !== "message" ? lines2 : lines2.filter(this.#isNew));
      }
      const seenAs = (kind) => [...this.#seen.keys()].filter((line) => this.#seen.get(line) === kind);
      const [errors, warnings, alerts, messages, others] = BY_WEIGHT.map(seenAs);
      const [lines, now] = [text.filter(this.#isNew), text.join("\n")];
      const gone = others.filter((line) => !now.includes(line));
      const marked = [...errors, ...warnings, ...alerts, ...messages];
      const rest = [.../* @__PURE__ */ new Set([...lines, ...gone])].filter((line) => !marked.includes(line));
      const quoted = [...marked.slice(0, MOST_MESSAGES), ...rest.length <= MOST_OTHER_LINES ? rest : []];
      const marks = new Set(text.map(markOf));
      return {
        lines,
        quoted,
        hasAlert: errors.length + warnings.length + alerts.length > 0,
        hasError: errors.length > 0,
        hasWarning: warnings.length > 0,
        hasLostLines: [...this.#before].some((mark) => !marks.has(mark))
      };
    }
  };
  function noteQuoted(lines) {
    lastQuoted = new Set(lines);
  }

  // shared/waiting.js
  var waiting_exports = {};
  __export(waiting_exports, {
    nextTask: () => nextTask,
    sleep: () => sleep,
    sparingly: () => sparingly
  });
  var sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  var nextTask = () => scheduler.postTask(() => {
  });
  var PAGES_SHARE = 20;
  function sparingly(look2) {
    let timer;
    let restsUntil = 0;
    const run = () => {
      clearTimeout(timer);
      timer = void 0;
      const began = performance.now();
      const found = look2();
      restsUntil = performance.now() + (performance.now() - began) * PAGES_SHARE;
      return found;
    };
    return {
      ask: () => void (timer ??= setTimeout(run, Math.max(TIMING.churn, restsUntil - performance.now()))),
      /** Makes the look that has been asked for, if one has. */
      catchUp: () => timer && run()
    };
  }

  // calls/isolated/changes.js
  var watches = /* @__PURE__ */ new Map();
  var MOST_WATCHES = 10;
  function watchChanges(call, form, typed) {
    const given = call.given ?? [];
    const lines = call.earlierLines ?? linesIn(pageText());
    const before = { marks: marksOf(lines), form: form ? remember(form, given) : null };
    tell(call, { type: "before", before });
    const text = new NewText(before.marks, lines, (line) => tell(call, { type: "said", line }));
    text.watch();
    for (const id of [call.id, ...[...watches.keys()].slice(0, -MOST_WATCHES)]) stopWatching(id);
    const fields = form ? controlsOf(form) : [];
    const watch = {
      text,
      form: form ?? void 0,
      sent: before.form,
      typed,
      values: (form ? tellingFields(form, given) : []).map(({ value }) => value).filter((value) => plainWords(value)),
      markedBefore: fields.filter(isMarkedInvalid),
      foundInvalid: /* @__PURE__ */ new Set(),
      modals: openModals(),
      animations: form ? document.getAnimations() : [],
      over: new AbortController()
    };
    noteInvalid(watch, fields);
    watches.set(call.id, watch);
    return watch;
  }
  function noteInvalid(watch, fields) {
    for (const field of fields)
      field.addEventListener("invalid", () => watch.foundInvalid.add(field), { signal: watch.over.signal });
  }
  function watchAct(call, control, { action, text, key }) {
    const isButton = control.matches("button, input:is([type=submit], [type=image], [type=button])");
    const maySend = action === "click" || action === "double_click" ? isButton : action === "press" && (key === "Enter" || isButton);
    const watch = watchChanges(call, maySend ? control.form : null, action === "select" ? { control, text } : void 0);
    if (maySend && !control.form)
      noteInvalid(
        watch,
        /** @type {Control[]} */
        everywhere(":is(input, select, textarea):invalid").filter(isShown)
      );
  }
  function stopWatching(id) {
    watches.get(id)?.text.stop();
    watches.get(id)?.over.abort();
    watches.delete(id);
  }
  function otherValueOf({ control, text }) {
    if (!(control instanceof HTMLSelectElement && control.isConnected && isShown(control))) return null;
    const tidy = (value) => value.replace(/[\s\u200b]+/g, " ").trim();
    const held = [...control.selectedOptions].flatMap(({ label, value }) => [label, value]);
    if (held.some((value) => tidy(value) === tidy(text))) return null;
    return mayHoldSecret(control, [...control.labels]) ? "[not shown]" : (held[0] ?? "").slice(0, 300).toWellFormed();
  }
  function looksBusy({ foundInvalid }, form, lines) {
    const button = defaultButton(form);
    const isLocked = button?.disabled && !foundInvalid.size && lines.every((line) => line.includes(lineOf(button)));
    return !!isLocked || attribute(form, "aria-busy") === "true" || lines.length === 1 && TRAILS_OFF.test(lines[0]);
  }
  function changesSince(watch) {
    const { sent, text, typed } = watch;
    const isNewDocument = !watch.form;
    const form = watch.form?.isConnected ? isInView(watch.form) ? watch.form : void 0 : sent ? twinOf(sent) : void 0;
    const isKept = !!(form && sent && holdsItsValues(form, sent));
    const { lines, quoted, hasAlert, hasError, hasWarning, hasLostLines } = text.read(isKept);
    const marked = form && sent ? controlsOf(form).filter(
      (each) => (isMarkedInvalid(each) || watch.foundInvalid.has(each)) && !wasReset(each, sent)
    ) : (
      // The browser moves the focus to the field that it complains of. A script's silent check does not.
      [...watch.foundInvalid].filter((each) => !sent && each === focused())
    );
    const invalid = marked.filter((each) => !watch.markedBefore.includes(each) || watch.foundInvalid.has(each));
    const inside = form ? linesIn(renderedText(form)) : [];
    const outside = lines.filter((line) => !inside.includes(line));
    const hasOpenedDialog = openModals().some((modal) => !watch.modals.includes(modal));
    return {
      said: quoted,
      invalid: [...new Set(invalid.map((each) => complaintOf(each, text.linesOf)))].slice(0, 20),
      has_new_text: lines.length > 0,
      has_other_text: lines.length > 0 || hasLostLines,
      has_alert: hasAlert || marked.length > 0,
      has_error: hasError,
      has_warning: hasWarning,
      form: !sent ? "none" : !form ? "gone" : isKept ? "kept" : "cleared",
      came_back: !!form && form !== watch.form && (isNewDocument || isKept),
      shows_values: watch.values.some(
        (value) => says([plainWords(value).split(" ", 8).join(" ").slice(0, 200)], ...outside)
      ),
      is_unfinished: !!form && isKept && (hasOpenedDialog || looksBusy(watch, form, lines)),
      field_holds: typed ? otherValueOf(typed) : null
    };
  }
  var showsASign = (changes3) => changes3.form !== "kept" || changes3.shows_values || changes3.has_alert;
  function animating({ animations }) {
    const begun = document.getAnimations().filter((each) => each.playState === "running" && !animations.includes(each));
    const left = begun.map(
      ({ effect, currentTime }) => Number(effect?.getComputedTiming().endTime) - Number(currentTime)
    );
    return Math.max(0, ...left.filter((ms) => ms < TIMING.noSign).map((ms) => ms + TIMING.grace));
  }
  function timeLeftForSign(call, waited) {
    const watch = watches.get(call.id);
    if (!watch || !call.form || call.refusal || call.answer || call.concluded || call.writes.size) return 0;
    const changes3 = changesSince(watch);
    if (changes3.is_unfinished && openModals().every((modal) => watch.modals.includes(modal))) return TIMING.busy - waited;
    if (call.reads.size) return 0;
    const hasReacted = showsASign(changes3) || changes3.has_other_text;
    return hasReacted ? Math.min(animating(watch), TIMING.busy - waited) : TIMING.noSign - waited;
  }
  async function readChanges(id, before, awaitsSign) {
    const watch = watches.get(id) ?? (before && inANewDocument(before.marks, before.form));
    if (!watch) return null;
    let changes3 = changesSince(watch);
    for (const end = performance.now() + TIMING.noSign; awaitsSign && !showsASign(changes3) && performance.now() < end; ) {
      await sleep(TIMING.grace);
      changes3 = changesSince(watch);
    }
    stopWatching(id);
    if (changes3.form !== "none") noteQuoted(changes3.form === "kept" || changes3.came_back ? changes3.said : []);
    return changes3;
  }
  var inANewDocument = (marks, sent) => ({
    text: new NewText(marks),
    sent,
    values: [],
    markedBefore: [],
    foundInvalid: /* @__PURE__ */ new Set(),
    modals: [],
    animations: [],
    over: new AbortController()
  });

  // files/isolated/call-files.js
  var call_files_exports = {};
  __export(call_files_exports, {
    fillFiles: () => fillFiles,
    provideUploads: () => provideUploads,
    takeFiles: () => takeFiles
  });
  var uploads;
  function provideUploads(given) {
    uploads = given;
  }
  function takeFiles(call, order) {
    call.files = [];
    if (uploads) uploads.take(call, order);
    else if (order.files.length) refuse(call, "replaced");
  }
  var fillFiles = (call, form) => uploads?.fill(call, form);

  // gate/isolated/reports.js
  var reports_exports = {};
  __export(reports_exports, {
    leaveGate: () => leaveGate,
    prepareGate: () => prepareGate,
    releaseMessage: () => releaseMessage,
    reportInput: () => reportInput,
    reportSubmissions: () => reportSubmissions
  });
  var tellGate = (fact) => tellBridge(JSON.stringify(fact));
  var isPrepared = false;
  function reportInput() {
    let toldAt = -Infinity;
    for (const type of ["pointerdown", "pointerup", "keydown", "beforeinput"]) {
      addEventListener(
        type,
        ({ isTrusted }) => {
          if (!isTrusted || performance.now() - toldAt < TIMING.inputReported) return;
          toldAt = performance.now();
          tellGate({ type: "input" });
        },
        { capture: true, passive: true }
      );
    }
  }
  function reportSubmissions(root) {
    root.addEventListener("submit", noteButton, true);
    root.addEventListener("formdata", noteSubmission, true);
  }
  var buttons = /* @__PURE__ */ new WeakMap();
  function noteButton(event) {
    if (event.target) buttons.set(
      event.target,
      /** @type {SubmitEvent} */
      event.submitter ?? void 0
    );
  }
  var asSeen = (form, button) => !button || isShown(button) || button.matches("[name], [formaction], [formmethod]") ? button : submitButtons(form).find(isShown) ?? button;
  function noteSubmission({ target: form }) {
    if (!(form instanceof HTMLFormElement)) return;
    const button = buttons.get(form);
    const { method, url } = routeOf(form, button);
    if (url && method !== "post" && method !== "dialog" && !isSearch(form, asSeen(form, button))) {
      tellGate({ type: "submission", url: url.href });
    }
  }
  function prepareGate(holds) {
    if (!isPrepared) {
      reportSubmissions(window);
      on(
        "socket-message",
        ({ n, url, binary, shown }, text) => tellGate({ type: "socket", n: n | 0, url: `${url}`, binary: !!binary, data: shown ? text.toWellFormed() : null })
      );
    }
    emit("hold-sockets", { holds, isFirst: !isPrepared });
    isPrepared = true;
  }
  var leaveGate = () => emit("leave-gate");
  var releaseMessage = (n, sends) => emit("release-message", { n, sends });

  // shared/execute-tool.js
  var inputFor = (executeTool2, input, isNative2) => isNative2 && executeTool2.length === 2 ? toJson(input ?? {}) : input;

  // webmcp/isolated/context.js
  var isNative = "modelContext" in document;
  var standInTools = [];
  var context = isNative ? document.modelContext : pageContext();
  var toolEvents = "ontoolactivated" in context ? context : window;
  function executeTool(handle, input, signal) {
    if (input[CALL_KEY]) signal.addEventListener("abort", () => emit("abort", input[CALL_KEY]));
    return context.executeTool(handle, inputFor(context.executeTool, input, isNative), { signal });
  }
  function pageContext() {
    return Object.assign(new EventTarget(), {
      async getTools() {
        emit("tools?");
        return standInTools.map((tool) => ({ ...tool, window }));
      },
      /** @param {ListedTool} tool @param {any} input @returns {Promise<string>} */
      executeTool({ name }, input) {
        queueMicrotask(() => emit("execute", { name, input }));
        return new Promise(() => {
        });
      }
    });
  }
  function followStandIn() {
    if (!isNative) on("tools", (listed) => standInTools = listed);
  }

  // webmcp/isolated/tools.js
  var tools_exports = {};
  __export(tools_exports, {
    changeCount: () => changeCount,
    findTool: () => findTool,
    followForms: () => followForms,
    includeOrdinaryTools: () => includeOrdinaryTools,
    liveTools: () => liveTools,
    neverSettles: () => neverSettles,
    nextReport: () => nextReport,
    rereadTools: () => rereadTools,
    settleNow: () => settleNow,
    settledTools: () => settledTools,
    settledVersion: () => settledVersion,
    toolsVersion: () => toolsVersion,
    watchTools: () => watchTools,
    whenFieldsRead: () => whenFieldsRead,
    whenSettled: () => whenSettled
  });

  // shared/supplied.js
  var noteSupplied = (name) => void emit("supplied", { name });

  // forms/isolated/declared.js
  function toolForms() {
    const forms = /* @__PURE__ */ new Map();
    const search = (root, deep) => {
      for (
        const form of
        /** @type {NodeListOf<HTMLFormElement>} */
        root.querySelectorAll("form[toolname]")
      ) {
        const name = attribute(form, "toolname") ?? "";
        if (!forms.has(name)) forms.set(name, form);
      }
      if (deep) for (const { shadowRoot } of hostsIn(root)) search(shadowRoot, true);
    };
    search(document, false);
    let searchedDeep = false;
    return {
      get(name) {
        if (!forms.has(name) && !searchedDeep) search(document, searchedDeep = true);
        return forms.get(name);
      }
    };
  }
  function describeFields(form, declared) {
    const schema = JSON.parse(declared);
    for (const control of controlsOf(form)) {
      if (!Object.hasOwn(schema?.properties ?? {}, control.name)) continue;
      const field = schema.properties[control.name];
      const supplied = (name, lack) => {
        const text = attribute(control, name) ?? void 0;
        if (text) noteSupplied(lack);
        return text;
      };
      field.title ??= supplied("toolparamtitle", "param_title");
      field.description ??= supplied("toolparamdescription", "group_description");
      if (isSecret(control)) field.writeOnly = true;
      if (control instanceof HTMLSelectElement) updateOptions(field.items ?? field, control);
    }
    const button = buttonArgument(form);
    if (schema?.properties) Object.assign(schema.properties, button.properties);
    if (schema?.properties && button.required.length) schema.required = [...schema.required ?? [], ...button.required];
    return JSON.stringify(schema);
  }
  function updateOptions(field, select) {
    if (field.type !== "string") return;
    const options = [...select.options];
    const listed = new Set(field.enum);
    if (options.some((option) => !option.disabled && !listed.has(option.value))) noteSupplied("late_options");
    field.anyOf = options.map(({ value, text }) => ({ type: "string", const: value, title: text }));
    field.enum = options.map(({ value }) => value);
  }
  function endPendingCall(form) {
    const isChromium150 = toolEvents === window;
    const description = attribute(form, "tooldescription");
    if (!isChromium150 || description === null || !Element.prototype.matches.call(form, ":tool-form-active")) return;
    Element.prototype.removeAttribute.call(form, "tooldescription");
    Element.prototype.setAttribute.call(form, "tooldescription", description);
    emit("form-cancelled", { toolName: attribute(form, "toolname") });
  }

  // forms/isolated/unlisted-fields.js
  var unlisted_fields_exports = {};
  __export(unlisted_fields_exports, {
    describedForms: () => describedForms,
    fieldsBeside: () => fieldsBeside,
    lockedFields: () => lockedFields,
    otherFields: () => otherFields,
    unannounced: () => unannounced
  });

  // forms/isolated/unnamed-fields.js
  var unnamed_fields_exports = {};
  __export(unnamed_fields_exports, {
    captionOf: () => captionOf,
    isPartOfAWidget: () => isPartOfAWidget,
    nameFields: () => nameFields
  });
  var FIELD = "input, select, textarea";
  var CODE_EDITOR = ".CodeMirror, .ace_editor, .monaco-editor";
  var fieldsIn2 = remembered((box) => (
    /** @type {Control[]} */
    within(box, FIELD)
  ));
  var holdsAPicker = remembered(
    (box) => fieldsIn2(box).some((each) => isPickerSource(each) || pickerSource(each))
  );
  function wrappersOf(control) {
    const own = [];
    for (let each = control.parentElement; each && !(each instanceof HTMLFormElement); each = each.parentElement) {
      if (fieldsIn2(each).length > 1) return { own, shared: each };
      own.push(each);
    }
    return { own };
  }
  function captionOf(control) {
    const label = fieldLabel(control);
    if (label || control.name) return label;
    const beside = [control, ...wrappersOf(control).own].map((each) => each.previousElementSibling).find((each) => each instanceof HTMLLabelElement && !each.control);
    return oneLine(beside?.textContent).replace(/[\s:*]+$/, "");
  }
  function isPartOfAWidget(control) {
    if (control.name || control instanceof HTMLSelectElement) return false;
    if (control.closest(CODE_EDITOR)) return true;
    const { shared } = wrappersOf(control);
    if (!shared || holdsAPicker(shared)) return !!shared;
    const isAlone = () => !fieldsIn2(shared).some((each) => each !== control && isShown(each));
    return control.matches("[role=combobox], [aria-autocomplete]") && isAlone();
  }
  function nameFields(form, offered) {
    const taken = new Set(elementsOf(form).map((each) => attribute(each, "name")));
    const isOffered = new Set(offered);
    const unique = numbering(taken, (name, n) => `${name}_${n}`);
    for (const control of controlsOf(form).filter(({ name }) => !name)) {
      const key = unique(slug(captionOf(control)) || "field");
      taken.add(key);
      if (madeUpNames.has(control) || isOffered.has(control)) madeUpNames.set(control, key);
    }
  }

  // forms/isolated/unlisted-fields.js
  function customFields(form) {
    const isCustom = (each) => each.localName.includes("-");
    const custom = hostsIn(rootOf(form)).filter((each) => isCustom(each) && Node.prototype.contains.call(form, each));
    const found = /* @__PURE__ */ new Set([
      ...elementsOf(form).filter(isCustom),
      ...custom.filter(
        (each) => each.shadowRoot.querySelector("input, select, textarea") && (each.hasAttribute("name") || isShown(each))
      ),
      ...Element.prototype.querySelectorAll.call(form, "[contenteditable]:not([contenteditable=false])")
    ]);
    return [...found].filter((each) => !/button|submit|reset/.test(`${each.localName} ${attribute(each, "type")}`));
  }
  var WIDGET = ["combobox", "listbox", "checkbox", "switch", "radiogroup", "slider", "spinbutton", "textbox"].map((role) => `[role=${role}]`).join();
  function widgetsAround(element) {
    const widget = element && around(element, WIDGET);
    return widget ? [widget, ...widgetsAround(widget.parentElement)] : [];
  }
  function widgetFields(form) {
    const widgets = within(form, WIDGET);
    const controls = widgets.length ? controlsOf(form).filter((each) => !each.matches("[readonly]")) : [];
    const covered = controls.filter(
      (each) => (isToggle(each) || each instanceof HTMLSelectElement) && (each.ariaHidden === "true" || !isShown(each))
    );
    const covering = /* @__PURE__ */ new Set([
      ...controls.flatMap(widgetsAround),
      ...covered.flatMap(({ previousElementSibling: before, nextElementSibling: after }) => [
        before,
        ...after ? [after, ...within(after, WIDGET)] : []
      ])
    ]);
    const hasCombobox = widgets.some(({ role }) => role === "combobox");
    const isPopup = (each) => each.role === "listbox" && hasCombobox;
    return widgets.filter(
      (each) => !isPopup(each) && !covering.has(each) && !each.parentElement?.closest(WIDGET) && !each.matches("[aria-disabled=true], [aria-readonly=true]")
    );
  }
  function fieldsBeside(form, properties) {
    const fields = /* @__PURE__ */ new Map();
    const add = (element, kind, name = attribute(element, "name"), more = {}) => {
      if (element.matches(":disabled, [readonly]:not([role=combobox])") || name && Object.hasOwn(properties, name))
        return;
      const shown = (name || labelOf(element) || element.id || element.role || element.localName).toWellFormed();
      if (!fields.has(shown))
        fields.set(shown, { name: shown, kind, required: element.matches("[required], [aria-required=true]"), ...more });
    };
    for (const [name, input] of fileFields(form)) {
      const description = (attribute(input, "toolparamdescription") ?? labelOf(input)).slice(0, 2e3).toWellFormed();
      const accept = input.accept.slice(0, 500).toWellFormed();
      add(input, input.webkitdirectory ? "folder" : "file", name, { description, accept, multiple: input.multiple });
    }
    for (const element of customFields(form)) add(element, "custom");
    for (const element of widgetFields(form)) add(element, "widget");
    const matters = (control) => !isOrdinary(form) || isWithinReach(control) && !isPickerSource(control);
    const controls = controlsOf(form).filter((each) => !Object.hasOwn(properties, keyOf(each)) && matters(each)).slice(0, 200);
    for (const control of controls) {
      const shared = controls.some((each) => each !== control && each.name === control.name);
      if (isOrdinary(form) && isPartOfAWidget(control)) add(control, "widget");
      else add(control, !control.name ? "unnamed" : shared ? "shared" : "other");
    }
    return [...fields.values()].slice(0, 200);
  }
  var lockedFields = (form) => controlsOf(form).filter((each) => each.matches("[readonly][required]:enabled") && !each.value).map((each) => (each.name || labelOf(each) || each.localName).slice(0, 200).toWellFormed());
  var describedForms = /* @__PURE__ */ new WeakMap();
  function unannounced(form, beside) {
    const lists = elementsOf(form).filter((each) => each instanceof HTMLSelectElement);
    return JSON.stringify([beside, lists.map(({ options }) => [...options].map(({ value, text }) => [value, text]))]);
  }
  function otherFields(form, schema, fieldChanges2) {
    if (schema === null) return [];
    const properties = JSON.parse(schema)?.properties ?? {};
    const fields = fieldsBeside(form, properties);
    describedForms.set(form, { properties, print: unannounced(form, fields) });
    const attributeFilter = ["name", "type", "required", "multiple", "accept", "disabled", "value"];
    fieldChanges2.observe(form, { childList: true, characterData: true, subtree: true, attributeFilter });
    return fields;
  }

  // webmcp/isolated/registrations.js
  var refusals = [];
  var registrationRefusals = () => refusals;
  var wrapped = /* @__PURE__ */ new Map();
  var wrappedTools = () => wrapped;
  var withdrawn = /* @__PURE__ */ new Set();
  var withdrawnTools = () => withdrawn;
  function followRegistrations() {
    on("registrations", (answer) => {
      wrapped = new Map(answer.tools);
      withdrawn = new Set(answer.withdrawn);
      refusals = answer.refusals;
    });
  }

  // webmcp/isolated/definitions.js
  function schemaText(schema, form) {
    try {
      const declared = typeof schema === "string" ? schema : JSON.stringify(schema);
      const text = form ? describeFields(form, declared) : declared;
      return text.length > LIMITS.schema ? null : text;
    } catch {
      return null;
    }
  }
  function define(handle, form, fieldChanges2) {
    const { name, title, description, inputSchema = null, annotations } = handle;
    const hints = { ...wrappedTools().get(name)?.hints, ...annotations };
    const schema = schemaText(asDeclared(inputSchema), form);
    const output = wrappedTools().get(name)?.output;
    return JSON.stringify({
      name,
      title: title ?? "",
      description: description.slice(0, LIMITS.description),
      schema,
      output: output === void 0 ? "null" : typeof output === "string" && output.length <= LIMITS.schema ? output : null,
      kind: form ? attribute(form, "toolautosubmit") === null ? "manual_form" : "form" : "script",
      reads: !!form && alwaysReads(form),
      fields: form ? otherFields(form, schema, fieldChanges2) : [],
      ...wrappedTools().get(name)?.adapted === true && { source: "adapter" },
      hints: Object.keys(hints).filter((hint) => hints[hint] === true).sort()
    });
  }

  // webmcp/isolated/tools.js
  var live = /* @__PURE__ */ new Map();
  var liveTools = () => live;
  var settled = /* @__PURE__ */ new Map();
  var settledTools = () => settled;
  var reported = /* @__PURE__ */ new Map();
  var missingSince = /* @__PURE__ */ new Map();
  var changes2 = 0;
  var changeCount = () => changes2;
  var changesSeen = -1;
  var lastChange = 0;
  var version = 0;
  var toolsVersion = () => version;
  var versionReported = -1;
  var listOrdinary;
  function includeOrdinaryTools(list) {
    listOrdinary = list;
  }
  var lastOwnChange = 0;
  var forcedReports = 0;
  var neverSettles = () => forcedReports >= 3;
  var settling;
  var whenSettled = () => settling;
  var looking;
  var wakeReporter = () => {
  };
  async function readTools() {
    const seen = changes2;
    const listed = (await context.getTools().catch(() => [])).filter((tool) => tool.window === window);
    emit("registrations?");
    const forms = toolForms();
    const found = /* @__PURE__ */ new Map();
    for (const handle of listed.slice(0, LIMITS.tools + 1)) {
      const { name } = handle;
      const known = live.get(name) ?? settled.get(name);
      const form = isNative && !wrappedTools().has(name) ? forms.get(name) : void 0;
      if (!form && !wrappedTools().has(name) && withdrawnTools().has(name)) continue;
      const definition = define(handle, form, fieldChanges);
      const id = known?.definition === definition ? known.id : nextId();
      found.set(name, { id, definition, handle, form, serial: wrappedTools().get(name)?.serial });
    }
    for (const [name, { form, definition, fill }] of listOrdinary?.((each) => found.has(each)) ?? []) {
      const known = live.get(name) ?? settled.get(name);
      const id = known?.definition === definition ? known.id : nextId();
      found.set(name, { id, definition, handle: { name, description: "", window }, form, ordinary: true, fill });
    }
    for (const name of settled.keys()) {
      if (found.has(name)) missingSince.delete(name);
      else if (!missingSince.has(name)) missingSince.set(name, performance.now());
    }
    live = found;
    changesSeen = seen;
  }
  async function look() {
    await looking;
    if (changesSeen !== changes2) await (looking ??= readTools().finally(() => looking = void 0));
  }
  var inGrace = () => [...missingSince].filter(([, since]) => performance.now() - since < TIMING.grace);
  async function settle() {
    const began = performance.now();
    let calm;
    do {
      await look();
      const untilQuiet = inGrace().length ? TIMING.burst : lastChange + TIMING.burst - performance.now();
      if (version) await sleep(untilQuiet);
      const quiet = !version || performance.now() - lastChange >= TIMING.burst - 1;
      calm = quiet && changesSeen === changes2 && !inGrace().length;
    } while (!calm && performance.now() - began < TIMING.churn);
    commit();
    forcedReports = calm ? 0 : forcedReports + 1;
    settling = calm ? void 0 : settle();
  }
  async function settleNow(withdrew) {
    if (changesSeen < lastOwnChange) await look();
    for (const name of withdrew) {
      if (live.get(name)?.form?.isConnected === false) live.delete(name);
      if (!live.has(name)) missingSince.set(name, -Infinity);
    }
    commit();
  }
  function commit() {
    const next = new Map(live);
    const spared = new Map(inGrace());
    for (const [name, tool] of settled) if (spared.has(name)) next.set(name, tool);
    for (const name of missingSince.keys()) if (!spared.has(name)) missingSince.delete(name);
    if (!version || next.size !== settled.size || [...next].some(([name, { id }]) => settled.get(name)?.id !== id)) {
      version++;
      wakeReporter();
    }
    settled = next;
  }
  function watchTools() {
    const changed = () => {
      changes2++;
      lastChange = performance.now();
      settling ??= settle();
    };
    context.addEventListener("toolchange", changed);
    on("toolchange", ({ added }) => {
      if (missingSince.has(added)) missingSince.set(added, performance.now());
      changed();
      lastOwnChange = changes2;
    });
    changed();
  }
  async function nextReport() {
    if (!version || version === versionReported) await new Promise((wake) => wakeReporter = () => wake(void 0));
    const fresh = [...settled].filter(([name, { id }]) => reported.get(name)?.id !== id);
    const report = {
      version,
      origin: window.origin,
      gone: [...reported.keys()].filter((name) => !settled.has(name)),
      tools: fresh.map(([, { id, definition }]) => [id, JSON.parse(definition)])
    };
    [reported, versionReported] = [settled, version];
    return JSON.stringify(report);
  }
  async function settledVersion() {
    fieldCheck.catchUp();
    await look();
    do
      await settling;
    while (settling && !neverSettles());
    return version;
  }
  async function findTool(name) {
    fieldCheck.catchUp();
    if (changesSeen !== changes2) await look();
    while (!live.has(name) && settled.has(name) && settling) {
      await sleep(TIMING.lookAgain);
      await look();
    }
    return live.get(name);
  }
  async function rereadTools() {
    changes2++;
    await look();
    settling ??= settle();
  }
  var lookingAtFields;
  var fieldCheck = sparingly(() => {
    const differs = ({ form }) => {
      const described = form && describedForms.get(form);
      return described && described.print !== unannounced(form, fieldsBeside(form, described.properties));
    };
    if ([...live.values()].some(differs)) lookingAtFields = rereadTools();
  });
  var fieldChanges = new MutationObserver(fieldCheck.ask);
  async function whenFieldsRead() {
    fieldCheck.catchUp();
    await lookingAtFields;
  }
  async function followForms() {
    if (!listOrdinary) return false;
    const now = listOrdinary((name) => live.has(name) && !live.get(name)?.ordinary);
    const known = [...live].filter(([, { ordinary }]) => ordinary);
    const same = now.size === known.length && known.every(
      ([name, { form, definition }]) => now.get(name)?.form === form && now.get(name)?.definition === definition
    );
    if (!same) await rereadTools();
    return !same;
  }

  // forms/isolated/offerable-forms.js
  var offerable_forms_exports = {};
  __export(offerable_forms_exports, {
    formsLeftOut: () => formsLeftOut,
    isOfferable: () => isOfferable,
    offerableForms: () => offerableForms,
    watchOrdinaryForms: () => watchOrdinaryForms
  });

  // forms/isolated/sign-in.js
  var sign_in_exports = {};
  __export(sign_in_exports, {
    isForSigningIn: () => isForSigningIn,
    takesCredential: () => takesCredential
  });

  // reading/isolated/sign-in-fields.js
  var sign_in_fields_exports = {};
  __export(sign_in_fields_exports, {
    asksPassword: () => asksPassword,
    canBeSeen: () => canBeSeen,
    isFirstStep: () => isFirstStep,
    isSignInGate: () => isSignInGate,
    signInFields: () => signInFields
  });
  var LONGEST_GATE = 3e3;
  var MOST_FIELDS = 4;
  function clipsEverything(element) {
    const { overflow, clip, clipPath, display } = getComputedStyle(element);
    const { width, height } = Element.prototype.getBoundingClientRect.call(element);
    const clips = overflow !== "visible" && display !== "contents" && ![document.body, document.documentElement].some((each) => each === element);
    return clips && Math.min(width, height) <= 1 || /^rect\(([01]px,? ?){4}\)/.test(clip) || /^inset\((50|100)%\)/.test(clipPath);
  }
  function canBeSeen(field) {
    if (!isShown(field) || field.tabIndex < 0 && field.closest("[aria-hidden=true]")) return false;
    const around2 = drawnAncestors(field).filter((node) => node instanceof Element);
    const scrolled = (way) => around2.reduce((sum, each) => sum + Reflect.get(Element.prototype, way, each), 0);
    const { right, bottom, width, height } = field.getBoundingClientRect();
    const isOffThePage = bottom + scrolled("scrollTop") < 0 || right + scrolled("scrollLeft") < 0;
    const isTransparent = (each) => getComputedStyle(each).opacity === "0" && (field.form ? !Node.prototype.contains.call(each, field.form) : each === field);
    return Math.min(width, height) > 2 && !isOffThePage && !around2.some((each) => clipsEverything(each) || isTransparent(each));
  }
  function isFirstStep(field) {
    const { form, autocomplete, type, name } = field;
    if (!form || typedFields(form).some((other) => other !== field && canBeSeen(other))) return false;
    if (/\b(username|webauthn)\b/.test(autocomplete)) return canBeSeen(field);
    const { sign_in, may_sign_in, user_name_fields } = WORDS.caution;
    const labels = submitButtons(form).map(buttonLabel);
    const isUserName = type === "email" || saysOnly(user_name_fields, name);
    return (says(sign_in, ...labels) ? isUserName : says(may_sign_in, ...labels) && type !== "email" && isUserName) && canBeSeen(field);
  }
  function signInFields() {
    const inputs = (
      /** @type {HTMLInputElement[]} */
      everywhere("input")
    );
    const passwords = inputs.filter((each) => each.type === "password" && canBeSeen(each));
    const asksForOne = (field) => !field.autocomplete.includes("new-password") && passwords.every((other) => other === field || other.form !== field.form) && !(field.form && typedFields(field.form).filter(isShown).length > MOST_FIELDS);
    const mayBeUserName = ({ autocomplete, type, name }) => ["text", "email", "tel"].includes(type) && (type === "email" || /username|webauthn/.test(autocomplete) || saysOnly(WORDS.caution.user_name_fields, name));
    return [...passwords.filter(asksForOne), ...inputs.filter(mayBeUserName).slice(0, 20).filter(isFirstStep)];
  }
  var asksPassword = () => signInFields().length > 0;
  function isSignInGate() {
    const offersSignOut = () => [...document.querySelectorAll("a, button")].some((each) => saysOnly(WORDS.caution.sign_out, each.textContent));
    return signInFields().some((field) => {
      const text = renderedText(field.form ?? document.documentElement);
      if (!says(WORDS.caution.sign_in, text) && offersSignOut()) return false;
      if (openModals().some((modal) => modal.contains(field))) return true;
      return !field.closest("header, nav, footer") && pageText().length < LONGEST_GATE;
    });
  }

  // forms/isolated/sign-in.js
  var takesCredential = ({ type, autocomplete, name }) => type === "password" || /password|one-time-code|webauthn/.test(autocomplete) || type === "text" && /\b(password|passwd|otp|totp)\d?$/.test(wordsOf(name));
  function isForSigningIn(form) {
    const credentials = controlsOf(form).filter(takesCredential);
    if (credentials.some((each) => canBeSeen(each) || each.autocomplete.includes("one-time-code"))) hadPassword.add(form);
    if (hadPassword.has(form) || credentials.some((each) => !isShown(each) && isWithinReach(each))) return true;
    const { action, url } = routeOf(form, void 0);
    const signs = [
      attribute(form, "id"),
      attribute(form, "name"),
      ariaName(form),
      action && url?.pathname,
      ...submitButtons(form).slice(0, 1).map(buttonLabel)
    ];
    const first = typedFields(form).find(canBeSeen);
    return says(WORDS.caution.sign_in, ...signs) || !!first && isFirstStep(first);
  }

  // forms/isolated/offerable-forms.js
  var WATCHED = [
    "class",
    "style",
    "hidden",
    "open",
    "inert",
    "name",
    "type",
    "disabled",
    "readonly",
    "required",
    "multiple",
    "method",
    "action",
    "formmethod",
    "formaction",
    "toolname"
  ];
  var offersForms = false;
  var notUpgraded = [];
  var followFormsSoon = sparingly(followForms).ask;
  var pageChanges = new MutationObserver(() => {
    pageChanges.disconnect();
    followFormsSoon();
  });
  var sizeChanges = new ResizeObserver(followFormsSoon);
  var measured = /* @__PURE__ */ new Set();
  var byPlace = (one, other) => one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  function formsUnder(root) {
    if (offersForms) pageChanges.observe(root, { childList: true, subtree: true, attributeFilter: WATCHED });
    if (offersForms)
      notUpgraded = notUpgraded.concat([...root.querySelectorAll(":not(:defined)")].filter((each) => !each.shadowRoot));
    const inside = new Map(hostsIn(root).map((host) => [
      /** @type {Element} */
      host,
      formsUnder(host.shadowRoot)
    ]));
    const [forms, hosts] = [
      [...root.querySelectorAll("form")],
      [...inside.keys()].filter((host) => inside.get(host)?.length)
    ];
    const inOrder = hosts.length ? [...forms, ...hosts].sort(byPlace) : forms;
    return inOrder.flatMap((each) => inside.get(each) ?? /** @type {HTMLFormElement} */
    each);
  }
  function isOfferable(form) {
    if (attribute(form, "toolname") !== null || around(form, "[inert]") || isForSigningIn(form)) return false;
    if (pressable(form).length) return true;
    const sendsOnChange = hasRoute(form) && (!typedFields(form).length || within(form, "[onchange]").length > 0);
    const files = [...fileFields(form).values()].flatMap((input) => [input, ...labelsOf(input)]);
    return [...controlsOf(form), ...files].some(isShown) && (takesEnter(form) || sendsOnChange);
  }
  function offerableForms() {
    notUpgraded = [];
    const sandboxed = window.origin === "null" && location.protocol !== "file:";
    if (document.readyState === "loading" || sandboxed || window !== top && !(innerWidth && innerHeight)) return [];
    const forms = formsUnder(document);
    if (offersForms) {
      const present = new Set(forms);
      for (const form of measured) if (!present.has(form)) sizeChanges.unobserve(form);
      for (const form of present) if (!measured.has(form)) sizeChanges.observe(form);
      measured = present;
    }
    return forms.filter(isOfferable);
  }
  function formsLeftOut() {
    if (!offersForms) return { plain_forms: liveTools().size ? 0 : offerableForms().length };
    return { surplus_forms: liveTools().size < LIMITS.forms ? 0 : Math.max(0, offerableForms().length - LIMITS.forms) };
  }
  function watchOrdinaryForms() {
    offersForms = true;
    for (const type of ["DOMContentLoaded", "resize", "transitionend"]) addEventListener(type, followFormsSoon, true);
    setInterval(() => notUpgraded.some(({ shadowRoot }) => shadowRoot) && followFormsSoon(), TIMING.churn);
  }

  // forms/isolated/pressed-forms.js
  var pressedForms = /* @__PURE__ */ new Map();

  // forms/isolated/search-as-typed.js
  var linesBefore = /* @__PURE__ */ new WeakMap();
  function noteUnfilledPage(call) {
    linesBefore.set(call, linesIn(pageText()));
  }
  function linesBeforeReaction(call) {
    const before = linesBefore.get(call);
    return before && !call.lookupFailed && before.join("\n") !== linesIn(pageText()).join("\n") ? before : void 0;
  }
  function pressEnter(field) {
    const key = { key: "Enter", code: "Enter", keyCode: 13, which: 13, bubbles: true, cancelable: true, composed: true };
    const send2 = (type, more = {}) => field.dispatchEvent(new KeyboardEvent(type, { ...key, ...more }));
    const submits = send2("keydown") && send2("keypress", { charCode: 13 });
    send2("keyup");
    return submits;
  }
  function finishSearch(call, form, submit) {
    const [button, hasReacted] = [defaultButton(form), !!call.earlierLines];
    const filled2 = controlsOf(form).filter((each) => call.given.includes(keyOf(each)));
    const field = typedFields(form).findLast((each) => filled2.includes(each) && isShown(each));
    const byEnter = !button || hasReacted && button.type === "submit" && !call.given.includes(buttonKey(form));
    if (field && byEnter && (!pressEnter(field) || call.leaving)) return;
    const over = new AbortController();
    if (hasReacted && filled2.length && !filled2.some(({ name }) => name))
      rootOf(form).addEventListener("submit", (event) => event.preventDefault(), { signal: over.signal });
    submit();
    over.abort();
  }

  // forms/isolated/calls.js
  var unfilled = /* @__PURE__ */ new WeakMap();
  function resetForm(form, spared) {
    for (const pressed of pressedForms.values()) if (pressed.form === form) pressed.binding = true;
    chosenButtons.delete(form);
    emptyFileFields(form);
    restoreDefaults(form, spared);
  }
  function pinForm(form, given) {
    const stale = staleFields(form, given);
    if (!stale.length && !calls.has(`form:${toolNameOf(form)}`)) resetForm(form);
    return { registration: serialOf(form), print: fingerprint(form), values: shownValues(form, given), stale };
  }
  async function startForm({ handle, ordinary, fill }, form, call, input, order) {
    const { name } = handle;
    const given = Object.keys(input);
    const stale = staleFields(form, given);
    if (stale.length) return refuse(call, "stale", stale.join("\n"));
    resetForm(form);
    await nextTask();
    if (call.refusal) return;
    if (order.registration && order.registration !== serialOf(form) || order.print && order.print !== fingerprint(form)) {
      return refuse(call, "replaced");
    }
    if (ordinary && !isOfferable(form) || !chooseButton(form, input)) {
      await (ordinary ? followForms() : rereadTools());
      return refuse(call, "replaced");
    }
    const isAutomatic = submitsItself(form);
    const rest = JSON.stringify(shownValues(form, given));
    Object.assign(call, {
      form,
      input,
      given,
      over: new AbortController(),
      recordEdits: trackEdits(form),
      url: location.href
    });
    const stillApproved = () => !!order.print && rest === JSON.stringify(shownValues(form, given));
    call.covered = () => order.waived || (order.print ? stillApproved() : !!ordinary && isSearch(form, defaultButton(form)));
    call.approved = !!order.print;
    call.mustSearch = ordinary && order.onlyReads;
    calls.set(`form:${name}`, call);
    const root = Node.prototype.getRootNode.call(form);
    if (root !== document) reportSubmissions(root);
    const listening = { signal: call.over?.signal, capture: true };
    for (const type of ["click", "keydown", "beforeinput"])
      addEventListener(type, (event) => call.touched ||= event.isTrusted, listening);
    followCorrections(call, form, listening);
    const stopTelling = ordinary ? () => {
    } : tellReactOfToggles(form);
    call.over?.signal.addEventListener("abort", stopTelling);
    toolEvents.addEventListener(
      "toolactivated",
      async ({ toolName, isTrusted }) => {
        if (!isTrusted || toolName !== name || ordinary) return;
        stopTelling();
        emit("filled", { call: call.id });
        if (call.early) return;
        await until(call, () => call.state.quiet || call.refusal);
        if (!call.pressed && !call.refusal && (call.diverted || Element.prototype.matches.call(form, ":tool-form-active")))
          show(call, form);
      },
      listening
    );
    if (ordinary) send(new SubmitEvent("tabbridge:form", { submitter: form }));
    const facts = {
      name: ordinary ? `#${serialOf(form)}` : name,
      ordinary,
      submitsItself: isAutomatic,
      needsYes: !isAutomatic || call.approved,
      reads: onlyReads(form)
    };
    unfilled.set(call, valuesByName(form));
    const named2 = call.files.flatMap(({ field, file }) => field === null ? [] : [[field, file.name]]);
    emit("watch", {
      call: call.id,
      form: facts,
      given: [...fieldsIn(input), ...named2],
      domain: order.domain,
      onlyReads: order.onlyReads
    });
    if (named2.length) await fillFiles(call, form);
    if (call.refusal || call.pressed) return;
    if (fill) return startOrdinary(call, form, input, fill);
    const { [buttonKey(form)]: _, ...fields } = input;
    await execute(call, handle, fields);
    if (!call.early) return;
    await settleForm(call.id, true);
    if (call.refusal || call.pressed) return;
    if (!form.isConnected || location.href !== call.url) return refuse(call, "replaced");
    call.early = false;
    emit("refills", { call: call.id });
    await execute(call, handle, fields);
  }
  async function execute(call, handle, input) {
    try {
      await executeTool(handle, input, call.stop.signal);
    } catch (error) {
      const { message } = (
        /** @type {Error} */
        error
      );
      if (!call.pressed && !call.diverted && !call.early)
        refuse(call, /cancelled by a form reset/.test(message) ? "reset" : "rejected", message);
    }
  }
  async function startOrdinary(call, form, input, fill) {
    EventTarget.prototype.addEventListener.call(form, "reset", () => call.pressed || refuse(call, "reset"), {
      signal: call.over?.signal
    });
    if (!defaultButton(form) && !controlsOf(form).length && !call.files.length && !call.attended) {
      return refuse(call, "rejected", "It is sent by choosing a file, and the call gave none.");
    }
    if (isSearch(form, defaultButton(form))) noteUnfilledPage(call);
    await fill(call, form, input);
    emit("filled", { call: call.id });
    await until(call, () => call.state.quiet || call.refusal);
    if (!call.pressed && !call.refusal) show(call, form);
  }
  var isCorrected = (call, form) => !!(call.touched && call.shown) && !call.pressed && !call.refusal && fingerprint(form) !== call.shown;
  function followCorrections(call, form, listening) {
    let timer = 0;
    const look2 = () => {
      timer = 0;
      if (!listening.signal?.aborted && isCorrected(call, form)) show(call, form);
    };
    for (const type of ["beforeinput", "click", "keyup"])
      addEventListener(type, (event) => event.isTrusted && (timer ||= setTimeout(look2, TIMING.inputReported)), listening);
  }
  function show(call, form) {
    if (call.mustSearch && !isSearch(form, defaultButton(form)))
      return refuse(call, "rejected", "Once it was filled, it was no longer a search.");
    const replaced = !call.touched && replacedValues(form, call.input);
    if (replaced) return refuse(call, "rejected", replaced);
    const corrected = !!(call.touched && call.shown);
    if (!corrected) Object.assign(call, { filled: valuesByName(form), changedSinceFilled: trackChanges(form) });
    Object.assign(call, { shown: fingerprint(form), showings: (call.showings ?? 0) + 1, lookedUp: false });
    const validates = attribute(form, "novalidate") === null && !defaultButton(form)?.hasAttribute("formnovalidate");
    const invalid = (validates ? invalidFields(form) : "") || (call.attended ? "" : missingFiles(form));
    const leads = ([name]) => +["(button)", "(row)", "(button sends)", "(sent by)", ...isOrdinary(form) ? call.given : []].includes(name);
    const values = [...shownValues(form), ...takenAway(form, unfilled.get(call) ?? /* @__PURE__ */ new Map())].sort(
      (a, b) => leads(b) - leads(a)
    );
    const facts = { number: call.showings, corrected, values, invalid, covered: call.covered() };
    tell(call, { type: "filled", ...pageName(), ...facts, ...wayOut(call, form) });
  }
  function wayOut(call, form) {
    const button = defaultButton(form);
    const { method, action, url } = routeOf(form, button);
    const isKnown = url && action && !action.startsWith("#") && method !== "dialog";
    return {
      submits_to: isKnown && /^https?:$/.test(url.protocol) ? url.origin + url.pathname : "",
      needs_its_writes: !!button?.disabled || hasTakenFiles(call, form) || !isKnown && call.files.length > 0
    };
  }
  function notePress(call, form, byPerson) {
    const held = valuesByName(form);
    const files = filePrints(form).map(({ serial }) => serial);
    const [root, before] = [
      /** @type {ParentNode} */
      Node.prototype.getRootNode.call(form),
      unfilled.get(call) ?? held
    ];
    pressedForms.set(call.id, {
      form,
      root,
      held,
      before,
      rewritten: [],
      files,
      destination: fullDestinationOf(form),
      binding: call.approved && !byPerson
    });
    const edited = call.touched ? [...held].filter(([name, values]) => call.filled && `${call.filled.get(name)}` !== `${values}`) : [];
    watchChanges(call, form);
    call.modals = openModals();
    tell(call, {
      type: "pressed",
      by_hand: byPerson,
      values: recordedValues(form),
      edited: edited.map(([name]) => name),
      searches: isSearch(form, defaultButton(form)) || routeOf(form, defaultButton(form)).method === "get",
      signs_in: controlsOf(form).some(({ type }) => type === "password")
    });
    update(call, { pressed: true });
  }
  async function settleForm(id, writesReleased) {
    const call = calls.get(id);
    if (!call) return;
    emit("approved", { call: id, writesReleased });
    await until(call, () => call.state.quiet || call.refusal);
  }
  function submitForm(id, approved, showing) {
    const call = calls.get(id);
    const form = call?.form;
    if (!call || !form || call.pressed || call.refusal) return "over";
    if (location.href !== call.url) return "moved";
    if (isOrdinary(form) && !form.isConnected || chosenButtonHasGone(form)) return "moved";
    if (showing !== call.showings) return "revised";
    if (approved && fingerprint(form) !== call.shown) {
      if (!call.lookedUp && !call.touched) return "changed";
      show(call, form);
      return "revised";
    }
    const button = defaultButton(form);
    if (button?.disabled) return "disabled";
    const fault = missingFiles(form) || !call.touched && replacedValues(form, call.input);
    if (fault) {
      refuse(call, "rejected", fault);
      return "over";
    }
    Object.assign(call, { approved, shown: void 0 });
    const searches = isOrdinary(form) && isSearch(form, button);
    if (searches) call.earlierLines = linesBeforeReaction(call);
    emit("press", { call: id });
    const submit = () => button ? button.click() : HTMLFormElement.prototype.requestSubmit.call(form);
    if (searches) finishSearch(call, form, submit);
    else submit();
    return "pressed";
  }
  var withdrawForm = (id) => !calls.get(id)?.pressed && abortCall(id);
  function endForm(call) {
    const { form, over, id } = call;
    if (!form || !over || over.signal.aborted) return;
    call.recordEdits();
    for (const [key, each] of calls) if (each === call && key !== id) calls.delete(key);
    if (call.pressed) {
      if (!call.blocked && (call.writes.size ? call.writes.size > call.refusedWrites : sendsByPost(form)))
        noteSaved(form);
      setTimeout(() => pressedForms.delete(id), TIMING.held);
      dropFiles(call, form);
      if (!isOrdinary(form) && Element.prototype.matches.call(form, ":tool-form-active")) call.stop.abort();
    } else {
      emit("close", { call: id });
      resetForm(form, call.touched ? call.changedSinceFilled?.() : []);
    }
    if (!isOrdinary(form)) endPendingCall(form);
    over.abort();
    update(call, {});
  }

  // forms/isolated/submissions.js
  function watchFormCalls() {
    onCall("submits", (call, { early }) => {
      call.early ??= call.approved && !!early;
      if (call.early) return VETO;
      const replaced = call.form && replacedValues(call.form, call.input);
      if (replaced) return refuse(call, "rejected", replaced), VETO;
      call.diverted = call.approved && !call.covered();
      return call.diverted ? VETO : void 0;
    });
    onCall(
      "pressed",
      (call, { byPerson }) => call.form && !call.pressed && notePress(call, call.form, !!byPerson && !!call.touched)
    );
    on("entries", ({ call: id, fields }) => {
      const pressed = pressedForms.get(id);
      if (!pressed?.binding) return void 0;
      pressed.rewritten = rewrittenIn(pressed, fields);
      return pressed.rewritten.length ? VETO : void 0;
    });
    on("sending", ({ call: id, fields, first, rerouted }) => {
      const [pressed, call] = [pressedForms.get(id), calls.get(id)];
      if (!pressed) return void 0;
      const form = presentForm(pressed);
      const moved = fields ? rerouted : pressed.destination !== fullDestinationOf(form);
      if (pressed.binding && (moved || isUnapproved(pressed, form, fields, first) || hasUnapprovedFile(pressed, fields))) {
        if (call) tell(call, { type: "blocked" });
        if (call) update(call, { blocked: true, concluded: true });
        return VETO;
      }
      if (call && !fields) tell(call, { type: "submitted", values: recordedValues(form) });
      return void 0;
    });
  }
  function presentForm({ form, root }) {
    if (form.isConnected) return form;
    const key = ["toolname", "id", "name"].find((each) => attribute(form, each)) ?? "action";
    const twins = [...root.querySelectorAll("form")].filter((each) => attribute(each, key) === attribute(form, key));
    return twins.length === 1 ? twins[0] : form;
  }

  // webmcp/isolated/supplied.js
  var LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)\.?$/;
  var told = [];
  function followSupplied() {
    on("supplied!", (names) => told = [...names]);
  }
  function suppliedFeatures() {
    emit("supplied?");
    const isMadeSecure = isSecureContext && location.protocol === "http:" && !LOOPBACK.test(location.hostname);
    return [...told.slice(0, 60).map((name) => `${name}`.slice(0, 40)), ...isMadeSecure ? ["secure_origin"] : []];
  }

  // calls/isolated/conclude.js
  var conclude_exports = {};
  __export(conclude_exports, {
    conclude: () => conclude,
    followCall: () => followCall,
    scriptsLoaded: () => scriptsLoaded
  });

  // webmcp/isolated/loading.js
  async function whenRouted() {
    const [before, began] = [changeCount(), performance.now()];
    while (changeCount() === before && performance.now() - began < TIMING.route) await sleep(TIMING.burst);
    await formsRegistered();
    await followForms();
    return settledVersion();
  }
  async function whenLoaded() {
    const event = (type) => new Promise((done) => addEventListener(type, done, { once: true }));
    if (document.readyState === "loading") await event("DOMContentLoaded");
    if (document.readyState !== "complete") await Promise.race([event("load"), sleep(TIMING.images)]);
    return [
      await whenFormsListed(),
      isSecureContext && !!document.querySelector("script:not([type*=json]), iframe, form[toolname]")
    ];
  }
  var awaitedForms = /* @__PURE__ */ new WeakSet();
  async function formsRegistered() {
    const forms = [...document.querySelectorAll("form[toolname][tooldescription]")].filter(
      (form) => !awaitedForms.has(form)
    );
    const pending = () => forms.some((form) => form.isConnected && !liveTools().has(attribute(form, "toolname") ?? ""));
    for (let pause = 0; isNative && forms.length; pause = pause * 2 || TIMING.lookAgain) {
      await sleep(pause);
      await rereadTools();
      if (!pending() || pause * 2 > TIMING.formRegisters) break;
    }
    for (const form of forms) awaitedForms.add(form);
    return forms.length > 0;
  }
  async function whenLateFormsListed() {
    await formsRegistered();
    return settledVersion();
  }
  async function whenFormsListed() {
    await sleep(0);
    if (!await formsRegistered() && isNative) await rereadTools();
    else await followForms();
    return settledVersion();
  }

  // calls/isolated/conclude.js
  async function conclude(call) {
    const isQuiet = () => call.refusal || call.state.quiet && (call.answer || !call.began);
    const began = performance.now();
    do
      await until(call, isQuiet);
    while (call.form && await until(call, () => !isQuiet(), timeLeftForSign(call, performance.now() - began)));
    if (!call.refusal && !call.leaving) await toolsSettled(call);
    if (call.answer || call.refusal) stopWatching(call.id);
    emit("replied", { call: call.id });
    if (call.form) endForm(call);
    call.lingering = setTimeout(() => close(call), call.refusal ? 0 : TIMING.linger);
    const { refusal, unsent: answer } = call;
    call.unsent = void 0;
    const spans = Array.from(call.state.spans ?? [], ([from, to]) => [+from || 0, +to || 0]);
    return {
      refusal,
      answer,
      postponed: !!call.state.postponed,
      spans,
      version: toolsVersion(),
      download: downloadCount() !== call.downloads
    };
  }
  async function toolsSettled(call) {
    const mutated = mutationCount() !== call.mutations;
    await whenFieldsRead();
    if (await followForms()) await settledVersion();
    const came = mutated && await formsRegistered();
    const went = mutated ? [...settledTools()].filter(([, { form }]) => form && !form.isConnected).map(([name]) => name) : [];
    if (call.retooled || came || went.length) await settleNow([...call.retooled ?? [], ...went]);
    else if (whenSettled() && !neverSettles()) await settledVersion();
  }
  async function followCall(id) {
    const call = calls.get(id);
    if (!call) return null;
    clearTimeout(call.lingering);
    call.lingering = void 0;
    anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
    emit("loading", { call: id });
    return conclude(call);
  }
  var scriptsLoaded = (id) => void emit("loaded", { call: id });

  // calls/isolated/run.js
  async function pin(name, given) {
    const tool = await findTool(name);
    emit("registrations?");
    const script = { registration: wrappedTools().get(name)?.serial ?? -1 };
    return { ...pageName(), ...tool?.form ? pinForm(tool.form, given) : script };
  }
  async function prefilled(name) {
    const form = (await findTool(name))?.form;
    const hasValue2 = (control) => {
      const state = defaultOf(control);
      return control instanceof HTMLSelectElement ? JSON.parse(state).some(Boolean) : isToggle(control) ? state === "true" : state;
    };
    return form ? controlsOf(form).filter(hasValue2).map((control) => keyOf(control).toWellFormed()) : [];
  }
  function startScript({ handle, serial }, call, input, { registration, url, onlyReads: onlyReads2, domain }) {
    const { signal } = call.stop;
    const sent = executeTool(
      handle,
      serial ? { ...input, [CALL_KEY]: { call: call.id, registration, url } } : input,
      signal
    );
    emit("watch", { call: call.id, given: fieldsIn(input), domain, onlyReads: onlyReads2 });
    if (serial) {
      sent.then(
        (text) => call.began || takeAnswer(call, "native", text ?? ""),
        (error) => call.began || refuse(call, "missing", error.message)
      );
    } else {
      emit("acts", { call: call.id });
      sent.then(
        (text) => takeAnswer(call, "native", text ?? ""),
        (error) => takeAnswer(call, "masked", error.message)
      );
    }
  }
  async function attempt(call, order) {
    const tool = await findTool(order.name);
    if (call.refusal) return;
    if (tool?.id !== order.definition) return refuse(call, tool ? "replaced" : "missing");
    if (order.url && order.url !== location.href) return refuse(call, "moved", location.href);
    if (tool.form) startForm(tool, tool.form, call, JSON.parse(order.input), order);
    else startScript(tool, call, JSON.parse(order.input), order);
    await until(call, () => call.refusal || call.answer || call.pressed);
  }
  async function runCall(order) {
    for (const id of order.finished) if (calls.get(id)?.lingering) close(
      /** @type {Call} */
      calls.get(id)
    );
    const call = (
      /** @type {Call} */
      {
        id: order.id,
        stop: new AbortController(),
        waiters: /* @__PURE__ */ new Set(),
        refusedWrites: 0
      }
    );
    Object.assign(call, {
      reads: /* @__PURE__ */ new Set(),
      writes: /* @__PURE__ */ new Set(),
      state: { quiet: true },
      mutations: mutationCount(),
      downloads: downloadCount()
    });
    call.modals = order.attended ? openModals() : [];
    if (asksPassword()) tell(call, { type: "asks_password" });
    calls.set(call.id, Object.assign(call, { attended: order.attended }));
    takeFiles(call, order);
    anyMutation.observe(document, { childList: true, attributes: true, subtree: true });
    await attempt(call, order);
    for (let n = 0; n < 20 && call.refusal?.kind === "missing" && settledTools().has(order.name); n++) {
      await sleep(TIMING.lookAgain);
      if (call.stop.signal.aborted) break;
      call.refusal = void 0;
      await attempt(call, order);
    }
    if (call.refusal?.kind === "missing" && call.refusal.text && liveTools().get(order.name)?.id === order.definition)
      call.refusal.kind = "not_started";
    return conclude(call);
  }

  // reading/isolated/links.js
  function isRoute(url) {
    if (/^#[/!]/.test(url.hash)) return true;
    if (url.href.split("#")[0] !== location.href.split("#")[0] || /^(#top)?$/i.test(url.hash)) return false;
    let id = url.hash.slice(1);
    try {
      id = decodeURIComponent(id);
    } catch {
    }
    return !(document.getElementById(id) ?? document.getElementsByName(id)[0])?.checkVisibility();
  }
  function describeLink(link) {
    const url = URL.parse(attribute(link, "href") ?? "", link.baseURI);
    if (!url || url.username || url.password || url.href.length > 2e3) return [];
    if (!["http:", "https:", "file:"].includes(url.protocol)) return [];
    if (!isRoute(url)) url.hash = "";
    const parts = [link, ...[...link.querySelectorAll("*")].slice(0, 20)];
    const said = (...names) => parts.flatMap((part) => names.map((name) => attribute(part, name) ?? ""));
    const line = (texts2) => texts2.join(" ").replace(/\s+/g, " ").slice(0, 1e3).toWellFormed();
    const labels = (attribute(link, "aria-labelledby") ?? "").split(/\s+/).map((id) => document.getElementById(id)?.textContent);
    const slotted = [...link.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes({ flatten: true }));
    const texts = [link, ...slotted].map(({ textContent }) => textContent);
    const inside = texts.join("").trim() ? [] : parts.slice(1);
    const pictures = inside.map(
      (part) => attribute(part, "src") ?? attribute(part, "href") ?? attribute(part, "xlink:href") ?? ""
    );
    const icons = pictures.filter((each) => !each.startsWith("data:")).map((each) => each.split("/").at(-1));
    const asks = /confirm/i.test(attribute(link, "onclick") ?? "") ? ["confirm"] : [];
    return {
      url: url.href,
      words: line([...said("aria-label", "title", "alt"), ...labels, ...texts]),
      styles: line([...icons, ...said("id", "class", "data-icon", "data-testid")]),
      attributes: [...asks, ...link.getAttributeNames()].slice(0, 50).map((name) => line([name])),
      method: line([attribute(link, "data-turbo-method") ?? attribute(link, "data-method")]),
      rel: line([attribute(link, "rel")])
    };
  }
  var pageLinks = (most) => everywhere("a[href], area[href]").slice(0, most).flatMap(describeLink);
  async function whenAtRest() {
    const state = () => `${changeCount()} ${everywhere("a[href]").length}`;
    const until2 = performance.now() + TIMING.restless;
    for (let before = ""; document.scripts.length && before !== state() && performance.now() < until2; ) {
      before = state();
      await sleep(TIMING.rest);
    }
    await formsRegistered();
    return settledVersion();
  }

  // reading/isolated/page-view.js
  function readPage(offset, length, links, texts, ...owners) {
    const text = length ? [...pageText(links, texts, owners, true)] : [];
    const linked = length ? [...document.querySelectorAll('script[type="application/ld+json"]')] : [];
    emit("registrations?");
    return {
      ...pageName(),
      text: text.slice(offset, offset + length).join("").toWellFormed(),
      length: text.length,
      json_ld: linked.map((script) => script.textContent?.trim()).join("\n").slice(0, length).toWellFormed(),
      status: navigationEntry()?.responseStatus ?? 0,
      secure: isSecureContext,
      native: isNative,
      asks_password: asksPassword(),
      is_gate: isSignInGate(),
      loading: document.readyState === "loading",
      framed: window !== window.top,
      alerts: length ? alertsShown() : [],
      ...formsLeftOut(),
      idle_forms: [...document.querySelectorAll("form[toolname]")].map((form) => (attribute(form, "toolname") ?? "").slice(0, 200).toWellFormed()).filter((name) => !liveTools().has(name)).slice(0, 20),
      locked_fields: [...liveTools()].flatMap(([name, tool]) => tool.form ? lockedFields(tool.form).map((field) => `${field} of ${name}`) : []).slice(0, 20),
      closed_frames: [...document.querySelectorAll("iframe")].filter((frame) => /^https?:/.test(frame.src) && !frame.contentDocument && !/\btools\b/.test(frame.allow)).map((frame) => new URL(frame.src).origin).slice(0, 20),
      refusals: registrationRefusals().slice(0, 20).map((refusal) => String(refusal).slice(0, 300).toWellFormed())
    };
  }

  // reading/isolated/screenshot.js
  var hiddenFrames = /* @__PURE__ */ new Map();
  async function hideFrames(key, readable, ...owners) {
    const isOwnImage = (each) => each.matches("embed, object") && !owners.includes(each) && URL.parse(attribute(each, each.matches("embed") ? "src" : "data") ?? "", each.baseURI)?.origin === origin;
    const frames = [.../* @__PURE__ */ new Set([...owners, ...everywhere(FRAMES)])].filter(
      (each) => !readable[owners.indexOf(each)] && !isOwnImage(each)
    );
    const hidden = { opacity: 0, clipPath: "inset(50%)" };
    hiddenFrames.set(
      key,
      frames.map((frame) => frame.animate([hidden, hidden], { duration: TIMING.held }))
    );
    const drawn = frames.filter((frame) => frame.checkVisibility());
    if (drawn.map((frame) => getComputedStyle(frame)).some(({ opacity, clipPath }) => opacity !== "0" && clipPath !== hidden.clipPath))
      return -1;
    const painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    if (drawn.length && window !== top) await Promise.race([painted(), sleep(TIMING.images)]);
    return drawn.length;
  }
  function showFrames(key) {
    const animations = hiddenFrames.get(key) ?? [];
    const held = animations.every(({ playState }) => playState === "running");
    for (const each of animations) each.cancel();
    hiddenFrames.delete(key);
    return held;
  }
  async function fitPicture(data, side, room) {
    const whole = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))]));
    const longest = Math.max(whole.width, whole.height);
    if (longest <= side && data.length <= room) return data;
    for (let size = Math.min(side, longest); size >= 200; size *= 0.75) {
      const [width, height] = [whole.width, whole.height].map((each) => Math.max(1, Math.round(each * size / longest)));
      const canvas = Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"), { width, height });
      if (!(canvas instanceof HTMLCanvasElement)) break;
      const pen = (
        /** @type {CanvasRenderingContext2D} */
        canvas.getContext("2d")
      );
      pen.imageSmoothingQuality = "high";
      pen.drawImage(whole, 0, 0, width, height);
      const [, smaller] = canvas.toDataURL("image/jpeg", 0.7).split(",");
      if (smaller.length <= room) return smaller;
    }
    return "";
  }

  // entries/observer.js
  followStandIn();
  followRegistrations();
  followSupplied();
  watchTools();
  watchCalls();
  watchFormCalls();
  watchChoosers();
  trackTyping();
  reportInput();

  // <stdin>
  var modules = {
    "calls/isolated/arguments.js": arguments_exports,
    "calls/isolated/changes.js": changes_exports,
    "calls/isolated/conclude.js": conclude_exports,
    "calls/isolated/state.js": state_exports2,
    "dom/isolated/document.js": document_exports,
    "dom/isolated/elements.js": elements_exports,
    "dom/isolated/labels.js": labels_exports,
    "dom/isolated/remembered.js": remembered_exports,
    "files/isolated/call-files.js": call_files_exports,
    "files/isolated/fields.js": fields_exports2,
    "forms/isolated/buttons.js": buttons_exports,
    "forms/isolated/choices.js": choices_exports,
    "forms/isolated/chosen-button.js": chosen_button_exports,
    "forms/isolated/fields.js": fields_exports,
    "forms/isolated/offerable-forms.js": offerable_forms_exports,
    "forms/isolated/reachable-fields.js": reachable_fields_exports,
    "forms/isolated/rows.js": rows_exports,
    "forms/isolated/search.js": search_exports,
    "forms/isolated/sign-in.js": sign_in_exports,
    "forms/isolated/state.js": state_exports,
    "forms/isolated/two-list-pickers.js": two_list_pickers_exports,
    "forms/isolated/unlisted-fields.js": unlisted_fields_exports,
    "forms/isolated/unnamed-fields.js": unnamed_fields_exports,
    "forms/isolated/values.js": values_exports,
    "gate/isolated/reports.js": reports_exports,
    "reading/isolated/alerts.js": alerts_exports,
    "reading/isolated/new-text.js": new_text_exports,
    "reading/isolated/secret-names.js": secret_names_exports,
    "reading/isolated/secrets.js": secrets_exports,
    "reading/isolated/sign-in-fields.js": sign_in_fields_exports,
    "shared/channel.js": channel_exports,
    "shared/text.js": text_exports,
    "shared/waiting.js": waiting_exports,
    "webmcp/isolated/tools.js": tools_exports
  };
  return __toCommonJS(stdin_exports);
})();
