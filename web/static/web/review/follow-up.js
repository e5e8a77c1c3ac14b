// What is offered after a miss: the question with new numbers, and then one that it builds on.

import { get, optional } from "../core/api.js";
import { announce, button, el, fill } from "../core/dom.js";
import { isRecorded } from "../core/session.js";

/**
 * @typedef {object} Step An extra question, which follows a miss.
 * @property {any} question
 * @property {number} missed The id of the question that the learner is working back to.
 * @property {boolean} practice Whether its answers are sent as practice.
 * @property {string} title
 */

export class FollowUp {
  element = el("div.follow-up");
  #latest = 0;

  /**
   * @param {number} missed
   * @param {(step: Step) => void} open
   */
  constructor(missed, open) {
    this.missed = missed;
    this.open = open;
  }

  /**
   * @param {number} question The id of the question that was just answered.
   * @param {boolean} isDone Whether that was right, and without having seen the solution.
   */
  afterAnswer(question, isDone) {
    if (!isDone) return this.offer(question);
    return question === this.missed ? this.clear() : this.offer(this.missed, { isBack: true });
  }

  /**
   * @param {number} question
   * @param {{practice?: boolean, isBack?: boolean, quietly?: boolean}} options Without `practice`,
   *   the new numbers stand in for a question that the learner gave up on without answering.
   */
  async offer(question, { practice = true, isBack = false, quietly = false } = {}) {
    const asked = ++this.#latest;
    const found = isRecorded() && (await optional(get(`review/after-miss/${question}/`)));
    if (asked !== this.#latest) return;
    const retry = found?.retry;
    const back = !isBack && found?.step_back;
    const { missed } = this;
    const offers = [
      back && {
        label: `Step back to “${back.question.lesson.title}”`,
        key: "b",
        step: { question: back.question, missed, practice: true, title: "A step back" },
      },
      retry && {
        label: isBack ? "Back to the question, with new numbers" : "Try it with new numbers",
        key: "r",
        step: { question: retry, missed, practice, title: "New numbers" },
      },
    ].filter(Boolean);
    const buttons = offers.map(({ label, key, step }) =>
      button("", label, () => this.open(step), { "data-key": key }),
    );
    fill(
      this.element,
      back && el("p.note", "It may help to practise something that this builds on."),
      buttons.length > 0 && el("div.actions", buttons),
    );
    if (offers.length && !quietly) {
      announce(`Below: ${offers.map((offer) => offer.label).join(", or ")}.`, { add: true });
    }
  }

  clear() {
    this.#latest += 1;
    this.element.replaceChildren();
  }
}
