// Whether the page does anything about a gesture that it has no reason to take, such as a click on plain text.

/** @type {(() => void) | undefined} */
let waiting;
let timer = 0;
const changes = new MutationObserver(() => {
  const reacted = waiting;
  anyChange(undefined);
  reacted?.();
});

/** Calls `reacted` if the page changes within a short time. It takes the place of an earlier one. @param {(() => void) | undefined} reacted */
export function anyChange(reacted) {
  clearTimeout(timer);
  changes.disconnect();
  waiting = reacted;
  if (!reacted) return;
  changes.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
  timer = setTimeout(() => anyChange(undefined), TIMING.followUp);
}
