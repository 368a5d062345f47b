// One question. It takes a yes only while the live view shows its own tab, and not in the moment after it has moved.

import { address } from "./address.js";
import { post, Refusal } from "./api.js";
import { complain, h } from "./dom.js";
import { isTyping } from "./input.js";
import { followNextSite, isShown, leadTo } from "./live.js";

const ARMING = 600;
const LINGERING = 1500;
const LINGERING_AFTER_DOUBT = 10_000;
const YES = { approval: "Approve", form: "Submit", confirm: "OK", prompt: "OK", site: "Allow once", write: "Send" };

/** @param {Omit<Answered, "by">} answer */
const fateOf = ({ yes, always, browse }) =>
  always ? "Always allowed" : browse ? "Browsing allowed" : yes ? "Approved" : "Declined";

export class Card {
  /** When it may be taken away. */
  dueAt = Infinity;
  /** @type {"open" | "answering" | "doubted" | "settled"} */
  #state = "open";
  #timer = 0;

  /** @param {Approval} question @param {boolean} named Whether to say which principal it is for. @param {() => void} onDue */
  constructor(question, named, onDue) {
    const { kind, page, principal, text } = question;
    const [isDialog, isSite] = [kind === "confirm" || kind === "prompt", kind === "site"];
    const lead = () => leadTo(principal, this.question.tab);
    this.question = question;
    this.onDue = onDue;
    this.field = kind === "prompt" && this.#answerField();
    this.values = h("pre", { tabIndex: 0 });
    this.remark = h("p", { className: "warn", role: "status" });
    this.yes = h("button", { className: "primary", onclick: () => this.#answer(true) }, YES[kind]);
    this.always = h("button", { onclick: () => this.#answer(true, true) }, question.offer);
    this.no = h("button", { onclick: () => this.#answer(false) }, isDialog ? "Cancel" : "Decline");
    this.lead = h("button", { className: "primary", onclick: lead }, isSite ? "Show its browser" : "Show its page");
    this.where = h("small", { className: "where" });
    this.fate = h("b", { role: "status" });
    this.element = h(
      "li",
      { className: "question", tabIndex: -1 },
      h("h3", {}, question.headline),
      h(
        "p",
        { className: "muted" },
        `Called by ${question.client}`,
        named && " as ",
        named && h("strong", {}, principal),
      ),
      page &&
        h(
          "button",
          { className: "page", onclick: lead },
          // The address comes first, since the page writes its own title.
          h("span", { className: "url" }, ...address(page.url)),
          page.title && h("strong", {}, page.title),
          page.framed_by && h("span", { className: "url" }, "in a frame of ", ...address(page.framed_by)),
          this.where,
        ),
      (question.values || kind === "form") && this.values,
      this.remark,
      text && (isSite ? h("p", {}, text) : h("blockquote", { title: "The page's own words" }, text)),
      this.field,
      h("div", { className: "actions" }, this.no, this.yes, question.offers && this.always, this.lead, this.fate),
    );
    this.#showValues();
    this.followView();
  }

  get isSettled() {
    return this.#state === "settled";
  }

  #answerField() {
    const { default: value, secret } = this.question;
    const type = secret ? "password" : "text";
    const field = h("input", { type, value, ariaLabel: "Your answer", autocomplete: "off" });
    // Whoever types an answer has read the question.
    field.oninput = () => (this.yes.ariaDisabled = null);
    field.onkeydown = (event) => {
      if (event.key === "Enter" && !event.repeat && !event.isComposing) this.#answer(true);
    };
    return field;
  }

  /** As in any browser, a `prompt()` takes the keyboard from the page that opened it. */
  takeKeys() {
    if (!this.field || !isTyping() || this.yes.hidden) return;
    this.field.focus();
    this.field.select();
  }

  #showValues() {
    const { values, corrected, obstacle } = this.question;
    this.values.textContent = values;
    this.values.hidden = !values;
    this.remark.hidden = !corrected;
    this.remark.textContent = obstacle
      ? `It cannot be sent yet. ${obstacle}`
      : "Changed in the page since the agent filled it.";
    this.holdOff();
  }

  holdOff() {
    // Not `disabled`, which would take the focus from someone who has just tabbed here.
    this.yes.ariaDisabled = this.always.ariaDisabled = "true";
    clearTimeout(this.#timer);
    if (this.question.obstacle) return;
    this.#timer = setTimeout(() => (this.yes.ariaDisabled = this.always.ariaDisabled = null), ARMING);
  }

  followView() {
    const beside = isShown(this.question.principal, this.question.tab);
    if (beside && this.yes.hidden) this.holdOff();
    if (beside && document.activeElement === this.lead) this.element.focus({ preventScroll: true });
    this.yes.hidden = this.always.hidden = !beside;
    this.lead.hidden = beside;
    this.where.textContent = beside ? "In the live view" : "Not the page in the live view";
    this.where.dataset.tone = beside ? "good" : "warn";
  }

  /** The server lists it. After a doubt, that comes from a new connection. @param {Approval} question */
  stillWaits(question) {
    const isRevised = question.revision !== this.question.revision;
    this.question = question;
    if (isRevised) this.#showValues();
    this.followView();
    if (this.#state !== "doubted") return;
    this.#become("open", "Your answer did not arrive.");
    this.holdOff();
  }

  /** @param {Answered | undefined} answer */
  withdraw(answer) {
    if (answer) this.#settle(`${fateOf(answer)} by ${answer.by.replace(/^console:/, "")}`);
    else if (this.#state === "doubted") this.#settle("No longer waiting. Your answer may have arrived.");
    else if (this.#state !== "settled") this.#settle("No longer waiting");
  }

  /** @param {boolean} yes @param {boolean} takesOffer */
  async #answer(yes, takesOffer = false) {
    if (this.#state !== "open" || (yes && (this.yes.ariaDisabled || this.yes.hidden))) return;
    this.element.focus({ preventScroll: true });
    this.#become("answering", "");
    const unsettled = () => this.#state !== "settled";
    const taken = takesOffer && this.question.offers;
    const answer = { yes, always: taken === "always", browse: taken === "browse" };
    const { id, revision, kind } = this.question;
    if (yes && kind === "site") followNextSite();
    try {
      await post("answer", { id, revision, ...answer, text: this.field ? this.field.value : "" });
      if (unsettled()) this.#settle(fateOf(answer));
    } catch (error) {
      if (!unsettled()) return;
      if (!(error instanceof Refusal)) return this.#become("doubted", "No reply. Finding out if your answer arrived…");
      if (error.status === 409) return this.#settle("No longer waiting");
      this.#become("open", "");
      complain(error);
    }
  }

  /** @param {string} fate */
  #settle(fate) {
    if (this.#state !== "settled") {
      const lingering = this.#state === "doubted" ? LINGERING_AFTER_DOUBT : LINGERING;
      this.dueAt = performance.now() + lingering;
      setTimeout(this.onDue, lingering + 50);
    }
    this.#become("settled", fate);
  }

  /** @param {"open" | "answering" | "doubted" | "settled"} state @param {string} words */
  #become(state, words) {
    this.#state = state;
    this.element.className = `question ${state}`;
    this.fate.textContent = words;
    this.yes.disabled = this.always.disabled = this.no.disabled = state !== "open";
  }
}
