// Promises for a later moment.

export const sleep = (/** @type {number} */ ms) => new Promise((done) => setTimeout(done, ms));

export const nextTask = () => scheduler.postTask(() => {});

/** The page gets this many times as long as a look at it took, before the next. */
const PAGES_SHARE = 20;

/**
 * For a look at the whole page that each of its changes asks for. It comes soon, but the less often the longer it takes.
 * @param {() => unknown} look
 */
export function sparingly(look) {
  /** @type {number | undefined} */
  let timer;
  let restsUntil = 0;
  const run = () => {
    clearTimeout(timer);
    timer = undefined;
    const began = performance.now();
    const found = look();
    restsUntil = performance.now() + (performance.now() - began) * PAGES_SHARE;
    return found;
  };
  return {
    ask: () => void (timer ??= setTimeout(run, Math.max(TIMING.churn, restsUntil - performance.now()))),
    /** Makes the look that has been asked for, if one has. */
    catchUp: () => timer && run(),
  };
}
