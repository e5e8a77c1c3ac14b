// Each course's section of the home page: whether it is the learner's own, and "Find my level".

import { announce, button, el, fill, find, findAll, guard, link, newId } from "../core/dom.js";
import { isBrowserOnly } from "../core/session.js";
import { isDone } from "../core/standings.js";
import { count, locateLesson } from "../core/words.js";
import { chooseCourse } from "./aims.js";

/**
 * @typedef {import("./standings.js").Outline} Outline
 * @typedef {import("./standings.js").Standings} Standings
 */

let isArranged = false;

/** @param {Standings} standings */
export function showCourses(standings) {
  const { outlines, chosen } = standings;
  const area = find("#page-courses");
  const drawn = new Map(findAll("[data-course]").map((item) => [item.dataset.course, item]));
  const inOrder = [...outlines].sort(
    (a, b) => Number(chosen.includes(b.code)) - Number(chosen.includes(a.code)),
  );
  // Only once, or a course would jump away from the finger that has just chosen it.
  if (!isArranged && outlines.length) {
    const sections = inOrder.map((course) => drawn.get(course.code) ?? drawSection(course));
    const target = find(":target");
    if (sections.length !== drawn.size || sections.some((item, at) => item !== area.children[at])) {
      fill(area, sections);
    }
    // The map and the new order have moved what a link to this page was aimed at.
    target?.scrollIntoView();
    isArranged = true;
  }
  for (const course of outlines) {
    const actions = find(`[data-course="${CSS.escape(course.code)}"] [data-actions]`);
    if (actions) showActions(actions, course, standings);
  }
  const links = inOrder.map(({ code, title }) =>
    el("li", link(`#course-${encodeURIComponent(code)}`, title)),
  );
  fill(find("#page-course-links"), links.length > 1 && links);
}

/**
 * @param {HTMLElement} area
 * @param {Outline} course
 * @param {Standings} standings
 */
function showActions(area, { code, title, lessons }, standings) {
  // Both are kept on the server, where such a learner has asked that nothing be.
  if (isBrowserOnly()) return area.replaceChildren();
  const isChosen = standings.chosen.includes(code);
  const errors = el("div", { role: "alert" });
  const toggle = guard(errors, async () => {
    await chooseCourse(code, !isChosen);
    announce(`${title} is ${isChosen ? "no longer" : "now"} one of your courses.`);
  });
  const named = () => el("span.unseen", `: ${title}`);
  const words = isChosen ? "In my courses" : "Add to my courses";
  const choose = button(".choose", [words, named()], toggle, { "data-chosen": isChosen });
  if (isChosen) choose.append(el("span.unseen", ". Press to remove it."));
  const canPlace = lessons.some((entry) => {
    const lesson = standings.lessons.get(entry.code);
    return lesson?.question_count && !isDone(lesson);
  });
  const href = `/placement/?${new URLSearchParams({ course: code })}`;
  const hadFocus = area.contains(document.activeElement);
  fill(area, el("div.actions", choose, canPlace && link(href, "Find my level", named())), errors);
  if (hadFocus) choose.focus();
}

/**
 * The page comes with the courses that anyone may see. This draws one that is for a class alone.
 * @param {Outline} course
 */
function drawSection({ code, title, summary, binding_locks: isBinding, modules, lessons }) {
  const groups = [...modules, { code: null, title: "" }].map((module) => {
    const rows = lessons.filter((lesson) => lesson.module === module.code).map(drawRow);
    return rows.length > 0 && [module.title && el("h3.label", module.title), el("ol.trail", rows)];
  });
  const id = newId();
  return el(
    "section.course",
    { id: `course-${code}`, "data-course": code, "data-binding": isBinding, "aria-labelledby": id },
    el(
      "header",
      el("p.label", code),
      el("h2", { id }, title),
      summary && el("p.blurb", summary),
      el("div", { "data-tally": true }),
      el("div", { "data-actions": true }),
    ),
    el("div", groups),
  );
}

/** @param {import("./standings.js").Lesson} lesson */
function drawRow(lesson) {
  return el(
    "li",
    { "data-lesson": lesson.code },
    link(locateLesson(lesson.code), lesson.title),
    el("p.note", describeSize(lesson), el("span", { "data-standing": true })),
    el("p.note", { "data-needs": true }),
  );
}

/** @param {import("./standings.js").Lesson} lesson */
export function describeSize({ code, minutes, question_count: questions }) {
  const parts = [code, minutes && `${minutes} min`, questions && count(questions, "question")];
  return parts.filter(Boolean).join(" · ");
}
