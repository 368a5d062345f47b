// The lines that a page has newly shown since some moment, even if they have gone again.

import { isShown, treesIn, within } from "../../dom/isolated/elements.js";
import { markOf } from "../../shared/text.js";
import { ALERT, ERROR_MESSAGE, linesIn, MESSAGE, shownEverywhere, WARNING_MESSAGE } from "./alerts.js";
import { pageText, renderedText } from "./rendered.js";

/** "Saving…", in any language. */
export const TRAILS_OFF = /^\S+( \S+){0,2} ?(…|\.\.\.)$/;
/** Looking at a change makes the browser lay the page out, so a page that keeps changing is not followed for long. */
const MOST_LOOKS = 300;
const LONGEST_TOAST = 300;
const MOST_MESSAGES = 8;
const MOST_OTHER_LINES = 8;

/** What the page last said of a form that it kept. A second refusal may come in the same words. @type {Set<string>} */
let lastQuoted = new Set();

/** A hash for each line of the page, by which another document can tell what is new in it. @param {string[]} lines */
export const marksOf = (lines) => [...new Set(lines.filter((line) => !lastQuoted.has(line)).map(markOf))];

/** @param {Element} element @returns {LineKind} */
function kindOf(element) {
  const isIn = (/** @type {string} */ selector) => Element.prototype.closest.call(element, selector);
  if (isIn(ERROR_MESSAGE)) return "error";
  return isIn(WARNING_MESSAGE) ? "warning" : isIn(ALERT) ? "alert" : isIn(MESSAGE) ? "message" : "other";
}
/** @type {LineKind[]} */
const BY_WEIGHT = ["error", "warning", "alert", "message", "other"];

export class NewText {
  /** @type {Map<string, LineKind>} */
  #seen = new Map();
  #looks = 0;
  #observer = new MutationObserver((records) => this.#look(records));
  #before;
  #repeated;
  #onMessage;

  /** @param {string[]} marks from `marksOf` @param {string[]} [lines] that they were made of
   * @param {(line: string) => void} [onMessage] */
  constructor(marks, lines = [], onMessage = undefined) {
    this.#before = new Set(marks);
    this.#repeated = new Set(lines.filter((line) => lastQuoted.has(line)));
    this.#onMessage = onMessage;
  }

  watch() {
    const changes = { childList: true, characterData: true, attributeFilter: ["class", "style", "hidden", "open"] };
    for (const tree of treesIn(document)) this.#observer.observe(tree, { ...changes, subtree: true });
  }

  stop() {
    this.#observer.disconnect();
  }

  /** @param {string} line */
  #isNew = (line) => this.#seen.has(line) || !(this.#before.has(markOf(line)) || this.#repeated.has(line));

  /** Also those that the last result quoted, since a form may be refused twice in the same words. @param {Element} element */
  linesOf = (element) => linesIn(renderedText(element)).filter((line) => !this.#before.has(markOf(line)));

  /** @param {Element} element @param {string[]} lines */
  #note(element, lines) {
    const kind = lines.length ? kindOf(element) : "other";
    for (const line of lines.filter((each) => !TRAILS_OFF.test(each))) {
      const known = this.#seen.get(line);
      if (kind !== "other" && (known ?? "other") === "other") this.#onMessage?.(line);
      if (!known || BY_WEIGHT.indexOf(kind) < BY_WEIGHT.indexOf(known)) this.#seen.set(line, kind);
    }
  }

  /** @param {MutationRecord[]} records */
  #look(records) {
    const elementOf = (/** @type {Node} */ node) => (node instanceof Element ? node : node.parentElement);
    for (const { type, target, addedNodes } of records.slice(0, 50)) {
      for (const element of [...(type === "childList" ? addedNodes : [target])].slice(0, 10).map(elementOf)) {
        if (!element?.isConnected || element.textContent?.trim() === "") continue;
        const isToast = type !== "attributes" && `${element.textContent}`.length < LONGEST_TOAST;
        const isMessage = Element.prototype.matches.call(element, MESSAGE);
        const parts = [...(isToast || isMessage ? [element] : []), ...within(element, MESSAGE).slice(0, 5)];
        for (const part of parts.filter((each) => !Element.prototype.closest.call(each, "button, option"))) {
          if (++this.#looks > MOST_LOOKS) return this.stop();
          const lines = isShown(part) ? this.linesOf(part) : [];
          this.#note(part, type === "attributes" ? lines.filter(this.#isNew) : lines);
        }
      }
    }
  }

  /** @param {boolean} withRepeats whether an alert counts that the last result quoted, and that still stands */
  read(withRepeats) {
    const [text, shown] = [linesIn(pageText()), shownEverywhere(MESSAGE).slice(0, 200)];
    for (const element of shown) {
      const lines = this.linesOf(element);
      this.#note(element, withRepeats && kindOf(element) !== "message" ? lines : lines.filter(this.#isNew));
    }
    const seenAs = (/** @type {LineKind} */ kind) =>
      [...this.#seen.keys()].filter((line) => this.#seen.get(line) === kind);
    const [errors, warnings, alerts, messages, others] = BY_WEIGHT.map(seenAs);
    const [lines, now] = [text.filter(this.#isNew), text.join("\n")];
    // A part of a line that is still there, such as a count, is no message that has gone.
    const gone = others.filter((line) => !now.includes(line));
    const marked = [...errors, ...warnings, ...alerts, ...messages];
    const rest = [...new Set([...lines, ...gone])].filter((line) => !marked.includes(line));
    const quoted = [...marked.slice(0, MOST_MESSAGES), ...(rest.length <= MOST_OTHER_LINES ? rest : [])];
    const marks = new Set(text.map(markOf));
    return {
      lines,
      quoted,
      hasAlert: errors.length + warnings.length + alerts.length > 0,
      hasError: errors.length > 0,
      hasWarning: warnings.length > 0,
      hasLostLines: [...this.#before].some((mark) => !marks.has(mark)),
    };
  }
}

/** @param {string[]} lines */
export function noteQuoted(lines) {
  lastQuoted = new Set(lines);
}
