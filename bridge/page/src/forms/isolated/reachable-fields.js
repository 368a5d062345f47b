// Whether a person could get to a field that is not in view.

import { attribute, drawnAncestors, HEADING, isShown, rootOf } from "../../dom/isolated/elements.js";
import { isToggle } from "./fields.js";

const FOLDED = /\b(collapsed|folded)\b/;

/** Whether a person can open this hidden part: a tab's panel, or a section that is folded away. @param {Element} part */
function canBeOpened(part) {
  if (part instanceof HTMLFormElement) return false;
  if (part.matches("[role=tabpanel], .tab-pane, [hidden=until-found]")) return true;
  const id = CSS.escape(part.id);
  const openers = id
    ? [
        ...rootOf(part).querySelectorAll(
          `[aria-controls~="${id}"], [href="#${id}"], [data-target="#${id}"], [data-bs-target="#${id}"]`,
        ),
      ]
    : [];
  if (openers.some(isShown)) return true;
  const title = part.previousElementSibling;
  if (!title || !isShown(title)) return false;
  const isMarked = [part.parentElement, part, title].some(
    (each) => each && FOLDED.test(attribute(each, "class") ?? ""),
  );
  return (
    title.matches(`${HEADING}, legend, button`) &&
    (isMarked || title.matches("[aria-expanded=false], :has([aria-expanded=false])"))
  );
}

/** Each answer costs a search of the document, and a panel may hold hundreds of fields. @type {Map<Element, boolean>} */
const judgedJustNow = new Map();

/** @param {Element} part */
function isFold(part) {
  if (!judgedJustNow.size) queueMicrotask(() => judgedJustNow.clear());
  if (!judgedJustNow.has(part)) judgedJustNow.set(part, canBeOpened(part));
  return judgedJustNow.get(part);
}

/** Styled boxes and lists hide the real control. A hidden text field is a template or a trap for robots. @param {Control} control */
export function isWithinReach(control) {
  if (isShown(control)) return true;
  const styled = isToggle(control) || control instanceof HTMLSelectElement;
  const [drawn, ...parts] = drawnAncestors(control)
    .filter((node) => node instanceof Element)
    .slice(+styled);
  const isHidden = (/** @type {Element} */ each) =>
    getComputedStyle(each).display === "none" || attribute(each, "hidden") === "until-found";
  if (!drawn || getComputedStyle(drawn).visibility !== "visible" || control.closest(".empty-form")) return false;
  return (styled || !isHidden(control)) && [drawn, ...parts].filter(isHidden).every(isFold);
}
