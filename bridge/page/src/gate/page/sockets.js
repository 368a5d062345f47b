// Holds a guarded page's WebSocket messages until the bridge has decided on each. The browser cannot pause these.

import { emit, on, VETO } from "../../shared/channel.js";
import { wrapForAnyReceiver } from "../../tracking/page/wrap.js";

/** The bridge sets this ahead of a guarded tab's next document, whose first messages come before the observer does. */
const STARTS_HOLDING = Symbol.for("tabbridge.holdsSockets");
/** The most of a message that is shown to the bridge, in characters or bytes. */
const LONGEST_SHOWN = 1_000_000;

/** Undefined until the observer has said. @type {boolean | undefined} */
let holding;
let lastNumber = 0;
/** @type {Map<number, {socket: WebSocket, data: string | Blob | Uint8Array, send: Function}>} */
const held = new Map();

/** For each socket that the page has closed behind a held message, what really closes it. @type {Map<WebSocket, () => void>} */
const closing = new Map();
const { prototype, OPEN } = window.WebSocket;
/** Throws for what is no socket, as `send` does. */
const isOpen = (/** @type {WebSocket} */ socket) => Reflect.get(prototype, "readyState", socket) === OPEN;
const hasHeld = (/** @type {WebSocket} */ socket) =>
  held.size > 0 && [...held.values()].some((each) => each.socket === socket);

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

/** False if the message did not leave. @param {number} n @param {boolean} sends */
function release(n, sends) {
  const message = held.get(n);
  if (!message) return false;
  const { socket, send, data } = message;
  const leaves = sends && isOpen(socket);
  held.delete(n);
  if (leaves) Reflect.apply(send, socket, [data]);
  if (!hasHeld(socket)) {
    const close = closing.get(socket);
    closing.delete(socket);
    close?.();
  }
  return leaves;
}

/** False for the arguments that `close` throws at. @param {any[]} values */
function mayCloseWith([code = 1000, reason = ""]) {
  const number = Math.round(code);
  return (number === 1000 || (number >= 3000 && number <= 4999)) && new Blob([reason]).size <= 123;
}

export function holdSockets() {
  // A method that another frame has borrowed holds too.
  wrapForAnyReceiver(WebSocket.prototype, "send", (send, socket, values) => {
    // A message never overtakes one that is still waiting, unless the gate decides so.
    const holds = (holding ?? STARTS_HOLDING in window) || hasHeld(socket);
    if (!holds || !values.length || !isOpen(socket)) return Reflect.apply(send, socket, values);
    held.set(++lastNumber, { socket, data: copyOf(values[0]), send });
    announce(lastNumber);
  });
  wrapForAnyReceiver(WebSocket.prototype, "close", (close, socket, values) =>
    hasHeld(socket) && mayCloseWith(values)
      ? void closing.set(socket, () => Reflect.apply(close, socket, values))
      : Reflect.apply(close, socket, values),
  );
  on("hold-sockets", ({ holds, isFirst }) => {
    holding = holds;
    if (isFirst) for (const n of held.keys()) announce(n);
  });
  on("release-message", ({ n, sends }) => (release(n, sends) ? undefined : VETO));
  on("leave-gate", () => {
    holding = false;
    for (const n of held.keys()) release(n, false);
  });
}
