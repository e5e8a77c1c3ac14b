// The hints and the solution that were shown for a question, as an answer has to declare them.
//
// The server records help that is asked for with a token. It can't record help that is shown before
// there is a guest, in "this browser only" or offline, so that is stored here until the study date ends.

import { now, post } from "../core/api.js";
import { own } from "../core/owner.js";
import { isRecorded } from "../core/session.js";
import { orHeld, readHeldHelp } from "../offline/held.js";

// A new learner's setting. Someone without a token has no other.
const DAY_STARTS_AT_HOUR = 4;

/** @typedef {{hints_used: number, saw_solution: boolean}} Seen */

export class Help {
  /** What this page has shown. @type {Seen} */
  shown = { hints_used: 0, saw_solution: false };

  /** @param {{id: number, variant: string}} question */
  constructor(question) {
    this.question = question;
    this.key = `help.${question.id}`;
  }

  async revealHint() {
    const index = this.shown.hints_used;
    const revealed = await this.reveal({ what: "hint", index }, { hints_used: index + 1 });
    return { html: revealed.html, index };
  }

  /** @param {object | undefined} response To draw beside the solution. */
  revealSolution(response) {
    return this.reveal({ what: "solution", response }, { saw_solution: true });
  }

  /** @returns {Seen} */
  declare() {
    const stored = own.read(this.key);
    if (stored?.date !== findStudyDate()) return { ...this.shown };
    return {
      hints_used: Math.max(stored.hints_used, this.shown.hints_used),
      saw_solution: stored.saw_solution || this.shown.saw_solution,
    };
  }

  /**
   * @private
   * @param {{what: string, index?: number, response?: object}} request
   * @param {Partial<Seen>} seen
   */
  async reveal(request, seen) {
    const { id, variant } = this.question;
    const anonymous = !isRecorded();
    const revealed = await orHeld(
      post("reveal/", { question: id, variant, ...request }, { anonymous }),
      async () => {
        const help = await readHeldHelp(this.question);
        const { index } = request;
        const html = index === undefined ? help?.solution_html : help?.hints_html[index];
        return typeof html === "string" ? { html, rubric: help.rubric, isHeld: true } : null;
      },
    );
    Object.assign(this.shown, seen);
    if (anonymous || revealed.isHeld)
      own.write(this.key, { ...this.declare(), date: findStudyDate() });
    return revealed;
  }
}

export function forgetOldHelp() {
  const today = findStudyDate();
  const old = own.listKeys("help.").filter((key) => own.read(key)?.date !== today);
  if (old.length) own.remove(...old);
}

function findStudyDate() {
  const moment = new Date(now());
  moment.setHours(moment.getHours() - DAY_STARTS_AT_HOUR);
  return moment.toDateString();
}
