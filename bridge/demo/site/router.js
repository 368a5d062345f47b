import { complain } from "./dom.js";
import { formsRegistered } from "./tools.js";

const main = document.querySelector("main");
let mount;
let shown = { hash: "", leave: new AbortController(), ready: Promise.resolve() };

const currentHash = () => (location.hash.length > 1 ? location.hash : "#/");

/** Names this entry of the history, so that a view can put back what it held when Back or Forward leads to it. */
export function entryKey() {
  if (!history.state) history.replaceState(String(Math.random()), "");
  return history.state;
}

/** Build the current view afresh. Resolves once its tools are registered. */
export function redraw() {
  const hash = currentHash();
  const leave = new AbortController();
  shown.leave.abort();
  main.replaceChildren();
  // Focus would otherwise be lost with the old view. The first view leaves it at the top of the page.
  if (shown.hash) main.focus({ preventScroll: true });
  scrollTo(0, 0);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
  }
  shown = { hash, leave, ready: mount(hash, main, leave.signal).then(formsRegistered) };
  // A view that failed to load must not count as shown, or going there again would not retry.
  shown.ready.catch(() => leave.abort());
  return shown.ready;
}

// Redrawing the view that is already shown would cancel a form call that waits in it.
const sync = () => (shown.hash === currentHash() && !shown.leave.signal.aborted ? shown.ready : redraw());

/** Go to a view. Resolves once its tools are registered, which waiting for `hashchange` could not promise. */
export function go(hash) {
  if (hash !== currentHash()) history.pushState(null, "", hash);
  return sync();
}

/** @param {(hash: string, root: HTMLElement, signal: AbortSignal) => Promise<void>} mountView */
export function start(mountView) {
  mount = mountView;
  addEventListener("hashchange", () => sync().catch(complain));
  sync().catch(complain);
}
