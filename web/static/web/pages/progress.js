// What the learner has done, what has stuck, and where they slip.

import { get, getAll, getToken } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { drawMeter } from "../core/meter.js";
import { isBrowserOnly } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { drawState, isBegun, isDone, loadStandings } from "../core/standings.js";
import { count, locateLesson, locatePractice, percent } from "../core/words.js";
import { CALENDAR_DAYS, drawCalendar } from "../progress/calendar.js";
import { drawLatest, drawRegraded, drawSuspended } from "../progress/history.js";
import { drawCovered } from "../review/covered.js";

const MOST_LISTED = 5;

startPage((flushed) => flushed.then(draw));
for (const name of ["slopewise:changed", "slopewise:sent"]) {
  document.addEventListener(name, () => run(draw));
}

async function draw() {
  const [standings, records] = await Promise.all([loadStandings(), getToken() && loadRecords()]);
  const lessons = [...standings.lessons.values()];
  const begun = lessons.filter(isBegun);
  fill(
    find("#page-content"),
    isBrowserOnly() &&
      el(
        "p.banner",
        "Answers in this browser count towards lessons. The rest needs them uploaded.",
      ),
    !records &&
      !begun.length &&
      el("p.lead", "Your progress appears here once you ", link("/", "answer a question"), "."),
    records && [
      drawFigures(standings, lessons),
      el("h2", "Activity"),
      drawCalendar(records.activity),
    ],
    drawSection(
      "Lessons",
      "Answer every question to complete a lesson. Recall them on a later day to master it.",
      begun.map(drawMastery),
    ),
    records && drawRecords(records, standings.lessons),
  );
}

async function loadRecords() {
  const paths = {
    mistakes: "progress/mistakes/",
    weakest: "progress/weakest/",
    answers: "answers/?limit=500",
  };
  const lists = Object.entries(paths).map(async ([name, path]) => [
    name,
    (await get(path)).results,
  ]);
  const [cards, activity, ...rest] = await Promise.all([
    getAll("review/cards/?limit=1000"),
    get(`progress/activity/?days=${CALENDAR_DAYS}`),
    ...lists,
  ]);
  return { cards, activity, ...Object.fromEntries(rest) };
}

function drawFigures({ streak }, lessons) {
  const figures = [
    ["Streak", count(streak, "day")],
    ["Completed", `${lessons.filter(isDone).length} of ${lessons.length}`],
    ["Mastered", lessons.filter((lesson) => lesson.state === "mastered").length],
  ];
  const tiles = figures.map(([label, it]) =>
    el("div.tile", el("p.label", label), el("p.figure", it)),
  );
  return el("div.tiles.even", tiles);
}

function drawRecords({ mistakes, weakest, answers, cards }, lessons) {
  const name = (code) => link(locateLesson(code), lessons.get(code)?.title ?? code);
  return [
    drawSection(
      "Your usual mistakes",
      null,
      mistakes
        .slice(0, MOST_LISTED)
        .map((mistake) =>
          el(
            "li",
            el(
              "div.split",
              mistake.title ? el("strong", mistake.title) : el("p", mistake.example),
              el("span", count(mistake.count, "time")),
            ),
            mistake.title && el("p", mistake.example),
            el("p.note", "Last made in ", name(mistake.lesson)),
          ),
        ),
    ),
    drawSection(
      "Worth more practice",
      "Our estimate of your chance with one of the lesson’s questions, weakest first.",
      weakest
        .slice(0, MOST_LISTED)
        .map((one) => el("li.split", name(one.code), drawWeakness(one))),
    ),
    drawSection(
      "Marked again",
      "We corrected these questions after you answered.",
      drawRegraded(answers),
    ),
    drawSection(
      "Covered by other reviews",
      "You got a question right that also practises these, so each skips one review.",
      cards
        .filter((card) => card.covered_on && !card.retired)
        .sort((a, b) => b.covered_on.localeCompare(a.covered_on))
        .slice(0, MOST_LISTED)
        .map(drawCovered),
    ),
    drawSection("Suspended cards", null, drawSuspended(cards)),
    drawSection("Latest answers", null, drawLatest(answers)),
  ];
}

function drawWeakness({ code, chance }) {
  return el("span", percent(chance), " · ", link(locatePractice(code), "Practise"));
}

function drawMastery(lesson) {
  const { question_count: total, questions_known: known, questions_recalled: recalled } = lesson;
  return el(
    "li",
    el("div.split", link(locateLesson(lesson.code), lesson.title), drawState(lesson)),
    total > 0 && [
      drawMeter(known, total, recalled),
      el("p.note", `${known} of ${total} done · ${recalled} recalled on a later day`),
    ],
  );
}

function drawSection(title, note, rows) {
  return rows.length > 0 && [el("h2", title), note && el("p.note", note), el("ul.rows", rows)];
}
