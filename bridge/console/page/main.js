// Signing in, and handing each part of the server's feed to the panel that shows it.

import { forgetAlerts } from "./alerts.js";
import { Refusal, session } from "./api.js";
import { clearApprovals, revealApproval, showApprovals } from "./approvals.js";
import { $, complain, h } from "./dom.js";
import { linked, setFragment, takeToken } from "./link.js";
import { leadTo, showBrowser } from "./live.js";
import { followOpening, forgetOpening, offerOpening } from "./opening.js";
import { follow } from "./stream.js";
import { clearTimeline, showRows } from "./timeline.js";
import { showOwnTools, showResults, showTools } from "./tools.js";

const switcher = $("#principal", HTMLSelectElement);
const tokenField = $("#token", HTMLInputElement);
let feed = { stop() {}, doubt() {} };

/** @param {string} principal */
function connect(principal) {
  disconnect();
  switcher.value = session.principal = principal;
  showConnection("Connecting");
  feed = follow("events", {}, update, (error) => {
    if (!(error instanceof Refusal && error.status === 404 && session.principal)) return showConnection("Reconnecting");
    complain(`The bridge has no principal named ${session.principal}.`);
    setFragment("");
    connect("");
  });
}

function disconnect() {
  feed.stop();
  showBrowser(null);
  showTools([], {});
  showOwnTools([]);
  forgetOpening();
  clearTimeline();
}

/** @param {Update} message */
function update({ hello, browser, tools, own_tools, conversations, approvals, answered = {}, timeline, running }) {
  if (hello) greet(hello);
  if (browser) {
    showBrowser(browser);
    offerOpening(browser);
  }
  if (own_tools) showOwnTools(own_tools);
  if (tools || conversations) showTools(tools, conversations);
  if (approvals) showApprovals(approvals, answered, switcher.length > 1);
  if (timeline) {
    showRows(timeline, running);
    showResults(timeline, running);
    followOpening(timeline);
  }
  if (approvals) followLink(approvals);
}

/** @param {Approval[]} approvals */
function followLink(approvals) {
  const { principal, approval } = linked();
  if (!principal && !approval) return;
  setFragment("");
  const found = approvals.find((each) => (approval ? each.id === approval : each.principal === principal));
  if (!found) return void (approval && complain("That approval is no longer waiting."));
  leadTo(found.principal, found.tab);
  revealApproval(found.id);
}

/** @param {Hello} hello */
function greet({ operator, principal, principals }) {
  sessionStorage.setItem("principal", (session.principal = principal));
  switcher.replaceChildren(...principals.map((name) => h("option", { selected: name === principal }, name)));
  $("#switcher").hidden = principals.length < 2;
  $("#operator").textContent = operator;
  $("#sign-in").hidden = true;
  $("main").hidden = false;
  clearTimeline();
  forgetAlerts();
  showConnection("Live");
}

/** @param {"Connecting" | "Live" | "Reconnecting"} state */
function showConnection(state) {
  $("#session").hidden = false;
  $("#connection").textContent = document.body.dataset.connection = state;
}

/** @param {string} token */
function signIn(token) {
  // `fetch` throws on such a header, which would look like a server that is down.
  if (/[^\x20-\x7e]/.test(token)) return session.onRefused();
  sessionStorage.setItem("token", (session.token = token));
  connect(linked().principal || (sessionStorage.getItem("principal") ?? ""));
}

/** @param {string} reason */
function signOut(reason) {
  disconnect();
  clearApprovals();
  session.token = "";
  sessionStorage.removeItem("token");
  for (const part of ["main", "#session", "#switcher"]) $(part).hidden = true;
  $("#sign-in").hidden = false;
  $("#refused").textContent = reason;
  tokenField.focus();
}

function start() {
  const token = takeToken() ?? sessionStorage.getItem("token");
  if (token) signIn(token);
  else signOut("");
}

session.onRefused = () => signOut("That is not an operator's token. One that tabbridge made lasts until it exits.");
session.onUnanswered = () => feed.doubt();
session.switchTo = connect;
switcher.onchange = () => connect(switcher.value);
$("#sign-out").onclick = () => signOut("");
$("#sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn(tokenField.value.trim());
  tokenField.value = "";
};
addEventListener("offline", () => feed.doubt());
addEventListener("hashchange", start);
start();
