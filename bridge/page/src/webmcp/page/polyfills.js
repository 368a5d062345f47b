// Most polyfills step aside for the API that they find, or forward to it. One that replaces it without asking keeps
// working for its page, and what the page registers there is registered here too.

import { forEachDocument, prototype } from "./context.js";
import { earlyMethods, keepTwoLists, ownEarlyContext, unregisterTool } from "./early-api.js";
import { latestSerial } from "./registry.js";

const adopted = new WeakSet([ownEarlyContext]);

/** @param {any} polyfill */
export function adopt(polyfill) {
  if (
    !polyfill ||
    typeof polyfill !== "object" ||
    adopted.has(polyfill) ||
    Object.prototype.isPrototypeOf.call(prototype, polyfill)
  )
    return;
  adopted.add(polyfill);
  if ("provideContextTools" in polyfill) keepTwoLists();
  /** Known after its first registration. @type {boolean | undefined} */
  let forwards;
  let queue = Promise.resolve();
  for (const [method, ours] of Object.entries(earlyMethods)) {
    const theirs = polyfill[method];
    if (typeof theirs !== "function") continue;
    Reflect.set(polyfill, method, (/** @type {any[]} */ ...values) => {
      const before = latestSerial();
      const result = theirs.apply(polyfill, values);
      const mirror = () => {
        if (method === "registerTool" || values[0]?.tools?.length) forwards ??= latestSerial() !== before;
        if (!forwards) Reflect.apply(ours, undefined, values);
      };
      if (typeof result?.then === "function")
        queue = queue
          .then(() => result)
          .then(mirror)
          .catch(() => {});
      else new Promise(mirror).catch(() => {}); // Now, so that a library on top of this one is seen to forward.
      const unregister = method === "registerTool" && result?.unregister;
      if (typeof unregister === "function") {
        Reflect.set(
          result,
          "unregister",
          () => (unregister.call(result), void (forwards || unregisterTool(values[0]))),
        );
      }
      return result;
    });
  }
}

// `Object.defineProperty` goes past our setter, so we also look between the page's scripts.
export function adoptCurrent() {
  for (const holder of [document, navigator]) {
    if (Object.hasOwn(holder, "modelContext")) adopt(Reflect.get(holder, "modelContext"));
  }
}
const parsing = new MutationObserver(adoptCurrent);

export function watchForPolyfills() {
  forEachDocument(() => {
    if (document.readyState === "loading") parsing.observe(document, { childList: true, subtree: true });
    document.addEventListener("readystatechange", () => {
      parsing.disconnect();
      adoptCurrent();
    });
  });
}
