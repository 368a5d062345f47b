// The queue of questions. A click must never reach a question other than the one that was read, so new ones join
// at the end, a button that has just moved is inert, and settled ones keep their place while the pointer is here,
// unless a new one would come out of sight beneath them.

import { Card } from "./card.js";
import { $ } from "./dom.js";

const panel = $("#approvals");
const list = $("#questions");
/** @type {Map<string, Card>} */
const cards = new Map();

/** The first question that waits, and whose buttons are beyond the end of the list's box. */
function outOfSight() {
  const end = list.getBoundingClientRect().bottom + 1;
  return [...cards.values()].find((card) => !card.isSettled && card.element.getBoundingClientRect().bottom > end);
}

function sweep() {
  // After a tap, a touch screen leaves :hover on for good.
  if (panel.matches(":hover") && !matchMedia("(pointer: coarse)").matches) return;
  remove([...cards.values()].filter((card) => performance.now() >= card.dueAt));
}

/** @param {Card[]} settled */
function remove(settled) {
  for (const { element, question } of settled) {
    if (element === document.activeElement) $("#approvals-title").focus({ preventScroll: true });
    element.remove();
    cards.delete(question.id);
  }
  if (settled.length) holdOff();
  drawCue();
}

function drawCue() {
  const card = outOfSight();
  const isAtTop = card && card.element.getBoundingClientRect().top <= list.getBoundingClientRect().top + 1;
  Object.assign($("#more-questions"), {
    hidden: !card,
    textContent: "More below",
    onclick: () => (isAtTop ? list.scrollBy(0, 0.8 * list.clientHeight) : card && revealApproval(card.question.id)),
  });
}

function holdOff() {
  for (const card of cards.values()) card.holdOff();
}

/** On a small screen, where the queue lies over the other panels. @param {boolean} folded */
function fold(folded) {
  if (folded !== panel.classList.contains("folded")) holdOff();
  panel.classList.toggle("folded", folded);
  Object.assign($("#fold"), { textContent: folded ? "Show" : "Hide", ariaExpanded: String(!folded) });
}

/**
 * @param {Approval[]} questions
 * @param {Record<string, Answered>} answered
 * @param {boolean} named Whether to say which principal each one is for.
 */
export function showApprovals(questions, answered, named) {
  const waiting = new Set(questions.map(({ id }) => id));
  for (const [id, card] of cards) if (!waiting.has(id)) card.withdraw(answered[id]);
  for (const question of questions) {
    cards.get(question.id)?.stillWaits(question);
    if (cards.has(question.id)) continue;
    // A queue that is held at the foot of the screen grows upwards.
    if (getComputedStyle(panel).position === "sticky") holdOff();
    const card = new Card(question, named, sweep);
    const earlier = [...cards.values()];
    cards.set(question.id, card);
    list.append(card.element);
    fold(false);
    if (outOfSight() && earlier.every((each) => each.isSettled)) remove(earlier);
    card.takeKeys();
  }
  drawCue();
  panel.classList.toggle("asking", waiting.size > 0);
  $("#waiting").textContent = waiting.size ? `${waiting.size} waiting` : "";
  document.title = `${waiting.size ? `(${waiting.size}) ` : ""}tabbridge console`;
}

/** @param {string} id */
export function revealApproval(id) {
  const element = cards.get(id)?.element;
  if (!element) return;
  fold(false);
  holdOff();
  // Not `scrollIntoView`, which would also scroll the live view off a small screen.
  list.scrollTop += element.getBoundingClientRect().top - list.getBoundingClientRect().top;
  element.focus({ preventScroll: true });
}

export function clearApprovals() {
  cards.clear();
  list.replaceChildren();
  showApprovals([], {}, false);
}

$("#live").addEventListener("view", () => cards.forEach((card) => card.followView()));
list.onscroll = drawCue;
new ResizeObserver(drawCue).observe(list);
panel.onpointerleave = () => setTimeout(sweep);
$("#fold").onclick = () => fold(!panel.classList.contains("folded"));
$("#skip").onclick = () => $("#approvals-title").focus();
