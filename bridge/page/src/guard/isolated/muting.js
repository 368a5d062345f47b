// Keeps a field's events from the page. It listens from the start, so that it comes ahead of the page's listeners.

/** The field whose events the page is not to hear. @type {{field: Element, types: string[]} | undefined} */
let muted;

/** @param {Event} event */
function stopIfMuted(event) {
  if (!event.isTrusted) return;
  if (["pointerdown", "keydown"].includes(event.type)) muted = undefined;
  else if (muted?.types.includes(event.type) && event.composedPath()[0] === muted.field)
    event.stopImmediatePropagation();
}

/** @param {EventTarget} root */
function listenToMute(root) {
  for (const type of ["pointerdown", "keydown", "change", "blur", "focusout", "focus", "focusin"])
    root.addEventListener(type, stopIfMuted, true);
}

/** Lasts until the next act or a person's input. A page may save when a field is left, and by then no guard is up. @param {Element} field @param {string[]} types */
export function mute(field, types) {
  muted = { field, types };
  for (const root of [window, field.getRootNode()]) listenToMute(root);
}

export function unmute() {
  muted = undefined;
}

export function prepareMuting() {
  listenToMute(window);
}
