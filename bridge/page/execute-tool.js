// Calling the browser's `executeTool` in every version of Chromium.

/**
 * Chromium 150 takes the arguments as JSON text and rejects an object, and Chromium 156 does the opposite. The older
 * function requires its arguments, so its `length` is 2.
 * @param {Function} executeTool the browser's own
 * @param {unknown} input
 */
const inputFor = (executeTool, input) => (isNative && executeTool.length === 2 ? toJson(input ?? {}) : input);
