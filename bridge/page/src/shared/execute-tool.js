// Calling the browser's `executeTool` in every version of Chromium.

import { toJson } from "./json.js";

/**
 * Chromium 150 takes the arguments as JSON text and rejects an object, and Chromium 156 does the opposite. The older
 * function requires its arguments, so its `length` is 2.
 * @param {Function} executeTool the browser's own
 * @param {unknown} input
 * @param {boolean} isNative false for our stand-in, which takes an object
 */
export const inputFor = (executeTool, input, isNative) =>
  isNative && executeTool.length === 2 ? toJson(input ?? {}) : input;
