// Carries a cause across a MessageChannel, through which React's scheduler yields.

import { cause, enterToHandle, pending } from "./causes.js";
import { onConstruct, wrap, wrapProperty } from "./wrap.js";

/** @typedef {{handler?: Function, coming: [Cause, () => void][]}} End */
/** For each port of a channel that was made here, its own end and the other. @type {WeakMap<MessagePort, [End, End]>} */
const ends = new WeakMap();

/** A listener of our own beside the page's handler would make each message a third slower. @param {End} end @param {Function} handler */
function following(end, handler) {
  /** @this {MessagePort} @param {MessageEvent} event */
  return function (event) {
    const next = end.coming.shift();
    if (next) {
      const origin = next[0];
      // One message serves all the work that is queued, so a form's filling and its submit may share it.
      enterToHandle(event, origin.role === "fill" && origin.run?.acted ? origin.run.act : origin);
      next[1]();
    }
    return Reflect.apply(handler, this, [event]);
  };
}

export function followPorts() {
  onConstruct("MessageChannel", (/** @type {MessageChannel} */ { port1, port2 }) => {
    const [one, other] = [{ coming: [] }, { coming: [] }];
    ends.set(port1, [one, other]).set(port2, [other, one]);
  });
  wrapProperty(MessagePort.prototype, "onmessage", {
    get: (original, port) => ends.get(port)?.[0].handler ?? Reflect.apply(original, port, []),
    set(original, port, values) {
      const end = ends.get(port)?.[0];
      if (!end) return Reflect.apply(original, port, values);
      end.handler = typeof values[0] === "function" ? values[0] : undefined;
      if (!end.handler) for (const [, done] of end.coming.splice(0)) done();
      return Reflect.apply(original, port, end.handler ? [following(end, end.handler)] : values);
    },
  });
  wrap(MessagePort.prototype, "postMessage", (original, port, values) => {
    Reflect.apply(original, port, values);
    const peer = ends.get(port)?.[1];
    // A peer with no handler here has most likely gone to a worker or a frame.
    if (!peer?.handler) return;
    const origin = cause();
    peer.coming.push([origin, pending(origin, { kind: "step" })]);
  });
}
