// Opening a site by hand. It is a call of `webmcp_open` like any other, so policy and the question apply.

import { post } from "./api.js";
import { $, complain } from "./dom.js";
import { followNextSite, leadToSite } from "./live.js";
import { gistOf } from "./result.js";
import { callRow } from "./timeline.js";

const form = $("#opening", HTMLFormElement);
const field = $("#site", HTMLInputElement);
const toggle = $("#new-site");
const progress = $("#opening-state");
let [mayOpen, hasNoSite, isWanted] = [false, false, false];
let callId = "";

function draw() {
  form.hidden = !mayOpen || !(isWanted || hasNoSite);
  toggle.hidden = !mayOpen;
  $("#live .bar").hidden = mayOpen && hasNoSite;
  toggle.ariaExpanded = String(!form.hidden);
}

/** @param {BrowserState} browser */
export function offerOpening({ opens_sites, sites }) {
  [mayOpen, hasNoSite] = [opens_sites, !sites];
  draw();
}

/** @param {Row[]} rows */
export function followOpening(rows) {
  const row = rows.find(({ id }) => id === callId);
  if (row?.kind !== "call") return;
  progress.className = row.outcome ? "bad" : "muted";
  if (!row.outcome) return progress.replaceChildren(row.waiting_for ? "Answer under Approvals." : "Opening…");
  progress.textContent = row.outcome === "ok" ? "" : row.outcome === "declined" ? "Not opened." : gistOf(row);
  [callId, isWanted] = ["", row.outcome !== "ok"];
  if (row.outcome === "ok") {
    field.value = "";
    leadToSite(row.origin ?? "");
  }
  draw();
}

export function forgetOpening() {
  [mayOpen, isWanted, callId] = [false, false, ""];
  progress.replaceChildren();
  draw();
}

toggle.onclick = () => {
  isWanted = !isWanted;
  draw();
  field.focus();
};
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (callId) return;
  [callId, isWanted] = ["not known yet", true];
  followNextSite();
  try {
    ({ id: callId } = await post("call", { name: "webmcp_open", arguments: { url: field.value } }));
    const overtook = callRow(callId);
    if (overtook) followOpening([overtook]);
  } catch (error) {
    callId = "";
    complain(error);
  }
});
