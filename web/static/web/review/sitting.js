// One sitting: a queue of cards. How each went is for the server to say.

import { get, optional, post } from "../core/api.js";
import { announce, button, el, fill, find, guard, link } from "../core/dom.js";
import { refreshDueCount } from "../core/due.js";
import { drawMeter } from "../core/meter.js";
import { listUnsent } from "../core/outbox.js";
import { joinTitles, locateLesson } from "../core/words.js";
import { Card } from "../questions/card.js";
import { isSelfRated } from "../questions/controls.js";

export class Sitting {
  /** The ids of the questions that were passed over without an answer, and of those put aside. */
  skipped = new Set();
  suspended = new Set();
  #answered = new Set();
  #at = 0;
  #undoable = null;
  #errors = el("div", { role: "alert" });

  constructor(area, items, onEnd, { practice = false } = {}) {
    Object.assign(this, { area, items: [...items], onEnd, practice });
    this.#show();
  }

  get isUnderWay() {
    return this.#at < this.items.length;
  }

  /** The button that takes back the self-rating just given, if there is one. */
  drawUndo() {
    if (!this.#undoable) return null;
    const { at, answer, words, card } = this.#undoable;
    const undo = guard(this.#errors, async () => {
      await post("review/undo/", { answer });
      this.items = this.items.filter((item, place) => place <= at || !item.isRepeat);
      this.#at = at;
      this.#answered.delete(card.question.id);
      card.keepDraft();
      refreshDueCount();
      this.#undoable = null;
      this.#show();
      announce("Rating undone.");
    });
    const control = button(".plain", "Undo", undo, { "data-key": "u" });
    return el("div", el("span.note", `${words} `), control, this.#errors);
  }

  #show() {
    const at = this.#at;
    const { question, again, leech } = this.items[at];
    const { lesson } = question;
    const skip = () => {
      if (!this.#answered.has(question.id)) this.skipped.add(question.id);
      this.#advance(at);
    };
    const next = button("", "Skip", skip, { "data-key": "n" });
    const title = `${this.practice ? "Practice" : "Card"} ${at + 1} of ${this.items.length}`;
    const place = { title, lesson: lesson.code, inReview: true };
    const card = new Card(question, place, (receipt, { isOnScreen = true } = {}) => {
      this.#answered.add(question.id);
      this.skipped.delete(question.id);
      // The learner has moved on, perhaps to the summary, which this answer changes.
      if (!card.element.isConnected) {
        document.dispatchEvent(new Event("slopewise:answered"));
        return;
      }
      if (receipt) refreshDueCount();
      if (!isOnScreen) return;
      if (isSelfRated(question)) {
        const words = find(".verdict", card.element).textContent;
        this.#advance(at, receipt && { at, answer: receipt.id, words, card });
        return;
      }
      next.textContent = "Next";
      if (receipt && !receipt.correct) return;
      next.classList.add("primary");
      next.focus();
    });
    fill(
      this.area,
      el(
        "div.sitting.lesson",
        drawMeter(at, this.items.length),
        el(
          "p.note",
          again ? "Missed earlier today. From " : "From ",
          link(locateLesson(lesson.code, question.key), lesson.title),
        ),
        leech && drawLeech(lesson, leech),
        card.element,
        el(
          "div.split",
          this.drawUndo() ?? this.#errors,
          el("div.actions", this.#drawSuspend(), next),
        ),
        el("p.note.keys", "Each key is shown on its button. In a box, press Esc first."),
      ),
    );
    scrollTo(0, 0);
    // On a phone, going to the box would raise the keyboard over the question.
    const box =
      matchMedia("(pointer: fine)").matches && find("[type=text], textarea", card.element);
    (box || card.element).focus({ preventScroll: true });
  }

  #drawSuspend() {
    const at = this.#at;
    const suspend = guard(this.#errors, async () => {
      await post(`review/cards/${this.items[at].question.id}/suspend/`);
      this.suspended.add(this.items[at].question.id);
      refreshDueCount();
      announce("Suspended. You can resume it on the Progress page.");
      await this.#advance(at);
    });
    return !this.practice && button(".plain.quiet", "Suspend this card", suspend);
  }

  async #advance(from, undoable = null) {
    if (from !== this.#at) return;
    this.#at += 1;
    this.#undoable = undoable;
    this.#errors.replaceChildren();
    if (this.#at === this.items.length && !this.practice) await this.#addMissed();
    if (this.isUnderWay) this.#show();
    else await this.onEnd(this);
  }

  /** A card that was missed comes round again, but only once in a sitting. */
  async #addMissed() {
    // With answers still waiting, the server's queue is out of date.
    if (listUnsent().length) return;
    const repeated = new Set(
      this.items.filter((item) => item.again).map((item) => item.question.id),
    );
    const { results } = await optional(get("review/due/"), { results: [] });
    const missed = results.filter((item) => item.again && !repeated.has(item.question.id));
    this.items.push(...missed.map((item) => ({ ...item, isRepeat: true })));
  }
}

function drawLeech(lesson, { prerequisites }) {
  const needs = prerequisites
    .filter((need) => !need.outside)
    .map((need) => link(locateLesson(need.code), need.title));
  return el(
    "p.banner",
    "This one keeps slipping away. It may help to read ",
    link(locateLesson(lesson.code), lesson.title),
    " again",
    needs.length > 0 && [", or what it builds on: ", joinTitles(needs)],
    ".",
  );
}
