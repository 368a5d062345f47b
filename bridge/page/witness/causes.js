// Runs in the page's world, before its scripts. Knows what set off the task that is running.
//
// Whatever resumes a page's code (a timer, a response, a message) is wrapped, and restores the cause that scheduled
// it. That cause then holds to the end of the task, and so across every `await`. Chromium's async stacks could tell
// the same, but they make promises 70 times slower, end at a MessageChannel, and know nothing of pending timers.

/** The page's own doing: its polling, its animations, and whatever a finished call has left running. @type {Cause} */
const PAGE = { role: "page" };

/** The calls that are being witnessed. @type {Map<string, Run>} */
const runs = new Map();
/** Undefined in a task that no wrapper began. @type {Cause | undefined} */
let current;
/** The runs that this task has touched, once its end has been scheduled. @type {Set<Run> | undefined} */
let touched;
/** The causes of the tasks whose unhandled rejections are still to be reported, oldest first. @type {(Cause | undefined)[]} */
const justEnded = [];

// Pages replace these, with fake timers or with zone.js.
const postTask = scheduler.postTask.bind(scheduler);
const [setTimer, clearTimer] = [setTimeout.bind(window), clearTimeout.bind(window)];
const [now, wallClock] = [performance.now.bind(performance), Date.now];
const { then } = Promise.prototype;

/** A task of unknown origin, such as a module's or a frame's message, is taken for the newest call's. */
function presumed() {
  const acting = [...runs.values()].filter((run) => run.acted);
  return (acting.findLast((run) => run.awaited) ?? acting.at(-1))?.guess ?? PAGE;
}

const cause = () => current ?? (runs.size ? presumed() : PAGE);
const isWitnessed = (/** @type {Cause | undefined} */ some) => !!some?.run?.open;

/** @param {Cause} next */
function enter(next) {
  if (next.run && next.run.expires < now()) next = PAGE;
  if (next === PAGE && !current && !runs.size) return;
  current = next;
  touch(next.run);
}

/** For what can also be resumed from inside another task, as a request is that a call aborts. @param {Cause} next */
function resume(next) {
  if (isWitnessed(next) || !isWitnessed(current)) enter(next);
}

/** Has the run looked at again once this task, and those that it has queued, are over. @param {Run} [run] */
function touch(run) {
  if (!touched) {
    touched = new Set();
    const began = wallClock();
    postTask(() => endTask(began), { priority: "user-blocking" });
  }
  if (!run?.open || touched.has(run)) return;
  touched.add(run);
  run.tasks++;
  if (run.quiet) review(run);
}

/** @param {number} began */
function endTask(began) {
  const concerned = touched ?? [];
  if (current?.run?.open && current.run.spans.length < 500) current.run.spans.push([began, wallClock()]);
  justEnded.push(current);
  current = touched = undefined;
  // This queues behind the report of the task's rejections, its `hashchange` and its planned navigation.
  postTask(() => {
    justEnded.shift();
    for (const run of concerned) {
      run.tasks--;
      review(run);
    }
  });
}

/**
 * Notes work that `origin` has set off, and that its call may have to wait for.
 * @param {Cause} origin
 * @param {Omit<Work, "began">} work
 * @returns {() => void} says that it is over
 */
function pending({ run }, work) {
  if (!run?.open) return () => {};
  const held = { ...work, began: now() };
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
function carried(promise, kind) {
  const origin = cause();
  const done = kind && pending(origin, { kind });
  const settle = () => (resume(origin), done?.());
  return /** @type {Promise<T>} */ (then.call(promise, (value) => (settle(), value), (error) => {
    settle();
    throw error;
  }));
}

/**
 * A proxy keeps the function's name, length and `[native code]`.
 * @param {any} holder
 * @param {string} name
 * @param {(original: Function, self: any, values: any[]) => unknown} apply
 */
function wrap(holder, name, apply) {
  if (typeof holder?.[name] === "function") holder[name] = new Proxy(holder[name], { apply });
}

/** @param {string} name of a global class @param {(made: any, values: any[]) => void} see gets each instance before the page does */
function onConstruct(name, see) {
  const original = Reflect.get(window, name);
  if (typeof original !== "function") return;
  const proxy = new Proxy(original, {
    construct(target, values, heir) {
      const made = Reflect.construct(target, values, heir);
      see(made, values);
      return made;
    },
  });
  Reflect.set(window, name, (original.prototype.constructor = proxy));
}
