// The learner's classes, and for a teacher the form that makes one.

import { drawField, drawForm, drawZoneField } from "../classes/forms.js";
import { showContent, startClassPage } from "../classes/page.js";
import { getAll, post } from "../core/api.js";
import { loadClasses } from "../core/classes-link.js";
import { el, link } from "../core/dom.js";
import { getTimeZone } from "../core/session.js";
import { count } from "../core/words.js";

/** @typedef {import("../classes/api.js").Classroom} Classroom */

startClassPage(async () => {
  const { classes, mayMake } = await loadClasses();
  const courses = mayMake ? await getAll("classes/courses/") : [];
  const current = classes.filter((item) => !item.archived_at);
  const archived = classes.filter((item) => item.archived_at);
  const ownName = classes.find((item) => item.role === "teacher")?.name ?? "";
  showContent(
    current.length ? el("ul.rows", current.map(drawRow)) : el("p.lead", "You have no class yet."),
    el("p", link("/join/", "Join a class with a code")),
    mayMake
      ? [el("h2", "Make a class"), drawNewClass(courses, ownName)]
      : el("p.note", "To teach here, ask this site’s operator for a teacher’s invitation."),
    archived.length > 0 && [el("h2", "Archived"), el("ul.rows", archived.map(drawRow))],
  );
});

/** @param {Classroom} classroom */
function drawRow({ id, title, role, students, course_title: course }) {
  const part = role === "teacher" ? `You teach ${count(students, "student")}` : "You are a student";
  return el("li", el("p.hit", link(`/classes/${id}/`, title)), el("p.note", `${course} · ${part}`));
}

/** @type {(courses: {code: string, title: string}[], name: string) => HTMLElement} */
function drawNewClass(courses, name) {
  if (!courses.length) return el("p", "This site has no course yet. Its staff can import one.");
  const options = [
    ["", "Choose…"],
    ...courses.map(({ code, title }) => [code, `${title} (${code})`]),
  ];
  return drawForm(
    {
      name: "class.new",
      action: "Make the class",
      saved: { name, time_zone: getTimeZone() },
      async save(values, { requestId }) {
        const { id } = await post("classes/", { ...values, request_id: requestId });
        return { goTo: `/classes/${id}/` };
      },
    },
    drawField("Title", { name: "title", maxlength: 200, required: true }),
    drawField("Course", { name: "course", options, required: true }),
    drawField("Your name, as students will see it", {
      name: "name",
      maxlength: 200,
      required: true,
    }),
    drawZoneField(),
  );
}
