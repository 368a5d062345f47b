// A form's answer, and the events of a call as earlier drafts had them.

import { on } from "../../shared/channel.js";
import { wrap } from "../../tracking/page/wrap.js";
import { forEachDocument, modelContext } from "./context.js";
import { answer } from "./execute.js";
import { forgetListeners } from "./supplied.js";

const toolName = (/** @type {unknown} */ form) => Element.prototype.getAttribute.call(form, "toolname");

export function followFormAnswers() {
  wrap(SubmitEvent.prototype, "respondWith", (original, event, values) => {
    Reflect.apply(original, event, values);
    answer(`form:${toolName(event.target)}`, () => values[0]);
  });

  // Chromium 150 does not tell the page that a form's call was given up.
  on("form-cancelled", ({ toolName }) => {
    modelContext().dispatchEvent(Object.assign(new Event("toolcancel"), { toolName }));
  });

  // Earlier drafts fired these on the window. A blank document is left alone: see `modelContext`.
  forEachDocument(() => {
    for (const type of location.href === "about:blank" ? [] : ["toolactivated", "toolcancel"]) {
      modelContext().addEventListener(type, (/** @type {ToolEvent} */ { toolName = "" }) => {
        dispatchEvent(Object.assign(new Event(type), { toolName }));
      });
    }
    forgetListeners();
  });
}
