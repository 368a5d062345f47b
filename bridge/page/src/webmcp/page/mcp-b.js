// The @mcp-b libraries step aside for a `navigator.modelContext` that they find, and their pages then miss the rest
// of what they bring. So ours hides from those that can be seen coming, and stands in for those that cannot.

import { noticeTakeover } from "./context.js";
import { currentEarlyContext, keepTwoLists, ownEarlyContext, replaceEarlyContext } from "./early-api.js";
import { adopt, adoptCurrent } from "./polyfills.js";
import { registrations } from "./registry.js";

/** A library is about to look for the API. */
let hiding = false;

/** Calls `after` for each call of a method until the running script has ended.
 * @param {any} holder @param {string} name @param {(...values: any[]) => void} after */
function spyOn(holder, name, after) {
  const original = holder[name];
  if (spies.has(original)) return;
  const listening = (/** @type {unknown[]} */ ...values) => {
    const result = original.apply(holder, values);
    after(...values);
    return result;
  };
  spies.add(listening);
  Reflect.set(holder, name, listening);
  queueMicrotask(() => holder[name] === listening && Reflect.set(holder, name, original));
}
const spies = new WeakSet();

function earlyContextOrNone() {
  noticeTakeover();
  if (hiding) {
    // A bundle installs the library and registers its tools in one script.
    spyOn(Object, "defineProperty", (holder, key) => holder === navigator && key === "modelContext" && adoptCurrent());
    return undefined;
  }
  // @mcp-b/global 1.0 gives no sign of itself but this.
  spyOn(console, "warn", (text) => {
    if (typeof text === "string" && text.startsWith("[Web Model Context]")) keepTwoLists();
  });
  return currentEarlyContext();
}

/** @param {boolean} startsLater the page has told the library to wait */
function hide(startsLater) {
  const holder = Object.hasOwn(document, "modelContext") ? document : Document.prototype;
  const modern = Object.getOwnPropertyDescriptor(holder, "modelContext");
  if (hiding || !modern?.configurable || Object.hasOwn(navigator, "modelContext")) return;
  hiding = true;
  // A release that knows `document.modelContext` builds on that, and may leave the early API to us.
  const get = () => (show(), document.modelContext);
  const show = () => {
    hiding = false;
    if (Object.getOwnPropertyDescriptor(holder, "modelContext")?.get === get)
      Object.defineProperty(holder, "modelContext", modern);
  };
  Object.defineProperty(holder, "modelContext", { get, configurable: true });
  if (!startsLater) queueMicrotask(show);
}

const noClient = async () => Promise.reject(new Error("No connected client supports this."));
const notKept = () => ({ unregister() {} });

/** @param {{name: string, arguments?: object}} call */
async function callTool({ name, arguments: input = {} }) {
  const registration = registrations.get(name);
  if (!registration) throw new Error(`Tool not found: ${name}`);
  return registration.tool.execute(input, {
    requestUserInteraction: async (/** @type {() => unknown} */ ask) => ask(),
  });
}

export function provideNavigatorContext() {
  Object.defineProperty(Navigator.prototype, "modelContext", {
    get: () => earlyContextOrNone(),
    set: (polyfill) => {
      replaceEarlyContext(polyfill);
      adopt(polyfill);
    },
    configurable: true,
  });

  // Every release since 1.2 reads one of these just before it looks.
  for (const name of ["__webModelContextOptions", "__webMCPPolyfillOptions"]) {
    /** @type {{autoInitialize?: boolean} | undefined} */
    let options;
    const get = () => (hide(options?.autoInitialize === false), options);
    if (!(name in window))
      Object.defineProperty(window, name, { get, set: (given) => (options = given), configurable: true });
  }

  const { executeTool: executeListed } = ownEarlyContext;
  Object.assign(ownEarlyContext, {
    listTools: () =>
      [...registrations].map(([name, { tool }]) => ({
        name,
        description: tool.description,
        inputSchema: tool.inputSchema,
      })),
    callTool,
    executeTool: (/** @type {unknown} */ tool, /** @type {any[]} */ ...values) =>
      typeof tool === "string" ? callTool({ name: tool, arguments: values[0] }) : executeListed(tool, ...values),
    registerResource: notKept,
    registerPrompt: notKept,
    unregisterResource() {},
    unregisterPrompt() {},
    listResources: () => [],
    listPrompts: () => [],
    createMessage: noClient,
    elicitInput: noClient,
  });
}
