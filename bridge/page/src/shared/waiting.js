// Promises for a later moment.

export const sleep = (/** @type {number} */ ms) => new Promise((done) => setTimeout(done, ms));

export const nextTask = () => scheduler.postTask(() => {});
