// Which elements the page listens to. Only the page's own world can see that.

import { emit, on, send } from "../../shared/channel.js";
import { wrapForAnyReceiver } from "../../tracking/page/wrap.js";

const TYPES = new Set(["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "dragstart", "drop"]);
// Reading a handler compiles it, so the elements whose markup already says that they can be used are passed over.
const UNMARKED = ":not(a[href], button, input, select, textarea, option, [onclick])";
const Announcement = window.FocusEvent;

/** @type {WeakSet<EventTarget>} */
const listenedTo = new WeakSet();
/** @type {WeakSet<Element>} */
let announced = new WeakSet();

/** React sets `onclick` on each element that has an `onClick`, though it listens at the root. @param {any} element */
const listens = (element) => listenedTo.has(element) || element.onclick || element.ondblclick || element.onmousedown;

/** @param {Document | ShadowRoot} root */
function announceIn(root) {
  for (const element of root.querySelectorAll(UNMARKED)) {
    if (listens(element) && !announced.has(element)) {
      announced.add(element);
      send(new Announcement("tabbridge:listened-to", { relatedTarget: element }));
    }
    if (element.shadowRoot instanceof ShadowRoot) announceIn(element.shadowRoot);
  }
}

export function trackListeners() {
  wrapForAnyReceiver(EventTarget.prototype, "addEventListener", (original, self, values) => {
    const type = values[0];
    if (TYPES.has(type) && self instanceof Element) listenedTo.add(self);
    else if (type === "toolactivated" || type === "toolcancel")
      emit("listens", { type, onWindow: (self ?? window) === window });
    return Reflect.apply(original, self, values);
  });
  on("listeners?", ({ again }) => {
    if (again) announced = new WeakSet();
    announceIn(document);
  });
}
