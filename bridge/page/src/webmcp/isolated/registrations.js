// What the shim last told of the page's registrations. Emitting "registrations?" brings it up to date.

import { on } from "../../shared/channel.js";

/** @type {string[]} */
let refusals = [];
export const registrationRefusals = () => refusals;

/** @type {Map<string, Pick<Registration, "serial" | "hints" | "output" | "adapted">>} */
let wrapped = new Map();
export const wrappedTools = () => wrapped;
let withdrawn = new Set();
export const withdrawnTools = () => withdrawn;

export function followRegistrations() {
  on("registrations", (answer) => {
    wrapped = new Map(answer.tools);
    withdrawn = new Set(answer.withdrawn);
    refusals = answer.refusals;
  });
}
