// What Review shows when no card is in hand: how today has gone, and the days to come.

import { get, optional } from "../core/api.js";
import { button, el, fill } from "../core/dom.js";
import { refreshDueCount, showDueCount } from "../core/due.js";
import { listUnsent } from "../core/outbox.js";
import { count, locateLesson, writeDay } from "../core/words.js";
import { listHeldDue } from "../offline/cards.js";
import { orHeld } from "../offline/held.js";
import { describeHeldReviews } from "../offline/status.js";
import { chosenCourse, chosenLesson, narrow } from "./courses.js";
import { drawCovered } from "./covered.js";

const FORECAST_DAYS = 14;
const NO_FIGURES = "Today’s figures will appear when the connection is back. ";
export const PRACTICE_PATH = `review/practice/${chosenLesson ? `?${new URLSearchParams({ lesson: chosenLesson })}` : ""}`;

/** Resolve to the server's figures, or else to the held cards that are due, or to null. */
export function loadSummary() {
  const paths = ["review/due/", `review/forecast/?days=${FORECAST_DAYS}`, PRACTICE_PATH];
  const lists = paths.map(async (path) => (await get(narrow(path))).results);
  const asking = Promise.all([get(narrow("review/summary/")), ...lists]).then(
    ([today, due, forecast, practice]) => ({ today, due, forecast, practice }),
  );
  return optional(orHeld(asking, async () => ({ held: await listHeldDue(chosenCourse) })));
}

export function showSummary(area, figures, sitting, { sit, update }) {
  const { today, held, due = [], forecast, practice = [] } = figures ?? {};
  if (today && chosenCourse) refreshDueCount();
  else if (today) showDueCount(today.due_count);
  else if (held && !chosenCourse) showDueCount(held.length);
  const waiting = listUnsent();
  // An answer that waits for a connection leaves its card due, but it mustn't be asked again.
  const reviews = waiting.filter((entry) => !entry.body.practice);
  const answered = new Set(reviews.map((entry) => entry.body.question));
  const left = held ?? due.filter((item) => !answered.has(item.question.id));
  const title = el("h2", { tabindex: -1 }, writeTitle(today, sitting));
  const label = chosenLesson ? "Practise this lesson again" : "Practise your weakest questions";
  const more = [
    left.length > 0 &&
      button(".primary", `Go on with ${count(left.length, "card")} still due`, () => sit(left)),
    practice.length > 0 &&
      (!left.length || chosenLesson) &&
      button("", label, () => sit(practice, { practice: true })),
    chosenLesson && el("a.button", { href: locateLesson(chosenLesson) }, "Back to the lesson"),
  ];
  const hadFocus = [document.body, null].includes(document.activeElement);
  const takesFocus = sitting && (hadFocus || area.contains(document.activeElement));
  const covered = today?.covered ?? [];
  const hasFigures = (sitting && !sitting.practice) || covered.length || today?.remembered || today?.missed || waiting.length;
  fill(
    area,
    title,
    Boolean(hasFigures) && drawFigures(today, sitting, left, waiting),
    held && el("p", !left.length && "No more cards for today. ", describeHeldReviews()),
    !today && el("p.note", NO_FIGURES, button(".plain", "Try now", update)),
    today?.held_back > 0 && el("p", describeHeldBack(today)),
    sitting?.drawUndo(),
    el("div.actions", more, el("a.button", { href: "/" }, "Back to the courses")),
    covered.length > 0 && [
      el("h2", "Covered today"),
      el("p.note", "Questions that you got right also practise these, so each skips one review."),
      el("ul.rows", covered.map(drawCovered)),
    ],
    forecast && [el("h2", "The next two weeks"), drawForecast(forecast)],
  );
  if (takesFocus) title.focus();
}

function writeTitle(today, sitting) {
  if (sitting) return sitting.practice ? "That’s the practice done" : "That’s the sitting done";
  if (!today || today.due_count) return "Today’s reviews";
  return today.held_back ? "That’s today’s reviews done" : "Nothing is due";
}

function describeHeldBack({ held_back: held, daily_limit: limit }) {
  const wait = `${count(held, "more card")} ${held === 1 ? "waits" : "wait"} for tomorrow`;
  return `${wait}, since your daily limit is ${count(limit, "review")}.`;
}

function drawFigures(today, sitting, left, waiting) {
  const skipped = left.filter((item) => sitting?.skipped.has(item.question.id));
  const tiles = [
    ["Remembered", today?.remembered],
    ["Missed", today?.missed],
    ["Covered", today?.covered.length || undefined],
    ["Skipped", skipped.length || undefined],
    ["Suspended", sitting?.suspended.size || undefined],
    ["Waiting to be sent", waiting.length || undefined],
  ]
    .filter(([, number]) => number !== undefined)
    .map(([label, number]) => el("div.tile", el("p.label", label), el("p.figure", number)));
  return [
    el("div.tiles.even", tiles),
    today && el("p.note", "Each card that you answered today counts once, by its first answer."),
  ];
}

function drawForecast(days) {
  const most = Math.max(...days.map((day) => day.offered));
  if (most < 1) return el("p", "No card falls due in that time.");
  const columns = days.map(({ date, offered: due }) => {
    const bar = el("span.bar");
    bar.style.setProperty("--share", due / most);
    const [weekday, day] = [{ weekday: "narrow" }, { day: "numeric" }].map((as) =>
      writeDay(date, as),
    );
    return el(
      "li",
      el("span.unseen", `${writeDay(date)}: ${due} due`),
      el("span.stack", { "aria-hidden": "true" }, el("b", due || ""), bar),
      el("span.day", { "aria-hidden": "true" }, weekday, el("br"), day),
    );
  });
  return el("ol.forecast", columns);
}
