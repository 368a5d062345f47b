// A call's result: the page's own text and images, and the bridge's notes folded away beneath them.

import { get } from "./api.js";
import { h } from "./dom.js";

/** @param {string} id */
function image(id) {
  const figure = h("figure", { className: "muted" }, "Loading an image…");
  get("image", { id }).then(
    ({ url }) => figure.replaceChildren(h("img", { src: url, alt: "An image in the result" })),
    (error) => figure.replaceChildren(error.message),
  );
  return figure;
}

/** @param {CallRow} row */
export function resultOf({ blocks = [], notes }) {
  if (!blocks.length && !notes) return null;
  return h(
    "div",
    { className: "result" },
    ...blocks.map((block) => ("image" in block ? image(block.image) : h("pre", { tabIndex: 0 }, block.text))),
    notes &&
      h(
        "details",
        { className: "raw" },
        h("summary", {}, "Notes for the agent"),
        h("p", { className: "notes" }, notes),
      ),
  );
}

/** For one line. @param {CallRow} row */
export const gistOf = ({ blocks = [] }) =>
  blocks
    .map((block) => ("image" in block ? "an image" : block.text.slice(0, 400)))
    .join(" ")
    .replace(/\s+/g, " ")
    .slice(0, 200);
