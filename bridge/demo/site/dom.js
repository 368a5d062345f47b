export const money = (amount) => `$${amount}`;

/** Copy a template, and set the text of each `data-text` element from `values`. */
export function stamp(id, values = {}) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  const copy = document.importNode(template.content, true);
  for (const slot of copy.querySelectorAll("[data-text]")) slot.textContent = values[slot.getAttribute("data-text")];
  return copy;
}

/** Like `stamp`, for a template that shows a course and its picture. */
export function stampCourse(id, course, values = {}) {
  const copy = stamp(id, { ...course, price: money(course.price), ...values });
  copy.querySelector(".art").setAttribute("data-course", course.id);
  copy.querySelector("use").setAttribute("href", `art.svg#${course.id}`);
  copy.querySelector("a:not([href])")?.setAttribute("href", `#/course/${course.id}`);
  return copy;
}

export const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

export const fieldsOf = (form) => Object.fromEntries(new FormData(form));

export function toast(text, className = "") {
  const note = Object.assign(element("p", text), { className });
  document.getElementById("toast").replaceChildren(note);
  setTimeout(() => note.remove(), 4000);
}

export function complain(error) {
  if (error.name !== "AbortError") toast(error.message, "bad");
}

/** While `action` is under way, asking for it again gets the same result. */
export function oneAtATime(action) {
  let running;
  return () => (running ??= action().finally(() => (running = undefined)));
}

/** The second click of a double click would land on whatever the first one has put under the pointer. */
export function ignoreSecondClicks() {
  const ignore = (event) => {
    if (event.detail < 2 || !event.target.closest("a, button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

/** Wrap what a tool does as a listener for a person, who has no caller to throw to. */
export const byHand = (action) => async (event) => {
  event.preventDefault();
  try {
    await action();
  } catch (error) {
    complain(error);
  }
};
