// A student's assignments, as the home page and their class's page list them.

import { el, link } from "../core/dom.js";
import { listHomework } from "../core/outbox.js";
import { count } from "../core/words.js";
import { describeResult, isPast, writeTime } from "./words.js";

/** @typedef {import("./api.js").Assignment} Assignment */

/**
 * @param {Assignment[]} assignments
 * @param {{mostMarks?: number, namesClass?: boolean}} options
 */
export function drawHomeworkLists(assignments, { mostMarks, namesClass = false } = {}) {
  const byDueTime = [...assignments].sort(
    (a, b) => Date.parse(a.result.due_at) - Date.parse(b.result.due_at),
  );
  const due = byDueTime.filter(isToDo);
  const marks = byDueTime.filter((item) => !isToDo(item)).reverse();
  /** @param {Assignment[]} items */
  const drawList = (items) =>
    el(
      "ul.rows",
      items.map((item) => drawRow(item, namesClass)),
    );
  return el(
    "div.pair",
    el("div", el("h3.label", "Due"), due.length ? drawList(due) : el("p.note", "Nothing is due.")),
    marks.length > 0 && el("div", el("h3.label", "Marks"), drawList(marks.slice(0, mostMarks))),
  );
}

/** @param {Assignment} assignment */
const countUnsent = ({ id }) => listHomework().filter((entry) => entry.assignment === id).length;

/** @param {Assignment} assignment */
function isToDo(assignment) {
  const { state, due_at: due, late_until: lateUntil } = assignment.result;
  const canStillEarn =
    !isPast(due) || (assignment.late_credit && !(lateUntil && isPast(lateUntil)));
  return countUnsent(assignment) > 0 || (state !== "finished" && canStillEarn);
}

/** @type {(assignment: Assignment, namesClass: boolean) => HTMLElement} */
function drawRow(assignment, namesClass) {
  const { id, title, result, time_zone: zone } = assignment;
  const due = `${isPast(result.due_at) ? "Was due" : "Due"} ${writeTime(result.due_at, zone)}`;
  const unsent = countUnsent(assignment);
  return el(
    "li",
    link(`/assignments/${id}/`, title),
    el("p.note", namesClass && `${assignment.class_title} · `, due),
    el("p.state", describeResult(result)),
    unsent > 0 && el("p.error", `${count(unsent, "answer")} in this browser, not handed in`),
  );
}
