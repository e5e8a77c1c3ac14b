// The states of a lesson's neighbours, the way to it, and saying that one is already known.

import { button, el, fill, find, findAll, link } from "../core/dom.js";
import { flush, keepEvent } from "../core/outbox.js";
import { takeGuestLine } from "../core/session.js";
import { drawState, isDone } from "../core/standings.js";
import { count, locateLesson } from "../core/words.js";

export function showNeighbours({ lessons }) {
  for (const row of findAll(".links > [data-lesson]")) {
    const lesson = lessons.get(row.dataset.lesson);
    if (!lesson) continue;
    const slot = find("[data-standing]", row);
    const hadFocus = slot.contains(document.activeElement);
    find("a", row).textContent = lesson.title;
    fill(slot, row.parentElement.id === "page-needs" && drawKnown(lesson), drawState(lesson));
    if (hadFocus) find("button", slot)?.focus();
  }
}

export function drawEventButton(style, label, code, kind) {
  return button(style, label, async (event) => {
    const section = event.currentTarget.closest("ul, #page-finish");
    keepEvent(code, kind);
    await flush();
    section.after(takeGuestLine() ?? "");
    document.dispatchEvent(new Event("slopewise:changed"));
  });
}

export function showPath(code, { lessons }) {
  const area = find("#page-path");
  if (lessons.get(code)?.state !== "locked") return area?.replaceChildren();
  const before = [...findPath(lessons.get(code), lessons)].slice(0, -1);
  const minutes = before.reduce((sum, step) => sum + (step.minutes ?? 0), 0);
  const length = `${count(before.length, "lesson")}${minutes ? `, ${count(minutes, "minute")}` : ""}`;
  const steps = before.map((step) => el("li", link(locateLesson(step.code), step.title)));
  const advice = find("#page-locked") ? "The shortest way here" : "Read on, or catch up first";
  fill(area, el("details.path", el("summary", `${advice}: ${length}`), el("ol", steps)));
}

/** `progress/path/` would do this, but it knows neither a newcomer nor work that is kept locally. */
function findPath(goal, lessons, path = new Set()) {
  if (path.has(goal)) return path;
  for (const code of goal.missing)
    if (lessons.has(code)) findPath(lessons.get(code), lessons, path);
  return path.add(goal);
}

function drawKnown({ code, title, state, already_known: alreadyKnown, can_skip: canSkip }) {
  if (!canSkip) return null;
  if (isDone({ state }) && !alreadyKnown) return null;
  const [words, kind] = alreadyKnown ? ["Undo", "not_known"] : ["I know this", "known"];
  return drawEventButton(".plain", [words, el("span.unseen", `: ${title}`)], code, kind);
}
