// The learner's reports with the staff's replies, and those that are written but not yet sent.

import { button, el, link } from "./dom.js";
import { dropDraft, listDrafts } from "./drafts.js";
import { nameDraft, openTellUs } from "./tell-us.js";
import { locateLesson, writeMoment } from "./words.js";

/** @type {Record<string, string>} */
const STATUSES = {
  open: "Open",
  in_progress: "In progress",
  resolved: "Resolved",
  declined: "Declined",
};

/**
 * @typedef {object} Report
 * @property {string} lesson
 * @property {string | null} block
 * @property {string} message
 * @property {string} status
 * @property {string} created_at
 * @property {number | null} fixed_in_revision
 * @property {{message: string, created_at: string}[]} replies
 */

/** @param {Report} report */
export function drawReport(report) {
  const revision = report.fixed_in_revision;
  const status = revision ? `Fixed in revision ${revision}` : STATUSES[report.status];
  return el(
    "li.report",
    el(
      "p.note",
      `${writeMoment(report.created_at)} · `,
      link(locateLesson(report.lesson, report.block), report.lesson),
      ` · ${status}`,
    ),
    el("p.written", report.message),
    report.replies.map((reply) =>
      el(
        "div.reply",
        el("p.note", `Our reply, ${writeMoment(reply.created_at)}`),
        el("p.written", reply.message),
      ),
    ),
  );
}

/** @param {string} [only] The code of a lesson, to leave out the others' drafts. */
export function drawUnsentReports(only) {
  const drafts = listDrafts("report.").filter((draft) => !only || draft.lesson === only);
  return drafts.map(({ lesson, subject, message }) => {
    function discard() {
      dropDraft(nameDraft(lesson, subject));
      document.dispatchEvent(new Event("slopewise:reported"));
    }
    return el(
      "li.unsent",
      el("p.note", `Not sent yet · ${lesson} · ${subject.label}`),
      el("p.written", message),
      el(
        "div.actions",
        button(".plain", "Finish it", () => openTellUs(lesson, [subject])),
        button(".plain", "Discard it", discard),
      ),
    );
  });
}
