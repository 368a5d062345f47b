// What a page says with `alert()`. The bridge closes such a dialog at once, and no picture shows it.

import { $, h } from "./dom.js";
import { showRows } from "./timeline.js";

const MOST_SHOWN = 3;

const texts = $("#alert-texts");
/** Null until the first word of a browser, whose alerts are old ones. @type {Set<string> | null} */
let known = null;

/** @param {TabState[]} tabs @param {string} shown */
export function showAlerts(tabs, shown) {
  for (const { id, alerts } of tabs) {
    const fresh = alerts.filter((alert) => !known?.has(alert.id));
    if (fresh.length) showRows(fresh.map((alert) => ({ kind: "alert", ...alert })));
    if (known && id === shown) texts.append(...fresh.map(({ text }) => h("p", {}, text)));
  }
  while (texts.childElementCount > MOST_SHOWN) texts.firstElementChild?.remove();
  known = new Set(tabs.flatMap(({ alerts }) => alerts.map(({ id }) => id)));
}

export const dismissAlerts = () => texts.replaceChildren();

export function forgetAlerts() {
  known = null;
}

$("#dismiss").onclick = dismissAlerts;
