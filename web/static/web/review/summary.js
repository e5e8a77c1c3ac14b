// What Review shows when no card is in hand: how today has gone, and the days to come.

import { get, optional } from "../core/api.js";
import { button, el, fill } from "../core/dom.js";
import { showDueCount } from "../core/due.js";
import { listUnsent } from "../core/outbox.js";
import { count, writeDay } from "../core/words.js";

const FORECAST_DAYS = 14;
const NO_FIGURES = "Today’s figures will appear when the connection is back. ";

/** Resolve to the server's figures, or to null if it can't give them. */
export function loadSummary() {
  const paths = ["review/due/", `review/forecast/?days=${FORECAST_DAYS}`, "review/practice/"];
  const lists = paths.map(async (path) => (await get(path)).results);
  return optional(
    Promise.all([get("review/summary/"), ...lists]).then(([today, due, forecast, practice]) => ({
      today,
      due,
      forecast,
      practice,
    })),
  );
}

export function showSummary(area, figures, sitting, { sit, update }) {
  const { today, due = [], forecast, practice = [] } = figures ?? {};
  if (today) showDueCount(today.due_count);
  const waiting = listUnsent();
  // An answer that waits for a connection leaves its card due, but it mustn't be asked again.
  const answered = new Set(waiting.map((entry) => entry.body.question));
  const left = due.filter((item) => !answered.has(item.question.id));
  const title = el("h2", { tabindex: -1 }, writeTitle(today, sitting));
  const more = left.length
    ? button(".primary", `Go on with ${count(left.length, "card")} still due`, () => sit(left))
    : practice.length > 0 &&
      button("", "Practise your weakest questions", () => sit(practice, { practice: true }));
  const hadFocus = [document.body, null].includes(document.activeElement);
  const takesFocus = sitting && (hadFocus || area.contains(document.activeElement));
  const hasFigures = sitting || today?.remembered || today?.missed || waiting.length;
  fill(
    area,
    title,
    Boolean(hasFigures) && drawFigures(today, sitting, left, waiting),
    !today && el("p.note", NO_FIGURES, button(".plain", "Try now", update)),
    today?.held_back > 0 && el("p", describeHeldBack(today)),
    sitting?.drawUndo(),
    el("div.actions", more, el("a.button", { href: "/" }, "Back to the courses")),
    forecast && [el("h2", "The next two weeks"), drawForecast(forecast)],
  );
  if (takesFocus) title.focus();
}

function writeTitle(today, sitting) {
  if (sitting) return "That’s the sitting done";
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
