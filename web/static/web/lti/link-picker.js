// Deep linking: the teacher picks what a new link in the LMS opens.

import { get, getAll, optional, post } from "../core/api.js";
import { button, el, fill, guard, link } from "../core/dom.js";
import { keepFormDraft } from "../core/drafts.js";
import * as storage from "../core/storage.js";
import { count } from "../core/words.js";

/**
 * @typedef {{code: string, title: string, question_count: number}} Lesson
 * @typedef {{id: number, title: string, due_at: string}} Assignment
 * @typedef {{id: number, course: {code: string}, time_zone: string}} Classroom
 */

/**
 * @param {string} launch The launch's path in the API.
 * @param {Classroom} classroom
 */
export async function drawLinkPicker(launch, classroom) {
  /** @type {[Assignment[], {lessons: Lesson[]}]} */
  const [assignments, { lessons }] = await Promise.all([
    getAll(`classes/${classroom.id}/assignments/`),
    get(`courses/${encodeURIComponent(classroom.course.code)}/`),
  ]);
  storage.write("choosing", location.pathname);

  /** @param {{lesson?: string, assignment?: number}} choice */
  async function send(choice) {
    const { url, jwt } = await post(`${launch}link/`, choice);
    storage.remove("choosing");
    const field = el("input", { type: "hidden", name: "JWT", value: jwt });
    document.body.appendChild(el("form", { method: "post", action: url }, field)).submit();
    // Until the LMS's page arrives, another press would add a second link.
    for (const control of document.querySelectorAll("button")) control.disabled = true;
  }

  /** @type {(title: string, note: string, choice: object) => HTMLElement} */
  function drawRow(title, note, choice) {
    const output = el("div", { role: "alert" });
    const choose = guard(output, () => send(choice));
    const about = el("div", title, note && el("p.note", note), output);
    return el("li.split", about, button("", "Choose", choose, { "aria-label": `Choose ${title}` }));
  }

  const format = new Intl.DateTimeFormat("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
    timeZone: classroom.time_zone,
  });
  const assignmentRows = assignments.map(({ id, title, due_at }) =>
    drawRow(title, `Due ${format.format(new Date(due_at))}`, { assignment: id }),
  );
  const lessonRows = lessons.map(({ code, title, question_count }) =>
    drawRow(title, `${code}, ${count(question_count, "question")}`, { lesson: code }),
  );
  return el(
    "div.lms-picker",
    el("h2", "An assignment"),
    el("p.note", "Each student’s score goes to the LMS’s gradebook."),
    el("ul.rows", assignmentRows),
    drawNewAssignment(classroom, lessons, !assignments.length, send),
    el("h2", "A lesson"),
    el("p.note", "For reading and practice. It sends no score."),
    el("ul.rows", lessonRows),
    el("h2", "The class"),
    el("ul.rows", drawRow("The class’s page", "All its assignments, and for you its marks", {})),
  );
}

/**
 * @param {Classroom} classroom
 * @param {Lesson[]} lessons
 * @param {boolean} open
 * @param {(choice: {assignment: number}) => Promise<void>} send
 */
function drawNewAssignment(classroom, lessons, open, send) {
  const options = lessons
    .filter((lesson) => lesson.question_count)
    .map(({ code, title }) => el("option", { value: code }, title));
  const output = el("div", { role: "alert" });
  const warnings = el("div", { role: "status" });
  const select = el("select", { name: "lesson", required: true, onchange: warn }, options);

  async function warn() {
    const code = select.value;
    const path = `classes/${classroom.id}/questions/?lesson=${encodeURIComponent(code)}`;
    /** @type {{warning: {key: string, message: string} | null}[]} */
    const questions = code ? await optional(getAll(path), /** @type {any} */ ([])) : [];
    const lines = questions.map(
      ({ warning }) => warning && el("p.banner", `“${warning.key}”: ${warning.message}`),
    );
    if (code === select.value) fill(warnings, lines);
  }

  const form = el(
    "form.lms-form",
    el("label.field", "Lesson", select),
    warnings,
    el(
      "label.field",
      `Due, in ${classroom.time_zone.replaceAll("_", " ")} time`,
      el("input", { name: "due_at", type: "datetime-local", required: true }),
    ),
    el(
      "p.note",
      "To choose questions, tries or a late policy, make it on ",
      link(`/classes/${classroom.id}/`, "the class’s page"),
      ", and come back.",
    ),
    output,
    el("div.actions", el("button.primary", "Set it, and link to it")),
  );
  const draft = keepFormDraft(form, `lms-assignment.${classroom.id}`);
  draft.restore();
  warn();
  /** @type {{id: number, body: string} | null} */
  let made = null;
  form.onsubmit = guard(output, async () => {
    const { lesson, due_at } = form.elements;
    const title = lesson.selectedOptions[0].textContent;
    const wanted = { title, lessons: [lesson.value], due_at: due_at.value };
    // If only the link failed, trying again mustn't set the same homework twice.
    if (made?.body !== JSON.stringify(wanted)) {
      const { id } = await post(`classes/${classroom.id}/assignments/`, wanted);
      made = { id, body: JSON.stringify(wanted) };
      draft.drop();
    }
    await send({ assignment: made.id });
  });
  return el("details.panel", { open }, el("summary", "A new assignment"), form);
}
