// A form's answer, and the events of a call as earlier drafts had them.

const toolName = (/** @type {unknown} */ form) => Element.prototype.getAttribute.call(form, "toolname");

const { respondWith } = SubmitEvent.prototype;
if (respondWith) {
  SubmitEvent.prototype.respondWith = function (/** @type {unknown} */ promise) {
    respondWith.call(this, promise);
    answer(`form:${toolName(this.target)}`, () => promise);
  };
}

// Earlier drafts fired these on the window. A blank document is left alone: see `modelContext`.
forEachDocument(() => {
  for (const type of location.href === "about:blank" ? [] : ["toolactivated", "toolcancel"]) {
    modelContext().addEventListener(type, (/** @type {ToolEvent} */ { toolName = "" }) => {
      dispatchEvent(Object.assign(new Event(type), { toolName }));
    });
  }
});
