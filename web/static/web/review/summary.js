// What Review shows when no card is in hand: how the sitting went, and the days to come.

import { get, optional } from "../core/api.js";
import { button, el, fill } from "../core/dom.js";
import { showDueCount } from "../core/due.js";
import { count, writeDay } from "../core/words.js";

const FORECAST_DAYS = 14;

export async function showSummary(area, sitting, sit) {
  const paths = ["review/due/", `review/forecast/?days=${FORECAST_DAYS}`, "review/practice/"];
  const [due, forecast, practice] = await Promise.all(
    paths.map(async (path) => (await optional(get(path)))?.results),
  );
  // Answers that wait for a connection leave their cards due, so offline nothing more is offered.
  const left = due ?? [];
  showDueCount(left.length);
  const title = el("h2", { tabindex: -1 }, sitting ? "That’s the sitting done" : "Nothing is due");
  const more = left.length
    ? button(".primary", `Go on with ${count(left.length, "card")} still due`, () => sit(left))
    : practice?.length > 0 &&
      button("", "Practise your weakest questions", () => sit(practice, { practice: true }));
  fill(
    area,
    title,
    sitting && [drawOutcomes(sitting), sitting.drawUndo()],
    el("div.actions", more, el("a.button", { href: "/" }, "Back to the courses")),
    forecast && [el("h2", "The next two weeks"), drawForecast(forecast)],
  );
  if (sitting) title.focus();
}

function drawOutcomes({ items, outcomes }) {
  const firsts = items.map((item, at) => !item.isRepeat && (outcomes[at] ?? "skipped"));
  const figures = [
    ["right", "Remembered"],
    ["missed", "Missed"],
    ["skipped", "Skipped"],
    ["suspended", "Suspended"],
    ["queued", "Waiting to be sent"],
  ].map(([outcome, label], at) => {
    const number = firsts.filter((first) => first === outcome).length;
    return (number > 0 || at < 2) && el("div.tile", el("p.label", label), el("p.figure", number));
  });
  return el("div.tiles.even", figures);
}

function drawForecast(days) {
  const most = Math.max(...days.map((day) => day.due));
  if (most < 1) return el("p", "No card falls due in that time.");
  const columns = days.map(({ date, due }) => {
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
