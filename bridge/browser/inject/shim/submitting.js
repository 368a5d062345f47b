// A form's answer, and keeping a form from sending itself while the bridge is still changing its fields.

const toolName = (/** @type {unknown} */ form) => Element.prototype.getAttribute.call(form, "toolname");

const { respondWith } = SubmitEvent.prototype;
if (respondWith) {
  SubmitEvent.prototype.respondWith = function (/** @type {unknown} */ promise) {
    respondWith.call(this, promise);
    answer(`form:${toolName(this.target)}`, () => promise);
  };
}

/** Forms that are being filled or restored, and whether the next submit is Chromium's own, which ends that.
 * @type {Map<string | null, {untilSubmit: boolean}>} */
const held = new Map();
on("hold", ({ name, untilSubmit }) => held.set(name, { untilSubmit }));
on("release", ({ name }) => held.delete(name));

// A handler like onchange="form.submit()" would send values that nobody has asked for, or has yet approved.
for (const method of /** @type {const} */ (["submit", "requestSubmit"])) {
  HTMLFormElement.prototype[method] = new Proxy(HTMLFormElement.prototype[method], {
    apply: (original, form, values) => (held.has(toolName(form)) ? undefined : Reflect.apply(original, form, values)),
  });
}
addEventListener("submit", (event) => {
  const name = event.target instanceof HTMLFormElement ? toolName(event.target) : null;
  if (held.get(name)?.untilSubmit) held.delete(name);
  if (!held.has(name)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

// Earlier drafts fired these on the window. A blank document is left alone: see `modelContext`.
for (const type of location.href === "about:blank" ? [] : ["toolactivated", "toolcancel"]) {
  modelContext().addEventListener(type, (/** @type {ToolEvent} */ { toolName = "" }) => {
    held.delete(toolName);
    dispatchEvent(Object.assign(new Event(type), { toolName }));
  });
}
