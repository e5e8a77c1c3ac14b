// How far the learner has come in a run of predictions, on the server and in this browser.

import { get, getToken, optional } from "../core/api.js";
import { listAnswers } from "../core/outbox.js";

/** @param {import("./contract.js").Question & {id: number}} question */
export async function loadRunSoFar(question) {
  const stored = getToken() ? await optional(get(`runs/${question.id}/`)) : null;
  const marks = listAnswers()
    .filter((entry) => entry.mark && entry.body.variant === question.variant)
    .map((entry) => entry.mark);
  const played = [...(stored?.played ?? [])];
  let next = stored ? stored.next : question.data.next;
  while (next) {
    const first = marks.find((mark) => mark.follow_up.played.step === next.step);
    if (!first) break;
    played.push({ ...first.follow_up.played, correct: first.correct });
    next = first.follow_up.next;
  }
  if (!played.length) return stored;
  const right = played.filter((step) => step.correct).length;
  const { variant, data } = question;
  return { variant, answered: played.length, of: data.of, right, played, next };
}
