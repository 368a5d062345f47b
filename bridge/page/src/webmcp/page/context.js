// The document's model context: the browser's own, or our stand-in.
//
// The first document of a frame or a popup takes over the window of the blank one before it, if they have the same
// origin. A shim that was put into the blank one is not run again, and has to serve both.

import { standIn } from "./fallback-api.js";

export const isNative = "ModelContext" in window && "modelContext" in Document.prototype;
const fallback = isNative ? undefined : standIn();
const substitute = fallback?.context;
export const prototype = substitute ? Object.getPrototypeOf(substitute) : Reflect.get(window, "ModelContext").prototype;
const nativeContext = Object.getOwnPropertyDescriptor(Document.prototype, "modelContext")?.get;
/** Read only when needed: Chromium (156) crashes if a blank document's is read both before and after `write`.
 * @returns {ModelContext} */
export function modelContext() {
  noticeTakeover();
  return substitute ?? nativeContext?.call(document);
}
export const { registerTool } = prototype;

let served = document;
/** Known from the start, since writing into it gives it the writer's address. */
export const blank = location.href === "about:blank" ? document : undefined;
/** @type {(() => void)[]} */
const setUps = [];
const { createObjectURL, revokeObjectURL } = URL;

/** Runs `setUp` for this document, and for one that takes over its window. @param {() => void} setUp */
export function forEachDocument(setUp) {
  setUps.push(setUp);
  setUp();
}

/**
 * Such a document's first use of WebMCP can reach Chromium (156) ahead of the news of the document itself. It is then
 * put down to the blank one, and neither `registerTool` nor `getTools` ever answers. Making an object URL waits for a
 * message that queues behind that news.
 */
function awaitCommit() {
  revokeObjectURL(createObjectURL(new Blob()));
}

/** No event tells of the new document before its scripts run, so this comes ahead of each use of the API. */
export function noticeTakeover() {
  if (served === document) return;
  served = document;
  awaitCommit();
  for (const setUp of setUps) setUp();
}

export function provideModelContext() {
  fallback?.install();

  if (blank) {
    Object.defineProperty(Document.prototype, "modelContext", {
      configurable: true,
      get() {
        noticeTakeover();
        return substitute ?? nativeContext?.call(this);
      },
      // The browser's own cannot be assigned to, and the stand-in can.
      ...(substitute && {
        set(value) {
          noticeTakeover();
          Object.defineProperty(this, "modelContext", { value, configurable: true, writable: true });
        },
      }),
    });
    addEventListener("readystatechange", noticeTakeover, true);
  } else if (window.frameElement && !document.documentElement) awaitCommit();
}
