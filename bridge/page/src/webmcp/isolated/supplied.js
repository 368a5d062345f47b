// Which of our additions the page relies on.

import { emit, on } from "../../shared/channel.js";

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)\.?$/;
/** What the shim last told. @type {unknown[]} */
let told = [];

export function followSupplied() {
  on("supplied!", (names) => (told = [...names]));
}

export function suppliedFeatures() {
  emit("supplied?");
  const isMadeSecure = isSecureContext && location.protocol === "http:" && !LOOPBACK.test(location.hostname);
  return [...told.slice(0, 60).map((name) => `${name}`.slice(0, 40)), ...(isMadeSecure ? ["secure_origin"] : [])];
}
