// A run of predictions. The widget draws it; this says where its answers come from and go.

import { get, getToken, optional, post } from "../core/api.js";
import { drawError, el, fill } from "../core/dom.js";
import { listAnswers } from "../core/outbox.js";
import { mountRun } from "../widgets/index.js";
import { previewTyping } from "./preview.js";

export function drawRun(card) {
  const { question } = card;
  const stage = el("div");
  // What is typed for a step, by its number. The widget makes a new box for each.
  let typed = {};
  let showTyped = () => {};

  async function submit(response) {
    const receipt = await card.send(response);
    typed = {};
    card.showAfterword();
    if (!receipt.follow_up.next) card.setStatus("right", "Done");
    card.onAnswer(receipt);
    return receipt;
  }

  async function load() {
    const stored = getToken() ? await optional(get(`runs/${question.id}/`)) : null;
    const run = addLocalSteps(question, stored);
    if (run && !run.next) card.setStatus("right", "Done");
    return run;
  }

  function preview(input, output, step) {
    showTyped = () => (input.value = typed[step] ?? "");
    showTyped();
    input.addEventListener("input", () => (typed = { [step]: input.value }));
    previewTyping(input, output, "number");
  }

  // Every step has played by now, so this is no help that the log needs to know of.
  async function solve() {
    const request = { question: question.id, variant: question.variant, what: "solution" };
    return (await post("reveal/", request, { anonymous: true })).html;
  }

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

/** Carry the server's run on with the steps that only this browser has. */
function addLocalSteps(question, stored) {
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
