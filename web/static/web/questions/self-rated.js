// Recall and explain: the learner answers first, then sees the model answer and judges their own.

import { announce, button, drawError, el, fill, findAll, guard, newId } from "../core/dom.js";
import { drawOptions, listChosen } from "./choices.js";

const LONGEST_ESSAY = 10_000;
const RATINGS = [
  ["again", "Again", "I didn’t know it"],
  ["hard", "Hard", "With a struggle"],
  ["good", "Good", "After a moment"],
  ["easy", "Easy", "At once"],
];

export function drawSelfRated(card) {
  const { parts } = card.question;
  const essayPart = parts.find((part) => part.input === "essay");
  const judgement = parts.find((part) => part !== essayPart);
  const essay = essayPart && el("textarea", { id: newId(), rows: 5, maxlength: LONGEST_ESSAY });
  const label = essay ? "Compare with the model answer" : "Show answer";
  const reveal = button(".primary", label, guard(card.errors, compare), { "data-key": "Space" });
  const opening = el("div.actions", reveal, card.drawHintButton());
  const judging = el("div");
  const verdict = el("p.verdict", { tabindex: -1, hidden: true });
  const afresh = button(".plain", "Answer it afresh", reset, { hidden: true });
  const written = () => (essay ? { [essayPart.name]: essay.value } : {});
  const hasRubric = judgement.input === "rubric";
  // The rubric is drawn only with the model answer, so ticks from a draft wait here until then.
  let ticked = [];

  async function compare() {
    if (essay && !essay.value.trim()) {
      fill(card.errors, el("p.error", "Write your own explanation first, however rough."));
      essay.focus();
      return;
    }
    const { html, rubric } = await card.revealSolution(essay && written());
    const title = el("p.label", essay ? "A model answer" : "Answer");
    const model = el("div.model", { tabindex: -1 }, title, el("div", { html }));
    fill(card.solution, model);
    fill(judging, judgement.input === "rubric" ? drawRubric(rubric) : drawRatings());
    if (essay) essay.readOnly = true;
    judging.hidden = false;
    opening.hidden = verdict.hidden = true;
    model.focus();
  }

  async function send(value) {
    await card.answer({ ...written(), [judgement.name]: value });
    if (!card.place.inReview) verdict.focus();
  }

  function drawRatings() {
    const rate = guard(card.errors, (event) => send(event.currentTarget.value));
    const buttons = RATINGS.map(([value, name, gloss], at) =>
      button("", [el("strong", name), " ", el("small", gloss)], rate, {
        value,
        "data-key": at + 1,
      }),
    );
    return el("fieldset", el("legend", judgement.label), el("div.ratings", buttons));
  }

  function drawRubric(points) {
    const group = drawOptions(judgement.label, "checkbox", points);
    showTicks(group);
    ticked = listChosen(group);
    group.addEventListener("input", () => (ticked = listChosen(group)));
    const onsubmit = guard(card.errors, () => send(ticked));
    const save = el("button.primary", { "data-key": "Enter" }, "Save");
    return el("form", { onsubmit }, group, el("div.actions", save));
  }

  function showTicks(root) {
    for (const input of findAll("input", root)) input.checked = ticked.includes(input.value);
  }

  function finish(tone, words) {
    judging.hidden = true;
    afresh.hidden = card.place.inReview || !opening.hidden;
    verdict.hidden = false;
    verdict.dataset.tone = tone;
    verdict.textContent = words;
  }

  function showMark({ correct, parts: { [judgement.name]: part } }) {
    const words = judgement.input === "rubric" ? "You made" : "You rated this";
    finish(correct ? "right" : "wrong", `${words} ${quote(part.read_as)}.`);
  }

  const quote = (reading) => (judgement.input === "rubric" ? reading : `“${reading}”`);

  function reopen() {
    card.solution.replaceChildren();
    opening.hidden = false;
    verdict.hidden = afresh.hidden = true;
    if (essay) essay.readOnly = false;
  }

  function reset() {
    ticked = [];
    reopen();
    (essay ?? reveal).focus();
  }

  return {
    element: el(
      "div",
      card.hints,
      essay && el("div.field", el("label", { for: essay.id }, essayPart.label), essay),
      card.solution,
      judging,
      verdict,
      card.errors,
      opening,
      afresh,
    ),
    read: () => ({ ...written(), ...(hasRubric && { [judgement.name]: ticked }) }),
    restore(response, mark) {
      const text = essay && (response[essayPart.name] ?? "");
      if (essay && essay.value !== text) essay.value = text;
      ticked = (hasRubric && !mark && response[judgement.name]) || [];
      showTicks(judging);
      if (mark) showMark(mark);
      else if (!verdict.hidden) reopen();
    },
    mark(receipt) {
      showMark(receipt);
      announce(verdict.textContent);
    },
    wait: () => finish("waiting", "Saved. It will be sent when the connection is back."),
    refuse(problem) {
      if (essay) essay.readOnly = false;
      judging.hidden = false;
      verdict.hidden = true;
      fill(card.errors, drawError(problem));
    },
  };
}
