// This document's part in a screenshot: hiding the frames that may not be shown, and making the picture fit.

import { attribute, everywhere, FRAMES } from "../../dom/isolated/elements.js";
import { sleep } from "../../shared/waiting.js";

/** What hides those frames, for each screenshot under way. @type {Map<string, Animation[]>} */
const hiddenFrames = new Map();

/**
 * An animation changes no markup, so the page has nothing to react to.
 * @param {string} key
 * @param {boolean[]} readable for each of `owners`
 * @param {Element[]} owners the elements of the frames that the browser knows of, in closed shadow trees too
 * @returns {Promise<number>} how many were hidden that could be seen, or -1 if the page's style keeps one in sight
 */
export async function hideFrames(key, readable, ...owners) {
  const isOwnImage = (/** @type {Element} */ each) =>
    each.matches("embed, object") &&
    !owners.includes(each) &&
    URL.parse(attribute(each, each.matches("embed") ? "src" : "data") ?? "", each.baseURI)?.origin === origin;
  const frames = [...new Set([...owners, ...everywhere(FRAMES)])].filter(
    (each) => !readable[owners.indexOf(each)] && !isOwnImage(each),
  );
  const hidden = { opacity: 0, clipPath: "inset(50%)" };
  hiddenFrames.set(
    key,
    frames.map((frame) => frame.animate([hidden, hidden], { duration: TIMING.held })),
  );
  const drawn = frames.filter((frame) => frame.checkVisibility());
  if (
    drawn
      .map((frame) => getComputedStyle(frame))
      .some(({ opacity, clipPath }) => opacity !== "0" && clipPath !== hidden.clipPath)
  )
    return -1;
  // A frame in another process is drawn at its own pace, and one that is out of sight not at all.
  const painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  if (drawn.length && window !== top) await Promise.race([painted(), sleep(TIMING.images)]);
  return drawn.length;
}

/** Whether they were hidden until now. @param {string} key */
export function showFrames(key) {
  const animations = hiddenFrames.get(key) ?? [];
  const held = animations.every(({ playState }) => playState === "running");
  for (const each of animations) each.cancel();
  hiddenFrames.delete(key);
  return held;
}

/**
 * A JPEG in base64, scaled down until it fits, or "" if nothing legible does.
 * @param {string} data
 * @param {number} side the most pixels
 * @param {number} room the most characters
 */
export async function fitPicture(data, side, room) {
  const whole = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))]));
  const longest = Math.max(whole.width, whole.height);
  if (longest <= side && data.length <= room) return data;
  for (let size = Math.min(side, longest); size >= 200; size *= 0.75) {
    const [width, height] = [whole.width, whole.height].map((each) => Math.max(1, Math.round((each * size) / longest)));
    const canvas = Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"), { width, height });
    if (!(canvas instanceof HTMLCanvasElement)) break;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.imageSmoothingQuality = "high";
    pen.drawImage(whole, 0, 0, width, height);
    const [, smaller] = canvas.toDataURL("image/jpeg", 0.7).split(",");
    if (smaller.length <= room) return smaller;
  }
  return "";
}
