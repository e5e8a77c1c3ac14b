// The links that narrow Review to one course.

import { el, fill } from "../core/dom.js";

/** @typedef {{code: string, title: string, due_count: number}} CourseQueue */

const query = new URLSearchParams(location.search);
/** The course that the address narrows Review to, and the lesson that it asks to practise. */
export const chosenCourse = query.get("course");
export const chosenLesson = query.get("lesson");

const list = el("ul.chips");
export const courseLinks = el(
  "nav.narrowing",
  { "aria-label": "Courses to review", hidden: true },
  list,
);

/** @param {string} path A call that takes `course`. */
export function narrow(path) {
  if (!chosenCourse) return path;
  return `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ course: chosenCourse })}`;
}

/** @param {{due_count: number, courses: CourseQueue[]}} summary Of all courses. */
export function showCourses({ due_count: total, courses }) {
  courseLinks.hidden = Boolean(chosenLesson) || (courses.length < 2 && !chosenCourse);
  // On a phone the row scrolls, so the chosen course has to be near its start.
  const sorted = [...courses].sort(
    (a, b) => Number(b.code === chosenCourse) - Number(a.code === chosenCourse),
  );
  const links = sorted.map(({ code, title, due_count: due }) => drawLink(code, title, due));
  fill(list, drawLink(null, "All courses", total), links);
}

/** @type {(course: string | null, title: string, due: number) => HTMLElement} */
function drawLink(course, title, due) {
  const href = course ? `/review/?${new URLSearchParams({ course })}` : "/review/";
  const attributes = { href, "aria-current": course === chosenCourse && "page" };
  return el("li", el("a", attributes, `${title} · ${due}`, el("span.unseen", " due")));
}
