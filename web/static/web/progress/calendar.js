// Half a year of activity, a column to a week. A busier day has a bigger mark, not just a darker one.

import { el } from "../core/dom.js";
import { count, writeDay } from "../core/words.js";

export const CALENDAR_DAYS = 26 * 7;

const DAY_MS = 86_400_000;
const LEVELS = [1, 5, 15];

export function drawCalendar({ results: active, today, first_date: first, last_date: last }) {
  const byDate = new Map(active.map((day) => [day.date, day]));
  const end = Date.parse(last);
  const sinceMonday = (new Date(first).getUTCDay() + 6) % 7;
  const start = Date.parse(first) - sinceMonday * DAY_MS;
  const cells = [];
  for (let time = start; time <= end; time += DAY_MS) {
    const date = new Date(time).toISOString().slice(0, 10);
    if ((time - start) % (7 * DAY_MS) === 0) {
      const opensMonth = new Date(time).getUTCDate() <= 7 && end - time >= 7 * DAY_MS;
      cells.push(el("span.month", opensMonth ? writeDay(date, { month: "short" }) : ""));
    }
    // The server says nothing of the days that only fill up the first week.
    if (date < first) {
      cells.push(el("span"));
      continue;
    }
    const answers = byDate.get(date)?.answers ?? 0;
    const level = LEVELS.filter((least) => answers >= least).length;
    const title = `${writeDay(date)}: ${count(answers, "answer")}`;
    cells.push(el("span.cell", { "data-level": level, "data-today": date === today, title }));
  }
  const words = `You answered on ${count(active.length, "day")} in the last six months.`;
  const rows = [...active]
    .reverse()
    .map((day) =>
      el("li.split", writeDay(day.date), el("span", `${day.right} right of ${day.answers}`)),
    );
  return [
    el("div.calendar", { role: "img", "aria-label": words }, cells),
    rows.length > 0 && el("details", el("summary", "Day by day"), el("ul.rows", rows)),
  ];
}
