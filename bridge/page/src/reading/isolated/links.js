// What a crawl needs of a document: its links, once it has them all.

import { attribute, everywhere } from "../../dom/isolated/elements.js";
import { sleep } from "../../shared/waiting.js";
import { formsRegistered } from "../../webmcp/isolated/loading.js";
import { changeCount, settledVersion } from "../../webmcp/isolated/tools.js";

/** A fragment is a route, unless it only scrolls to something. @param {URL} url */
function isRoute(url) {
  if (/^#[/!]/.test(url.hash)) return true;
  if (url.href.split("#")[0] !== location.href.split("#")[0] || /^(#top)?$/i.test(url.hash)) return false;
  let id = url.hash.slice(1);
  try {
    id = decodeURIComponent(id);
  } catch {
    // A stray percent sign is part of the id.
  }
  return !(document.getElementById(id) ?? document.getElementsByName(id)[0])?.checkVisibility();
}

/** @param {Element} link */
function describeLink(link) {
  const url = URL.parse(attribute(link, "href") ?? "", link.baseURI);
  if (!url || url.username || url.password || url.href.length > 2000) return [];
  if (!["http:", "https:", "file:"].includes(url.protocol)) return [];
  if (!isRoute(url)) url.hash = "";
  const parts = [link, ...[...link.querySelectorAll("*")].slice(0, 20)];
  const said = (/** @type {string[]} */ ...names) =>
    parts.flatMap((part) => names.map((name) => attribute(part, name) ?? ""));
  const line = (/** @type {(string | null | undefined)[]} */ texts) =>
    texts.join(" ").replace(/\s+/g, " ").slice(0, 1000).toWellFormed();
  const labels = (attribute(link, "aria-labelledby") ?? "")
    .split(/\s+/)
    .map((id) => document.getElementById(id)?.textContent);
  const slotted = [...link.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes({ flatten: true }));
  const texts = [link, ...slotted].map(({ textContent }) => textContent);
  // Beside a text, a picture is as likely a product's, with any name.
  const inside = texts.join("").trim() ? [] : parts.slice(1);
  const pictures = inside.map(
    (part) => attribute(part, "src") ?? attribute(part, "href") ?? attribute(part, "xlink:href") ?? "",
  );
  const icons = pictures.filter((each) => !each.startsWith("data:")).map((each) => each.split("/").at(-1));
  const asks = /confirm/i.test(attribute(link, "onclick") ?? "") ? ["confirm"] : [];
  return {
    url: url.href,
    words: line([...said("aria-label", "title", "alt"), ...labels, ...texts]),
    styles: line([...icons, ...said("id", "class", "data-icon", "data-testid")]),
    attributes: [...asks, ...link.getAttributeNames()].slice(0, 50).map((name) => line([name])),
    method: line([attribute(link, "data-turbo-method") ?? attribute(link, "data-method")]),
    rel: line([attribute(link, "rel")]),
  };
}

/** Hidden ones too, as those of a closed menu are. @param {number} most */
export const pageLinks = (most) => everywhere("a[href], area[href]").slice(0, most).flatMap(describeLink);

/** Resolves with the version to reach, once the page has stopped adding tools and links. */
export async function whenAtRest() {
  const state = () => `${changeCount()} ${everywhere("a[href]").length}`;
  const until = performance.now() + TIMING.restless;
  for (let before = ""; document.scripts.length && before !== state() && performance.now() < until; ) {
    before = state();
    await sleep(TIMING.rest);
  }
  await formsRegistered();
  return settledVersion();
}
