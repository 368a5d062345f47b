// Holds a guarded page's WebSocket messages until the bridge has decided on each. The browser cannot pause these.

import { emit, on, VETO } from "../../shared/channel.js";
import { wrap } from "../../tracking/page/wrap.js";

/** The bridge sets this ahead of a guarded tab's next document, whose first messages come before the observer does. */
const STARTS_HOLDING = Symbol.for("tabbridge.holdsSockets");
/** The most of a message that is shown to the bridge, in characters or bytes. */
const LONGEST_SHOWN = 1_000_000;

let holding = false;
let lastNumber = 0;
/** @type {Map<number, {socket: WebSocket, data: string | Blob | Uint8Array, send: Function}>} */
const held = new Map();

/** A page may reuse its buffer as soon as `send` returns. @param {any} data */
function copyOf(data) {
  if (data instanceof Blob) return data;
  if (window.ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return data instanceof window.ArrayBuffer ? new Uint8Array(data).slice() : `${data}`;
}

/** @param {number} n */
function announce(n) {
  const message = held.get(n);
  if (!message) return;
  const { socket, data } = message;
  const binary = typeof data !== "string";
  const shown = !(data instanceof Blob) && data.length <= LONGEST_SHOWN;
  const text = !shown ? "" : binary ? btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")) : data;
  emit("socket-message", { n, url: socket.url, binary, shown }, text);
}

export function holdSockets() {
  wrap(WebSocket.prototype, "send", (send, socket, values) => {
    const holds = (holding || STARTS_HOLDING in window) && values.length && socket.readyState === socket.OPEN;
    if (!holds) return Reflect.apply(send, socket, values);
    held.set(++lastNumber, { socket, data: copyOf(values[0]), send });
    announce(lastNumber);
  });
  on("hold-sockets", () => {
    holding = true;
    for (const n of held.keys()) announce(n);
  });
  on("release-message", ({ n, sends }) => {
    const message = held.get(n);
    held.delete(n);
    if (!message || !sends || message.socket.readyState !== message.socket.OPEN) return VETO;
    Reflect.apply(message.send, message.socket, [message.data]);
    return undefined;
  });
}
