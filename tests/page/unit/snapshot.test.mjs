import assert from "node:assert/strict";
import { test } from "node:test";
import { fileName, iconName, markupName, tidy, tooltipIn } from "../../../bridge/page/src/snapshot/isolated/hints.js";
import { compacted, withFirst } from "../../../bridge/page/src/snapshot/isolated/shaping.js";
import { aroundOf, columnOf, placesOf } from "../../../bridge/page/src/snapshot/isolated/surroundings.js";

const node = (role, name, children = [], more = {}) => ({ role, name, children, states: [], value: "", ...more });
const button = (name) => node("button", name, [], { usable: true });
const cell = (content) => (typeof content === "string" ? node("cell", content) : node("cell", "", [content]));
const row = (...cells) => node("row", "", cells.map(cell), { isItem: true });

test("an icon is named by its class, its file or its tooltip", () => {
  assert.deepEqual(["fa fa-fw fa-trash-can", "svg octicon-gear", "close-icon", "btn fa-lg"].map(iconName), [
    "trash can",
    "gear",
    "close",
    "",
  ]);
  assert.deepEqual(["/img/zoom-in.3f2a.svg?v=2", "all.svg#zoomIn", "data:image/png,a"].map(fileName), [
    "zoom in",
    "zoom in",
    "",
  ]);
  assert.equal(markupName("css-1x2y app-main-toolbar-undo"), "main toolbar undo");
  assert.equal(tooltipIn({ "data-tooltip-delay": "slow", "data-bs-original-title": "Pause" }), "Pause");
  assert.equal(tidy("\uf00c  Yes\n"), "Yes");
});

test("a row's plain cells share its line and keep their columns", () => {
  const link = node("link", "Bakery", [], { usable: true });
  assert.deepEqual(compacted(row("May", link, "4.20", button("Remove"))), {
    name: "May | | 4.20",
    children: [link, button("Remove")],
  });
});

test("a card's line takes the text at its ends, and leaves the text between its controls", () => {
  const inside = [button("Less"), node("text", "or"), button("More")];
  const card = node("item", "", [node("text", "Tea"), ...inside, node("text", "4.20")], { isItem: true });
  assert.deepEqual(compacted(card), { name: "Tea | 4.20", children: inside });
});

test("the dialog that opened last comes first", () => {
  const nodes = [node("group", "Page", [node("dialog", "One")]), node("dialog", "Two")];
  assert.deepEqual(
    withFirst(nodes, ({ role }) => role === "dialog").map(({ name }) => name),
    ["Two", "One", "Page"],
  );
});

test("a cell has its row and its header, and an item does not say what the items inside it say", () => {
  const header = node("row", "", [node("columnheader", "Payee"), cell("")], { isItem: true });
  const places = placesOf([node("table", "", [header, row("Bakery", button("Remove"))])]);
  const payee = places.find((each) => each.node.name === "Bakery");
  assert.equal(columnOf(payee), "Payee");
  assert.deepEqual(aroundOf(payee.around[0]).cells, ["Bakery", "Remove"]);
  const item = (name, ...inner) => node("listitem", "", [node("text", name), ...inner], { isItem: true });
  assert.deepEqual(aroundOf(placesOf([item("Fruit", item("Pear"))])[0]).texts, ["Fruit"]);
});
