// One question, in a lesson or in Review: its prompt, its help, and the sending of its answers.

import { Problem, post } from "../core/api.js";
import { announce, button, el, fill, guard, link, newId } from "../core/dom.js";
import { awaitOutcome, listAnswers, listRefused, sendAnswer } from "../core/outbox.js";
import { ownership } from "../core/owner.js";
import { isBrowserOnly, takeGuestLine } from "../core/session.js";
import { drawTellUsButton, openTellUs } from "../core/tell-us.js";
import { drawControl, isSelfRated, makesCard } from "./controls.js";
import { QuestionDraft, isShowing } from "./draft.js";
import { Help } from "./help.js";
import { previewTyping } from "./reading.js";
import { loadRunSoFar } from "./run-so-far.js";

export class Card {
  #help;
  #draft;
  #status = el("span.status");
  #afterword = el("div.afterword");
  #lastAnswer;
  #lastSent;
  #isPractice;

  /** Set once anything is typed or sent, after which an older answer mustn't be put back. */
  touched = false;
  hints = el("div.hints");
  solution = el("div");
  errors = el("div", { role: "alert" });
  previewTyping = previewTyping;
  /** Called once the learner has asked for the solution and got it. */
  onSolution = () => {};

  /**
   * `place` is `{title, lesson, block, inReview, isExtra, practice, isHeld}`: an extra question is one beyond
   * the lesson's and the queue's. `onAnswer` gets each receipt, or null for an answer that is
   * queued. contract.d.ts says what a card and its control ask of each other.
   */
  constructor(question, place, onAnswer) {
    // An answer that couldn't be read is asked again with the numbers that it was given for.
    const refused = listRefused().findLast(
      ({ body }) =>
        body.question === question.id && (!place.isExtra || body.variant === question.variant),
    );
    const askAgain = refused?.fault.status === 422 && refused.question;
    this.question = askAgain || question;
    this.place = place;
    this.#isPractice = Boolean(askAgain ? refused.body.practice : place.practice);
    this.onAnswer = onAnswer;
    this.#help = new Help(this.question);
    const inReview = Boolean(place.inReview);
    // A lesson's variant changes only when its author edits the question.
    const fitsAnyVariant = !inReview || isSelfRated(question);
    this.#draft = new QuestionDraft(this.question, { ...place, inReview, fitsAnyVariant });
    this.element = this.#draw();
    this.control = drawControl(this);
    this.#afterword.before(this.control.element);
    if (refused) {
      this.touched = true;
      const { variant, response } = refused.body;
      if (fitsAnyVariant || variant === this.question.variant) this.control.restore(response);
      this.control.refuse(new Problem(refused.fault));
    } else if (!place.isHeld) {
      // A held card is offered only when it is due, so an answer that waits is to an earlier review.
      this.#restoreWaiting();
    }
    this.#restoreDraft();
    // The same question may be open in another tab. Both carry on from the latest text.
    const follow = () => this.element.isConnected && this.#restoreDraft();
    addEventListener("storage", follow);
    addEventListener("pageshow", follow);
    ownership.addEventListener("identified", follow);
  }

  get isAnswered() {
    return Boolean(this.#lastAnswer);
  }

  get hasShownSolution() {
    return this.#help.shown.saw_solution;
  }

  /** Whether it holds typed text, or an answer that waits to be sent. */
  get isUnderWay() {
    return this.touched || Boolean(this.#lastSent);
  }

  /** Send a response, and hand the outcome to the control, now or when the connection is back. */
  async answer(response) {
    try {
      const receipt = await this.send(response, (late) => this.#settle(late, response));
      if (receipt) return this.#settle(receipt, response);
    } catch (error) {
      if (!error.expected) throw error;
      return this.#settle(error, response);
    }
    this.setStatus("waiting", "Waiting to be sent");
    if (isShowing(this.control.read(), response)) this.control.wait();
    announce("Saved. It will be marked when the connection is back.");
    this.onAnswer(null);
  }

  async answerStep(response) {
    const receipt = await this.send(response);
    this.showAfterword();
    if (!receipt.follow_up.next) this.setStatus("right", "Done");
    this.onAnswer(receipt);
    return receipt;
  }

  async loadRun() {
    const run = await loadRunSoFar(this.question);
    if (run && !run.next) this.setStatus("right", "Done");
    return run;
  }

  // Every step has played by now, so this is no help that the log needs to know of.
  async loadRunSolution() {
    const request = { question: this.question.id, variant: this.question.variant, what: "solution" };
    return (await post("reveal/", request, { anonymous: true })).html;
  }

  async send(response, onLate) {
    this.touched = true;
    this.#lastSent = response;
    const declared = { ...this.#help.declare(), ...(this.#isPractice && { practice: true }) };
    const sending = sendAnswer(this.question, response, declared, onLate);
    this.#draft.handOver();
    try {
      const receipt = await sending;
      this.#lastAnswer = receipt?.id;
      return receipt;
    } catch (error) {
      this.keepDraft();
      throw error;
    }
  }

  /** Store what the control holds, until it is sent. */
  keepDraft() {
    this.touched = true;
    this.#draft.keep(this.control.read());
  }

  /** Show an answer from an earlier visit. */
  recall({ id, variant, response, mark, known, regraded }) {
    if (!makesCard(this.question)) return;
    if (known) this.setStatus("right", "Done");
    if (this.#lastSent) return;
    this.#lastAnswer = id;
    if (!known && mark) this.setStatus("wrong", "Not yet");
    if (!known && !mark) this.setStatus("waiting", "Waiting to be sent");
    if (this.touched) return;
    if (variant === this.question.variant) this.control.restore(response, mark);
    if (!mark) this.control.wait();
    const change = regraded && `This answer was marked again after a correction: ${regraded}.`;
    fill(this.#afterword, change && el("p.note", change), mark && this.#promiseReview());
  }

  drawHintButton() {
    const total = this.question.hint_count;
    if (!total) return null;
    const show = guard(this.errors, async () => {
      this.touched = true;
      const { html, index } = await this.#help.revealHint();
      const title = total > 1 ? `Hint ${index + 1} of ${total}` : "Hint";
      const hint = el("div.hint", { tabindex: -1 }, el("p.label", title), el("div", { html }));
      this.hints.append(hint);
      hint.focus();
      if (index + 1 === total) control.remove();
      else control.textContent = "Another hint";
    });
    const control = button("", "Hint", show, { "data-key": "h" });
    return control;
  }

  async revealSolution(response) {
    this.touched = true;
    const revealed = await this.#help.revealSolution(response);
    if (!isSelfRated(this.question)) this.onSolution();
    return revealed;
  }

  showSolution(html, { open }) {
    const body = el("div", { html });
    fill(this.solution, html && el("details.worked", { open }, el("summary", "Solution"), body));
  }

  setStatus(tone, words) {
    this.#status.dataset.tone = tone;
    this.#status.textContent = words;
  }

  /** Say what happens to the answer next. */
  showAfterword() {
    const promise = makesCard(this.question) && this.#promiseReview();
    fill(this.#afterword, promise, takeGuestLine());
  }

  #restoreWaiting() {
    const latest = listAnswers().findLast(
      ({ body }) => body.question === this.question.id && Boolean(body.practice) === this.#isPractice,
    );
    if (!makesCard(this.question) || !latest || latest.mark) return;
    const { variant, response } = latest.body;
    if (variant !== this.question.variant) return;
    this.#lastSent = response;
    this.control.restore(response);
    this.control.wait();
    this.setStatus("waiting", "Waiting to be sent");
    awaitOutcome(latest, (late) => this.#settle(late, response));
  }

  #restoreDraft() {
    const response = this.#draft.read();
    if (!response) return;
    this.touched = true;
    if (!isShowing(response, this.control.read())) this.control.restore(response);
  }

  /** Show a receipt or a Problem. It never replaces what the learner has typed since. */
  #settle(outcome, response) {
    const isLatest = response === this.#lastSent;
    const isOnScreen = isLatest && isShowing(this.control.read(), response);
    const tone = this.#status.dataset.tone;
    if (isLatest && !isOnScreen) this.control.restore(this.control.read());
    if (outcome instanceof Problem) {
      if (isLatest && tone === "waiting") this.setStatus("wrong", "Answer again");
      if (isOnScreen) this.control.refuse(outcome);
      else if (isLatest) this.#noteEarlier(`couldn’t be marked. ${outcome.message}`);
      return;
    }
    this.#lastAnswer = outcome.id;
    if (outcome.correct) this.setStatus("right", "Done");
    else if (isLatest && tone !== "right") this.setStatus("wrong", "Not yet");
    if (isOnScreen) {
      this.#draft.drop();
      this.control.mark(outcome, response);
      this.showAfterword();
    } else if (isLatest) {
      this.#noteEarlier(outcome.correct ? "was right." : "wasn’t right.");
    }
    this.onAnswer(outcome, { isOnScreen });
  }

  #noteEarlier(ending) {
    const words = `The answer that you sent before this change ${ending}`;
    fill(this.#afterword, el("p.note", words), takeGuestLine());
    announce(words);
  }

  #promiseReview() {
    if (this.place.inReview) return null;
    return isBrowserOnly()
      ? el(
          "p.note",
          "Kept in this browser. It will come back in Review if you upload your answers.",
        )
      : el("p.note", "This question will come back in ", link("/review/", "Review"), ".");
  }

  #draw() {
    const { question, place } = this;
    const [titleId, promptId] = [newId(), newId()];
    const tell = () => {
      const about = { block: place.block, question: question.id, answer: this.#lastAnswer };
      openTellUs(place.lesson, [{ label: place.title, ...about }]);
    };
    const stars = { role: "img", "aria-label": `Difficulty ${question.stars} of 3` };
    this.prompt = el("div.prompt", { id: promptId, html: question.prompt_html });
    return el(
      "div.question",
      {
        role: "group",
        tabindex: -1,
        "aria-labelledby": titleId,
        "aria-describedby": promptId,
        oninput: () => this.keepDraft(),
      },
      el(
        "div.question-head",
        el("span.label", { id: titleId }, place.title),
        question.stars && el("span.stars", stars, "★".repeat(question.stars).padEnd(3, "☆")),
        this.#status,
        drawTellUsButton(tell, place.title),
      ),
      this.prompt,
      this.#afterword,
    );
  }
}
