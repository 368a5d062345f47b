// Knows what set off the task that is running.
//
// Whatever resumes a page's code (a timer, a response, a message) is wrapped, and restores the cause that scheduled
// it. That cause then holds to the end of the task, and so across every `await`. Chromium's async stacks could tell
// the same, but they make promises 70 times slower, end at a MessageChannel, and know nothing of pending timers.

import { emit } from "../../shared/channel.js";
import { deadlineFor } from "./deadlines.js";

/** The page's own doing: its polling, its animations, and whatever a finished call has left running. @type {Cause} */
export const PAGE = { role: "page" };

/** The calls that are being tracked. @type {Map<string, Run>} */
export const runs = new Map();
/** Undefined in a task that no wrapper began. @type {Cause | undefined} */
let current;
export const currentCause = () => (endHandledTask(), current);
/** The runs that this task has touched, once its end has been scheduled. @type {Set<Run> | undefined} */
let touched;
/** The causes of the tasks whose unhandled rejections are still to be reported, oldest first. @type {(Cause | undefined)[]} */
export const justEnded = [];
/** The tasks of one cause that have ended, and whose runs are yet to be reviewed. That waits only in a burst, where a
 * review would take longer than each task. @type {{cause: Cause | undefined, runs: Set<Run>, timer?: number} | undefined} */
let ended;
/** This many tasks, each within a millisecond of the last, are a burst. */
const BURST = 50;
let [taskBegan, lastTaskEnded, tasksInARow] = [0, 0, 0];
/** The event that this task handles, if that is what tells of the task's end. @type {Event | undefined} */
let handled;
const AHEAD_OF_THE_PAGE = /** @type {const} */ ({ priority: "user-blocking" });

// Pages replace these, with fake timers or with zone.js.
export const postTask = scheduler.postTask.bind(scheduler);
export const [setTimer, clearTimer] = [setTimeout.bind(window), clearTimeout.bind(window)];
export const [now, wallClock] = [performance.now.bind(performance), Date.now];
export const { then } = Promise.prototype;

/** A task of unknown origin, such as a module's or a frame's message, is taken for the newest call's. */
function presumed() {
  const acting = [...runs.values()].filter((run) => run.acted);
  return (acting.findLast((run) => run.awaited) ?? acting.at(-1))?.guess ?? PAGE;
}

export const cause = () => currentCause() ?? (runs.size ? presumed() : PAGE);
export const isTracked = (/** @type {Cause | undefined} */ some) => !!some?.run?.open;

/** @param {Cause} next */
export function enter(next) {
  endHandledTask();
  if (next.run && !next.run.open && next.run.expires < now()) next = PAGE;
  if (next === PAGE && !current && !runs.size) return;
  if (ended && ended.cause !== next) seeThrough();
  current = next;
  touch(next.run);
}

/**
 * For a task that does nothing but dispatch this event, and so is over when that is. In a burst, that saves scheduling
 * the task's end, which takes as long as the task itself.
 * @param {Event} event
 * @param {Cause} next
 */
export function enterToHandle(event, next) {
  endHandledTask();
  if (!touched && ended?.timer && ended.cause === next) [handled, touched, taskBegan] = [event, new Set(), wallClock()];
  enter(next);
}

function endHandledTask() {
  if (!handled || handled.eventPhase) return;
  handled = undefined;
  endTask();
}

/** For what can also be resumed from inside another task, as a request is that a call aborts. @param {Cause} next */
export function resume(next) {
  if (isTracked(next) || !isTracked(currentCause())) enter(next);
}

/** Has the run looked at again once this task, and those that it has queued, are over. @param {Run} [run] */
export function touch(run) {
  endHandledTask();
  if (!touched) {
    touched = new Set();
    taskBegan = wallClock();
    postTask(endTask, AHEAD_OF_THE_PAGE);
  }
  if (!run?.open || touched.has(run)) return;
  touched.add(run);
  run.tasks++;
  if (run.quiet) review(run);
}

function endTask() {
  const [origin, concerned, end] = [current, touched, wallClock()];
  current = touched = undefined;
  if (origin?.run?.open) noteSpan(origin.run.spans, end);
  if (ended?.cause !== origin) seeThrough();
  if (!ended) justEnded.push(origin);
  ended ??= { cause: origin, runs: new Set() };
  for (const run of concerned ?? []) ended.runs.has(run) ? run.tasks-- : ended.runs.add(run);
  tasksInARow = end - lastTaskEnded <= 1 ? tasksInARow + 1 : 0;
  lastTaskEnded = end;
  if (tasksInARow < BURST) seeThrough();
  else ended.timer ??= setTimer(() => (endHandledTask(), seeThrough()), TIMING.burst);
}

/** @param {number[][]} spans @param {number} end */
function noteSpan(spans, end) {
  const last = spans.at(-1);
  if (last && last[1] >= taskBegan) last[1] = end;
  else if (spans.length < 500) spans.push([taskBegan, end]);
}

/** Reviews the runs of the tasks that have ended, behind the report of their rejections, their `hashchange` and their
 * planned navigation. */
function seeThrough() {
  if (!ended) return;
  const { runs: concerned, timer } = ended;
  ended = undefined;
  if (timer) clearTimer(timer);
  if (handled) postTask(endTask, AHEAD_OF_THE_PAGE); // The timer would have noticed its end.
  handled = undefined;
  postTask(() => {
    justEnded.shift();
    for (const run of concerned) {
      run.tasks--;
      review(run);
    }
  });
}

const nothing = () => {};

/**
 * Notes work that `origin` has set off, and that its call may have to wait for.
 * @param {Cause} origin
 * @param {Omit<Work, "began">} work
 * @returns {() => void} says that it is over
 */
export function pending({ run }, work) {
  if (!run?.open) return nothing;
  const held = /** @type {Work} */ (work);
  held.began = now();
  run.pending.add(held);
  touch(run);
  return () => run.pending.delete(held) && touch(run);
}

/**
 * A promise like the given one, whose continuation has the cause that is running now.
 * @template T
 * @param {Promise<T>} promise
 * @param {Work["kind"]} [kind] what a call waits for meanwhile, if anything
 * @returns {Promise<T>}
 */
export function carried(promise, kind) {
  const origin = cause();
  const done = kind && pending(origin, { kind });
  const settle = () => (resume(origin), done?.());
  return /** @type {Promise<T>} */ (
    then.call(
      promise,
      (value) => (settle(), value),
      (error) => {
        settle();
        throw error;
      },
    )
  );
}

/** Puts back the cause that `currentCause()` gave earlier in this task. @param {Cause | undefined} earlier */
export function restoreCause(earlier) {
  current = earlier;
}

/** Tells the observer whether the call is quiet. @param {Run} run */
function review(run) {
  clearTimer(run.timer);
  if (!run.open) return;
  const work = [...run.pending];
  let until = run.tasks ? Infinity : 0;
  for (let n = 0; n < work.length && until < Infinity; n++) until = Math.max(until, deadlineFor(run, work[n]));
  const wait = until - now();
  run.quiet = wait <= 0;
  if (!run.quiet && wait < Infinity) run.timer = setTimer(() => review(run), wait);
  emit("state", {
    call: run.id,
    quiet: run.quiet,
    waits: !run.quiet && work.length > 0,
    postponed: work.some(({ kind, due = 0 }) => kind === "timer" && due < now() + TIMING.postponed),
    spans: run.quiet ? run.spans : [],
  });
}
