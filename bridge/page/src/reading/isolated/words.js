// Looks for the entries of base/words.toml in a page's text, in any script.

/** These scripts put no spaces between words, or attach endings to them. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;

/** "bulkUpdate" gives "bulk update", and "LÖSCHEN!" gives "loschen". In other scripts a mark is part of its letter.
 * @param {unknown[]} texts */
export const plainWords = (...texts) =>
  texts
    .join(" ")
    .normalize("NFKD")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/(?<=[\p{Script=Latin}\p{Script=Arabic}])\p{M}+/gu, "")
    .normalize("NFC")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();

/** @param {string} entry */
function patternOf(entry) {
  const words = plainWords(entry);
  return UNSPACED.test(words) ? words : `(?<!\\S)${words}${entry.endsWith("*") ? "\\S*" : "(?!\\S)"}`;
}

/** @type {WeakMap<string[], RegExp>} */
const patterns = new WeakMap();

/** @param {string[]} list */
function patternFor(list) {
  const pattern = patterns.get(list) ?? new RegExp(list.map(patternOf).join("|"), "gu");
  patterns.set(list, pattern);
  return pattern;
}

/** Whether one of the list's entries is in the texts. @param {string[]} list @param {unknown[]} texts */
export const says = (list, ...texts) => plainWords(...texts).search(patternFor(list)) >= 0;

/** @param {string[]} list @param {unknown} text */
export const startsWith = (list, text) => plainWords(text).search(patternFor(list)) === 0;

/** Whether the text has words, and none but the list's. @param {string[]} list @param {unknown} text */
export const saysOnly = (list, text) => says(list, text) && !plainWords(text).replace(patternFor(list), "").trim();
