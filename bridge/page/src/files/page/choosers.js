// Answers the file choosers that a call opens. A call has no user activation, so Chromium would show none, and
// would tell neither the page nor CDP.

import { channel, emit } from "../../shared/channel.js";
import { noteSupplied } from "../../shared/supplied.js";
import { cause, enter, isTracked, pending, postTask, runs } from "../../tracking/page/causes.js";
import { wrap } from "../../tracking/page/wrap.js";

const [Transfer, Input] = [window.DataTransfer, window.HTMLInputElement];
/** @type {File[]} */
let chosen = [];

/** The call that the running task belongs to, unless it may as well be a person's. */
function chooserCause() {
  const origin = cause();
  const own =
    origin.role === "act" || origin.role === "fill" || (origin.role === "guess" && !navigator.userActivation.isActive);
  return own && isTracked(origin) ? origin : undefined;
}

/**
 * The files for a chooser: none to cancel it, and undefined to leave it to the browser.
 * @param {Cause | undefined} origin
 * @param {{multiple?: boolean, folder?: boolean}} wants
 */
function choose(origin, wants) {
  if (!origin?.run || emit("chooser", { call: origin.run.id, ...wants })) return undefined;
  noteSupplied("file_chooser");
  const files = chosen.splice(0);
  origin.run.given.push(...files.map(({ name }) => /** @type {Field} */ (["", name])));
  return files;
}

/** A page adds its listeners after it has opened a chooser as often as before. @param {Cause} origin @param {() => void} work */
function afterThisTask(origin, work) {
  const done = pending(origin, { kind: "write" });
  postTask(() => {
    enter(origin);
    done();
    work();
  });
}

const wantsOf = (/** @type {HTMLInputElement} */ input) => ({
  multiple: input.multiple,
  folder: input.webkitdirectory,
});
const isFileField = (/** @type {unknown} */ some) => some instanceof Input && some.type === "file" && !some.disabled;

/** @param {HTMLInputElement} input @param {File[] | undefined} files */
function closeChooser(input, files) {
  if (!files) return;
  const transfer = new Transfer();
  for (const file of files) transfer.items.add(file);
  if (files.length) input.files = transfer.files;
  for (const type of files.length ? ["input", "change"] : ["cancel"])
    input.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

/** @type {WeakSet<Event>} */
const clicksSeen = new WeakSet();

/** @param {Event} event */
function onChooserClick(event) {
  const input = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  const origin = !event.isTrusted && isFileField(input) && !clicksSeen.has(event) && chooserCause();
  if (!origin) return;
  clicksSeen.add(event);
  if (!navigator.userActivation.isActive) {
    return afterThisTask(origin, () => event.defaultPrevented || closeChooser(input, choose(origin, wantsOf(input))));
  }
  // Someone has clicked in the page a moment ago, so the browser would open its own.
  const files = choose(origin, wantsOf(input));
  if (files) event.preventDefault();
  afterThisTask(origin, () => closeChooser(input, files));
}

/** The window hears nothing of a field that is outside the document. @type {Parameters<typeof wrap>[2]} */
function listeningToField(original, self, values) {
  const input = runs.size && (self?.control ?? self);
  if (isFileField(input)) input.addEventListener("click", onChooserClick, true);
  return Reflect.apply(original, self, values);
}

/** As much of a `FileSystemFileHandle` as reading takes. @param {File} file */
function handleOf(file) {
  const permission = async ({ mode = "read" } = {}) => (mode === "read" ? "granted" : "denied");
  return {
    kind: "file",
    name: file.name,
    getFile: async () => file,
    queryPermission: permission,
    requestPermission: permission,
  };
}

export function answerChoosers() {
  channel.addEventListener("tabbridge:chosen", (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    chosen = [...(clipboardData?.files ?? [])];
  });

  addEventListener("click", onChooserClick, true);
  wrap(HTMLElement.prototype, "click", listeningToField);
  wrap(EventTarget.prototype, "dispatchEvent", listeningToField);
  wrap(Input.prototype, "showPicker", (original, input, values) => {
    const origin = isFileField(input) ? chooserCause() : undefined;
    const files = choose(origin, wantsOf(input));
    return origin && files
      ? afterThisTask(origin, () => closeChooser(input, files))
      : Reflect.apply(original, input, values);
  });

  for (const name of ["showOpenFilePicker", "showDirectoryPicker"]) {
    wrap(window, name, (original, self, values) => {
      const files = choose(chooserCause(), { multiple: !!values[0]?.multiple, folder: name === "showDirectoryPicker" });
      if (!files) return Reflect.apply(original, self, values);
      return files.length
        ? Promise.resolve(files.map(handleOf))
        : Promise.reject(new DOMException("The user aborted a request.", "AbortError"));
    });
  }

  // Still a SecurityError, since a page would report an AbortError as a person's no, and may fall back on a download.
  wrap(window, "showSaveFilePicker", (original, self, values) => {
    if (!chooserCause() || navigator.userActivation.isActive) return Reflect.apply(original, self, values);
    const why =
      "The page opened a dialog for saving a file, which only a person can answer, so the file was not saved. Use a download, if the page offers one.";
    return Promise.reject(new DOMException(why, "SecurityError"));
  });
}
