// A button that says that something is out of sight, leads there, and goes once that has been seen.

export class Cue {
  /** @type {Element | undefined} */
  #target;
  #observer = new IntersectionObserver((entries) => {
    const latest = entries.findLast(({ target }) => target === this.#target);
    if (latest?.isIntersecting) this.clear();
    else if (latest) this.button.hidden = false;
  });

  /** @param {HTMLElement} button @param {(target: Element) => void} lead @param {() => void} [onClear] */
  constructor(button, lead, onClear) {
    this.button = button;
    this.onClear = onClear;
    button.onclick = () => {
      if (this.#target) lead(this.#target);
      this.clear();
    };
  }

  /** @param {Element} target @param {string} words */
  point(target, words) {
    this.#observer.disconnect();
    this.button.textContent = words;
    this.#observer.observe((this.#target = target));
  }

  clear() {
    this.#observer.disconnect();
    this.#target = undefined;
    this.button.hidden = true;
    this.onClear?.();
  }
}
