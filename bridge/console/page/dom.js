// Building the page. A string only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return /** @type {HTMLElementTagNameMap[K]} */ (element);
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [_type]
 */
export const $ = (selector, _type) => /** @type {T} */ (document.querySelector(selector));

/** @type {Record<string, string>} */
const TONES = {
  ok: "good",
  "read-only": "good",
  running: "busy",
  waiting: "warn",
  "asks first": "warn",
  unknown: "warn",
  alert: "warn",
  error: "bad",
  denied: "bad",
  declined: "bad",
};

/** @param {string} word */
export function mark(word) {
  const element = h("span", { className: "mark" }, word);
  element.dataset.tone = TONES[word] ?? "";
  return element;
}

/**
 * Makes `children` the content of `parent`. Those that stay are not moved, which would cost them the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

let toastTimer = 0;

/** @param {unknown} error */
export const complain = (error) => announce(error instanceof Error ? error.message : String(error));

/** @param {string} words */
export function announce(words) {
  $("#toast").textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), 5000);
}
