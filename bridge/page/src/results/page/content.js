// What a tool has returned, as plain data. `JSON.stringify` would make `{}` of most things that a page returns.

import { describe } from "../../shared/describe.js";
import { afterToJson, keysOf, toJson } from "../../shared/json.js";
import { asMedia, blobContent, convertImage, responseContent } from "./binary.js";

/** A result that is text, and not JSON. */
export class TextResult {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** Content that is still to come. */
class Later {
  /** @param {Promise<unknown>} promise */
  constructor(promise) {
    this.promise = promise;
    promise.catch(() => {}); // It is awaited only if the rest can be read.
  }
}

/** Getters can go on making objects for ever. */
const MOST_GETTERS = 4;

// By tag and by shape, since `instanceof` fails on what comes from another frame.
const { toString: tagged } = Object.prototype;
const tagOf = (/** @type {unknown} */ value) => tagged.call(value).slice(8, -1);
export const isError = (/** @type {unknown} */ value) =>
  value instanceof Error || ["Error", "DOMException"].includes(tagOf(value));
const isNode = (/** @type {any} */ value) =>
  typeof value.nodeType === "number" && typeof value.cloneNode === "function";
const isBlob = (/** @type {unknown} */ value) => ["Blob", "File"].includes(tagOf(value));
const isPlain = (/** @type {object} */ value) =>
  !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);
const classOf = (/** @type {any} */ value) =>
  value.window === value ? "Window" : value.constructor?.name || tagOf(value);

const isData = (/** @type {unknown} */ value) => value !== undefined && typeof value !== "function";

/** With what its markup leaves out: what a field holds now, and an open shadow tree. @param {any} node @returns {string} */
function markupOf(node) {
  const markup = node.outerHTML ?? node.nodeValue ?? [...node.childNodes].map(markupOf).join("");
  const isField = node.matches?.("input:not([type=password]), select, textarea");
  const more = isField
    ? { value: node.value, checked: node.checked || undefined }
    : node.shadowRoot && { shadow: markupOf(node.shadowRoot) };
  return more ? `${markup} ${toJson(more)}` : markup;
}

/** @param {Spot} spot @returns {string} */
const pathOf = ({ up, key }) => (up ? `${pathOf(up)}.${key}` : "result");

/** @param {object} value */
function gettersOf(value) {
  const names = [];
  for (let type = value; Object.getPrototypeOf(type); type = Object.getPrototypeOf(type)) {
    names.push(...Object.getOwnPropertyNames(type).filter((name) => Object.getOwnPropertyDescriptor(type, name)?.get));
  }
  return names;
}

/** JSON would give `{}` for it, though it is not empty. No getter is run to find out. @param {object} value */
function hasOnlyMethods(value) {
  const keys = keysOf(value);
  const field = (/** @type {string} */ key) => Object.getOwnPropertyDescriptor(value, key) ?? {};
  return keys.every((key) => !field(key).get && !isData(field(key).value)) && keys.some((key) => field(key).value);
}

/** Fields that are not enumerable, but for a framework's own, such as Vue's `__ob__`. @param {object} value */
const hiddenOf = (value) =>
  Object.getOwnPropertyNames(value).filter((name) => !/^[_$]/.test(name) && !keysOf(value).includes(name));

/** @param {any} value @param {string[]} names */
function valuesOf(value, names) {
  const read = Object.create(null);
  for (const name of names) {
    try {
      read[name] = value[name];
      if (read[name] instanceof Promise) read[name].catch(() => {}); // Else it would count as the page's uncaught error.
    } catch (error) {
      read[name] = `[cannot be read: ${describe(error)}]`;
    }
  }
  return read;
}

/** A name that comes several times gets a list. @param {Iterable<[string, unknown]>} pairs */
function grouped(pairs) {
  const lists = Object.create(null);
  for (const [name, value] of pairs) (lists[name] ??= []).push(value);
  for (const name of keysOf(lists)) if (lists[name].length === 1) lists[name] = lists[name][0];
  return lists;
}

/** An object if its keys allow that, and otherwise its pairs. @param {Map<unknown, unknown>} map */
function mapContent(map) {
  const pairs = [...map];
  const object = Object.create(null);
  for (const [key, value] of pairs) {
    if (!["string", "number", "bigint"].includes(typeof key) || `${key}` in object) return pairs;
    object[`${key}`] = value;
  }
  return object;
}

class Reading {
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
    if (typeof value === "function" || typeof value === "symbol") return undefined;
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
    const members = (/** @type {any} */ source, getters = spot.getters) =>
      this.members(source, holder, source === value ? spot : { ...spot, indirect: true }, getters);
    const later = (/** @type {PromiseLike<unknown>} */ promise, use = members) => {
      const coming = Promise.resolve(promise).then((got) => settled(use(got)));
      return new Later(spot.up ? this.part(coming, value) : coming);
    };
    if (Array.isArray(value)) return members(value);
    const isAsync = typeof value.then === "function" || Symbol.asyncIterator in value;
    const isEmpty =
      !keysOf(value).length && !(Symbol.iterator in value) && !gettersOf(value).length && !hiddenOf(value).length;
    if (isPlain(value) && !isAsync && (isEmpty || (keysOf(value).length && !hasOnlyMethods(value))))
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
        data: Reflect.get(value, "data"),
      });
    if (isBlob(value)) return later(blobContent(value));
    if (tag === "ArrayBuffer" || tag === "DataView") return later(blobContent(new Blob([value])));
    if (tag === "Response") return later(responseContent(value, false));
    if (tag === "Map") return members(mapContent(value));
    if (["FormData", "URLSearchParams", "Headers"].includes(tag)) return members(grouped(value));
    if (["String", "Number", "Boolean", "BigInt"].includes(tag)) return this.read(value.valueOf(), spot);
    if (tag === "RegExp") return `${value}`;
    // The page has not handed over what a getter leads to, so that is neither waited for nor used up.
    if (spot.getters > MOST_GETTERS || (spot.getters && isAsync)) return this.opaque(value, spot);
    if (typeof value.then === "function") return later(value, (got) => this.read(got, { ...spot, indirect: true }));
    if (Symbol.asyncIterator in value)
      return later(this.drain(value), (got) => (isBlob(got) ? this.read(got, spot) : members(got)));
    const hasFields = keysOf(value).some((key) => isData(value[key]));
    if (Symbol.iterator in value && !(tag === "Object" && hasFields && !("next" in value)))
      return members(this.list(value));
    if (tag === "Storage" || tag === "DOMStringMap") return members(value);
    if (hasFields) return this.instance(value, holder, spot);
    const names = [...new Set([...gettersOf(value), ...hiddenOf(value)])];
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
      gettersOf(value).filter((name) => !keysOf(value).includes(name)),
    );
    for (const key of keysOf(read)) {
      const got = read[key];
      try {
        const isFar = spot.getters && got && typeof got === "object" && tagOf(got) !== "Date";
        read[key] = isFar
          ? `[${classOf(got)}: not read]`
          : this.read(got, { key, holder, up: spot, getters: spot.getters + 1, indirect: true });
      } catch (error) {
        read[key] = `[cannot be read: ${describe(error)}]`;
      }
    }
    const parts = [fields, ...keysOf(read).map((key) => read[key])];
    const joined = (/** @type {any[]} */ [own, ...more]) => (
      keysOf(read).forEach((key, n) => (own[key] = more[n])), own
    );
    return parts.some((part) => part instanceof Later)
      ? new Later(Promise.all(parts.map(settled)).then(joined))
      : joined(parts);
  }

  /** A job or a stream that the tool has left running must not cost the rest of its result.
   * @param {Promise<unknown>} coming @param {unknown} value */
  part(coming, value) {
    return new Promise((done) => {
      const timer = setTimeout(() => {
        this.gaveUp = true;
        done(`[${classOf(value)}: it had not ended when the result was read]`);
      }, TIMING.partOfAResult);
      coming
        .catch((error) => `[${classOf(value)}: it failed: ${describe(error)}]`)
        .then((got) => done((clearTimeout(timer), got)));
    });
  }

  /** @param {any} source @param {object} holder @param {Spot} up @param {number} getters @returns {unknown} */
  members(source, holder, up, getters) {
    const isList = Array.isArray(source);
    const copy = isList ? [] : Object.create(null);
    const coming = [];
    for (const key of isList ? Array.prototype.keys.call(source) : keysOf(source)) {
      const content = (copy[key] = this.read(source[key], { key, holder, up, getters, indirect: up.indirect }));
      if (content instanceof Later) coming.push(content.promise.then((got) => (copy[key] = got)));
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
}

const settled = (/** @type {unknown} */ content) => (content instanceof Later ? content.promise : content);

/**
 * Throws where that would lose the result as a whole. A part that has no content is named in its place.
 * @param {any} value
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} plain data, `TextResult`, or undefined for nothing
 */
export async function contentOf(value, signal) {
  const tag = tagOf(value);
  if (tag === "HTMLCanvasElement") value = { content: [{ type: "image", data: value.toDataURL() }] };
  else if (tag === "Response") value = await responseContent(value, true);
  else if (isBlob(value)) value = (await asMedia(value)) || value;
  let content = new Reading(signal).read(value, { key: "", getters: 0 });
  if (content instanceof Later) content = await content.promise;
  if (typeof content === "string" && isNode(value)) return new TextResult(content);
  const blocks = /** @type {any} */ (content)?.content;
  for (const block of Array.isArray(blocks) ? blocks : []) if (block?.type === "image") await convertImage(block);
  return content;
}
