// The links that narrow Review to one course.

import { el, fill } from "../core/dom.js";

/** @typedef {{code: string, title: string, due_count: number}} CourseQueue */

const query = new URLSearchParams(location.search);
/** The course that the address narrows Review to, and the lesson that it asks to practise. */
export const chosenCourse = query.get("course");
export const chosenLesson = query.get("lesson");

/** @type {Map<string, string>} A course stays among the links once its last card is done. */
const titles = new Map();

/** @param {string} path A call that takes `course`. */
export function narrow(path) {
  if (!chosenCourse) return path;
  return `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ course: chosenCourse })}`;
}

/**
 * @param {HTMLElement} area
 * @param {{due_count: number, courses: CourseQueue[]}} summary Of all courses.
 */
export function showCourses(area, { due_count: total, courses }) {
  for (const { code, title } of courses) titles.set(code, title);
  if (chosenCourse && !titles.has(chosenCourse)) titles.set(chosenCourse, chosenCourse);
  area.hidden = Boolean(chosenLesson) || (titles.size < 2 && !chosenCourse);
  const links = [...titles].map(([code, title]) =>
    drawLink(code, title, courses.find((course) => course.code === code)?.due_count ?? 0),
  );
  fill(area, el("ul.chips", drawLink(null, "All courses", total), links));
}

/** @type {(course: string | null, title: string, due: number) => HTMLElement} */
function drawLink(course, title, due) {
  const href = course ? `/review/?${new URLSearchParams({ course })}` : "/review/";
  const attributes = { href, "aria-current": course === chosenCourse && "page" };
  return el("li", el("a", attributes, `${title} · ${due}`, el("span.unseen", " due")));
}
