import assert from "node:assert/strict";
import { test } from "node:test";
import { deadlineFor } from "../../../bridge/page/src/tracking/page/deadlines.js";

globalThis.TIMING = { followUp: 10, sendsLater: 100, sideRequest: 30, routeData: 70 };
globalThis.location = { href: "/here" };

const running = { since: 1000, acted: true, url: "/here" };
const answered = { ...running, decided: true };
const timer = (due) => ({ kind: "timer", began: 1000, due });

test("a write is waited for even after the answer", () => {
  assert.equal(deadlineFor(answered, { kind: "write", began: 9000 }), Infinity);
});

test("a write that the gate may be holding is waited for only once it has been released", () => {
  const write = { kind: "write", began: 1000, mayBeHeld: true };
  assert.equal(deadlineFor({ since: 1000 }, write), 0);
  assert.equal(deadlineFor({ since: 1000, writesReleased: true }, write), Infinity);
});

test("a timer that may send something is waited for, but after the answer only a short one", () => {
  assert.deepEqual(
    [1100, 1101].map((due) => deadlineFor(running, timer(due))),
    [Infinity, 0],
  );
  assert.deepEqual(
    [1010, 1011].map((due) => deadlineFor(answered, timer(due))),
    [Infinity, 0],
  );
});

test("a read after the answer gets a limited time, and longer on a new route", () => {
  const read = { kind: "read", began: 1005 };
  assert.equal(deadlineFor(running, read), Infinity);
  assert.equal(deadlineFor(answered, read), 1035);
  assert.equal(deadlineFor({ ...answered, url: "/before" }, read), 1075);
  assert.equal(deadlineFor(answered, { ...read, began: 1011 }), 0);
});

test("after a refusal, a timer that may be the next try is waited for", () => {
  const write = (ending) => ({ central: true, request: { writes: true }, ending });
  const [refused, saved] = [write({ status: 429 }), write({ status: 201 })];
  assert.equal(deadlineFor({ ...answered, exchanges: [refused] }, timer(1100)), Infinity);
  assert.equal(deadlineFor({ ...answered, exchanges: [refused, saved] }, timer(1100)), 0);
});
