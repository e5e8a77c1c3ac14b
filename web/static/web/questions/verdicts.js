// A part's mark, in words as well as colour.

import { el } from "../core/dom.js";

const WORDS = {
  right: "Right",
  wrong: "Not right",
  follow_through: "Follows through",
};

export const nameVerdict = (mark) => WORDS[mark.verdict];
export const describeMark = (mark) => `${nameVerdict(mark)}. ${mark.feedback ?? ""}`;

export function drawFeedback(mark) {
  return mark.feedback_html && el("div.feedback", { html: mark.feedback_html });
}

/** What the learner has to do before the answer can be sent. */
export const drawRequest = (words) => el("span.status", { "data-tone": "ask", role: "alert" }, words);
