// A run of predictions. The widget draws it; this joins the widget to its card.

import { drawError, el, fill } from "../core/dom.js";
import { mountRun } from "../widgets/index.js";

export function drawRun(card) {
  const { question } = card;
  const stage = el("div");
  // What is typed for a step, by its number. The widget makes a new box for each.
  let typed = {};
  let showTyped = () => {};

  async function submit(response) {
    const receipt = await card.answerStep(response);
    typed = {};
    return receipt;
  }

  function preview(input, output, step) {
    showTyped = () => (input.value = typed[step] ?? "");
    showTyped();
    input.addEventListener("input", () => (typed = { [step]: input.value }));
    card.previewTyping(input, output, { input: "number" }, () => input.value);
  }

  const load = () => card.loadRun();
  const solve = () => card.loadRunSolution();
  // The widget may measure its element, which is in the page only once the caller has placed it.
  queueMicrotask(() => mountRun(stage, question, { load, submit, preview, solve }));
  return {
    element: el("div", card.hints, stage, card.errors, el("div.actions", card.drawHintButton())),
    read: () => typed,
    restore(response) {
      typed = response;
      showTyped();
    },
    refuse: (problem) => fill(card.errors, drawError(problem)),
  };
}
