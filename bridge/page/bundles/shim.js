// Generated from bridge/page/src by `npm run build`. Do not edit.
var bundle = (() => {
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

  // webmcp/page/fallback-api.js
  function standIn() {
    const tools = /* @__PURE__ */ new Map();
    const listed = () => [...tools.values()].map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema,
      annotations
    }));
    class ModelContext extends EventTarget {
      /** @param {ToolDefinition} tool @param {{signal?: AbortSignal}} [options] */
      async registerTool(tool, { signal } = {}) {
        const { name } = tool;
        if (typeof tool.execute !== "function") throw new TypeError("A tool needs an execute function");
        if (!/^[\w.-]{1,128}$/.test(name ?? "") || !tool.description || tools.has(name)) {
          throw new DOMException("A tool needs a description and a valid name of its own", "InvalidStateError");
        }
        toJson(tool.inputSchema);
        signal?.throwIfAborted();
        tools.set(name, tool);
        signal?.addEventListener("abort", () => tools.delete(name) && changed());
        changed();
      }
      async getTools() {
        return listed().map((tool) => ({ ...tool, origin: location.origin, window }));
      }
      /** @param {{name: string}} tool @param {object} [input] @param {{signal?: AbortSignal}} [options] */
      async executeTool({ name }, input = {}, { signal } = {}) {
        const tool = tools.get(name);
        if (!tool) throw new DOMException(`No tool named ${name}`, "NotFoundError");
        const value = await tool.execute(input, { signal });
        return typeof value === "string" ? value : toJson(value);
      }
    }
    const context = new ModelContext();
    const { executeTool } = context;
    const changed = () => queueMicrotask(() => context.dispatchEvent(new Event("toolchange")));
    function install() {
      on("tools?", () => emit("tools", listed()));
      on("execute", ({ name, input }) => {
        const { call } = input[CALL_KEY];
        executeTool({ name }, input).catch(() => emit("answer", { call, kind: "missing" }));
      });
      if (!("modelContext" in document)) {
        Object.defineProperty(document, "modelContext", { value: context, configurable: true, writable: true });
      }
    }
    return { context, install };
  }

  // webmcp/page/context.js
  var isNative = "ModelContext" in window && "modelContext" in Document.prototype;
  var fallback = isNative ? void 0 : standIn();
  var substitute = fallback?.context;
  var prototype = substitute ? Object.getPrototypeOf(substitute) : Reflect.get(window, "ModelContext").prototype;
  var nativeContext = Object.getOwnPropertyDescriptor(Document.prototype, "modelContext")?.get;
  function modelContext() {
    noticeTakeover();
    return substitute ?? nativeContext?.call(document);
  }
  var { registerTool } = prototype;
  var served = document;
  var blank = location.href === "about:blank" ? document : void 0;
  var setUps = [];
  var { createObjectURL, revokeObjectURL } = URL;
  function forEachDocument(setUp) {
    setUps.push(setUp);
    setUp();
  }
  function awaitCommit() {
    revokeObjectURL(createObjectURL(new Blob()));
  }
  function noticeTakeover() {
    if (served === document) return;
    served = document;
    awaitCommit();
    for (const setUp of setUps) setUp();
  }
  function provideModelContext() {
    fallback?.install();
    if (blank) {
      Object.defineProperty(Document.prototype, "modelContext", {
        configurable: true,
        get() {
          noticeTakeover();
          return substitute ?? nativeContext?.call(this);
        },
        // The browser's own cannot be assigned to, and the stand-in can.
        ...substitute && {
          set(value) {
            noticeTakeover();
            Object.defineProperty(this, "modelContext", { value, configurable: true, writable: true });
          }
        }
      });
      addEventListener("readystatechange", noticeTakeover, true);
    } else if (window.frameElement && !document.documentElement) awaitCommit();
  }

  // shared/describe.js
  function describe(error) {
    if (typeof error?.message === "string") return error.message || String(error);
    try {
      return typeof error === "object" ? toJson(error) : String(error);
    } catch {
      return "The page threw a value that cannot be shown.";
    }
  }

  // adapters/page/ownership.js
  var adapters = /* @__PURE__ */ new Map();
  var adaptersByUrl = /* @__PURE__ */ new Map();
  var { toString: sourceOf } = Function.prototype;
  function callers() {
    const traces = (
      /** @type {any} */
      Error
    );
    const { stackTraceLimit, prepareStackTrace } = traces;
    try {
      traces.stackTraceLimit = 50;
      traces.prepareStackTrace = (_, sites) => sites.map((site) => ({ url: site.getScriptNameOrSourceURL(), line: site.getLineNumber() })).filter(({ url }) => url);
      const { stack } = new traces();
      return Array.isArray(stack) ? stack : [];
    } finally {
      Object.assign(traces, { stackTraceLimit, prepareStackTrace });
    }
  }
  function callingAdapter(execute) {
    const stack = adapters.size ? callers() : [];
    const caller = stack.find(({ url }) => adaptersByUrl.has(url));
    const adapter = caller && adaptersByUrl.get(caller.url);
    if (!adapter) return void 0;
    const itsOwn = caller === stack[0] || typeof execute === "function" && adapter.text.includes(sourceOf.call(execute));
    return itsOwn ? { adapter, line: caller.line } : void 0;
  }
  function noteFault(adapter, line, error) {
    const message = `${typeof error?.name === "string" ? `${error.name}: ` : ""}${describe(error)}`.slice(0, 300);
    if (adapter.faults.length >= 5 || adapter.faults.some((known) => known[0] === line && known[1] === message)) return;
    adapter.faults.push([line, message]);
    adapter.noted.add(error);
    emit("adapter-fault");
  }

  // adapters/page/runner.js
  var lineIn = (adapter, error) => parseInt(`${error?.stack}`.split(`${adapter.url}:`)[1] ?? "", 10) || 0;
  function onUncaught(event, error, url = "", line = 0) {
    const nearest = `${error?.stack}`.split("\n").find((frame) => /^\s+at .*:\d+:\d+/.test(frame) && !frame.includes("<anonymous>:"));
    for (const adapter of adaptersByUrl.values()) {
      const noted = adapter.noted.has(error);
      if (!noted && url !== adapter.url && !nearest?.includes(adapter.url)) continue;
      if (!noted) noteFault(adapter, lineIn(adapter, error) || line, error);
      event.stopImmediatePropagation();
    }
  }
  function withMissedEvents(start) {
    const timing = (
      /** @type {PerformanceNavigationTiming | undefined} */
      performance.getEntriesByType("navigation")[0]
    );
    const loaded = document.readyState === "complete";
    if (!loaded && !timing?.domContentLoadedEventStart) return start();
    const missed = loaded ? ["DOMContentLoaded", "load", "readystatechange"] : ["DOMContentLoaded"];
    const [{ addEventListener: listen }, { onload }, again] = [EventTarget.prototype, window, new EventTarget()];
    EventTarget.prototype.addEventListener = function(...values) {
      const isLate = missed.includes(values[0]) && [window, document].includes(
        /** @type {any} */
        this ?? window
      );
      listen.apply(isLate ? again : this, values);
    };
    try {
      return start();
    } finally {
      EventTarget.prototype.addEventListener = listen;
      if (loaded && window.onload !== onload) listen.call(again, "load", window.onload);
      for (const type of missed) again.dispatchEvent(new Event(type));
    }
  }
  function adapt(header, code) {
    const earlier = adapters.get(header.slot);
    if (earlier?.url === header.url || document === blank && window !== top) return;
    earlier?.retired.abort();
    if (!adapters.size) {
      addEventListener("error", (event) => onUncaught(event, event.error, event.filename, event.lineno));
      addEventListener("unhandledrejection", (event) => onUncaught(event, event.reason));
    }
    const adapter = {
      url: header.url,
      text: sourceOf.call(code),
      faults: [],
      noted: /* @__PURE__ */ new Set(),
      retired: new AbortController()
    };
    adapters.set(header.slot, adapter);
    adaptersByUrl.set(header.url, adapter);
    if (!header.inFrames && window !== top) return;
    let started = false;
    const here = (pattern) => new RegExp(pattern).test(location.href.split("#")[0] ?? "");
    const start = () => {
      if (started || header.waitsForDom && document.readyState === "loading") return;
      if (header.includes.length && !header.includes.some(here) || header.excludes.some(here)) return;
      started = true;
      withMissedEvents(() => code(window).call(window)).catch((error) => {
        if (!adapter.noted.has(error)) noteFault(adapter, lineIn(adapter, error), error);
      });
    };
    const until = { signal: adapter.retired.signal };
    document.addEventListener("DOMContentLoaded", start, until);
    window.navigation?.addEventListener?.("currententrychange", start, until);
    start();
  }
  function acceptAdapters() {
    Object.defineProperty(window, "__tabbridge_adapt", { value: adapt });
    on("adapters?", () => adapters.size && VETO);
    on("adapter-faults?", () => {
      emit(
        "adapter-faults",
        [...adapters].flatMap(([slot, { faults }]) => faults.map((fault) => [slot, ...fault]))
      );
    });
  }

  // tracking/page/wrap.js
  var originals = /* @__PURE__ */ new WeakMap();
  var inherits = Object.prototype.isPrototypeOf;
  function proxyOf(original, traps) {
    const proxy = new Proxy(original, traps);
    originals.set(proxy, original);
    return proxy;
  }
  function printAsNative() {
    wrapForAnyReceiver(Function.prototype, "toString", (original, self, values) => {
      let printed = self;
      while (originals.has(printed)) printed = originals.get(printed);
      return Reflect.apply(original, printed, values);
    });
  }
  function wrapForAnyReceiver(holder, name, apply) {
    if (typeof holder?.[name] === "function") holder[name] = proxyOf(holder[name], { apply });
  }
  function wrap(holder, name, apply) {
    const own = window;
    const isOwn = holder === own ? (self) => (self ?? own) === own : (self) => inherits.call(holder, self);
    wrapForAnyReceiver(
      holder,
      name,
      (original, self, values) => isOwn(self) ? apply(original, self, values) : Reflect.apply(original, self, values)
    );
  }

  // shared/supplied.js
  var noteSupplied = (name) => void emit("supplied", { name });

  // shared/execute-tool.js
  var inputFor = (executeTool, input, isNative2) => isNative2 && executeTool.length === 2 ? toJson(input ?? {}) : input;

  // results/page/binary.js
  var TAKEN_IMAGE = /^(iVBOR|\/9j\/|R0lGOD|UklGR)/;
  async function bytesOf(blob) {
    if (blob.size > LIMITS.result) throw new Error(`it holds ${blob.size} bytes, over the limit of ${LIMITS.result}`);
    return new Uint8Array(await blob.arrayBuffer());
  }
  function base64(bytes) {
    let binary = "";
    for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return btoa(binary);
  }
  async function bodyOf(blob) {
    const bytes = await bytesOf(blob);
    try {
      const text = new TextDecoder(/charset="?([\w-]+)/.exec(blob.type)?.[1], { fatal: true }).decode(bytes);
      return text.includes("\0") ? { base64: base64(bytes) } : { text };
    } catch {
      return { base64: base64(bytes) };
    }
  }
  var blobContent = async (blob) => ({
    name: blob.name,
    type: blob.type || void 0,
    size: blob.size,
    ...await bodyOf(blob)
  });
  async function asMedia(blob) {
    const type = /^(image|audio)\//.exec(blob.type)?.[1];
    return type && { content: [{ type, mimeType: blob.type, data: base64(await bytesOf(blob)) }] };
  }
  async function responseContent(response, whole) {
    const { ok, status, type, url } = response;
    if (type.startsWith("opaque")) return { body: "[the page may not read this response]" };
    const error = whole && !ok && (status < 500 || !url) ? `HTTP ${status}` : void 0;
    if (response.bodyUsed || response.body?.locked) return { error, status, body: "[the page has read it already]" };
    const blob = await response.clone().blob();
    const media = whole && ok && await asMedia(blob);
    if (media) return media;
    const body = await bodyOf(blob);
    return { error, status, type: blob.type || void 0, ..."text" in body ? { body: body.text } : body };
  }
  async function convertImage(block) {
    try {
      const data = block.data.replace(/^data:[^,]*,/, "");
      if (TAKEN_IMAGE.test(data)) return;
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
      const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
      canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
      Object.assign(block, { data: base64(await bytesOf(await canvas.convertToBlob())), mimeType: "image/png" });
    } catch {
    }
  }

  // results/page/content.js
  var TextResult = class {
    /** @param {string} text */
    constructor(text) {
      this.text = text;
    }
  };
  var Later = class {
    /** @param {Promise<unknown>} promise */
    constructor(promise) {
      this.promise = promise;
      promise.catch(() => {
      });
    }
  };
  var MOST_GETTERS = 4;
  var { toString: tagged } = Object.prototype;
  var tagOf = (value) => tagged.call(value).slice(8, -1);
  var isError = (value) => value instanceof Error || ["Error", "DOMException"].includes(tagOf(value));
  var isNode = (value) => typeof value.nodeType === "number" && typeof value.cloneNode === "function";
  var isBlob = (value) => ["Blob", "File"].includes(tagOf(value));
  var isPlain = (value) => !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);
  var classOf = (value) => value.window === value ? "Window" : value.constructor?.name || tagOf(value);
  var isData = (value) => value !== void 0 && typeof value !== "function";
  function markupOf(node) {
    const markup = node.outerHTML ?? node.nodeValue ?? [...node.childNodes].map(markupOf).join("");
    const isField = node.matches?.("input:not([type=password]), select, textarea");
    const more = isField ? { value: node.value, checked: node.checked || void 0 } : node.shadowRoot && { shadow: markupOf(node.shadowRoot) };
    return more ? `${markup} ${toJson(more)}` : markup;
  }
  var pathOf = ({ up, key }) => up ? `${pathOf(up)}.${key}` : "result";
  function gettersOf(value) {
    const names = [];
    for (let type = value; Object.getPrototypeOf(type); type = Object.getPrototypeOf(type)) {
      names.push(...Object.getOwnPropertyNames(type).filter((name) => Object.getOwnPropertyDescriptor(type, name)?.get));
    }
    return names;
  }
  function hasOnlyMethods(value) {
    const keys = keysOf(value);
    const field = (key) => Object.getOwnPropertyDescriptor(value, key) ?? {};
    return keys.every((key) => !field(key).get && !isData(field(key).value)) && keys.some((key) => field(key).value);
  }
  var hiddenOf = (value) => Object.getOwnPropertyNames(value).filter((name) => !/^[_$]/.test(name) && !keysOf(value).includes(name));
  function valuesOf(value, names) {
    const read = /* @__PURE__ */ Object.create(null);
    for (const name of names) {
      try {
        read[name] = value[name];
        if (read[name] instanceof Promise) read[name].catch(() => {
        });
      } catch (error) {
        read[name] = `[cannot be read: ${describe(error)}]`;
      }
    }
    return read;
  }
  function grouped(pairs) {
    const lists = /* @__PURE__ */ Object.create(null);
    for (const [name, value] of pairs) (lists[name] ??= []).push(value);
    for (const name of keysOf(lists)) if (lists[name].length === 1) lists[name] = lists[name][0];
    return lists;
  }
  function mapContent(map) {
    const pairs = [...map];
    const object = /* @__PURE__ */ Object.create(null);
    for (const [key, value] of pairs) {
      if (!["string", "number", "bigint"].includes(typeof key) || `${key}` in object) return pairs;
      object[`${key}`] = value;
    }
    return object;
  }
  var Reading = class {
    values = 0;
    generated = 0;
    gaveUp = false;
    /** @param {AbortSignal} [signal] */
    constructor(signal) {
      this.signal = signal;
    }
    /** @param {any} value @param {Spot} spot @returns {unknown} plain data, or a `Later` */
    read(value, spot) {
      if (++this.values > LIMITS.result / 2) throw new Error(`it is over the limit of ${LIMITS.result} characters`);
      if (typeof value === "bigint") return `${value}`;
      if (typeof value === "function" || typeof value === "symbol") return void 0;
      if (typeof value !== "object" || value === null) return value;
      if (value.window === value) return this.opaque(value, spot);
      for (let at = spot; at.up; at = at.up) {
        if (at.holder !== value) continue;
        if (spot.getters || spot.indirect) return "[circular]";
        throw new Error(`${pathOf(spot)} is circular: it leads back to ${pathOf(at.up)}`);
      }
      const data = afterToJson(value, spot.key);
      return data && typeof data === "object" ? this.object(data, value, spot) : this.read(data, spot);
    }
    /** @param {any} value @param {object} holder what the page has in its place @param {Spot} spot @returns {unknown} */
    object(value, holder, spot) {
      const members = (source, getters = spot.getters) => this.members(source, holder, source === value ? spot : { ...spot, indirect: true }, getters);
      const later = (promise, use = members) => {
        const coming = Promise.resolve(promise).then((got) => settled(use(got)));
        return new Later(spot.up ? this.part(coming, value) : coming);
      };
      if (Array.isArray(value)) return members(value);
      const isAsync = typeof value.then === "function" || Symbol.asyncIterator in value;
      const isEmpty = !keysOf(value).length && !(Symbol.iterator in value) && !gettersOf(value).length && !hiddenOf(value).length;
      if (isPlain(value) && !isAsync && (isEmpty || keysOf(value).length && !hasOnlyMethods(value)))
        return members(value);
      const tag = tagOf(value);
      if (tag === "HTMLCanvasElement") return value.toDataURL();
      if (isNode(value)) return markupOf(value);
      if (isError(value))
        return members({ name: value.name, message: value.message, ...value, cause: value.cause, errors: value.errors });
      if (value instanceof Event)
        return members({
          ...value,
          type: value.type,
          detail: Reflect.get(value, "detail"),
          data: Reflect.get(value, "data")
        });
      if (isBlob(value)) return later(blobContent(value));
      if (tag === "ArrayBuffer" || tag === "DataView") return later(blobContent(new Blob([value])));
      if (tag === "Response") return later(responseContent(value, false));
      if (tag === "Map") return members(mapContent(value));
      if (["FormData", "URLSearchParams", "Headers"].includes(tag)) return members(grouped(value));
      if (["String", "Number", "Boolean", "BigInt"].includes(tag)) return this.read(value.valueOf(), spot);
      if (tag === "RegExp") return `${value}`;
      if (spot.getters > MOST_GETTERS || spot.getters && isAsync) return this.opaque(value, spot);
      if (typeof value.then === "function") return later(value, (got) => this.read(got, { ...spot, indirect: true }));
      if (Symbol.asyncIterator in value)
        return later(this.drain(value), (got) => isBlob(got) ? this.read(got, spot) : members(got));
      const hasFields = keysOf(value).some((key) => isData(value[key]));
      if (Symbol.iterator in value && !(tag === "Object" && hasFields && !("next" in value)))
        return members(this.list(value));
      if (tag === "Storage" || tag === "DOMStringMap") return members(value);
      if (hasFields) return this.instance(value, holder, spot);
      const names = [.../* @__PURE__ */ new Set([...gettersOf(value), ...hiddenOf(value)])];
      if (!names.length && keysOf(value).length && !hasOnlyMethods(value)) return members(value);
      const read = valuesOf(value, names);
      return names.some((name) => isData(read[name])) ? members(read, spot.getters + 1) : this.opaque(value, spot);
    }
    /** Its fields, then its getters. A model's getters can lead to all the others, so they are followed one step only.
     * @param {any} value @param {object} holder @param {Spot} spot @returns {unknown} */
    instance(value, holder, spot) {
      const fields = this.members(value, holder, spot, spot.getters);
      const read = valuesOf(
        value,
        gettersOf(value).filter((name) => !keysOf(value).includes(name))
      );
      for (const key of keysOf(read)) {
        const got = read[key];
        try {
          const isFar = spot.getters && got && typeof got === "object" && tagOf(got) !== "Date";
          read[key] = isFar ? `[${classOf(got)}: not read]` : this.read(got, { key, holder, up: spot, getters: spot.getters + 1, indirect: true });
        } catch (error) {
          read[key] = `[cannot be read: ${describe(error)}]`;
        }
      }
      const parts = [fields, ...keysOf(read).map((key) => read[key])];
      const joined = ([own, ...more]) => (keysOf(read).forEach((key, n) => own[key] = more[n]), own);
      return parts.some((part) => part instanceof Later) ? new Later(Promise.all(parts.map(settled)).then(joined)) : joined(parts);
    }
    /** A job or a stream that the tool has left running must not cost the rest of its result.
     * @param {Promise<unknown>} coming @param {unknown} value */
    part(coming, value) {
      return new Promise((done) => {
        const timer = setTimeout(() => {
          this.gaveUp = true;
          done(`[${classOf(value)}: it had not ended when the result was read]`);
        }, TIMING.partOfAResult);
        coming.catch((error) => `[${classOf(value)}: it failed: ${describe(error)}]`).then((got) => done((clearTimeout(timer), got)));
      });
    }
    /** @param {any} source @param {object} holder @param {Spot} up @param {number} getters @returns {unknown} */
    members(source, holder, up, getters) {
      const isList = Array.isArray(source);
      const copy = isList ? [] : /* @__PURE__ */ Object.create(null);
      const coming = [];
      for (const key of isList ? Array.prototype.keys.call(source) : keysOf(source)) {
        const content = copy[key] = this.read(source[key], { key, holder, up, getters, indirect: up.indirect });
        if (content instanceof Later) coming.push(content.promise.then((got) => copy[key] = got));
      }
      return coming.length ? new Later(Promise.all(coming).then(() => copy)) : copy;
    }
    /** @param {any} value @param {Spot} spot */
    opaque(value, spot) {
      if (!spot.up) throw new Error(`it is a ${classOf(value)}, which shows no content`);
      return `[${classOf(value)}: its content cannot be read]`;
    }
    /** @param {Iterable<unknown>} source */
    list(source) {
      const items = [];
      const hasAnEnd = "length" in source || "size" in source;
      for (const item of source) items.push(hasAnEnd ? item : this.counted(item));
      return items;
    }
    /** A stream of bytes gives one blob. @param {AsyncIterable<any>} source */
    async drain(source) {
      const items = [];
      let bytes = 0;
      for await (const item of source) {
        this.signal?.throwIfAborted();
        if (this.gaveUp) throw new Error("it has not ended");
        items.push(this.counted(item));
        bytes += tagOf(item) === "Uint8Array" || typeof item === "string" ? item.length : 0;
        if (bytes > LIMITS.result) throw new Error(`it is over the limit of ${LIMITS.result} characters`);
      }
      return items.length && items.every((item) => tagOf(item) === "Uint8Array") ? new Blob(items) : items;
    }
    /** @template T @param {T} item */
    counted(item) {
      if (++this.generated > LIMITS.items) throw new Error(`it has not ended after ${LIMITS.items} items`);
      return item;
    }
  };
  var settled = (content) => content instanceof Later ? content.promise : content;
  async function contentOf(value, signal) {
    const tag = tagOf(value);
    if (tag === "HTMLCanvasElement") value = { content: [{ type: "image", data: value.toDataURL() }] };
    else if (tag === "Response") value = await responseContent(value, true);
    else if (isBlob(value)) value = await asMedia(value) || value;
    let content = new Reading(signal).read(value, { key: "", getters: 0 });
    if (content instanceof Later) content = await content.promise;
    if (typeof content === "string" && isNode(value)) return new TextResult(content);
    const blocks = (
      /** @type {any} */
      content?.content
    );
    for (const block of Array.isArray(blocks) ? blocks : []) if (block?.type === "image") await convertImage(block);
    return content;
  }

  // webmcp/page/execute.js
  var lastTurn = 0;
  var running = /* @__PURE__ */ new Map();
  async function answer(call, work, signal) {
    const turn = ++lastTurn;
    const end = (kind, text = "") => emit("answer", { call, turn, kind }, text);
    let failure = "threw";
    emit("began", { call, turn });
    try {
      const value = await work();
      if (isError(value)) throw value;
      failure = "unreadable";
      const content = typeof value === "string" ? new TextResult(value) : await contentOf(value, signal);
      if (content instanceof TextResult) end("text", content.text);
      else end(content === void 0 ? "nothing" : "json", toJson(content));
    } catch (error) {
      end(failure, await complaint(error));
    }
  }
  async function complaint(error) {
    if (typeof error !== "object" || typeof error?.message === "string") return describe(error);
    return contentOf(error).then(
      (content) => content instanceof TextResult ? content.text : toJson(content),
      () => describe(error)
    );
  }
  function wrapExecute(tool, serial) {
    const { execute } = tool;
    return async (input, options) => {
      const ticket = input?.[CALL_KEY];
      const stop = new AbortController();
      const agent = {
        ...options,
        signal: options?.signal ?? stop.signal,
        async requestUserInteraction(interact) {
          noteSupplied("user_interaction");
          emit("person", { call: ticket?.call, waiting: true });
          try {
            return await interact();
          } finally {
            emit("person", { call: ticket?.call, waiting: false });
          }
        }
      };
      if (!ticket) return execute.call(tool, input, agent);
      delete input[CALL_KEY];
      if (ticket.registration && ticket.registration !== serial) emit("answer", { call: ticket.call, kind: "replaced" });
      else if (ticket.url && ticket.url !== location.href)
        emit("answer", { call: ticket.call, kind: "moved" }, location.href);
      else {
        running.set(ticket.call, stop);
        await answer(ticket.call, () => execute.call(tool, input, agent), agent.signal);
        running.delete(ticket.call);
      }
      return void 0;
    };
  }
  function followAborts() {
    on("abort", ({ call }) => running.get(call)?.abort());
  }

  // webmcp/page/schemas.js
  var CLOSES = ["additionalProperties", "unevaluatedProperties", "propertyNames", "maxProperties"];
  function forTheBrowser(schema) {
    if (!schema || typeof schema !== "object") return schema;
    try {
      const declared = toJson(schema);
      const root = CLOSES.some((keyword) => declared.includes(keyword)) && fromJson(declared);
      return unpatched(root && openToCallKey(root) ? { ...root, [DECLARED]: declared } : schema);
    } catch {
      return schema;
    }
  }
  function openToCallKey(root) {
    let changed = false;
    const nodes = /* @__PURE__ */ new Set([root]);
    for (const node of nodes) {
      if (!node || typeof node !== "object") continue;
      if (CLOSES.some((keyword) => (node[keyword] ?? true) !== true)) {
        changed = true;
        node.properties = { ...node.properties, [CALL_KEY]: {} };
        if (node.propertyNames !== void 0) node.propertyNames = { anyOf: [node.propertyNames, { const: CALL_KEY }] };
        if (typeof node.maxProperties === "number") node.maxProperties++;
      }
      const branches = [
        node.allOf,
        node.anyOf,
        node.oneOf,
        node.if,
        node.then,
        node.else,
        Object.values(node.dependentSchemas ?? {})
      ];
      for (const each of branches.flat()) nodes.add(each);
      if (typeof node.$ref === "string" && node.$ref.startsWith("#/")) {
        const steps = node.$ref.split("/").slice(1).map((step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
        let target = root;
        for (const step of steps) target = target && Object.hasOwn(target, step) ? target[step] : void 0;
        nodes.add(target);
      }
    }
    return changed;
  }
  function outputOf({ outputSchema }) {
    try {
      return typeof outputSchema === "string" ? outputSchema : toJson(outputSchema);
    } catch {
      return null;
    }
  }

  // webmcp/page/registry.js
  var registrations = /* @__PURE__ */ new Map();
  var withdrawn = [];
  var refusals = [];
  var lastSerial = 0;
  var latestSerial = () => lastSerial;
  function membersOf(tool) {
    const { name, title, description, inputSchema, outputSchema, annotations } = tool;
    return {
      ...tool,
      name,
      title,
      description,
      inputSchema,
      outputSchema,
      annotations,
      execute: tool.execute?.bind?.(tool)
    };
  }
  function register(context, tool, options, early, caller = callingAdapter(tool?.execute)) {
    const adapter = caller?.adapter;
    if (adapter?.retired.signal.aborted) return Promise.resolve();
    if (typeof tool?.execute !== "function")
      return noteRefusal(tool, () => registerTool.call(context, tool, options), caller);
    if (!adapter) noteWhatItNeeds(tool, early);
    const rival = registrations.get(tool.name);
    if (rival?.adapter && !adapter) {
      rival.stop.abort();
      noteFault(rival.adapter, 0, `The page now registers ${tool.name} itself, and its tool takes the adapter's place`);
    }
    const stop = new AbortController();
    const signal = options?.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
    adapter?.retired.signal.addEventListener("abort", () => stop.abort(), { signal });
    const hints = { ...tool.annotations };
    const registration = {
      serial: ++lastSerial,
      stop,
      early,
      hints,
      output: outputOf(tool),
      tool,
      adapter,
      adapted: !!adapter
    };
    const wrapped = {
      ...membersOf(tool),
      inputSchema: forTheBrowser(tool.inputSchema),
      execute: wrapExecute(tool, registration.serial)
    };
    const { name } = tool;
    const forget = () => registrations.get(name) === registration && registrations.delete(name);
    if (!signal.aborted && !registrations.has(name)) registrations.set(name, registration);
    signal.addEventListener("abort", () => {
      if (!forget()) return;
      withdrawn = [name, ...withdrawn.slice(0, 499)];
      emit("toolchange", { removed: name });
    });
    emit("toolchange", { added: name });
    return noteRefusal(tool, () => registerTool.call(context, wrapped, { ...options, signal }), caller, forget);
  }
  function noteWhatItNeeds({ execute }, early) {
    if (early) noteSupplied("early_api");
    if (/\.requestUserInteraction\(/.test(sourceOf.call(execute))) noteSupplied("user_interaction");
  }
  function noteRefusal(tool, attempt, caller, undo) {
    return new Promise((resolve) => resolve(attempt())).catch((error) => {
      undo?.();
      if (error?.name === "AbortError") throw error;
      if (caller) noteFault(caller.adapter, caller.line, error);
      else if (refusals.length < 20) refusals.push(`${tool?.name}: ${describe(error)}`);
      throw error;
    });
  }
  function wrapRegistry() {
    wrapForAnyReceiver(prototype, "registerTool", (original, context, values) => {
      const [tool, options] = values;
      if (!values.length) return Reflect.apply(original, context, values);
      try {
        return register(context, tool, options, false);
      } catch (error) {
        return noteRefusal(tool, () => Promise.reject(error), void 0);
      }
    });
    wrapForAnyReceiver(prototype, "getTools", async (original, context, values) => {
      const tools = await Reflect.apply(original, context, values);
      for (const tool of tools) if (tool.inputSchema) tool.inputSchema = asDeclared(tool.inputSchema);
      return tools;
    });
    wrapForAnyReceiver(prototype, "executeTool", async (original, context, values) => {
      const input = values[1];
      if (typeof input === "string" && inputFor(original, input, isNative) === input) noteSupplied("text_arguments");
      if (values.length) values[1] = inputFor(original, typeof input === "string" ? JSON.parse(input) : input, isNative);
      return Reflect.apply(original, context, values);
    });
    on("registrations?", () => {
      const tools = [...registrations].map(([name, { serial, hints, output, adapted }]) => [
        name,
        { serial, hints, output, adapted }
      ]);
      emit("registrations", { tools, withdrawn, refusals });
    });
  }

  // webmcp/page/zod.js
  var isZod = (value) => typeof value?.safeParse === "function";
  var isShape = (value) => !!value && !isZod(value) && Object.values(value).some(isZod);
  function shapeAsJson(shape, depth = 0) {
    const fields = Object.entries(shape);
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(([name, field]) => [name, zodAsJson(field, depth + 1)])),
      required: fields.filter(([, field]) => !field.isOptional?.()).map(([name]) => name)
    };
  }
  function zodAsJson(schema, depth = 0) {
    const own = depth > 16 ? {} : schema?._def ?? {};
    const kind = String(own.typeName ?? own.type).replace("Zod", "").toLowerCase();
    const inner = (part) => zodAsJson(part, depth + 1);
    const described = schema?.description ? { description: schema.description } : {};
    if (["string", "number", "boolean"].includes(kind)) return { type: kind, ...described };
    if (kind === "enum") return { enum: schema.options, type: typeof schema.options[0], ...described };
    if (kind === "array") return { type: "array", items: inner(schema.element), ...described };
    if (kind === "object") return { ...shapeAsJson(schema.shape, depth), ...described };
    if (kind === "nullable") return { anyOf: [inner(own.innerType), { type: "null" }], ...described };
    return { ...(own.innerType ?? own.schema) && inner(own.innerType ?? own.schema), ...described };
  }
  function asJsonSchema(schema) {
    if (typeof schema === "string") return JSON.parse(schema);
    if (schema?.["~standard"]?.jsonSchema) return schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
    return isZod(schema) ? zodAsJson(schema) : isShape(schema) ? shapeAsJson(schema) : schema;
  }
  function parsedBy(schema, input) {
    if (isZod(schema)) return schema.parse(input);
    if (!isShape(schema)) return input;
    const parsed = Object.entries(schema).map(([name, field]) => {
      const { success, data, error } = field.safeParse(input?.[name]);
      if (!success) throw new TypeError(`${name}: ${error.issues[0].message}`);
      return [name, data];
    });
    return Object.fromEntries(parsed.filter(([, value]) => value !== void 0));
  }

  // webmcp/page/early-api.js
  function unregisterTool(tool) {
    registrations.get(typeof tool === "string" ? tool : tool?.name)?.stop.abort();
  }
  var keepsTwoLists = false;
  function registerEarly(tool, options) {
    const { inputSchema, outputSchema, annotations } = tool;
    const hints = Object.entries(annotations ?? {}).map(([hint, value]) => [hint, value === "false" ? false : value]);
    const members = membersOf(tool);
    const execute = (given, agent) => {
      const input = parsedBy(inputSchema, given);
      return answerByEvent(members.name, input) ?? members.execute(input, agent);
    };
    const modern = {
      ...members,
      inputSchema: asJsonSchema(inputSchema),
      outputSchema: typeof outputSchema === "string" ? outputSchema : asJsonSchema(outputSchema),
      annotations: Object.fromEntries(hints),
      ...typeof members.execute === "function" && { execute }
    };
    const caller = callingAdapter(tool.execute);
    if (registrations.get(tool.name)?.early && !caller?.adapter.retired.signal.aborted) unregisterTool(tool);
    const registered = register(modelContext(), modern, options, true, caller);
    registered.catch(() => {
    });
    return Object.assign(registered, { unregister: () => unregisterTool(tool) });
  }
  function answerByEvent(name, input) {
    let response;
    const respondWith = (given) => response = given;
    const event = Object.assign(new Event("toolcall", { cancelable: true }), { name, arguments: input, respondWith });
    (Object.hasOwn(navigator, "modelContext") ? Reflect.get(navigator, "modelContext") : earlyContext)?.dispatchEvent?.(
      event
    );
    return event.defaultPrevented ? response : void 0;
  }
  function clear(onlyProvided) {
    const owner = callingAdapter()?.adapter;
    for (const { early, stop, adapter, provided } of [...registrations.values()]) {
      if (early && adapter === owner && (provided || !onlyProvided)) stop.abort();
    }
  }
  var clearContext = () => clear(false);
  function provideContext(context) {
    clear(keepsTwoLists);
    for (const tool of context?.tools ?? []) {
      registerEarly(tool);
      const registration = registrations.get(tool.name);
      if (registration) registration.provided = true;
    }
  }
  var earlyMethods = { registerTool: registerEarly, unregisterTool, provideContext, clearContext };
  var ownEarlyContext = { ...earlyMethods };
  var earlyContext = ownEarlyContext;
  var currentEarlyContext = () => earlyContext;
  function replaceEarlyContext(polyfill) {
    earlyContext = polyfill;
  }
  function keepTwoLists() {
    keepsTwoLists = true;
  }
  function provideEarlyApi() {
    for (const method of ["getTools", "executeTool", "addEventListener", "removeEventListener", "dispatchEvent"]) {
      ownEarlyContext[method] = (...values) => Reflect.get(modelContext(), method).apply(modelContext(), values);
    }
    for (const [name, method] of Object.entries({ unregisterTool, provideContext, clearContext })) {
      prototype[name] = (given) => (noteSupplied("early_methods"), method(given));
    }
  }

  // webmcp/page/supplied.js
  var used = /* @__PURE__ */ new Set();
  var listenedFor = { window: /* @__PURE__ */ new Set(), context: /* @__PURE__ */ new Set() };
  function forgetListeners() {
    listenedFor.context.clear();
  }
  function hasReactToggles() {
    const toggles = document.querySelectorAll("form[toolname] input:is([type=checkbox], [type=radio])");
    return [...toggles].some(
      (toggle) => Object.entries(toggle).some(([key, props]) => key.startsWith("__reactProps") && props?.onChange)
    );
  }
  function keepSupplied() {
    on("supplied", ({ name }) => used.size < 50 && used.add(name));
    on("listens", ({ type, onWindow }) => listenedFor[onWindow ? "window" : "context"].add(type));
    on("supplied?", () => {
      const isHandled = (type) => listenedFor.context.has(type) || Reflect.get(document.modelContext ?? {}, `on${type}`);
      emit("supplied!", [
        ...used,
        ...[...listenedFor.window].every(isHandled) ? [] : ["window_events"],
        ...hasReactToggles() ? ["react_ticks"] : []
      ]);
    });
  }

  // webmcp/page/form-answers.js
  var toolName = (form) => Element.prototype.getAttribute.call(form, "toolname");
  function followFormAnswers() {
    wrap(SubmitEvent.prototype, "respondWith", (original, event, values) => {
      Reflect.apply(original, event, values);
      answer(`form:${toolName(event.target)}`, () => values[0]);
    });
    on("form-cancelled", ({ toolName: toolName2 }) => {
      modelContext().dispatchEvent(Object.assign(new Event("toolcancel"), { toolName: toolName2 }));
    });
    forEachDocument(() => {
      for (const type of location.href === "about:blank" ? [] : ["toolactivated", "toolcancel"]) {
        modelContext().addEventListener(type, ({ toolName: toolName2 = "" }) => {
          dispatchEvent(Object.assign(new Event(type), { toolName: toolName2 }));
        });
      }
      forgetListeners();
    });
  }

  // webmcp/page/polyfills.js
  var adopted = new WeakSet([ownEarlyContext]);
  function adopt(polyfill) {
    if (!polyfill || typeof polyfill !== "object" || adopted.has(polyfill) || Object.prototype.isPrototypeOf.call(prototype, polyfill))
      return;
    adopted.add(polyfill);
    if ("provideContextTools" in polyfill) keepTwoLists();
    let forwards;
    let queue = Promise.resolve();
    for (const [method, ours] of Object.entries(earlyMethods)) {
      const theirs = polyfill[method];
      if (typeof theirs !== "function") continue;
      Reflect.set(polyfill, method, (...values) => {
        const before = latestSerial();
        const result = theirs.apply(polyfill, values);
        const mirror = () => {
          if (method === "registerTool" || values[0]?.tools?.length) forwards ??= latestSerial() !== before;
          if (!forwards) Reflect.apply(ours, void 0, values);
        };
        if (typeof result?.then === "function")
          queue = queue.then(() => result).then(mirror).catch(() => {
          });
        else new Promise(mirror).catch(() => {
        });
        const unregister = method === "registerTool" && result?.unregister;
        if (typeof unregister === "function") {
          Reflect.set(
            result,
            "unregister",
            () => (unregister.call(result), void (forwards || unregisterTool(values[0])))
          );
        }
        return result;
      });
    }
  }
  function adoptCurrent() {
    for (const holder of [document, navigator]) {
      if (Object.hasOwn(holder, "modelContext")) adopt(Reflect.get(holder, "modelContext"));
    }
  }
  var parsing = new MutationObserver(adoptCurrent);
  function watchForPolyfills() {
    forEachDocument(() => {
      if (document.readyState === "loading") parsing.observe(document, { childList: true, subtree: true });
      document.addEventListener("readystatechange", () => {
        parsing.disconnect();
        adoptCurrent();
      });
    });
  }

  // webmcp/page/mcp-b.js
  var hiding = false;
  function spyOn(holder, name, after) {
    const original = holder[name];
    if (spies.has(original)) return;
    const listening = (...values) => {
      const result = original.apply(holder, values);
      after(...values);
      return result;
    };
    spies.add(listening);
    Reflect.set(holder, name, listening);
    queueMicrotask(() => holder[name] === listening && Reflect.set(holder, name, original));
  }
  var spies = /* @__PURE__ */ new WeakSet();
  function earlyContextOrNone() {
    noticeTakeover();
    if (hiding) {
      spyOn(Object, "defineProperty", (holder, key) => holder === navigator && key === "modelContext" && adoptCurrent());
      return void 0;
    }
    spyOn(console, "warn", (text) => {
      if (typeof text === "string" && text.startsWith("[Web Model Context]")) keepTwoLists();
    });
    return currentEarlyContext();
  }
  function hide(startsLater) {
    const holder = Object.hasOwn(document, "modelContext") ? document : Document.prototype;
    const modern = Object.getOwnPropertyDescriptor(holder, "modelContext");
    if (hiding || !modern?.configurable || Object.hasOwn(navigator, "modelContext")) return;
    hiding = true;
    const get = () => (show(), document.modelContext);
    const show = () => {
      hiding = false;
      if (Object.getOwnPropertyDescriptor(holder, "modelContext")?.get === get)
        Object.defineProperty(holder, "modelContext", modern);
    };
    Object.defineProperty(holder, "modelContext", { get, configurable: true });
    if (!startsLater) queueMicrotask(show);
  }
  var noClient = async () => Promise.reject(new Error("No connected client supports this."));
  var notKept = () => ({ unregister() {
  } });
  async function callTool({ name, arguments: input = {} }) {
    const registration = registrations.get(name);
    if (!registration) throw new Error(`Tool not found: ${name}`);
    return registration.tool.execute(input, {
      requestUserInteraction: async (ask) => ask()
    });
  }
  function provideNavigatorContext() {
    Object.defineProperty(Navigator.prototype, "modelContext", {
      get: () => earlyContextOrNone(),
      set: (polyfill) => {
        replaceEarlyContext(polyfill);
        adopt(polyfill);
      },
      configurable: true
    });
    for (const name of ["__webModelContextOptions", "__webMCPPolyfillOptions"]) {
      let options;
      const get = () => (hide(options?.autoInitialize === false), options);
      if (!(name in window))
        Object.defineProperty(window, name, { get, set: (given) => options = given, configurable: true });
    }
    const { executeTool: executeListed } = ownEarlyContext;
    Object.assign(ownEarlyContext, {
      listTools: () => [...registrations].map(([name, { tool }]) => ({
        name,
        description: tool.description,
        inputSchema: tool.inputSchema
      })),
      callTool,
      executeTool: (tool, ...values) => typeof tool === "string" ? callTool({ name: tool, arguments: values[0] }) : executeListed(tool, ...values),
      registerResource: notKept,
      registerPrompt: notKept,
      unregisterResource() {
      },
      unregisterPrompt() {
      },
      listResources: () => [],
      listPrompts: () => [],
      createMessage: noClient,
      elicitInput: noClient
    });
  }

  // entries/shim.js
  printAsNative();
  keepSupplied();
  provideModelContext();
  acceptAdapters();
  followAborts();
  wrapRegistry();
  followFormAnswers();
  provideEarlyApi();
  provideNavigatorContext();
  watchForPolyfills();
})();
