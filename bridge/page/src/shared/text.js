// Turns a page's text into words, lines and names.

/** "userForm" and "/user-form/" both give "user form". @param {unknown[]} texts */
export const wordsOf = (...texts) =>
  texts
    .join(" ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
export const oneLine = (/** @type {string | null | undefined} */ text, most = 100) =>
  (text ?? "").replace(/\s+/g, " ").trim().slice(0, most).toWellFormed();

/** @param {string | null | undefined} text */
export const slug = (text) => `${wordsOf(text)} `.slice(0, 25).replace(/ \S*$/, "").trim().replaceAll(" ", "_");

/** @param {string} text */
export function markOf(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36).padStart(5, "0").slice(-5);
}

/**
 * Gives a name that is taken the next free number. It counts on from the last, since thousands may want one name.
 * @param {{has(name: string): boolean}} taken
 * @param {(name: string, n: number) => string} numbered
 */
export function numbering(taken, numbered) {
  /** @type {Map<string, number>} */
  const last = new Map();
  return (/** @type {string} */ wanted) => {
    let name = wanted;
    for (let n = last.get(wanted) ?? 2; taken.has(name); last.set(wanted, n++)) name = numbered(wanted, n);
    return name;
  };
}
