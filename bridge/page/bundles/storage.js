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

  // entries/storage.js
  var storage_exports = {};
  __export(storage_exports, {
    readStorage: () => readStorage,
    writeStorage: () => writeStorage
  });

  // storage/isolated/values.js
  var TYPED = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array
  };
  var NAMED = { undefined: void 0, null: null, NaN: NaN, Infinity: Infinity, "-Infinity": -Infinity, "-0": -0 };
  var DEEPEST = 400;
  var TooLarge = class extends Error {
  };
  function toBase64(bytes) {
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return btoa(text);
  }
  var fromBase64 = (text) => Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer;
  function field(name, whole, room) {
    const seen = /* @__PURE__ */ new Map();
    let isJson = true;
    function spend(bytes) {
      if ((room -= bytes) < 0) throw new TooLarge();
    }
    function encode(value, depth) {
      if (depth > DEEPEST) throw new TooLarge();
      spend(typeof value === "string" ? value.length : 1);
      if (value === null) return { v: "null" };
      if (typeof value === "string" || typeof value === "boolean") return value;
      if (Number.isFinite(value) && !Object.is(value, -0)) return value;
      isJson &&= !seen.has(value) && (Array.isArray(value) || value?.constructor === Object);
      if (typeof value === "bigint") return { bi: String(value) };
      if (typeof value !== "object") return { v: Object.is(value, -0) ? "-0" : String(value) };
      if (value instanceof Date) return { d: value.toJSON() };
      if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
      if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
      const k = Object.keys(TYPED).find((each) => value instanceof TYPED[each]);
      if (k || value instanceof ArrayBuffer) {
        spend(value.byteLength);
        const b = toBase64(new Uint8Array(k ? value.buffer : value, value.byteOffset, value.byteLength));
        return k ? { ta: { b, k } } : { ab: { b } };
      }
      if (seen.has(value)) return { ref: seen.get(value) };
      seen.set(value, seen.size + 1);
      const inner = (each) => encode(each, depth + 1);
      if (Array.isArray(value)) return ["a", ...Array.from(value, inner)];
      if (value instanceof Set) return ["s", ...Array.from(value, inner)];
      if (value instanceof Map) return ["m", ...[...value].flat().map(inner)];
      return ["o", ...Object.entries(value).flat().map(inner)];
    }
    const encoded = encode(whole, 0);
    return isJson ? { [name]: whole } : { [`${name}Encoded`]: encoded };
  }
  function readField(name, record) {
    const seen = /* @__PURE__ */ new Map();
    function collection(tag, items, id) {
      const made = tag === "a" ? [] : tag === "s" ? /* @__PURE__ */ new Set() : tag === "m" ? /* @__PURE__ */ new Map() : {};
      seen.set(id, made);
      for (let at = 0; at < items.length; at++) {
        const item = decode(items[at]);
        if (tag === "a") made.push(item);
        else if (tag === "s") made.add(item);
        else if (tag === "m") made.set(item, decode(items[++at]));
        else Object.defineProperty(made, item, { value: decode(items[++at]), enumerable: true, configurable: true });
      }
      return made;
    }
    function decode(value) {
      if (typeof value !== "object" || value === null) return value;
      if (Array.isArray(value)) return collection(value[0], value.slice(1), seen.size + 1);
      for (const tag of "as") if (tag in value) return collection(tag, value[tag], value.id);
      const both = (pair) => [pair.k, pair.v];
      for (const tag of "om") if (tag in value) return collection(tag, value[tag].flatMap(both), value.id);
      if ("ref" in value) return seen.get(value.ref);
      if ("bi" in value) return BigInt(value.bi);
      if ("d" in value) return new Date(value.d ?? NaN);
      if ("r" in value) return new RegExp(value.r.p, value.r.f);
      if ("e" in value) return Object.assign(new Error(value.e.m), { name: value.e.n, stack: value.e.s });
      if ("ta" in value) return new TYPED[value.ta.k](fromBase64(value.ta.b));
      if ("ab" in value) return fromBase64(value.ab.b);
      return NAMED[value.v];
    }
    return name in record ? record[name] : decode(record[`${name}Encoded`]);
  }

  // storage/isolated/read.js
  var LONGEST_NAME = 1e3;
  var resultOf = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  var keyPathOf = (path) => path === null ? {} : Array.isArray(path) ? { keyPathArray: path } : { keyPath: path };
  function eachRecord(store, take) {
    return new Promise((resolve, reject) => {
      const request = store.openCursor();
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        try {
          if (!request.result) return resolve(null);
          take(request.result);
          request.result.continue();
        } catch (error) {
          reject(error);
        }
      };
    });
  }
  async function contentOf(database, { limit, least }, step) {
    const names = [...database.objectStoreNames];
    const transaction = names.length ? database.transaction(names) : null;
    const stores = names.map((name) => (
      /** @type {IDBTransaction} */
      transaction.objectStore(name)
    ));
    const most = Math.min(Math.floor(limit / least), 2 ** 31);
    for (const store of stores) {
      const request = store.openKeyCursor();
      const cursor = await resultOf(request);
      cursor?.advance(most + 1);
      if (cursor && await resultOf(request)) throw new TooLarge();
      step();
    }
    let [room, records] = [limit, 0];
    const texts = [];
    for (const store of stores) {
      const rows = [];
      await eachRecord(store, ({ key, value }) => {
        step();
        const ownKey = store.keyPath === null && field("key", key, room);
        const row = JSON.stringify({ ...ownKey, ...field("value", value, room) });
        if ((room -= row.length) < 0 || ++records > most) throw new TooLarge();
        rows.push(row);
      });
      const indexes = [...store.indexNames].map((name2) => store.index(name2)).map(({ name: name2, keyPath: keyPath2, multiEntry, unique }) => ({ name: name2, ...keyPathOf(keyPath2), multiEntry, unique }));
      const { name, autoIncrement, keyPath } = store;
      texts.push(withList({ name, autoIncrement, ...keyPathOf(keyPath), indexes }, "records", rows));
    }
    return { text: withList({ name: database.name, version: database.version }, "stores", texts), records };
  }
  var withList = (object, name, texts) => `${JSON.stringify(object).slice(0, -1)},"${name}":[${texts.join()}]}`;
  async function readDatabase(name, reading) {
    if (name.length > LONGEST_NAME) return { database: name.slice(0, LONGEST_NAME), state: "large", size: 0 };
    if (reading.resting.includes(name)) return { database: name, state: "resting", size: 0 };
    const deadline = performance.now() + reading.patience;
    let [moved, wanted, watch] = [false, true, 0];
    function step() {
      if (!wanted) throw new Error("given up");
      moved = true;
    }
    async function read() {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => opening.transaction?.abort();
      const database = await resultOf(opening);
      database.onversionchange = () => wanted = false;
      try {
        step();
        return contentOf(database, reading, step);
      } finally {
        database.close();
      }
    }
    const stalled = new Promise((_, reject) => {
      watch = setInterval(() => moved && performance.now() < deadline ? moved = false : reject(), reading.stall);
    });
    try {
      const { text, records } = await Promise.race([read(), stalled]);
      return await partOf(name, text, records, reading);
    } catch (error) {
      const [large, slow] = [error instanceof TooLarge, performance.now() > deadline];
      return { database: name, state: large ? "large" : "unread", size: large || slow ? reading.limit : 0 };
    } finally {
      wanted = false;
      clearInterval(watch);
    }
  }
  async function partOf(database, text, records, { least, known }) {
    const bytes = new TextEncoder().encode(text);
    const size = Math.max(bytes.length, (records + 1) * least);
    const digest = isSecureContext ? toBase64(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))) : "";
    return { database, size, digest, ...digest && known.includes(digest) ? { state: "same" } : { state: "new", text } };
  }
  async function readStorage(reading) {
    const items = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "").sort().map((name) => ({ name, value: localStorage.getItem(name) ?? "" }));
    const names = (await indexedDB.databases()).map((each) => each.name ?? "").sort();
    const parts = await Promise.all([
      ...items.length ? [partOf(null, JSON.stringify(items), 0, reading)] : [],
      ...names.slice(0, reading.databases).map((name) => readDatabase(name, reading))
    ]);
    let room = reading.limit;
    for (const part of parts.filter((each) => each.digest !== void 0).sort((a, b) => a.size - b.size)) {
      if ((room -= part.size) < 0) Object.assign(part, { state: "large", text: "" });
    }
    return { parts, more: names.length > reading.databases };
  }

  // storage/isolated/write.js
  async function writeDatabase(saved) {
    const opening = indexedDB.open(saved.name, saved.version);
    opening.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of saved.stores) {
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
        for (const record of records) store.add(readField("value", record), readField("key", record));
      }
    };
    (await resultOf(opening)).close();
  }
  async function writeStorage(parts) {
    localStorage.clear();
    const refused = [];
    for (const { database, text } of parts) {
      try {
        if (database === null) for (const { name, value } of JSON.parse(text)) localStorage.setItem(name, value);
        else await writeDatabase(JSON.parse(text));
      } catch {
        refused.push(database);
      }
    }
    return refused;
  }
  return __toCommonJS(storage_exports);
})();
