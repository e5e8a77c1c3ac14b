// The control for each kind of question. Lessons, Review, the preview and the admin all draw from
// here, so a control reaches the server and the browser's storage only through its card.

import { drawChoices } from "./choices.js";
import { drawMarked } from "./marked.js";
import { drawMatch } from "./match.js";
import { drawOrder } from "./order.js";
import { drawParts } from "./parts.js";
import { drawRun } from "./run.js";
import { drawSelfRated } from "./self-rated.js";
import { drawBoxes } from "./typed.js";

/**
 * @typedef {import("./contract.js").Card} Card
 * @typedef {import("./contract.js").Control} Control
 * @typedef {import("./contract.js").Question} Question
 */

/**
 * Kinds that are filled in and then checked. Their fields have no form or Check button of their
 * own, so several can share one. Each is given this table, in case it holds other kinds.
 * @type {import("./contract.js").FieldsByKind}
 */
const FIELDS = {
  choice: drawChoices,
  formula: drawBoxes,
  least_squares: drawBoxes,
  match: drawMatch,
  number: drawBoxes,
  order: drawOrder,
  parts: drawParts,
  text: drawBoxes,
};

/**
 * Kinds that are answered in stages of their own.
 * @type {Record<string, {draw: (card: Card) => Control, isSelfRated?: true, makesCard?: false}>}
 */
const STAGED = {
  descent: { draw: drawRun, makesCard: false },
  explain: { draw: drawSelfRated, isSelfRated: true },
  recall: { draw: drawSelfRated, isSelfRated: true },
};

/** @param {Question} question */
export const makesCard = (question) => STAGED[question.kind]?.makesCard ?? true;
/** @param {Question} question */
export const isSelfRated = (question) => STAGED[question.kind]?.isSelfRated ?? false;

/** @type {(card: Card) => Control} */
export function drawControl(card) {
  return STAGED[card.question.kind]?.draw(card) ?? drawMarked(card, drawFields(card));
}

/**
 * The inputs of a marked kind alone, for a form that isn't the usual one.
 * @param {import("./contract.js").FieldsCard} card
 */
export function drawFields(card) {
  return FIELDS[card.question.kind](card.question, card, FIELDS);
}
