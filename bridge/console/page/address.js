// A URL in which the host stands out and is never cut short, because it says who gets the password or the order.

import { h } from "./dom.js";

/** @param {string} url */
export function address(url) {
  const [, scheme = "", host = "", path = url] = url.match(/^(https?:\/\/)([^/]*)(.*)/s) ?? [];
  return [h("span", { className: "origin" }, scheme, h("b", {}, host)), h("span", { className: "path" }, path)];
}
