// JSON that a page's patches do not change. Prototype.js and its like give every array or object a `toJSON` that
// returns text, and some pages replace `JSON.stringify` or `Object.keys` to suit.

export const { stringify, parse: fromJson } = JSON;
export const { keys: keysOf } = Object;
const { toISOString } = Date.prototype;

/** What the value's own class makes of it for JSON. @param {any} value an object @param {string | number} key */
export function afterToJson(value, key) {
  const { toJSON } = value;
  if (typeof toJSON !== "function") return value;
  if (toJSON === Date.prototype.toJSON && value instanceof Date)
    return Number.isNaN(+value) ? null : toISOString.call(value);
  const isPatch = [Object, Array, String, Number].some((type) => toJSON === Reflect.get(type.prototype, "toJSON"));
  return isPatch ? value : toJSON.call(value, `${key}`);
}

/** The value, or a copy that hides the patches from whoever writes its JSON. @param {any} value @returns {any} */
export function unpatched(value, key = "") {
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
      configurable: true,
    });
  }
  return copy;
}

export const toJson = (/** @type {unknown} */ value) => stringify(unpatched(value));
