// Whether the document has adapters and what went wrong in them, as the shim tells it.

import { emit, on } from "../../shared/channel.js";

export const lacksAdapters = () => emit("adapters?");

/** @type {unknown} */
let faultsTold = [];
let faultsAreNew = true;
let wakeForFault = () => {};

/** @returns {[slot: string, line: number, message: string][]} */
export function adapterFaults() {
  emit("adapter-faults?");
  return (Array.isArray(faultsTold) ? faultsTold.slice(0, 50) : [])
    .filter(Array.isArray)
    .map(([slot, line, message]) => [String(slot), Number(line) >>> 0, String(message).slice(0, 300).toWellFormed()]);
}

/** Resolves once there may be more of them than at the last time. */
export async function nextAdapterFaults() {
  if (!faultsAreNew) await new Promise((wake) => (wakeForFault = () => wake(undefined)));
  faultsAreNew = false;
  return adapterFaults();
}

export function followAdapterFaults() {
  on("adapter-faults", (faults) => (faultsTold = faults));
  on("adapter-fault", () => {
    faultsAreNew = true;
    wakeForFault();
  });
}
