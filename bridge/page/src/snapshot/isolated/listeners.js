// Which elements the page listens to, as its own world tells.

import { channel, emit } from "../../shared/channel.js";

/** @type {WeakSet<object>} */
export const listenedTo = new WeakSet();
let hasAsked = false;

export function learnListeners() {
  if (!hasAsked) {
    channel.addEventListener("tabbridge:listened-to", (event) => {
      const { relatedTarget } = /** @type {FocusEvent} */ (event);
      if (relatedTarget) listenedTo.add(relatedTarget);
    });
  }
  emit("listeners?", { again: !hasAsked });
  hasAsked = true;
}
