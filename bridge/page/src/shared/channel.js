// The page's world and the bridge's isolated world share the DOM and nothing else, so they talk in DOM events.
// Dispatch is synchronous: a listener's reply has arrived by the time `emit` returns.

import { fromJson, toJson } from "./json.js";

// Not the window, whose listeners `document.open()` erases.
export const channel = window.performance;
export const send = channel.dispatchEvent.bind(channel);
const Message = window.CustomEvent;

/** The argument that tells our wrapper around `execute` which of the bridge's calls it is running. */
export const CALL_KEY = "__tabbridge_call";
/** Where a schema that has been opened to that argument keeps the page's own, as JSON text. */
export const DECLARED = "x-tabbridge-declared";
export const VETO = Symbol();

/** @param {any} schema as the browser lists it */
export function asDeclared(schema) {
  if (typeof schema === "string") return (schema.includes(DECLARED) && fromJson(schema)[DECLARED]) || schema;
  return typeof schema?.[DECLARED] === "string" ? fromJson(schema[DECLARED]) : schema;
}

/**
 * @param {string} type
 * @param {object} [head] small and structured
 * @param {string} [body] possibly large, so it is not encoded again
 * @returns {boolean} false if a listener returned `VETO`
 */
export function emit(type, head = {}, body = "") {
  return send(new Message(`tabbridge:${type}`, { detail: `${toJson(head)}\n${body}`, cancelable: true }));
}

/**
 * @param {string} type
 * @param {(head: any, body: string) => unknown} listener
 */
export function on(type, listener) {
  channel.addEventListener(`tabbridge:${type}`, (event) => {
    const { detail } = /** @type {CustomEvent<string>} */ (event);
    const cut = detail.indexOf("\n");
    if (listener(fromJson(detail.slice(0, cut)), detail.slice(cut + 1)) === VETO) event.preventDefault();
  });
}
