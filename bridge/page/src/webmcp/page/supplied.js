// Keeps which of our additions the page relies on, so that `doctor` and `test` can tell its author.

import { emit, on } from "../../shared/channel.js";

/** @type {Set<string>} */
const used = new Set();
/** The events of a form's call that the page listens for, in each place. */
const listenedFor = { window: new Set(), context: new Set() };

/** Call this once our own listeners have been added. */
export function forgetListeners() {
  listenedFor.context.clear();
}

/** React hears of a tick only through a click, which Chromium (156) leaves out. */
function hasReactToggles() {
  const toggles = document.querySelectorAll("form[toolname] input:is([type=checkbox], [type=radio])");
  return [...toggles].some((toggle) =>
    Object.entries(toggle).some(([key, props]) => key.startsWith("__reactProps") && props?.onChange),
  );
}

export function keepSupplied() {
  on("supplied", ({ name }) => used.size < 50 && used.add(name));
  on("listens", ({ type, onWindow }) => listenedFor[onWindow ? "window" : "context"].add(type));
  on("supplied?", () => {
    const isHandled = (/** @type {string} */ type) =>
      listenedFor.context.has(type) || Reflect.get(document.modelContext ?? {}, `on${type}`);
    emit("supplied!", [
      ...used,
      ...([...listenedFor.window].every(isHandled) ? [] : ["window_events"]),
      ...(hasReactToggles() ? ["react_ticks"] : []),
    ]);
  });
}
