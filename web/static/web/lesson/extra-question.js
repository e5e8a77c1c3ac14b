// The place under a lesson's question where the follow-ups of a miss are offered and answered.

import { el, fill } from "../core/dom.js";
import { readPageState, writePageState } from "../core/page-state.js";
import { Card } from "../questions/card.js";
import { FollowUp } from "../review/follow-up.js";

/** @typedef {import("../review/follow-up.js").Step} Step */

export class ExtraQuestion {
  #holder = el("div");

  /**
   * @param {number} missed The id of the lesson's question.
   * @param {(question: number, receipt: any) => void} onAnswer
   */
  constructor(missed, onAnswer) {
    this.onAnswer = onAnswer;
    this.stateName = `extra.${missed}`;
    this.followUp = new FollowUp(missed, (step) => this.#open(step).element.focus());
    this.element = el("div.extra", this.#holder, this.followUp.element);
    // After a reload, it comes back only to the learner who was in the middle of it.
    const step = readPageState(this.stateName);
    if (step && !this.#open(step).isUnderWay) this.#holder.replaceChildren();
  }

  get isOpen() {
    return this.#holder.hasChildNodes();
  }

  /** @param {Step} step */
  #open(step) {
    const { question, title, practice } = step;
    const place = { title, lesson: question.lesson.code, inReview: true, isExtra: true, practice };
    /** @type {Card} */
    const card = new Card(question, place, (/** @type {any} */ receipt) => {
      if (receipt && card.element.isConnected) {
        this.followUp.afterAnswer(question.id, receipt.correct && !card.hasShownSolution);
      }
      this.onAnswer(question.id, receipt);
    });
    card.onSolution = () =>
      this.followUp.offer(question.id, { practice: practice || card.isAnswered });
    this.followUp.clear();
    fill(this.#holder, card.element);
    writePageState(this.stateName, step);
    return card;
  }
}
