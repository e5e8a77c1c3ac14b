// What a homework question says about its answer. "Handed in" always means that the server has it.

import { isShowing } from "../questions/draft.js";
import { writeScore } from "./words.js";

/**
 * @typedef {import("./api.js").Answer} Answer
 * @typedef {[tone: string, words: string]} Verdict
 */

/** @type {Verdict} */
export const SENDING = ["waiting", "Sending…"];
/** @type {Verdict} */
export const WAITING = [
  "ask",
  "Not handed in yet. It is saved in this browser, and will be sent when the server can be " +
    "reached. Keep this page open: it counts from when it arrives.",
];

/**
 * @param {import("./api.js").HomeworkQuestion} question
 * @param {Answer | undefined} answer The latest that the server has.
 * @param {Pick<Answer, "variant" | "response"> | undefined} unsent A draft, or a refused answer.
 * @returns {Verdict}
 */
export function findVerdict(question, answer, unsent) {
  const [tone, mark] = answer ? describeMark(answer, question.homework.by_hand) : ["", ""];
  if (unsent && unsent.variant !== question.variant) {
    return ["ask", "Not handed in. The question has changed since you typed this, so check it."];
  }
  if (unsent && !(answer && isShowing(unsent.response, answer.response))) {
    return ["waiting", `This answer isn’t handed in.${answer ? ` Your last one: ${mark}` : ""}`];
  }
  return [tone, answer ? `${answer.late ? "Handed in late." : "Handed in."} ${mark}` : ""];
}

/** @type {(answer: Answer, isByHand: boolean) => Verdict} */
function describeMark({ correct, score, comment, marked_by_hand: isMarked }, isByHand) {
  const tone = correct ? "right" : "wrong";
  if (isByHand && !isMarked) return ["right", "Your teacher will mark it."];
  if (isByHand)
    return [tone, `Your teacher gave it ${writeScore(score)}.${comment && ` “${comment}”`}`];
  return [tone, correct ? "Right." : score ? `Partly right: ${writeScore(score)}.` : "Not right."];
}
