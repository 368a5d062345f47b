// The live view: which tab is shown, and its pictures.

import { follow, post, session } from "./api.js";
import { $, arrange, complain, h } from "./dom.js";
import { aim, isTyping, viewport } from "./input.js";

const picture = $("#picture", HTMLImageElement);
const steering = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("[data-go], #control"));
/** @type {Map<string, HTMLButtonElement>} */
let buttons = new Map();
/** @type {BrowserState | null} */
let browser = null;
/** @type {TabState | undefined} */
let shown;
let watching = "";
let stopWatching = () => {};

/** @param {BrowserState | null} state */
export function showBrowser(state) {
  const tabs = state?.tabs ?? [];
  const popup = isTyping() && tabs.findLast(({ id, site }) => !buttons.has(id) && site === shown?.site);
  browser = state;
  // A tab that crashed comes back under another id, and a popup that closes gives way to its opener.
  show(popup || (tabs.find(({ id }) => id === shown?.id) ?? tabs.find(({ site }) => site === shown?.site) ?? tabs[0]));
}

/** @param {TabState | undefined} tab */
function show(tab) {
  shown = tab;
  const tabs = browser?.tabs ?? [];
  buttons = new Map(tabs.map((each) => [each.id, tabButton(each)]));
  arrange($("#tabs"), [...buttons.values()]);
  $("#tabs").hidden = tabs.length < 2;
  showAddress(tab?.url ?? "");
  $("#away").hidden = !tab || tab.allowed || tab.url === "about:blank";
  $("#wake").hidden = !browser?.closed || Boolean(tab);
  $("#why").textContent = whyNoPicture();
  for (const button of steering) button.disabled = !tab || tab.private;
  watch();
}

/** @param {TabState} tab */
function tabButton(tab) {
  return Object.assign(buttons.get(tab.id) ?? h("button"), {
    textContent: tab.private ? "Private tab" : tab.url.replace(/^https?:\/\//, ""),
    ariaPressed: String(tab.id === shown?.id),
    onclick: () => show(tab),
  });
}

/** The host stands out, because it says who gets the password. @param {string} url */
function showAddress(url) {
  const [, scheme = "", rest = url] = url.match(/^(https?:\/\/)(?:[^/]*@)?(.*)/s) ?? [];
  const host = scheme && rest.split("/")[0];
  $("#address").replaceChildren(scheme, h("b", {}, host), rest.slice(host.length));
  $("#address").title = url;
}

function whyNoPicture() {
  if (shown?.private) return "This tab of your own Chrome is off the allowed origins, so it is not shown.";
  if (shown || !browser) return "Waiting for a picture…";
  if (!browser.sites) return "No site is open. One opens when an agent asks for it and a person agrees.";
  if (browser.closed) return "This browser is closed. It opens when an agent needs it.";
  return browser.failure ? `There is no browser: ${browser.failure}` : "Opening the tab…";
}

function watch() {
  const target = { principal: session.principal, tab: shown && !shown.private ? shown.id : "" };
  const wanted = document.hidden ? "" : target.tab;
  // While the console is hidden, the last picture and the keyboard stay: the person is fetching a code.
  if (aim(target)) draw(null);
  if (wanted === watching) return;
  stopWatching();
  watching = wanted;
  if (wanted) stopWatching = follow("screen", target, (each) => each.jpeg && draw(each), () => draw(null));
}

/** @param {Picture | null} latest */
function draw(latest) {
  picture.hidden = !latest;
  $("#curtain").hidden = Boolean(latest);
  if (!latest) return picture.removeAttribute("src");
  picture.src = `data:image/jpeg;base64,${latest.jpeg}`;
  Object.assign(viewport, { width: latest.width, height: latest.height });
}

for (const button of steering) {
  const to = button.dataset.go;
  if (to) button.onclick = () => post("go", { to }, { tab: shown?.id ?? "" }).catch(complain);
}
$("#wake").onclick = () => post("wake").catch(complain);
document.addEventListener("visibilitychange", watch);
