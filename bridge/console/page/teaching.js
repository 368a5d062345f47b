// Teaching a saved tool: starting, the steps as they are recorded, and the way to their review.

import { post } from "./api.js";
import { $, announce, complain, h } from "./dom.js";
import { shownTab } from "./live.js";
import { clearReview, closeReview, openReview } from "./review.js";
import { revealTool } from "./tools.js";

// Starting loads the page again.
const LOADING = 60_000;

const panel = $("#teaching");
/** @typedef {"closed" | "intro" | "recording" | "review"} Stage */
/** @type {Stage} */
let stage = "closed";
/** This console is ending the teaching, so its end is no surprise. */
let isEnding = false;

/** @param {Stage} next */
function become(next) {
  if (next === stage) return;
  const hadFocus = panel.matches(":focus-within") || document.activeElement === $("#teach");
  if (stage === "review") closeReview();
  if (next === "closed") clearReview();
  stage = next;
  panel.hidden = stage === "closed";
  $("#tools").hidden = !panel.hidden;
  for (const part of ["intro", "recording", "review"]) $(`#teaching-${part}`).hidden = part !== stage;
  $("#teaching-live").hidden = stage !== "recording";
  $("#teaching-quit").textContent = stage === "intro" ? "Close" : "Discard";
  if (hadFocus) $(panel.hidden ? "#teach" : "#teaching-title").focus({ preventScroll: true });
}

/** @param {Teaching} teaching */
export function showTeaching({ operator, steps = [], notes = [] }) {
  if (!operator) {
    if (stage === "closed" || stage === "intro") return;
    if (!isEnding) complain("The teaching has ended: someone else saved or discarded it, or its site was closed.");
    return become("closed");
  }
  if (stage === "closed" || stage === "intro") {
    isEnding = false;
    become("recording");
  }
  const body = $("#teaching-recording");
  const wasAtEnd = body.scrollTop + body.clientHeight >= body.scrollHeight - 4;
  $("#teaching-live").textContent = operator === $("#operator").textContent ? "Recording" : `Recording ${operator}`;
  $("#recorded-steps").replaceChildren(...steps.map((step) => h("li", {}, step)));
  $("#recorded-notes").textContent = notes.join(" ");
  if (wasAtEnd) body.scrollTop = body.scrollHeight;
}

export const forgetTeaching = () => become("closed");

/** @param {string} selector @param {() => Promise<unknown>} action */
function onPress(selector, action) {
  const button = $(selector);
  button.onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await action().catch(complain);
    button.ariaDisabled = null;
  };
}

/** @param {string} route @param {object} body */
async function end(route, body) {
  isEnding = true;
  try {
    await post(route, body);
  } catch (error) {
    isEnding = false;
    throw error;
  }
}

/** @param {{ name: string }} choices */
async function save(choices) {
  await end("teach/save", choices);
  become("closed");
  announce(`Saved ${choices.name}. Agents can call it on this site from now on.`);
  revealTool(choices.name);
}

$("#teach").onclick = () => {
  become("intro");
  panel.scrollIntoView({ block: "nearest" });
};
onPress("#teaching-start", async () => {
  await post("teach", {}, { tab: shownTab()?.id ?? "" }, LOADING);
  scrollTo(0, 0);
});
onPress("#teaching-done", async () => {
  const review = await post("teach/review");
  if (stage !== "recording") return;
  become("review");
  openReview(review, save);
});
$("#teaching-more").onclick = () => become("recording");
onPress("#teaching-quit", async () => {
  if (stage === "intro") return become("closed");
  if ($("#recorded-steps").childElementCount < 2 || confirm("Discard the recorded steps?"))
    await end("teach/discard", {});
});
$("#live").addEventListener("view", () => {
  const tab = shownTab();
  $("#teach").hidden = !tab;
  $("#teaching-start", HTMLButtonElement).disabled = !tab || tab.private;
});
