// What a teacher chooses after a launch: the class's course, a copy's date, or what a link opens.

import { call, get } from "../core/api.js";
import { button, el, fill, find, guard } from "../core/dom.js";
import { run, startPage } from "../core/site.js";
import { count, writeDay } from "../core/words.js";
import { drawLinkPicker } from "../lti/link-picker.js";

/**
 * @typedef {{code: string, title: string}} Course
 * @typedef {{title: string, source_class: string, was_due_on: string, others: number}} CopyOffer
 * @typedef {object} Choices
 * @property {string} platform
 * @property {string} title
 * @property {boolean} wants_link
 * @property {{id: number, course: Course, time_zone: string} | null} classroom
 * @property {Course[]} courses
 * @property {CopyOffer | null} copy
 * @property {string | null} path
 */

const launch = `lti/launches/${location.pathname.split("/").at(-2)}/`;

startPage(async () => show(await get(launch)));

/** @param {Choices} choices */
async function show(choices) {
  const { classroom, copy, path, courses } = choices;
  if (path) return location.replace(path);
  if (!classroom) return showCourses(choices);
  if (copy && !choices.wants_link) return showCopy(choices, copy);
  const change = button(".plain", "Use another course", () => showCourses(choices));
  const about = `“${choices.title}” uses the course “${classroom.course.title}”. `;
  put(
    "Choose what this link opens",
    el("p.note", about, courses.length > 1 && change),
    await drawLinkPicker(launch, classroom),
  );
}

/** @param {Choices} choices */
function showCourses({ title, platform, courses, classroom }) {
  if (!courses.length) {
    const words = `No course is offered to ${platform} yet. Slopewise’s admin can change that.`;
    return put("Choose a course", el("p.lead", words));
  }
  const options = courses.map(({ code, title: name }) => {
    const checked = code === classroom?.course.code;
    const box = el("input", {
      type: "radio",
      name: "course",
      value: code,
      required: true,
      checked,
    });
    return el("label.switch", box, name);
  });
  put(
    "Choose a course",
    el("p.lead", `“${title}” gets a class here, and ${platform} says who is in it.`),
    drawForm("Use this course", el("fieldset", el("legend", "Its course"), options)),
    el("p.note", "You can change this until the class has an assignment."),
  );
}

/**
 * @param {Choices} choices
 * @param {CopyOffer} copy
 */
function showCopy({ title }, copy) {
  const wasDue = `${writeDay(copy.was_due_on)} ${copy.was_due_on.slice(0, 4)}`;
  const others = `Also copy ${count(copy.others, "other assignment")}, moved by as many days`;
  put(
    `Set “${copy.title}” again`,
    el(
      "p.lead",
      `This link was copied from “${copy.source_class}”, where it was due on ${wasDue}.`,
    ),
    el("p", `“${title}” gets its own copy, at the same time of day and with no one’s work in it.`),
    drawForm(
      "Copy",
      el("label.field", "Due on", el("input", { type: "date", name: "due_on", required: true })),
      copy.others > 0 &&
        el(
          "label.switch",
          el("input", { type: "checkbox", name: "with_others", value: "true", checked: true }),
          others,
        ),
    ),
  );
}

/**
 * @param {string} action
 * @param {unknown[]} fields
 */
function drawForm(action, ...fields) {
  const output = el("div", { role: "alert" });
  const form = el("form.lms-form", fields, output, el("div.actions", el("button.primary", action)));
  form.onsubmit = guard(output, async () => {
    const choices = await call("PATCH", launch, Object.fromEntries(new FormData(form)));
    await run(() => show(choices));
  });
  return form;
}

/**
 * @param {string} heading
 * @param {unknown[]} content
 */
function put(heading, ...content) {
  find("#page-heading").textContent = heading;
  document.title = `${heading} · Slopewise`;
  fill(find("#page-content"), content);
  find("#page-main").focus({ preventScroll: true });
}
