// Which elements the page listens to. Only the page's own world can see that.

import { on, send } from "../../shared/channel.js";
import { wrap } from "../../tracking/page/wrap.js";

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
  wrap(EventTarget.prototype, "addEventListener", (original, self, values) => {
    if (TYPES.has(values[0]) && self instanceof Element) listenedTo.add(self);
    return Reflect.apply(original, self, values);
  });
  on("listeners?", ({ again }) => {
    if (again) announced = new WeakSet();
    announceIn(document);
  });
}
