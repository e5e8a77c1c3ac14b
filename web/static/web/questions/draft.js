// A question's unsent response. It works for any control that can read and restore its response.

import { dropDraft, keepDraft, readDraft } from "../core/drafts.js";

/** @typedef {Record<string, unknown>} Response */

export class QuestionDraft {
  /**
   * @param {{id: number, variant: string}} question
   * @param {{inReview: boolean, isExtra?: boolean, fitsAnyVariant: boolean}} options
   */
  constructor(question, { inReview, isExtra = false, fitsAnyVariant }) {
    // The lesson, Review and practice ask with different numbers, so each has a draft of its own.
    const place = inReview ? "review" : "lesson";
    this.name = `${isExtra ? "practice" : place}.${question.id}`;
    this.variant = question.variant;
    this.fitsAnyVariant = fitsAnyVariant;
  }

  /** @returns {Response | null} */
  read() {
    const draft = readDraft(this.name);
    return draft && (this.fitsAnyVariant || draft.variant === this.variant) ? draft.response : null;
  }

  /** @param {Response} response */
  keep(response) {
    if (isBlank(response)) this.drop();
    else keepDraft(this.name, { variant: this.variant, response });
  }

  /** The outbox holds the response from now on. */
  handOver() {
    dropDraft(this.name, { stillOnScreen: true });
  }

  drop() {
    dropDraft(this.name);
  }
}

/**
 * Whether a control that holds `shown` is showing `response`. A response may have more parts, such
 * as a rating, which is a press of a button and stays in no box.
 * @param {Response} shown
 * @param {Response} response
 */
export function isShowing(shown, response) {
  return Object.keys(shown).every(
    (part) => JSON.stringify(shown[part]) === JSON.stringify(response[part]),
  );
}

/** @type {(value: unknown) => boolean} */
function isBlank(value) {
  return value && typeof value === "object" ? Object.values(value).every(isBlank) : value === "";
}
