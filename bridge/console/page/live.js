// The live view: which tab is shown, and its pictures.

import { address } from "./address.js";
import { dismissAlerts, showAlerts } from "./alerts.js";
import { post, session, Unanswered } from "./api.js";
import { $, arrange, complain, h } from "./dom.js";
import { aim, isTyping, viewport } from "./input.js";
import { follow } from "./stream.js";
import "./touch.js";
import { fit } from "./zoom.js";

// A page may take longer to load, and the picture then tells. Waiting for it would hold one of the six connections.
const STEERING = 3000;

const picture = $("#picture", HTMLImageElement);
const steering = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("[data-go], #control, #zoom"));
/** @type {Map<string, HTMLButtonElement>} */
let buttons = new Map();
/** @type {BrowserState | null} */
let browser = null;
/** @type {TabState | undefined} */
let shown;
/** The tab to show once its principal's browser is known. */
let wantedTab = "";
/** The site to show once it has a tab. @type {Place | undefined} */
let wantedSite;
let followsNextSite = false;
let watching = "";
let pictures = { stop() {} };

/** With no `tab`, whether that principal's browser is. @param {string} principal @param {string} tab */
export const isShown = (principal, tab) =>
  Boolean(browser) && principal === session.principal && (!tab || tab === shown?.id);

export const shownTab = () => shown;

/** @param {Place} one @param {Place | undefined} other */
const isSameSite = (one, other) => one.conversation === other?.conversation && one.site === other?.site;

/** @param {TabState} tab */
const isOfShownSite = (tab) => isSameSite(tab, shown);

/** The operator has asked for a site, or allowed one, so the view moves to it whichever conversation it opens in. */
export function followNextSite() {
  followsNextSite = true;
}

/** @param {string} origin */
export function leadToSite(origin) {
  const tab = browser?.tabs.find((each) => !each.conversation && each.origin === origin);
  followsNextSite &&= !tab;
  if (tab && !isOfShownSite(tab)) show(tab);
}

/** Someone else's yes moves the view only within its conversation. @param {BrowserState | null} state */
function noteOpenedSite(state) {
  const opened = state?.opened.findLast((site) => browser?.opened.every((known) => !isSameSite(site, known)));
  const follows = opened && (followsNextSite || opened.conversation === shown?.conversation);
  if (follows) [wantedSite, followsNextSite] = [opened, false];
  // Keys that were meant for one site must not reach another.
  if (!state || isTyping()) wantedSite = undefined;
}

/** @param {string} principal @param {string} tab */
export function leadTo(principal, tab) {
  wantedTab = tab;
  if (principal === session.principal) showBrowser(browser);
  else session.switchTo(principal);
  scrollTo(0, 0);
}

/** @param {BrowserState | null} state */
export function showBrowser(state) {
  const tabs = state?.tabs ?? [];
  const popup = isTyping() && tabs.findLast((tab) => !buttons.has(tab.id) && isOfShownSite(tab));
  noteOpenedSite(state);
  const wanted = tabs.find(({ id }) => id === wantedTab) ?? tabs.find((tab) => isSameSite(tab, wantedSite));
  if (wanted) wantedSite = undefined;
  browser = state;
  if (state) wantedTab = "";
  // A tab that crashed comes back under another id, and a popup that closes gives way to its opener.
  show(wanted || popup || (tabs.find(({ id }) => id === shown?.id) ?? tabs.find(isOfShownSite) ?? tabs[0]));
  if (state) showAlerts(tabs, shown?.id ?? "");
}

/** @param {TabState | undefined} tab */
function show(tab) {
  // What one page has said must not pass for the words of another.
  if (tab?.id !== shown?.id || tab?.url.split("/")[2] !== shown?.url.split("/")[2]) dismissAlerts();
  shown = tab;
  const tabs = browser?.tabs ?? [];
  buttons = new Map(tabs.map((each) => [each.id, tabButton(each)]));
  arrange($("#tabs"), [...buttons.values()]);
  $("#tabs").hidden = tabs.length < 2 && !tab?.conversation;
  $("#address").replaceChildren(...address(($("#address").title = tab?.url ?? "")));
  $("#away").hidden = !tab || tab.allowed || tab.url === "about:blank";
  $("#wake").hidden = !browser?.closed || !browser.sites || Boolean(tab);
  $("#why").textContent = whyNoPicture();
  for (const button of steering) button.disabled = !tab || tab.private;
  watch();
  $("#live").dispatchEvent(new Event("view"));
}

/** @param {TabState} tab */
function tabButton(tab) {
  return Object.assign(buttons.get(tab.id) ?? h("button"), {
    textContent: tab.private
      ? "Private tab"
      : (tab.conversation && `${tab.conversation}: `) + tab.url.replace(/^https?:\/\//, ""),
    ariaPressed: String(tab.id === shown?.id),
    onclick: () => show(tab),
  });
}

function whyNoPicture() {
  if (shown?.private) return "This tab of your own Chrome is off the allowed origins, so it is not shown.";
  if (shown || !browser) return "Waiting for a picture…";
  if (!browser.sites) return "No site is open. Open one above, for example to sign in before an agent needs it.";
  if (browser.closed) return "This browser is closed. It opens when an agent needs it.";
  return browser.failure ? `There is no browser: ${browser.failure}` : "Opening the tab…";
}

function watch() {
  const target = { principal: session.principal, tab: shown && !shown.private ? shown.id : "" };
  const wanted = document.hidden ? "" : target.tab;
  // While the console is hidden, the last picture and the keyboard stay: the person is fetching a code.
  if (aim(target)) {
    draw(null);
    fit();
  }
  if (wanted === watching) return;
  pictures.stop();
  watching = wanted;
  if (wanted)
    pictures = follow(
      "screen",
      target,
      (each) => each.jpeg && draw(each),
      () => draw(null),
    );
}

/** @param {Picture | null} latest */
function draw(latest) {
  picture.hidden = !latest;
  $("#curtain").hidden = Boolean(latest);
  if (!latest) return picture.removeAttribute("src");
  picture.src = `data:image/jpeg;base64,${latest.jpeg}`;
  Object.assign(viewport, { width: latest.width, height: latest.height });
  $("#stage").style.setProperty("--ratio", String(latest.width / latest.height));
  $("#stage").style.setProperty("--width", `${latest.width}px`);
}

/** @param {unknown} error */
const unlessSlow = (error) => (error instanceof Unanswered && error.timedOut) || complain(error);

for (const button of steering) {
  const to = button.dataset.go;
  if (to) button.onclick = () => post("go", { to }, { tab: shown?.id ?? "" }, STEERING).catch(unlessSlow);
}
$("#wake").onclick = () => post("wake").catch(complain);
document.addEventListener("visibilitychange", watch);
