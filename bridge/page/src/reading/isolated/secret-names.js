// Whether a name or a label stands for a secret. It reads the lists as bridge/base/secret_names.py does.

const LONGEST = 2000;
const ONE_TIME_CODE = /^(?=.*\d)[a-z\d -]{4,12}$/i;

/** With a `value`, a name such as "code" counts too, if the value looks like a one-time code.
 * @param {string} name @param {string} [value] */
export function isSecretName(name, value = "") {
  const words = wordsIn(name.slice(0, LONGEST)).replace(pattern("harmless"), "-");
  const has = (/** @type {string} */ kind) => words.search(pattern(kind)) >= 0;
  return has("parts") || has("words") || (ONE_TIME_CODE.test(value) && has("codes"));
}

/** @param {string} text */
function wordsIn(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .toLowerCase()
    .replaceAll("ı", "i")
    .replaceAll("ł", "l");
  return plain.match(/[a-z]+|\d+|(?:(?![a-z\d])[\p{L}\p{N}])+/gu)?.join(" ") ?? "";
}

/** @type {Record<string, RegExp>} */
const patterns = {};

/** @param {string} kind */
function pattern(kind) {
  if (!patterns[kind]) {
    const source = (/** @type {string} */ piece) => wordsIn(piece).replaceAll(" ", " ?");
    const phrases = WORDS.secret[kind].map((phrase) => phrase.split("*").map(source).join("(?: \\S+){0,3} ")).join("|");
    patterns[kind] = new RegExp(kind === "parts" ? phrases : `(?<!\\S)(?:${phrases})(?!\\S)`, "g");
  }
  return patterns[kind];
}
