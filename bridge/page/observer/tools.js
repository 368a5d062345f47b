// Runs in the bridge's isolated world, once per document. Follows the document's tools and reports each settled
// difference. Bursts are folded here, so a page that churns costs the bridge a few messages a second.

const sleep = (/** @type {number} */ ms) => new Promise((done) => setTimeout(done, ms));
const isNative = "modelContext" in document;
const context = isNative ? document.modelContext : pageContext();

/** Chromium 150 fires `toolactivated` on the window, and Chromium 156 on the model context. @type {EventTarget} */
const toolEvents = "ontoolactivated" in context ? context : window;

/** @param {ListedTool} handle @param {any} input @param {AbortSignal} signal */
function executeTool(handle, input, signal) {
  if (input[CALL_KEY]) signal.addEventListener("abort", () => emit("abort", input[CALL_KEY]));
  return context.executeTool(handle, inputFor(context.executeTool, input), { signal });
}

/** What the document offers right now. @type {Map<string, LiveTool>} */
let live = new Map();
/** What the bridge is to know: `live`, and the tools still in their grace. @type {Map<string, LiveTool>} */
let settled = new Map();
/** What the bridge does know. @type {Map<string, LiveTool>} */
let reported = new Map();
/** @type {Map<string, number>} */
const missingSince = new Map();
/** @type {string[]} */
let refusals = [];
let [changes, changesSeen, lastChange, version, versionReported, lastId] = [0, -1, 0, 0, -1, 0];
/** The count of `changes` at the last one that the shim told of. */
let lastOwnChange = 0;
/** How many reports in a row were made without the page going quiet. */
let forcedReports = 0;
/** A call does not wait for a page that never settles. One forced report may only mean a slow machine. */
const restless = () => forcedReports >= 3;
/** @type {Promise<void> | undefined} */
let settling;
/** @type {Promise<void> | undefined} */
let looking;
let wakeReporter = () => {};

/** The stand-in lives in the page's world; this is our side of it. */
function pageContext() {
  /** @type {ListedTool[]} */
  let tools = [];
  on("tools", (listed) => (tools = listed));
  return Object.assign(new EventTarget(), {
    async getTools() {
      emit("tools?");
      return tools.map((tool) => ({ ...tool, window }));
    },
    /** @param {ListedTool} tool @param {any} input @returns {Promise<string>} */
    executeTool({ name }, input) {
      queueMicrotask(() => emit("execute", { name, input })); // The browser's own does not start it at once either.
      return new Promise(() => {}); // The answer comes over the channel.
    },
  });
}

/** @type {Map<string, Pick<Registration, "serial" | "hints" | "early" | "output" | "adapted">>} */
let wrapped = new Map();
let withdrawn = new Set();
on("registrations", (answer) => {
  wrapped = new Map(answer.tools);
  withdrawn = new Set(answer.withdrawn);
  refusals = answer.refusals;
});

/**
 * Null for a schema that is too large to carry.
 * @param {object | string | null} schema
 * @param {HTMLFormElement | undefined} form
 */
function schemaText(schema, form) {
  try {
    const declared = typeof schema === "string" ? schema : JSON.stringify(schema);
    const text = form ? describeFields(form, declared) : declared;
    return text.length > LIMITS.schema ? null : text;
  } catch {
    return null; // nested deeper than the stack
  }
}

/**
 * @param {ListedTool} handle
 * @param {HTMLFormElement | undefined} form
 */
function define(handle, form) {
  const { name, title, description, inputSchema = null, annotations } = handle;
  // Chromium drops the hints that only MCP has. Where both have one, Chromium's reading holds.
  const hints = { ...wrapped.get(name)?.hints, ...annotations };
  const schema = schemaText(asDeclared(inputSchema), form);
  const output = wrapped.get(name)?.output;
  return JSON.stringify({
    name,
    title: title ?? "",
    description: description.slice(0, LIMITS.description),
    schema,
    output: output === undefined ? "null" : typeof output === "string" && output.length <= LIMITS.schema ? output : null,
    kind: form ? (attribute(form, "toolautosubmit") === null ? "manual_form" : "form") : "script",
    reads: !!form && onlyReads(form),
    fields: form ? otherFields(form, schema) : [],
    ...(wrapped.get(name)?.adapted === true && { source: "adapter" }),
    hints: Object.keys(hints).filter((hint) => hints[hint] === true).sort(),
  });
}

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
    const form = isNative && !wrapped.has(name) ? forms.get(name) : undefined;
    if (!form && !wrapped.has(name) && withdrawn.has(name)) continue;
    const definition = define(handle, form);
    const id = known?.definition === definition ? known.id : ++lastId;
    found.set(name, { id, definition, handle, form, serial: wrapped.get(name)?.serial });
  }
  for (const [name, { form, definition }] of ordinaryTools((each) => found.has(each))) {
    const known = live.get(name) ?? settled.get(name);
    const id = known?.definition === definition ? known.id : ++lastId;
    found.set(name, { id, definition, handle: { name, description: "", window }, form, ordinary: true });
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
async function settleNow(withdrew) {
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

function watchTools() {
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
async function nextReport() {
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
async function settledVersion() {
  await look();
  do await settling;
  while (settling && !restless());
  return version;
}

/** For a route that the bridge itself went to: gives it the time to register its tools, unless some have changed. */
async function whenRouted() {
  const [before, began] = [changes, performance.now()];
  while (changes === before && performance.now() - began < TIMING.route) await sleep(TIMING.burst);
  await formsRegistered();
  await followForms();
  return settledVersion();
}

/** Resolves once the page has loaded, with the version to reach and whether a tool could still come. */
async function whenLoaded() {
  const event = (/** @type {string} */ type) => new Promise((done) => addEventListener(type, done, { once: true }));
  if (document.readyState === "loading") await event("DOMContentLoaded");
  // A slow image or advertisement is not worth waiting for.
  if (document.readyState !== "complete") await Promise.race([event("load"), sleep(TIMING.images)]);
  return [await whenFormsListed(), isSecureContext && !!document.querySelector("script:not([type*=json]), iframe, form[toolname]")];
}

/**
 * The tool of that name, waiting out the moment in which a render has removed it and not yet put it back.
 * @param {string} name
 */
async function findTool(name) {
  if (changesSeen !== changes) await look();
  while (!live.has(name) && settled.has(name) && settling) {
    await sleep(TIMING.lookAgain);
    await look();
  }
  return live.get(name);
}
