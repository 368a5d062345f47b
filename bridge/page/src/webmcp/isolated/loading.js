// Waits for a page or a route to have registered its tools.

import { attribute } from "../../dom/isolated/elements.js";
import { sleep } from "../../shared/waiting.js";
import { isNative } from "./context.js";
import { changeCount, followForms, liveTools, rereadTools, settledVersion } from "./tools.js";

/** For a route that the bridge itself went to: gives it the time to register its tools, unless some have changed. */
export async function whenRouted() {
  const [before, began] = [changeCount(), performance.now()];
  while (changeCount() === before && performance.now() - began < TIMING.route) await sleep(TIMING.burst);
  await formsRegistered();
  await followForms();
  return settledVersion();
}

/** Resolves once the page has loaded, with the version to reach and whether a tool could still come. */
export async function whenLoaded() {
  const event = (/** @type {string} */ type) => new Promise((done) => addEventListener(type, done, { once: true }));
  if (document.readyState === "loading") await event("DOMContentLoaded");
  // A slow image or advertisement is not worth waiting for.
  if (document.readyState !== "complete") await Promise.race([event("load"), sleep(TIMING.images)]);
  return [
    await whenFormsListed(),
    isSecureContext && !!document.querySelector("script:not([type*=json]), iframe, form[toolname]"),
  ];
}

/** @type {WeakSet<Element>} */
const awaitedForms = new WeakSet();

/**
 * Chromium registers a form some time after it appears. One that it will never register is waited for only once.
 * @returns {Promise<boolean>} whether there were new ones
 */
export async function formsRegistered() {
  const forms = [...document.querySelectorAll("form[toolname][tooldescription]")].filter(
    (form) => !awaitedForms.has(form),
  );
  const pending = () => forms.some((form) => form.isConnected && !liveTools().has(attribute(form, "toolname") ?? ""));
  // Its `toolchange` comes from the browser's process, which under load is later than any timer here. The answer to
  // `getTools()` comes from there too, behind the registration.
  for (let pause = 0; isNative && forms.length; pause = pause * 2 || TIMING.lookAgain) {
    await sleep(pause);
    await rereadTools();
    if (!pending() || pause * 2 > TIMING.formRegisters) break;
  }
  for (const form of forms) awaitedForms.add(form);
  return forms.length > 0;
}

/** A page that renders after its load registers its scripts' tools at once, and its forms only later. */
export async function whenLateFormsListed() {
  await formsRegistered();
  return settledVersion();
}

/** For a page that has loaded: the version of its tools that has its forms, those in shadow trees included. */
export async function whenFormsListed() {
  await sleep(0);
  if (!(await formsRegistered()) && isNative) await rereadTools();
  else await followForms();
  return settledVersion();
}
