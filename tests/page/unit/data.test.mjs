import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod3";
import { contentOf } from "../../../bridge/page/src/results/page/content.js";
import { describe } from "../../../bridge/page/src/shared/describe.js";
import { inputFor } from "../../../bridge/page/src/shared/execute-tool.js";
import { toJson } from "../../../bridge/page/src/shared/json.js";
import { field, readField, TooLarge } from "../../../bridge/page/src/storage/isolated/values.js";
import { asJsonSchema, parsedBy } from "../../../bridge/page/src/webmcp/page/zod.js";

globalThis.LIMITS = { items: 10, result: 1000 };
globalThis.TIMING = { partOfAResult: 1000 };

test("a page's toJSON on every array does not change our JSON", (context) => {
  Array.prototype.toJSON = () => "patched";
  context.after(() => delete Array.prototype.toJSON);
  assert.equal(toJson({ list: [1, [2]], at: new Date(0) }), '{"list":[1,[2]],"at":"1970-01-01T00:00:00.000Z"}');
});

test("whatever a page throws can be described", () => {
  const circular = {};
  circular.self = circular;
  assert.deepEqual([new Error("no"), "text", { code: 7 }].map(describe), ["no", "text", '{"code":7}']);
  assert.match(describe(circular), /cannot be shown/);
});

test("only the executeTool of Chromium 150 gets its arguments as text", () => {
  const [older, newer] = [(_tool, _input) => {}, (_tool) => {}];
  assert.equal(inputFor(older, { a: 1 }, true), '{"a":1}');
  assert.deepEqual([inputFor(newer, { a: 1 }, true), inputFor(older, { a: 1 }, false)], [{ a: 1 }, { a: 1 }]);
});

test("a result's collections and promises become plain data", async () => {
  const result = { map: new Map([["a", 1n]]), set: new Set([2]), later: Promise.resolve(3) };
  assert.equal(toJson(await contentOf(result)), '{"map":{"a":"1"},"set":[2],"later":3}');
});

test("a circular or endless result is refused with the reason", async () => {
  const circular = { inner: {} };
  circular.inner.back = circular;
  await assert.rejects(contentOf(circular), /result\.inner\.back is circular/);
  await assert.rejects(
    contentOf(
      (function* () {
        for (;;) yield 1;
      })(),
    ),
    /not ended after 10 items/,
  );
});

test("a stored value comes back from its JSON as it was", () => {
  const circular = { list: [] };
  circular.list.push(circular);
  const values = [
    { a: [1, "b", null] },
    undefined,
    -0,
    NaN,
    5n,
    new Date(7),
    /a/gi,
    new Int16Array([1, -2]),
    new Map([[{ k: 1 }, new Set([2])]]),
    circular,
  ];
  for (const value of values)
    assert.deepEqual(readField("value", JSON.parse(JSON.stringify(field("value", value, 1000)))), value);
});

test("a stored value that has no room is refused", () => {
  assert.throws(() => field("value", ["x".repeat(20)], 10), TooLarge);
});

test("a Zod shape gives a JSON Schema, its defaults and its refusals", () => {
  const shape = { city: z.string().describe("Where"), days: z.number().default(1) };
  const properties = { city: { type: "string", description: "Where" }, days: { type: "number" } };
  assert.deepEqual(asJsonSchema(shape), { type: "object", properties, required: ["city"] });
  assert.deepEqual(parsedBy(shape, { city: "Oslo" }), { city: "Oslo", days: 1 });
  assert.throws(() => parsedBy(shape, { city: 1 }), /city: Expected string/);
});
