// Calls, their results and changes to the tool list, newest first.

import { post } from "./api.js";
import { Cue } from "./cue.js";
import { $, arrange, complain, h, mark } from "./dom.js";
import { gistOf, resultOf } from "./result.js";

const MOST_ROWS = 200;
/** What the record names where no operator did it. @type {Record<string, string>} */
const WHO = {
  host: "the person at the host",
  window: "a person in the approval window",
  tab: "a person in the tab",
  terminal: "the person at the terminal",
  waiver: "a waiver in the config",
  standing: "an earlier “Always allow”",
  expired: "expiry: nobody answered in time",
  nobody: "default: there was nobody to ask",
  page: "the page: its form was reset or changed",
  shutdown: "the bridge, which was shutting down",
  reload: "a change of the config, which took its token or its tool away",
};

/** In the order of their latest change. @type {Map<string, { row: Row, element: HTMLLIElement }>} */
const known = new Map();
let opened = "";
/** The rows that have come or ended since the top of the list was last in sight. @type {Set<string>} */
const unseen = new Set();
const cue = new Cue($("#new-rows"), showNewest, () => unseen.clear());
/** The first rows that the server sends are the past. */
let hasThePast = false;

export function clearTimeline() {
  known.clear();
  cue.clear();
  showRows([]);
  hasThePast = false;
}

function showNewest() {
  $("#rows").scrollTop = 0;
  $("#timeline").scrollIntoView({ block: "nearest" });
}

/** @param {Row} row */
const isRunning = (row) => row.kind === "call" && !row.outcome;

/** @param {Row[]} rows @param {string[]} [running] Another call's end was dropped before this page could hear of it. */
export function showRows(rows, running) {
  for (const row of rows) {
    const element = known.get(row.id)?.element ?? h("li", { className: row.kind });
    known.delete(row.id);
    known.set(row.id, { row, element });
    if (row.kind === "call") drawCall(element, row);
    else element.replaceChildren(h("div", { className: "line" }, clock(row), ...happening(row)));
  }
  for (const [id, { row }] of known) if (running && isRunning(row) && !running.includes(id)) known.delete(id);
  for (const { row } of [...known.values()].filter(({ row }) => !isRunning(row)).slice(0, -MOST_ROWS))
    known.delete(row.id);
  const newestFirst = [...known.values()].reverse().sort((a, b) => b.row.time - a.row.time);
  arrange(
    $("#rows"),
    newestFirst.map(({ element }) => element),
  );
  for (const { id } of hasThePast ? rows : []) unseen.add(id);
  hasThePast ||= Boolean(running);
  if (unseen.size && newestFirst.length) cue.point(newestFirst[0].element, `${unseen.size} new in the timeline`);
  const origins = new Set(newestFirst.map(({ row }) => row.kind === "call" && row.origin).filter(Boolean));
  $("#rows").classList.toggle("several-sites", origins.size > 1);
  const unended = newestFirst.filter(({ row }) => isRunning(row));
  Object.assign($("#running"), { hidden: !unended.length, textContent: `${unended.length} running` });
  $("#running").onclick = () => {
    for (const { row } of unended) openRow(row.id);
    unended.at(-1)?.element.scrollIntoView({ block: "nearest" });
  };
}

/** @param {string} id */
export const callRow = (id) => known.get(id)?.row;

/** Unfolds a call's row, now or when it comes. @param {string} id */
export function openRow(id) {
  const details = known.get(id)?.element.querySelector("details");
  if (details) details.open = true;
  else opened = id;
}

/** @param {CallRow} row */
export const statusOf = (row) => row.outcome ?? (row.waiting_for ? "waiting" : "running");

/** @param {Row} row */
const clock = (row) => h("time", {}, new Date(row.time * 1000).toLocaleTimeString([], { hourCycle: "h23" }));

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {ToolsRow | RestartRow | AlertRow} row */
function happening(row) {
  if (row.kind === "alert") return [mark("alert"), h("span", { className: "said" }, row.text)];
  if (row.kind === "restart")
    return [mark("restart"), h("span", {}, `The ${row.what} was lost, and is being reopened.`)];
  const names = [
    ...row.added.map((name) => h("code", { className: "good" }, `+${name}`)),
    ...row.removed.map((name) => h("code", { className: "muted" }, `−${name}`)),
    ...row.changed.map((name) => h("code", { className: "warn" }, `~${name}`)),
  ];
  return [mark("tools"), h("span", { className: "names" }, ...names, row.more > 0 && `and ${row.more} more`)];
}

/**
 * Keeps the row's `details` and `summary`, and so whether it is open or has the focus.
 * @param {HTMLElement} element
 * @param {CallRow} row
 */
function drawCall(element, row) {
  if (!element.firstChild) {
    element.append(h("details", { open: row.id === opened }, h("summary", { className: "line" }), h("dl")));
  }
  const given = row.arguments === "{}" ? "" : row.arguments;
  const gist = [given.slice(0, 200), row.outcome && "→", gistOf(row)].filter(Boolean).join(" ");
  element
    .querySelector("summary")
    ?.replaceChildren(
      clock(row),
      mark(statusOf(row)),
      h(
        "span",
        { className: "what" },
        h("code", {}, row.tool),
        row.origin && h("small", { className: "site" }, ` on ${row.origin.replace(/^https?:\/\//, "")}`),
        row.corrected && h("small", { className: "warn" }, " corrected"),
        " ",
        h("span", { className: "muted" }, gist),
      ),
      h("small", { className: "who" }, row.client),
      h("small", { className: "took" }, row.duration_ms === undefined ? "" : duration(row.duration_ms)),
    );
  const details = /** @type {HTMLDetailsElement} */ (element.firstChild);
  let drawn = false;
  // Only an open row fetches its images.
  const drawFacts = () => {
    if (!drawn) element.querySelector("dl")?.replaceChildren(...factsOf(row, given, (drawn = details.open)));
  };
  details.ontoggle = drawFacts;
  drawFacts();
}

/** @param {string | null | undefined} name */
const who = (name) => name && (WHO[name] ?? name);

/** @param {CallRow} row @param {string} given @param {boolean} isOpen */
function factsOf(row, given, isOpen) {
  const text = (/** @type {string | undefined} */ each) => each && h("pre", { tabIndex: 0 }, each);
  const cancel = () => post("cancel", { id: row.id }).catch(complain);
  const facts = {
    "Waiting for": row.waiting_for,
    Result: resultOf(isOpen ? row : { ...row, blocks: row.blocks?.filter((block) => "text" in block) }),
    "Asked for": text(given),
    Sent: text(row.sent),
    Requests: text(row.writes),
    Files: text(row.files),
    "Approved by": row.approved_in
      ? `${row.approved_by}, with the page's own button in the live view`
      : who(row.approved_by),
    "Declined by": who(row.declined_by),
    "Cancelled by": row.cancelled_by === "host" ? "the host, which gave up on it or left" : who(row.cancelled_by),
    Caller: row.subject ? `${row.client}, for ${row.subject}` : row.client,
    Origin: row.origin,
    "Call id": h("code", {}, row.id),
    "": !row.outcome && h("button", { onclick: cancel }, "Cancel the call"),
  };
  return Object.entries(facts).flatMap(([name, fact]) => (fact ? [h("dt", {}, name), h("dd", {}, fact)] : []));
}
