// What a request that is about to go out says.

import { runs } from "./causes.js";
import { onConstruct, wrap } from "./wrap.js";

// A page may have a `File` of its own.
const FileClass = window.File;

/** What `Request` objects were made with, which they give back only asynchronously. @type {WeakMap<Request, unknown>} */
export const bodies = new WeakMap();

/** @param {unknown} method @param {unknown} address @param {unknown} [body] @returns {Outgoing | undefined} */
export function outgoing(method, address, body) {
  const url = typeof address === "symbol" ? null : URL.parse(`${address}`, document.baseURI);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const verb = `${method ?? "GET"}`.toUpperCase();
  return {
    method: verb,
    url,
    body,
    writes: !["GET", "HEAD", "OPTIONS"].includes(verb),
    endpoint: `${verb} ${url.origin}${url.pathname}`,
  };
}

/** The names and values in a request, as far as they can be read at once. @param {Outgoing} request */
export function fieldsOf(request) {
  if (request.fields) return request.fields;
  /** @type {Field[]} */
  const fields = [...request.url.searchParams];
  // A reviver would take several times as long.
  const collect = (/** @type {string} */ name, /** @type {any} */ value) => {
    if (typeof value !== "object") fields.push([name, `${value}`]);
    else if (value) for (const key of Object.keys(value)) collect(key, value[key]);
  };
  const readJson = (/** @type {string} */ text) => {
    try {
      collect("", JSON.parse(text));
      return true;
    } catch {
      return false;
    }
  };
  let body = request.body;
  if (typeof body === "string" && body.length < 1e6 && !readJson(body)) body = new URLSearchParams(body);
  if (body instanceof FormData || body instanceof URLSearchParams) {
    for (const [name, value] of body) fields.push([name, typeof value === "string" ? value : value.name]);
  }
  if (body instanceof FileClass) fields.push(["", body.name]);
  // A value may be JSON in its turn, and what that adds is looked at too.
  for (const [, value] of fields) if (/^[[{]/.test(value) && value.length < 1e6) readJson(value);
  return (request.fields = fields);
}

/** The same for two requests that say the same, timestamps aside. 0 if it says nothing. @param {Outgoing} request */
export function contentOf(request) {
  const { body } = request;
  if (body && typeof body !== "string" && !(body instanceof URLSearchParams || body instanceof FormData))
    return nextRequestNumber();
  return (request.content ??= fieldsOf(request).reduce(
    (hash, [name, value]) => (TIMESTAMP.test(value) ? hash : hashed(hashed(hash, name), value)),
    0,
  ));
}

const TIMESTAMP = /^(1\d{9}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.)/;

/** @param {number} hash @param {string} text */
function hashed(hash, text) {
  for (let n = 0; n < text.length; n++) hash = (Math.imul(hash, 31) + text.charCodeAt(n)) | 0;
  return (Math.imul(hash, 31) + 1) | 0;
}

let lastRequest = 0;
export const nextRequestNumber = () => ++lastRequest;

export const signatureOf = (/** @type {Outgoing} */ request) => `${request.endpoint} ${contentOf(request)}`;

export function rememberBodies() {
  onConstruct("Request", (made, [from, init]) => runs.size && bodies.set(made, init?.body ?? bodies.get(from)));
  wrap(Request.prototype, "clone", (original, self, values) => {
    const copy = Reflect.apply(original, self, values);
    if (runs.size) bodies.set(copy, bodies.get(self));
    return copy;
  });
}
