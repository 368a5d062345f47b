// Hands an element to Playwright, which gives the input but cannot see into this world.

import { channel, send } from "../../shared/channel.js";
import { nodeFor } from "../../snapshot/isolated/references.js";
import { notePlace } from "./redrawn.js";
import { targets } from "./targets.js";

/** Answers one event called `key` with the element. @param {string} key @param {Element} element */
function offer(key, element) {
  const answer = () => send(new FocusEvent(`${key}:element`, { relatedTarget: element }));
  channel.addEventListener(key, answer, { once: true, signal: AbortSignal.timeout(TIMING.held) });
}

/** @param {string} key @param {Element} owner the element of a frame */
export const offerFrame = (key, owner) => (offer(key, owner), true);

/**
 * The element passes through the page's world, where it could be swapped. So it becomes the target only when Playwright
 * fires an event called `id` at what it got. False if the element has gone or changed.
 * @param {string} key @param {string} id @param {number} number @param {string} signature
 */
export function offerTarget(key, id, number, signature) {
  const element = nodeFor(number, signature)?.element;
  if (!element) return false;
  offer(key, element);
  notePlace(element);
  targets.set(id, undefined);
  const confirm = (/** @type {Event} */ event) =>
    targets.has(id) && event.composedPath()[0] === element && targets.set(id, element);
  addEventListener(id, confirm, { capture: true, once: true });
  return true;
}
