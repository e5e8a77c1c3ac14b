// What a placement found, and where to go from there.

import { el, guard, link } from "../core/dom.js";
import { findNext } from "../core/standings.js";
import { count, locateLesson } from "../core/words.js";
import { chooseCourse } from "../home/aims.js";

/** @typedef {import("../home/standings.js").Lesson} Lesson */

const MOST_LISTED = 12;

/**
 * @param {import("./asking.js").Placement} placement
 * @param {import("../home/standings.js").Standings} standings
 */
export function drawResult({ course, known, answered }, { lessons, chosen }) {
  const placed = known.flatMap((code) => lessons.get(code) ?? []);
  const inCourse = [...lessons.values()].filter((lesson) => lesson.course === course);
  const rows = placed.map(({ code, title }) => el("li", link(locateLesson(code), title)));
  const heading = placed.length
    ? `You already know ${count(placed.length, "lesson")}`
    : answered
      ? "No lesson is skipped"
      : "There is nothing to ask";
  const explanation = placed.length
    ? "These count as completed, and are shown as placed. From tomorrow Review checks a few each " +
      "day, and a miss there reopens the lesson."
    : answered
      ? "That costs nothing: none of these questions comes back in Review."
      : "The lessons that you have left in this course have no marked questions.";
  return el(
    "div.panel",
    { tabindex: -1 },
    el("h2", heading),
    el("p", explanation),
    drawWayOn(course, findNext(lessons, inCourse), chosen.includes(course)),
    rows.length > 0 &&
      el(
        "details",
        { open: rows.length <= MOST_LISTED },
        el("summary", "Placed lessons"),
        el("ul", rows),
      ),
  );
}

/**
 * @param {string} course
 * @param {Lesson | undefined} start
 * @param {boolean} isChosen
 */
function drawWayOn(course, start, isChosen) {
  const toMap = link("/#page-map", "See it on the map");
  if (!start) return el("div.actions", el("span", "That is the whole course."), toMap);
  const [href, errors] = [locateLesson(start.code), el("div", { role: "alert" })];
  const choose = guard(errors, async () => {
    await chooseCourse(course, true);
    location.assign(href);
  });
  const onclick = isChosen ? null : choose;
  return [
    el(
      "div.actions",
      el("a.button.primary", { href, onclick }, `Start with “${start.title}”`),
      toMap,
    ),
    !isChosen && el("p.note", "Starting adds this course to your courses."),
    errors,
  ];
}
