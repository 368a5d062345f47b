// The tool list, and calling a tool by hand.

import { post, Unanswered } from "./api.js";
import { Cue } from "./cue.js";
import { $, arrange, complain, h, mark } from "./dom.js";
import { formFor } from "./form.js";
import { shownTab } from "./live.js";
import { resultOf } from "./result.js";
import { callRow, openRow, statusOf } from "./timeline.js";

// A page may offer thousands. The filter finds the rest.
const MOST_SHOWN = 300;
const DOUBLE_PRESS = 1000;
const LOST =
  "The bridge did not answer, so this may have run. Call again to find out: unless the bridge has restarted, that cannot run it twice.";

const filter = $("#filter", HTMLInputElement);
/** By conversation, and under "" those of the tabs that callers share. @type {Map<string, Tool[]>} */
const offered = new Map();
/** @type {Tool[]} */
let own = [];
/** Each list's items by their whole definition, so that a half-filled form lasts exactly as long as its tool.
 * @type {Map<Element, Map<string, Element>>} */
const items = new Map();
const resultCue = new Cue($("#new-result"), (result) => result.scrollIntoView({ block: "center" }));
/** Where the result of each call by hand goes. @type {Map<string, HTMLElement>} */
const outputs = new Map();
let drawnFor = "";

/** @param {Tool[] | undefined} shared @param {Record<string, Tool[] | null> | undefined} conversations */
export function showTools(shared, conversations) {
  if (shared) offered.set("", shared);
  for (const title of conversations ? offered.keys() : [])
    if (title && !Object.hasOwn(conversations ?? {}, title)) offered.delete(title);
  for (const [title, tools] of Object.entries(conversations ?? {})) if (tools) offered.set(title, tools);
  draw();
}

/** @param {Tool[]} tools */
export function showOwnTools(tools) {
  own = tools;
  draw();
}

/** Says how many of them it shows. @param {Element} list @param {Tool[]} tools */
function drawList(list, tools) {
  const [wanted, known] = [filter.value.trim().toLowerCase(), items.get(list)];
  const found = tools.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted));
  const shown = new Map();
  for (const tool of found.slice(0, MOST_SHOWN)) {
    const key = drawnFor + JSON.stringify(tool);
    shown.set(key, known?.get(key) ?? item(tool));
  }
  items.set(list, shown);
  arrange(list, [...shown.values()]);
  return shown.size;
}

function draw() {
  drawnFor = shownTab()?.conversation ?? "";
  const tools = offered.get(drawnFor) ?? [];
  const count = drawList($("#tool-list"), tools);
  $("#tool-count").textContent = count < tools.length ? `${count} of ${tools.length}` : `${tools.length}`;
  $("#tool-list").dataset.empty = tools.length ? "None of the page's tools matches." : "No page offers a tool.";
  $("#own-title").hidden = !drawList($("#own-tools"), own);
  if (![...outputs.values()].every((output) => output.isConnected)) resultCue.clear();
  for (const [id, output] of outputs) {
    if (!output.isConnected && outputs.delete(id)) openRow(id);
  }
}

/** @param {Row[]} rows @param {string[]} [running] */
export function showResults(rows, running) {
  // A call that the bridge no longer knows of must not keep its form from calling again.
  for (const [id, output] of outputs) {
    if (!output.dataset.begun || output.ariaBusy !== "true" || !running || running.includes(id)) continue;
    output.ariaBusy = "false";
    output.replaceChildren(mark("unknown"));
  }
  for (const row of rows) {
    const output = outputs.get(row.id);
    if (!output || row.kind !== "call") continue;
    output.ariaBusy = String(!row.outcome);
    output.dataset.begun = "yes";
    output.replaceChildren(
      mark(statusOf(row)),
      row.waiting_for ? h("p", {}, `Waiting for ${row.waiting_for}.`) : (resultOf(row) ?? ""),
    );
    if (output.closest("form")?.matches(":focus-within")) output.scrollIntoView({ block: "nearest" });
    else if (row.outcome && output.checkVisibility()) resultCue.point(output, "Show the result");
  }
}

/** @param {Tool} tool */
function item(tool) {
  const title = h("span", { className: "title" }, h("code", {}, tool.name), ...tool.marks.map(mark));
  const details = h("details", {}, h("summary", {}, title, h("span", { className: "about" }, tool.description)));
  details.addEventListener("toggle", () => details.append(caller(tool)), { once: true });
  details.addEventListener("toggle", () => details.open && details.scrollIntoView({ block: "nearest" }));
  return h("li", { className: "tool" }, details);
}

/** @param {Tool} tool */
function caller(tool) {
  const { fields, read } = formFor(tool.schema);
  const button = h("button", { className: "primary", disabled: tool.marks.includes("denied") }, "Call");
  const output = h("output");
  const actions = h("div", { className: "actions" }, button, h("small", {}, tool.origin));
  const form = h("form", { ariaLabel: tool.name }, ...fields, actions, output);
  let last = { given: "", at: -Infinity, key: "", lost: false };
  // A double click is one call, and so is an Enter that is held.
  button.onclick = (event) => event.detail < 2;
  form.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Enter" || !event.repeat || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const given = read();
    const again = given === last.given;
    if (again && !last.lost && (output.ariaBusy === "true" || performance.now() - last.at < DOUBLE_PRESS)) return;
    const key = again && last.lost ? last.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
    last = { given, at: performance.now(), key, lost: false };
    const [attempt, tab] = [last, drawnFor && (shownTab()?.id ?? "")];
    for (const [id, each] of outputs) if (each === output) outputs.delete(id);
    output.ariaBusy = "true";
    delete output.dataset.begun;
    output.replaceChildren(mark("running"));
    try {
      const { id } = await post("call", `{"name":${JSON.stringify(tool.name)},"key":"${key}","arguments":${given}}`, {
        tab,
      });
      // A tool that changes the page often takes itself off the list, and its form with it.
      if (!output.isConnected) return openRow(id);
      if (attempt !== last) return;
      outputs.set(id, output);
      const overtook = callRow(id);
      if (overtook) showResults([overtook]);
    } catch (error) {
      attempt.lost = error instanceof Unanswered;
      if (attempt === last) {
        output.ariaBusy = "false";
        output.replaceChildren(...(attempt.lost ? [mark("unknown"), h("p", {}, LOST)] : []));
      }
      if (!attempt.lost || !output.isConnected || attempt !== last) complain(error);
    }
  };
  return form;
}

filter.oninput = draw;
$("#live").addEventListener("view", () => drawnFor !== (shownTab()?.conversation ?? "") && draw());
