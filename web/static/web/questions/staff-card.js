// A question for staff: the learners' own control, with nothing stored and nothing hidden.

import { el, fill } from "../core/dom.js";
import { percent } from "../core/words.js";
import { drawControl } from "./controls.js";
import { previewTyping } from "./reading.js";

/**
 * @typedef {import("./contract.js").Response} Response
 * @typedef {import("./contract.js").Mark} Mark
 * @typedef {import("./contract.js").Fault} Fault
 * @typedef {(response: Response) => Promise<Mark & {faults?: Fault[]}>} Marker
 */

export class StaffCard {
  place = {};
  hints = el("div");
  solution = el("div");
  errors = el("div", { role: "alert" });
  #outcome = el("p.note");
  #mark;
  #revealed;

  /**
   * Draw the control after the `.prompt` in `area`, from the JSON that the server put beside it.
   * @param {Element} area
   * @param {{solution?: string, mark?: Marker}} options Without `mark`, it can only be looked at.
   */
  constructor(area, { solution = "", mark } = {}) {
    const { question, rubric, response } = JSON.parse(area.querySelector("script")?.text ?? "");
    this.question = question;
    this.prompt = /** @type {Element} */ (area.querySelector(".prompt"));
    this.#mark = mark;
    this.#revealed = { html: solution, rubric };
    const frame = el("fieldset.for-control", { disabled: !mark });
    this.prompt.after(frame);
    this.control = drawControl(this);
    fill(frame, this.control.element, this.#outcome);
    if (response) this.control.restore(response);
  }

  /** @param {Response} response */
  async answer(response) {
    try {
      this.control.mark?.(await this.answerStep(response), response);
    } catch (error) {
      if (!(error instanceof NotMarked)) throw error;
      this.control.refuse(error);
    }
  }

  /** @param {Response} response */
  async answerStep(response) {
    if (!this.#mark) throw new NotMarked([{ message: "This can't be answered here." }]);
    this.#outcome.replaceChildren();
    const mark = await this.#mark(response).catch((error) => {
      throw new NotMarked([{ message: error.message }]);
    });
    if (mark.faults) throw new NotMarked(mark.faults);
    const mistakes = Object.entries(mark.parts)
      .filter(([, part]) => part.mistake)
      .map(([name, part]) => ` Mistake in ${name}: ${part.mistake}.`);
    fill(this.#outcome, `Score: ${percent(mark.score)}.`, mistakes);
    return mark;
  }

  /** @param {string} html */
  showSolution(html) {
    fill(
      this.solution,
      el("details.worked", { open: true }, el("summary", "Solution"), el("div", { html })),
    );
  }

  revealSolution = async () => this.#revealed;
  loadRunSolution = async () => this.#revealed.html;
  loadRun = async () => null;
  // The page lists the hints itself.
  drawHintButton = () => null;
  previewTyping = previewTyping;
  keepDraft() {}
}

class NotMarked extends Error {
  expected = true;
  status = 422;

  /** @param {Fault[]} faults */
  constructor(faults) {
    super(faults.map((fault) => fault.message).join(" "));
    this.errors = faults;
  }
}
