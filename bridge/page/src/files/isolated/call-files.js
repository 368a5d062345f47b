// Gives a call its files. The code for that is loaded only with the first file.

import { refuse } from "../../calls/isolated/state.js";

/** @typedef {{take(call: Call, order: Order): void, fill(call: Call, form: HTMLFormElement): Promise<void>}} Uploads */

/** Set once the bridge has brought a file to this document. @type {Uploads | undefined} */
let uploads;

/** @param {Uploads} given */
export function provideUploads(given) {
  uploads = given;
}

/** @param {Call} call @param {Order} order */
export function takeFiles(call, order) {
  call.files = [];
  if (uploads) uploads.take(call, order);
  else if (order.files.length) refuse(call, "replaced");
}

/** @param {Call} call @param {HTMLFormElement} form */
export const fillFiles = (call, form) => uploads?.fill(call, form);
