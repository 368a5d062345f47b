// Listens to a person's input for as long as they are showing a job. Only events that a script cannot make begin a step.

import { INPUT_EVENTS } from "../../controls/isolated/acts.js";
import { emit, on } from "../../shared/channel.js";
import { leaveField, onFilesChosen, onInput } from "./fields.js";
import { onEdit, onKey } from "./keys.js";
import { onDoubleClick, onDragStart, onPress, onRelease } from "./pointer.js";
import { anyChange } from "./reactions.js";

/** The tracker follows all of the person's input as one call, and so can say which writes are the page's own. */
const call = "teaching";

/** @type {Record<string, (event: any) => void>} */
const HANDLERS = {
  pointerdown: onPress,
  pointerup: onRelease,
  dragstart: onDragStart,
  drop: onRelease,
  dblclick: onDoubleClick,
  keydown: onKey,
  beforeinput: onEdit,
  paste: onEdit,
  cut: onEdit,
  input: onInput,
  change: onFilesChosen,
};

/** @type {AbortController | undefined} */
let recording;

on("fact", (said) => {
  const { type, method, url } = said.fact ?? {};
  if (recording && said.call === call && (type === "polls" || type === "request"))
    tellBridge(JSON.stringify({ type: "taught write", is_own: type === "polls", method: `${method}`, url: `${url}` }));
});

export function startRecording() {
  if (recording) return;
  recording = new AbortController();
  emit("watch", { call, given: [], domain: location.hostname, onlyReads: false });
  for (const type of new Set([...Object.keys(HANDLERS), ...INPUT_EVENTS, "contextmenu", "dragend"])) {
    const hear = (/** @type {Event} */ event) => {
      if (!event.isTrusted) return;
      emit("acts", { call });
      if (type === "pointerdown" || type === "keydown") anyChange(undefined);
      HANDLERS[type]?.(event);
    };
    addEventListener(type, hear, { capture: true, passive: true, signal: recording.signal });
  }
  // The person has gone to another frame or window.
  addEventListener("blur", ({ isTrusted }) => isTrusted && leaveField(), { signal: recording.signal });
}

export function stopRecording() {
  leaveField();
  recording?.abort();
  recording = undefined;
  emit("close", { call });
}
