// What a teacher should know before the class meets.

import { drawField } from "../classes/forms.js";
import {
  ids,
  keepChoice,
  loadClass,
  readChoice,
  redraw,
  showContent,
  showHeading,
  startClassPage,
} from "../classes/page.js";
import { countTries, nameStudent, writeTime } from "../classes/words.js";
import { get, getAll } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { count, joinTitles, locateLesson, percent, spellOut } from "../core/words.js";

/**
 * @typedef {import("../classes/api.js").Briefing} Briefing
 * @typedef {import("../classes/api.js").Student} Student
 */

const path = `classes/${ids[0]}/`;
// More are folded away, so that a large class still fits a few screens.
const MOST_NAMES_AT_ONCE = 12;
const MOST_ROWS_AT_ONCE = 5;
const REASONS = {
  missed: "still wrong in",
  not_completed: "yet to finish",
  forgotten: "forgetting",
};
const findings = el("div");
let latestRequest = 0;

startClassPage(async () => {
  const request = ++latestRequest;
  /** @type {[import("../classes/api.js").Classroom, import("../classes/api.js").Assignment[]]} */
  const [classroom, assignments] = await Promise.all([
    loadClass(ids[0]),
    getAll(`${path}assignments/?limit=1000`),
  ]);
  const chosen = assignments.find(({ id }) => String(id) === readChoice("assignment"));
  /** @type {Briefing} */
  const briefing = await get(`${path}briefing/${chosen ? `?assignment=${chosen.id}` : ""}`);
  if (request !== latestRequest) return;
  showHeading("Before class", classroom);
  if (!findings.isConnected) {
    const options = [
      ["", "All that are open or were due lately"],
      ...assignments.map(({ id, title }) => [id, title]),
    ];
    const field = drawField("Assignment", { options, onchange: choose });
    find("select", field).value = chosen?.id ?? "";
    showContent(field, findings);
  }
  fill(
    findings,
    drawSection(
      "Not started",
      listNotStarted(briefing, classroom.time_zone),
      "No assignment is current.",
    ),
    drawSection(
      "Stuck",
      listStuck(briefing),
      "Nobody is still wrong after two tries, or after their last.",
    ),
    drawSection("Commonest mistakes", listMistakes(briefing), "No named mistake has been made."),
    drawSection(
      "About to forget",
      listForgetting(briefing),
      "Nothing is fading in the next seven days.",
    ),
  );
});

/** @param {{target: HTMLSelectElement}} event */
function choose(event) {
  keepChoice("assignment", event.target.value);
  findings.replaceChildren();
  redraw();
}

/** @type {(title: string, rows: HTMLElement[], otherwise: string) => HTMLElement} */
function drawSection(title, rows, otherwise) {
  const [first, rest] = [rows.slice(0, MOST_ROWS_AT_ONCE), rows.slice(MOST_ROWS_AT_ONCE)];
  return el(
    "section",
    el("h2", title),
    rows.length ? el("ul.rows", first) : el("p.note", otherwise),
    rest.length > 0 &&
      el("details.fold", el("summary", `${rest.length} more`), el("ul.rows", rest)),
  );
}

/** @type {(assignment: number, student: Student, note?: string) => unknown} */
function drawName(assignment, student, note) {
  const name = link(
    `/assignments/${assignment}/students/${student.id}/`,
    el("bdi", nameStudent(student)),
  );
  return [name, note && ` (${note})`];
}

/**
 * @param {unknown[]} names
 * @param {number} total With those listed beside them.
 */
function drawNames(names, total = names.length) {
  const list = el("p", joinTitles(names));
  if (total <= MOST_NAMES_AT_ONCE) return list;
  return el("details.fold", el("summary", `Show ${count(names.length, "name")}`), list);
}

/** @type {(briefing: Briefing, zone: string) => HTMLElement[]} */
function listNotStarted(briefing, zone) {
  return briefing.not_started.map(({ assignment, title, due_at: due, students }) =>
    el(
      "li",
      el("strong", title),
      el(
        "p.note",
        `${students.length} of ${count(briefing.students, "student")} · Due ${writeTime(due, zone)}`,
      ),
      drawNames(students.map((student) => drawName(assignment, student))),
    ),
  );
}

/**
 * By question, and then by the weak prerequisite, since that is what a teacher would go over.
 * @param {Briefing} briefing
 */
function listStuck({ stuck, not_started: assignments }) {
  return group(stuck, (row) => `${row.assignment} ${row.question}`).map((rows) => {
    const [{ key, lesson, assignment }] = rows;
    const title = assignments.find((item) => item.assignment === assignment)?.title;
    const causes = group(rows, ({ prerequisite: weak }) => `${weak?.reason} ${weak?.code}`).map(
      (alike) => {
        const weak = alike[0].prerequisite;
        const cause = weak
          ? [
              `${alike.length} ${REASONS[weak.reason]} the earlier lesson `,
              link(locateLesson(weak.code), weak.title),
            ]
          : `${alike.length} with no weak prerequisite`;
        const names = alike.map(({ student, tries_used: used, tries_left: left }) =>
          drawName(assignment, student, countTries(used) + (left === 0 ? ", none left" : "")),
        );
        return el("div.reply", el("p", cause), drawNames(names, rows.length));
      },
    );
    return el(
      "li",
      el("strong", link(locateLesson(lesson.code, key), spellOut(key))),
      el(
        "p.note",
        [count(rows.length, "student"), title, lesson.title].filter(Boolean).join(" · "),
      ),
      causes,
    );
  });
}

/** @param {Briefing} briefing */
function listMistakes({ mistakes }) {
  return mistakes.map(({ code, title, students, example, lesson, key }) =>
    el(
      "li",
      el("strong", title ?? spellOut(code)),
      el(
        "p.note",
        `${count(students, "student")} · Last made in `,
        link(locateLesson(lesson, key), spellOut(key)),
      ),
      example && el("p", example),
    ),
  );
}

/** @param {Briefing} briefing */
function listForgetting({ forgetting }) {
  return forgetting.map((lesson) =>
    el(
      "li",
      el("strong", link(locateLesson(lesson.code), lesson.title)),
      el(
        "p.note",
        `${lesson.students_fading} of the ${lesson.students} who have learnt it will be below 90% in a ` +
          `week, unless they review. Mean recall goes from ${percent(lesson.recall_now)} to ` +
          `${percent(lesson.recall_then)}.`,
      ),
    ),
  );
}

/**
 * The largest group comes first.
 * @type {<Row>(rows: Row[], findKey: (row: Row) => string) => Row[][]}
 */
function group(rows, findKey) {
  const groups = new Map(rows.map((row) => [findKey(row), rows.slice(0, 0)]));
  for (const row of rows) groups.get(findKey(row))?.push(row);
  return [...groups.values()].sort((a, b) => b.length - a.length);
}
