// Waits until what the page shows is worth telling.

import { watchedRows } from "./long-lists.js";
import { pageTree } from "./page-tree.js";
import { everyNode } from "./shaping.js";

const MOST_ON_A_SPLASH_SCREEN = 4;

const pause = (ms = 0) => new Promise((done) => setTimeout(done, ms));

/** @param {Animation} animation */
function isBriefMove(animation) {
  const paints =
    animation instanceof CSSTransition &&
    /color|shadow|border|outline|background|fill|stroke/.test(animation.transitionProperty);
  return (
    !paints &&
    animation.playState === "running" &&
    Number(animation.effect?.getComputedTiming().endTime) <= TIMING.animation
  );
}

/** Waits for a dialog that is sliding in or fading out, since what it covers depends on where it ends. */
export async function whenStill() {
  const deadline = performance.now() + TIMING.animation;
  while (performance.now() < deadline) {
    const running = document.getAnimations().filter(isBriefMove);
    if (!running.length) return;
    await Promise.race([Promise.allSettled(running.map((each) => each.finished)), pause(deadline - performance.now())]);
    // The page's own handler for the end of one step often starts the next.
    await pause();
  }
}

/** An application goes on fetching and drawing after its document has loaded. A page that has long been quiet costs no wait. */
export async function whenStarted() {
  const entries = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  let last = Math.max(0, ...entries.map((each) => each.responseEnd));
  const note = () => (last = performance.now());
  const requests = new PerformanceObserver(note);
  requests.observe({ type: "resource" });
  const deadline = performance.now() + TIMING.restless;
  while (performance.now() < Math.min(deadline, last + TIMING.rest)) {
    const due = Math.min(deadline, last + TIMING.rest);
    await pause(due - performance.now());
    // A timer that fires late shows that the page has been at work.
    if (performance.now() > due + TIMING.churn / 5) note();
  }
  requests.disconnect();
  const isApplication = !!document.querySelector("script[src]");
  while (isApplication && performance.now() < deadline + TIMING.restless && showsNextToNothing())
    await pause(TIMING.churn);
}

function showsNextToNothing() {
  const nodes = [...everyNode(pageTree(watchedRows).nodes)];
  return (
    nodes.length <= MOST_ON_A_SPLASH_SCREEN &&
    !nodes.some(({ usable, role }) => usable || role === "iframe" || role === "heading")
  );
}
