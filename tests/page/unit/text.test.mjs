import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsIn } from "../../../bridge/page/src/calls/isolated/arguments.js";
import { isMachineToken } from "../../../bridge/page/src/forms/isolated/hidden-tokens.js";
import { isCardNumber } from "../../../bridge/page/src/reading/isolated/card-numbers.js";
import { markOf, oneLine, slug, wordsOf } from "../../../bridge/page/src/shared/text.js";

test("names in any style give the same words", () => {
  for (const name of ["userForm", "/user-form/", "USER_FORM", "Üser  förm"]) assert.equal(wordsOf(name), "user form");
});

test("a slug ends at a whole word", () => {
  assert.equal(slug("Send the quarterly report to everyone"), "send_the_quarterly");
  assert.equal(slug(null), "");
});

test("a line that is cut inside a character is still valid text", () => {
  assert.equal(oneLine(" a\n\t b "), "a b");
  assert.equal(oneLine("a😀", 2), "a\ufffd");
});

test("the rows of a long table get different marks of five characters", () => {
  const marks = Array.from({ length: 200 }, (_, n) => markOf(`/orders/${n}/delete`));
  assert.equal(new Set(marks).size, 200);
  for (const mark of marks) assert.match(mark, /^[a-z\d]{5}$/);
});

test("a card number stops being one when any digit is changed", () => {
  const card = "4111111111111111";
  assert.ok(isCardNumber(card) && isCardNumber("4111 1111-1111 1111"));
  for (let at = 0; at < card.length; at++) assert.ok(!isCardNumber(`${card.slice(0, at)}7${card.slice(at + 1)}`));
  assert.ok(!isCardNumber("0000"));
});

test("a hidden field is a token only if no person could judge its value", () => {
  const hidden = (name, value) => isMachineToken({ type: "hidden", name, value });
  assert.ok(hidden("csrfmiddlewaretoken", "x") && hidden("state", "9fQ2x7LmZ0aa81"));
  assert.ok(!hidden("state", "awaitingPayment") && !hidden("token", "12345678.50") && !hidden("annonce", "7"));
  assert.ok(!isMachineToken({ type: "text", name: "csrf", value: "x" }));
});

test("nested arguments are flattened, and a list's items go by its name", () => {
  const fields = fieldsIn({ to: { city: "Oslo" }, tags: ["a", "b"], n: 0, empty: "", long: "x".repeat(501) });
  assert.deepEqual(fields.map(String), ["n,0", "city,Oslo", "tags,a", "tags,b"]);
});
