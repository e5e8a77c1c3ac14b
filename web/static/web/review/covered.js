// Cards that a review of another question has counted for.

import { el } from "../core/dom.js";
import { writeDay } from "../core/words.js";
import { nameQuestion } from "../progress/history.js";

/** @param {{lesson: string, key: string, due: string, covered_on: string}} card */
export function drawCovered(card) {
  const dates = `Covered ${writeDay(card.covered_on)} · due ${writeDay(card.due)}`;
  return el("li", nameQuestion(card), el("p.note", dates));
}
