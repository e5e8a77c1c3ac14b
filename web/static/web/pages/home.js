// The courses, their map, and what to do next.

import { showHomework } from "../classes/home.js";
import { get, getToken } from "../core/api.js";
import { ONLY_COPY } from "../core/browser-only.js";
import { el, fill, find, findAll, link } from "../core/dom.js";
import { drawMeter } from "../core/meter.js";
import { isBrowserOnly, isGuest } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { drawState, isBegun, isDone, loadStandings } from "../core/standings.js";
import { count, joinTitles, locateLesson } from "../core/words.js";
import { showCourses } from "../home/courses.js";
import { LessonMap } from "../home/map.js";
import { orHeld } from "../offline/held.js";
import { showHolding } from "../offline/status.js";

const map = new LessonMap();

// Most who are coming back can be told at once, which spares them a glimpse of the opening pitch.
greet(Boolean(getToken()));
showHolding(find("#page-held"));
startPage((flushed) => flushed.then(draw));
for (const name of ["slopewise:changed", "slopewise:sent"]) {
  document.addEventListener(name, () => run(draw));
}

async function draw() {
  const [standings, today, answered] = await Promise.all([
    loadStandings(),
    getToken() && orHeld(get("review/summary/"), () => undefined),
    getToken() && orHeld(get("tell-us/?unread=true&limit=2"), () => undefined),
  ]);
  const lessons = [...standings.lessons.values()];
  const isBack = Boolean(getToken() || standings.resume || lessons.some(isBegun));
  greet(isBack);
  fill(find("#page-today"), isBack && drawToday(standings, today?.held_back));
  fill(find("#page-news"), drawReplyNews(answered?.results.length), isBack && drawWhereKept());
  if (standings.next_lesson) {
    const { code, title } = standings.lessons.get(standings.next_lesson);
    const start = el("a.button.primary", { href: locateLesson(code) }, `Start with “${title}”`);
    const place = !isBrowserOnly() && link("/placement/", "Or find my level");
    fill(find("#page-next"), el("div.actions", start, place));
  }
  map.show(standings);
  showCourses(standings);
  for (const row of findAll("[data-lesson]")) markLesson(row, standings.lessons);
  for (const section of findAll("[data-course]")) {
    const own = lessons.filter((lesson) => lesson.course === section.dataset.course);
    fill(find("[data-tally]", section), isBack && drawTally(own));
  }
  await orHeld(showHomework(find("#page-homework")), () => undefined);
}

function greet(isBack) {
  find("#page-pitch").hidden = isBack;
  find("#page-return").hidden = !isBack;
}

function drawReplyNews(reports) {
  if (!reports) return null;
  const words = `We have replied to your ${reports > 1 ? "reports" : "report"}. `;
  return el("p.banner", words, link("/reports/", `Read the ${reports > 1 ? "replies" : "reply"}`));
}

function drawWhereKept() {
  if (isBrowserOnly()) return el("p.note", "Your new answers stay in this browser. ", ONLY_COPY);
  if (!isGuest()) return null;
  const words = "You are a guest: only this browser can open your work, until its data is cleared. ";
  return el("p.note", words, link("/account/", "Sign up"), " to keep it.");
}

function drawToday(standings, heldBack) {
  const { lessons, resume, next_lesson: next, due_count: due, streak } = standings;
  const goal = lessons.get(standings.goal);
  const towards = goal && !isDone(goal) ? ` · Goal: ${goal.title}` : "";
  const lesson = lessons.get(resume?.lesson ?? next);
  const tile = (label, href, words, note) =>
    el(
      "div.tile",
      el("p.label", label),
      el("p.figure", href ? link(href, words) : words),
      el("p.note", note),
    );
  const done = lesson && `${lesson.questions_known} of ${count(lesson.question_count, "question")}`;
  return el(
    "div.tiles",
    lesson
      ? tile(
          resume ? "Continue" : "Next lesson",
          locateLesson(lesson.code, resume?.block),
          lesson.title,
          (lesson.question_count ? `${lesson.code} · ${done} done` : lesson.code) + towards,
        )
      : [...lessons.values()].every(isDone)
        ? tile("Lessons", "/progress/", "All completed", "Review will keep them fresh.")
        : tile("Your courses", "#page-courses", "All completed", "Add another, or set a goal."),
    !isBrowserOnly()
      ? [
          tile(
            "Review",
            "/review/",
            due ? `${due} due` : heldBack ? "Done for today" : "None due",
            heldBack ? `${heldBack} more for tomorrow` : due ? "Ready now" : "All clear",
          ),
          tile(
            "Streak",
            "/progress/",
            count(streak, "day"),
            standings.isHeld ? "When you were last online" : streak ? "An answer a day keeps it" : "One answer starts it",
          ),
        ]
      : tile("Review", "/review/", "Paused", "Answers stay in this browser"),
  );
}

function markLesson(row, lessons) {
  const lesson = lessons.get(row.dataset.lesson);
  if (!lesson) return;
  row.dataset.state = lesson.state;
  fill(find("[data-standing]", row), "\u2002", drawState(lesson));
  const needs = find("[data-needs]", row);
  if (!needs) return;
  needs.hidden = lesson.state !== "locked";
  const missing = lesson.missing.map((code) => link(locateLesson(code), lessons.get(code).title));
  const opening = row.closest("[data-binding]") ? "Opens after " : "Best read after ";
  fill(needs, opening, joinTitles(missing));
}

function drawTally(lessons) {
  const left = lessons.filter((lesson) => !isDone(lesson));
  const minutes = left.reduce((sum, lesson) => sum + (lesson.minutes ?? 0), 0);
  const done = lessons.length - left.length;
  const words = `${done} of ${lessons.length} completed${minutes ? ` · ${minutes} min left` : ""}`;
  return [drawMeter(done, lessons.length), el("p.note", words)];
}
