// The queue of questions. A click must never reach a question other than the one that was read, so new ones join
// at the end, settled ones keep their place while the pointer is here, and a button that has just moved is inert.

import { Refusal, post } from "./api.js";
import { $, complain, h } from "./dom.js";

const ARMING = 600;
const LINGERING = 1500;
const YES = { approval: "Approve", form: "Submit", confirm: "OK", prompt: "OK", site: "Allow once" };

const panel = $("#approvals");
const list = $("#questions");
/** @type {Map<string, Card>} */
const cards = new Map();

class Card {
  settledAt = 0;
  #answering = false;
  #timer = 0;

  /** @param {Approval} question @param {boolean} named */
  constructor(question, named) {
    const isDialog = question.kind === "confirm" || question.kind === "prompt";
    const isSite = question.kind === "site";
    this.id = question.id;
    this.field = question.kind === "prompt" && h("input", { value: question.default, ariaLabel: "Your answer" });
    this.yes = h("button", { className: "primary", onclick: () => this.#answer(true) }, YES[question.kind]);
    this.always = h("button", { onclick: () => this.#answer(true, true) }, "Always allow");
    this.no = h("button", { onclick: () => this.#answer(false) }, isDialog ? "Cancel" : "Decline");
    this.fate = h("b", { role: "status" });
    this.element = h("li", { className: "question", tabIndex: -1 },
      h("h3", {}, question.headline),
      h("p", { className: "muted" }, `Called by ${question.client}`, named && ` as ${question.principal}`),
      question.values && h("pre", { tabIndex: 0 }, question.values),
      question.text && (isSite ? h("p", {}, question.text) : h("blockquote", { title: "The page's own words" }, question.text)),
      this.field,
      h("div", { className: "actions" }, this.no, isSite && this.always, this.yes, this.fate),
    );
    this.holdOff();
  }

  holdOff() {
    // Not `disabled`, which would take the focus from someone who has just tabbed here.
    this.yes.ariaDisabled = this.always.ariaDisabled = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.yes.ariaDisabled = this.always.ariaDisabled = null), ARMING);
  }

  withdraw() {
    if (!this.#answering && !this.settledAt) this.#settle("No longer waiting");
  }

  /** @param {boolean} yes */
  async #answer(yes, always = false) {
    if (yes && this.yes.ariaDisabled) return;
    this.element.focus({ preventScroll: true });
    this.#answering = this.yes.disabled = this.always.disabled = this.no.disabled = true;
    try {
      await post("answer", { id: this.id, yes, always, text: this.field ? this.field.value : "" });
      this.#settle(always ? "Always allowed" : yes ? "Approved" : "Declined");
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) return this.#settle("No longer waiting");
      this.#answering = this.yes.disabled = this.always.disabled = this.no.disabled = false;
      complain(error);
    }
  }

  /** @param {string} fate */
  #settle(fate) {
    this.settledAt = performance.now();
    this.fate.textContent = fate;
    this.element.classList.add("settled");
    setTimeout(sweep, LINGERING + 50);
  }
}

function sweep() {
  // After a tap, a touch screen leaves :hover on for good.
  if (panel.matches(":hover") && !matchMedia("(pointer: coarse)").matches) return;
  let shifted = false;
  for (const [id, card] of cards) {
    if (card.settledAt && performance.now() - card.settledAt >= LINGERING) {
      if (card.element === document.activeElement) $("#approvals-title").focus({ preventScroll: true });
      card.element.remove();
      shifted = cards.delete(id);
    }
  }
  if (shifted) for (const card of cards.values()) card.holdOff();
}

/** @param {Approval[]} questions @param {boolean} named Whether to say which principal each one is for. */
export function showApprovals(questions, named) {
  const waiting = new Set(questions.map(({ id }) => id));
  for (const [id, card] of cards) if (!waiting.has(id)) card.withdraw();
  for (const question of questions.filter(({ id }) => !cards.has(id))) {
    const card = new Card(question, named);
    cards.set(question.id, card);
    list.append(card.element);
  }
  panel.classList.toggle("asking", waiting.size > 0);
  $("#waiting").textContent = waiting.size ? `${waiting.size} waiting` : "";
  document.title = `${waiting.size ? `(${waiting.size}) ` : ""}tabbridge console`;
}

export function clearApprovals() {
  cards.clear();
  list.replaceChildren();
  showApprovals([], false);
}

panel.onpointerleave = () => setTimeout(sweep);
$("#skip").onclick = () => $("#approvals-title").focus();
