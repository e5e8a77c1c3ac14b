// One question of a placement. It has no hints and shows no mark, since nothing is being taught.

import { announce, button, drawError, el, fill, guard, newId } from "../core/dom.js";
import { dropDraft, keepDraft, readDraft } from "../core/drafts.js";
import { drawMeter } from "../core/meter.js";
import { drawTellUsButton, openTellUs } from "../core/tell-us.js";
import { drawFields } from "../questions/controls.js";
import { previewTyping } from "../questions/reading.js";

/**
 * @typedef {import("../questions/contract.js").Question & {
 *   id: number, prompt_html: string, lesson: {code: string, title: string}
 * }} Question
 * @typedef {object} Placement
 * @property {number} id
 * @property {string} course
 * @property {Question | null} question
 * @property {number} answered
 * @property {number} most_questions
 * @property {string[]} known
 */

/**
 * @param {Placement} placement
 * @param {Question} question
 * @param {(body: object) => Promise<void>} send Fails with a Problem if the reply wasn't taken.
 */
export function drawQuestion({ id, answered, most_questions: most }, question, send) {
  const [titleId, promptId, draftName] = [newId(), newId(), `placement.${id}`];
  const { variant, lesson } = question;
  const title = `Question ${answered + 1}`;
  const errors = el("div", { role: "alert" });
  const prompt = el("div.prompt", { id: promptId, html: question.prompt_html });
  const tell = () => openTellUs(lesson.code, [{ label: title, question: question.id }]);
  const card = el(
    "div.question",
    { role: "group", tabindex: -1, "aria-labelledby": titleId, "aria-describedby": promptId },
    el(
      "div.question-head",
      el("span.label", { id: titleId }, title),
      drawTellUsButton(tell, title),
    ),
    prompt,
  );
  const fields = drawFields({ question, prompt, previewTyping });
  const draft = readDraft(draftName);
  if (draft?.variant === variant) fields.write(draft.response);

  // One guard for both buttons, so that a second press waits for the first.
  const reply = guard(errors, async (/** @type {UIEvent} */ event) => {
    // The second click of a double one would land on the next question's button.
    if (event.detail > 1) return;
    const isAnswer = event.type === "submit";
    if (isAnswer && !fields.requireAll()) return;
    try {
      const body = isAnswer ? { response: fields.read() } : { unknown: true };
      await send({ question: question.id, variant, ...body });
      // Another tab may be a question further on.
      if (readDraft(draftName)?.variant === variant) dropDraft(draftName);
    } catch (/** @type {any} */ problem) {
      if (problem.status !== 422) throw problem;
      if (!fields.refuse(problem.errors)) fill(errors, drawError(problem));
      announce(`Not marked, and nothing is lost. ${problem.message}`);
    }
  });
  const oninput = () => keepDraft(draftName, { variant, response: fields.read() });
  const buttons = [el("button.primary", "Answer"), button("", "I haven’t learned this", reply)];
  card.append(
    el(
      "form",
      { novalidate: true, onsubmit: reply, oninput },
      fields.element,
      errors,
      el("div.actions", buttons),
    ),
  );
  return el(
    "div.sitting.lesson",
    drawMeter(answered, most),
    el("p.note", `From “${lesson.title}”`),
    card,
    el("p.note", `At most ${most} questions, and often far fewer. You can stop and come back.`),
  );
}
