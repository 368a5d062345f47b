// Follows the document's tools and reports each settled difference. Bursts are folded here, so a page that keeps
// changing its tools costs the bridge a few messages a second.

import { toolForms } from "../../forms/isolated/declared.js";
import { describedForms, fieldsBeside, unannounced } from "../../forms/isolated/unlisted-fields.js";
import { emit, on } from "../../shared/channel.js";
import { nextId } from "../../shared/ids.js";
import { sleep, sparingly } from "../../shared/waiting.js";
import { context, isNative } from "./context.js";
import { define } from "./definitions.js";
import { withdrawnTools, wrappedTools } from "./registrations.js";

/** What the document offers right now. @type {Map<string, LiveTool>} */
let live = new Map();
export const liveTools = () => live;
/** What the bridge is to know: `live`, and the tools that went less than `TIMING.grace` ago. @type {Map<string, LiveTool>} */
let settled = new Map();
export const settledTools = () => settled;
/** What the bridge does know. @type {Map<string, LiveTool>} */
let reported = new Map();
/** @type {Map<string, number>} */
const missingSince = new Map();
/** How many changes to the tools have been announced, and how many of them `live` reflects. */
let changes = 0;
export const changeCount = () => changes;
let changesSeen = -1;
let lastChange = 0;
/** Counts the settled changes. */
let version = 0;
export const toolsVersion = () => version;
let versionReported = -1;
/** @type {OrdinaryTools | undefined} */
let listOrdinary;

/** From now on the page's ordinary forms are tools too. @param {OrdinaryTools} list */
export function includeOrdinaryTools(list) {
  listOrdinary = list;
}

/** The count of `changes` at the last one that the shim told of. */
let lastOwnChange = 0;
/** How many reports in a row were made without the page going quiet. */
let forcedReports = 0;
/** A call does not wait for a page that never settles. One forced report may only mean a slow machine. */
export const neverSettles = () => forcedReports >= 3;
/** @type {Promise<void> | undefined} */
let settling;
export const whenSettled = () => settling;
/** @type {Promise<void> | undefined} */
let looking;
let wakeReporter = () => {};

async function readTools() {
  const seen = changes;
  // It rejects in a frame that was not given the `tools` permission.
  const listed = (await context.getTools().catch(() => [])).filter((tool) => tool.window === window);
  emit("registrations?");
  const forms = toolForms();
  /** @type {Map<string, LiveTool>} */
  const found = new Map();
  // One past the limit, so that the bridge can tell there were too many.
  for (const handle of listed.slice(0, LIMITS.tools + 1)) {
    const { name } = handle;
    const known = live.get(name) ?? settled.get(name);
    const form = isNative && !wrappedTools().has(name) ? forms.get(name) : undefined;
    if (!form && !wrappedTools().has(name) && withdrawnTools().has(name)) continue;
    const definition = define(handle, form, fieldChanges);
    const id = known?.definition === definition ? known.id : nextId();
    found.set(name, { id, definition, handle, form, serial: wrappedTools().get(name)?.serial });
  }
  for (const [name, { form, definition, fill }] of listOrdinary?.((each) => found.has(each)) ?? []) {
    const known = live.get(name) ?? settled.get(name);
    const id = known?.definition === definition ? known.id : nextId();
    found.set(name, { id, definition, handle: { name, description: "", window }, form, ordinary: true, fill });
  }
  for (const name of settled.keys()) {
    if (found.has(name)) missingSince.delete(name);
    else if (!missingSince.has(name)) missingSince.set(name, performance.now());
  }
  live = found;
  changesSeen = seen;
}

/** Brings `live` up to date. */
async function look() {
  await looking;
  if (changesSeen !== changes) await (looking ??= readTools().finally(() => (looking = undefined)));
}

const inGrace = () => [...missingSince].filter(([, since]) => performance.now() - since < TIMING.grace);

async function settle() {
  const began = performance.now();
  let calm;
  do {
    await look();
    // A document's first tools are reported at once; the bridge holds them back until the page has loaded.
    const untilQuiet = inGrace().length ? TIMING.burst : lastChange + TIMING.burst - performance.now();
    if (version) await sleep(untilQuiet);
    const quiet = !version || performance.now() - lastChange >= TIMING.burst - 1;
    calm = quiet && changesSeen === changes && !inGrace().length;
  } while (!calm && performance.now() - began < TIMING.churn);
  commit();
  forcedReports = calm ? 0 : forcedReports + 1;
  settling = calm ? undefined : settle();
}

/** For a call that has nothing pending: its burst is over, and the tools that it withdrew are not coming back.
 * @param {string[]} withdrew */
export async function settleNow(withdrew) {
  // Chromium's events for the call's own registrations may still be coming, and would only cause a second look.
  if (changesSeen < lastOwnChange) await look();
  for (const name of withdrew) {
    if (live.get(name)?.form?.isConnected === false) live.delete(name);
    if (!live.has(name)) missingSince.set(name, -Infinity);
  }
  commit();
}

function commit() {
  const next = new Map(live);
  const spared = new Map(inGrace());
  for (const [name, tool] of settled) if (spared.has(name)) next.set(name, tool);
  for (const name of missingSince.keys()) if (!spared.has(name)) missingSince.delete(name);
  if (!version || next.size !== settled.size || [...next].some(([name, { id }]) => settled.get(name)?.id !== id)) {
    version++;
    wakeReporter();
  }
  settled = next;
}

export function watchTools() {
  const changed = () => {
    changes++;
    lastChange = performance.now();
    settling ??= settle();
  };
  context.addEventListener("toolchange", changed);
  on("toolchange", ({ added }) => {
    // On a slow machine, every look at a tool that flickers may happen to miss it.
    if (missingSince.has(added)) missingSince.set(added, performance.now());
    changed();
    lastOwnChange = changes;
  });
  changed();
}

/** Resolves with the difference from the last report, once there is one. The bridge asks again at its own pace. */
export async function nextReport() {
  if (!version || version === versionReported) await new Promise((wake) => (wakeReporter = () => wake(undefined)));
  const fresh = [...settled].filter(([name, { id }]) => reported.get(name)?.id !== id);
  const report = {
    version,
    origin: window.origin,
    gone: [...reported.keys()].filter((name) => !settled.has(name)),
    tools: fresh.map(([, { id, definition }]) => [id, JSON.parse(definition)]),
  };
  [reported, versionReported] = [settled, version];
  return JSON.stringify(report);
}

/** Resolves, with the version that the bridge has to reach, once the changes made so far have settled. */
export async function settledVersion() {
  fieldCheck.catchUp();
  await look();
  do await settling;
  while (settling && !neverSettles());
  return version;
}

/**
 * The tool of that name, waiting out the moment in which a render has removed it and not yet put it back.
 * @param {string} name
 */
export async function findTool(name) {
  fieldCheck.catchUp();
  if (changesSeen !== changes) await look();
  while (!live.has(name) && settled.has(name) && settling) {
    await sleep(TIMING.lookAgain);
    await look();
  }
  return live.get(name);
}

/** Reads the tools although no `toolchange` has come. */
export async function rereadTools() {
  changes++;
  await look();
  settling ??= settle();
}

/** @type {Promise<void> | undefined} */
let lookingAtFields;

const fieldCheck = sparingly(() => {
  const differs = (/** @type {LiveTool} */ { form }) => {
    const described = form && describedForms.get(form);
    return described && described.print !== unannounced(form, fieldsBeside(form, described.properties));
  };
  if ([...live.values()].some(differs)) lookingAtFields = rereadTools();
});
const fieldChanges = new MutationObserver(fieldCheck.ask);

/** Brings `live` up to date with the fields of declared forms. */
export async function whenFieldsRead() {
  fieldCheck.catchUp();
  await lookingAtFields;
}

/** Brings `live` up to date with the page's ordinary forms. @returns {Promise<boolean>} whether they had changed */
export async function followForms() {
  if (!listOrdinary) return false;
  const now = listOrdinary((name) => live.has(name) && !live.get(name)?.ordinary);
  const known = [...live].filter(([, { ordinary }]) => ordinary);
  const same =
    now.size === known.length &&
    known.every(
      ([name, { form, definition }]) => now.get(name)?.form === form && now.get(name)?.definition === definition,
    );
  if (!same) await rereadTools();
  return !same;
}
