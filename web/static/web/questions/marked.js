// The form of a question that the server marks.

import { announce, button, drawError, el, fill, find, guard } from "../core/dom.js";
import { percent } from "../core/words.js";

export function drawMarked(card, fields) {
  const verdict = el("p.verdict", { tabindex: -1, hidden: true });
  const check = el("button.primary", { "data-key": "Enter" }, "Check");
  const help = el("span.actions", card.drawHintButton());
  const solve = button("", "Show solution", guard(card.errors, showSolution), { "data-key": "s" });
  const afresh = button(".plain", "Answer it afresh", reset, { hidden: true });
  let lastSent = null;

  const form = el(
    "form",
    { novalidate: true, onsubmit: guard(card.errors, submit) },
    card.hints,
    fields.element,
    verdict,
    card.errors,
    el("div.actions", check, help, solve, afresh),
    card.solution,
  );
  // Fields in gaps have taken the prompt with them, and hints come after it.
  if (form.contains(card.prompt)) fields.element.after(card.hints);

  async function submit() {
    if (check.hidden || !fields.requireAll()) return;
    const response = fields.read();
    if (JSON.stringify(response) === lastSent) {
      fill(card.errors, el("p.note", "That is the answer that you just gave. Change it first."));
      return;
    }
    await card.answer(response);
    const sending = verdict.dataset.tone === "waiting" || check.hidden;
    if (!card.place.inReview && sending && !verdict.hidden) verdict.focus();
  }

  async function showSolution() {
    const { html } = await card.revealSolution(fields.isFilled() ? fields.read() : undefined);
    card.showSolution(html, { open: true });
    solve.hidden = true;
    find("summary", card.solution)?.focus();
  }

  function say(tone, words) {
    verdict.hidden = !words;
    verdict.dataset.tone = tone;
    verdict.textContent = words;
  }

  function setFinished(finished) {
    fields.lock(finished);
    check.hidden = help.hidden = finished;
    afresh.hidden = !finished || card.place.inReview;
  }

  function showMark(mark, response) {
    lastSent = JSON.stringify(response);
    fields.mark(mark.parts);
    setFinished(mark.correct);
    check.textContent = mark.correct ? "Check" : "Check again";
    const partly = `Partly right: ${percent(mark.score)} of the marks. Have another go.`;
    if (mark.correct) say("right", "Right.");
    else say("wrong", mark.score > 0 ? partly : "Not right yet. Have another go.");
  }

  function removeMark() {
    lastSent = null;
    fields.mark({});
    say("", "");
    setFinished(false);
  }

  function reset() {
    fields.write({});
    removeMark();
    card.keepDraft();
    card.solution.replaceChildren();
    solve.hidden = false;
    find(":is(input, textarea, select, button):not([hidden], [hidden] *)", fields.element).focus();
  }

  return {
    element: form,
    read: fields.read,
    restore(response, mark) {
      fields.write(response);
      if (mark) showMark(mark, fields.read());
      else removeMark();
    },
    mark(receipt, response) {
      showMark(receipt, response);
      if (receipt.solution_html && !solve.hidden) {
        card.showSolution(receipt.solution_html, { open: false });
        solve.hidden = true;
      }
      announce(`${verdict.textContent} ${fields.describe(receipt.parts)}`);
    },
    wait() {
      lastSent = JSON.stringify(fields.read());
      fields.mark({});
      say("waiting", "Saved. It will be marked when the connection is back.");
    },
    refuse(problem) {
      lastSent = null;
      say("", "");
      if (problem.status === 422 && fields.refuse(problem.errors)) {
        announce(`Not marked, and nothing is lost. ${problem.message}`);
      } else {
        fill(card.errors, drawError(problem));
      }
    },
  };
}
