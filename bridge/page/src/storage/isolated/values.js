// IndexedDB's keys and values as a Playwright storage state spells them, so that either can read the other's files.

/** @type {Record<string, any>} */
const TYPED = {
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
  bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const NAMED = { undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };
const DEEPEST = 400;

export class TooLarge extends Error {}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer;

/**
 * `{[name]: value}` if JSON can hold the value, and `{[name + "Encoded"]: …}` if not.
 * @param {string} name
 * @param {unknown} whole
 * @param {number} room Throws TooLarge as soon as it is sure to take more bytes than this.
 */
export function field(name, whole, room) {
  const seen = new Map();
  let isJson = true;

  /** @param {number} bytes */
  function spend(bytes) {
    if ((room -= bytes) < 0) throw new TooLarge();
  }

  /** @type {(value: any, depth: number) => unknown} */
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

    /** @param {unknown} each */
    const inner = (each) => encode(each, depth + 1);
    if (Array.isArray(value)) return ["a", ...Array.from(value, inner)];
    if (value instanceof Set) return ["s", ...Array.from(value, inner)];
    if (value instanceof Map) return ["m", ...[...value].flat().map(inner)];
    return ["o", ...Object.entries(value).flat().map(inner)];
  }

  const encoded = encode(whole, 0);
  return isJson ? { [name]: whole } : { [`${name}Encoded`]: encoded };
}

/**
 * The reverse of `field`.
 * @param {string} name
 * @param {any} record
 * @returns {any}
 */
export function readField(name, record) {
  const seen = new Map();

  /** @type {(tag: string, items: any[], id: number) => unknown} */
  function collection(tag, items, id) {
    /** @type {any} */
    const made = tag === "a" ? [] : tag === "s" ? new Set() : tag === "m" ? new Map() : {};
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

  /** @type {(value: any) => any} */
  function decode(value) {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return collection(value[0], value.slice(1), seen.size + 1);
    // Earlier versions of Playwright numbered each collection, and gave its pairs as objects.
    for (const tag of "as") if (tag in value) return collection(tag, value[tag], value.id);
    const both = (/** @type {any} */ pair) => [pair.k, pair.v];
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
