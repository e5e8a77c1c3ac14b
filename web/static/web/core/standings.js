// Where the learner stands: the server's account of it, with what only this browser knows laid over.

import { listHeldDue } from "../offline/cards.js";
import { noteChosen, orHeld, readHeld } from "../offline/held.js";
import { get, getAll, getToken } from "./api.js";
import { el } from "./dom.js";
import { showDueCount } from "./due.js";
import { listAnswers, listEvents } from "./outbox.js";
import { own } from "./owner.js";

const NAMES = {
  locked: "Locked",
  ready: "Ready",
  started: "Started",
  completed: "Completed",
  mastered: "Mastered",
};

export const isDone = (lesson) => ["completed", "mastered"].includes(lesson.state);

export const isBegun = (lesson) =>
  isDone(lesson) || lesson.state === "started" || lesson.questions_known > 0;

export function nameState({ state, already_known: alreadyKnown, placed }) {
  if (state !== "completed") return NAMES[state];
  return alreadyKnown ? "Already known" : placed ? "Placed" : NAMES[state];
}

export function drawState(lesson) {
  return el("span.state", { "data-state": lesson.state }, nameState(lesson));
}

/** Return the first of `wanted` that is open, or else the first open lesson on the way to one. */
export function findNext(lessons, wanted) {
  const first = (state) => wanted.find((lesson) => lesson.state === state);
  let next = first("started") ?? first("ready") ?? first("locked");
  while (next?.missing.length) next = lessons.get(next.missing[0]);
  return next;
}

/** Without the server, a lesson's progress can be counted only from a list of its questions. */
export function noteQuestions(code, questionIds, completed) {
  const before = own.read(`lesson.${code}`);
  own.write(`lesson.${code}`, { questionIds, completed: completed || before?.completed });
}

let outlines = null;

/** Resolve to the body of `progress/`, with `lessons` as a Map that also holds their outlines. */
export async function loadStandings() {
  const [courses, stored] = await orHeld(
    Promise.all([outlines ?? getAll("courses/"), getToken() && get("progress/")]),
    readHeldStandings,
  );
  outlines = courses;
  showDueCount(stored?.due_count);
  const lessons = new Map();
  const entries = new Map();
  for (const course of courses) {
    for (const entry of course.lessons) entries.set(entry.code, { ...entry, course: course.code });
  }
  // Those without a token aren't told which lessons a binding lock depends on.
  const binding = courses.filter((course) => course.binding_locks).flatMap((c) => c.lessons);
  const guarded = new Set(
    binding.flatMap((lesson) => [lesson, ...lesson.prerequisites]).map(({ code }) => code),
  );
  const blank = { state: "ready", questions_known: 0, questions_recalled: 0, prerequisites: [] };
  for (const lesson of stored?.lessons ?? entries.values()) {
    const outline = { ...entries.get(lesson.code), can_skip: !guarded.has(lesson.code) };
    lessons.set(lesson.code, { ...blank, ...outline, ...lesson });
  }
  const chosen = (stored?.courses ?? []).filter((course) => course.chosen).map(({ code }) => code);
  if (stored && !stored.isHeld) noteChosen(chosen);
  const standings = { due_count: 0, streak: 0, resume: null, ...stored, lessons, outlines, chosen };
  if (!stored || listAnswers().length || listEvents().length) addLocalWork(standings);
  return standings;
}

async function readHeldStandings() {
  const [held, due] = await Promise.all([readHeld("standings"), listHeldDue()]);
  return held && [held[0], { ...held[1], due_count: due?.length, isHeld: true }];
}

function addLocalWork(standings) {
  const { lessons } = standings;
  const [answers, events] = [listAnswers(), listEvents()];
  const known = new Set(answers.filter((a) => a.mark?.correct).map((a) => a.body.question));
  const begun = new Set([
    ...answers.map((answer) => answer.lesson),
    ...events.filter((event) => event.kind === "visit").map((event) => event.lesson),
  ]);
  for (const lesson of lessons.values()) {
    const { questionIds = [], completed } = own.read(`lesson.${lesson.code}`) ?? {};
    const count = questionIds.filter((id) => known.has(id)).length;
    lesson.questions_known = Math.max(lesson.questions_known, count);
    if (!isDone(lesson) && (completed || (count && count === questionIds.length))) {
      lesson.state = "completed";
    }
  }
  for (const { lesson: code, kind } of events) {
    const lesson = lessons.get(code);
    if (!lesson) continue;
    if (kind === "not_known" && (lesson.already_known || lesson.placed)) {
      Object.assign(lesson, { state: "ready", already_known: false, placed: false });
    } else if (
      !isDone(lesson) &&
      ((kind === "known" && lesson.can_skip) || (kind === "read" && !lesson.question_count))
    ) {
      Object.assign(lesson, { state: "completed", already_known: kind === "known" });
    }
  }
  for (const lesson of lessons.values()) {
    const needs = lesson.prerequisites.map(({ code, outside }) => !outside && lessons.get(code));
    lesson.missing = needs.filter((need) => need && !isDone(need)).map((need) => need.code);
    if (isDone(lesson)) continue;
    const started = lesson.state === "started" || begun.has(lesson.code);
    lesson.state = lesson.missing.length ? "locked" : started ? "started" : "ready";
  }
  const isOpen = (place) =>
    place && lessons.has(place.lesson) && !isDone(lessons.get(place.lesson));
  const places = [standings.resume, ...events.filter((event) => event.kind === "visit")];
  standings.resume = places.findLast(isOpen) ?? null;
  const left = [...lessons.values()].filter((lesson) => !isDone(lesson));
  const inCourses = (codes) => left.filter((lesson) => codes.includes(lesson.course));
  const latest = lessons.get(answers[answers.length - 1]?.lesson ?? standings.next_lesson)?.course;
  const preferences = [
    left.filter((lesson) => lesson.code === standings.goal),
    ...(standings.chosen.length ? [inCourses(standings.chosen)] : [inCourses([latest]), left]),
  ];
  const wanted = preferences.find((some) => some.length) ?? [];
  standings.next_lesson = findNext(lessons, wanted)?.code ?? null;
}
