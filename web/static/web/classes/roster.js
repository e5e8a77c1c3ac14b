// Who is in a class, and how others get in.

import { call, getAll, post } from "../core/api.js";
import { el } from "../core/dom.js";
import { count } from "../core/words.js";
import {
  drawAction,
  drawConfirmation,
  drawField,
  drawFold,
  drawForm,
  drawNewsPlace,
} from "./forms.js";
import { nameStudent } from "./words.js";

/**
 * @typedef {import("./api.js").Classroom} Classroom
 * @typedef {import("./api.js").Member} Member
 */

// A longer roster starts folded, or the rest of the page would be far below it.
const MOST_SHOWN_AT_ONCE = 20;

/** @param {Classroom} classroom */
export function drawJoining({ id, join_code: code, join_link: address }) {
  const path = `classes/${id}/code/`;
  async function makeCode() {
    await post(path);
    return "This is the new code. No earlier one works.";
  }
  const heading = [el("h2", "Joining"), drawNewsPlace("code")];
  if (!code || !address) {
    const closed = el("p", "Nobody can join with a code at present.");
    return [heading, closed, drawAction("code", "Make a join code", makeCode)];
  }
  const replacing = {
    summary: "Change the code",
    warning: "This code and its link will stop working. Students who have joined stay.",
    action: "Make a new code",
  };
  const closing = {
    summary: "Close the class to newcomers",
    warning: "Nobody can join until you make a new code. Students who have joined stay.",
    action: "Close it",
  };
  /** @param {{target: HTMLInputElement}} event */
  const onfocus = (event) => event.target.select();
  return [
    heading,
    el(
      "div.panel",
      el("p", "Students open ", el("strong", address.split("#")[0]), " and type"),
      el("p.join-code", `${code.slice(0, 4)}-${code.slice(4)}`),
      drawField("Or send them this link", { value: address, readonly: true, onfocus }),
    ),
    drawConfirmation("code", replacing, makeCode),
    drawConfirmation("closing", closing, async () => {
      await call("DELETE", path);
      return "The class is closed to newcomers.";
    }),
  ];
}

/** @type {(classroom: Classroom, members: Member[]) => unknown} */
export function drawStudents(classroom, members) {
  const students = members.filter((member) => member.role === "student");
  const draw = () => drawMembers(classroom, students);
  return [
    el("h2", count(students.length, "student")),
    students.length > MOST_SHOWN_AT_ONCE ? drawFold("roster", "Show the roster", draw) : draw(),
  ];
}

/** @type {(classroom: Classroom, members: Member[]) => unknown} */
export function drawTeachers(classroom, members) {
  const name = `class.${classroom.id}.teacher`;
  const drawAdding = () =>
    drawForm(
      {
        name,
        action: "Add them",
        async save(values) {
          await post(`classes/${classroom.id}/teachers/`, values);
          return `${values.email} now teaches this class.`;
        },
      },
      el(
        "p.note",
        "They need a teacher’s invitation to this site first, and can do all that you can.",
      ),
      drawField("Their e-mail address", { name: "email", type: "email", required: true }),
      drawField("Their name, as students will see it", { name: "name", maxlength: 200 }),
    );
  const teachers = members.filter((member) => member.role === "teacher");
  return [
    el("h2", "Teachers"),
    drawMembers(classroom, teachers),
    !classroom.archived_at && drawFold(name, "Add a co-teacher", drawAdding),
  ];
}

/** @type {(classroom: Classroom, members: Member[]) => HTMLElement} */
function drawMembers(classroom, members) {
  const rows = members.map((member) => {
    const name = `member.${member.id}`;
    const summary = [
      el("bdi", member.name || member.email || nameStudent(member)),
      el("span.note", " ", member.email ?? member.student_number),
    ];
    const draw = () => [drawRenaming(name, classroom, member), drawRemoval(classroom, member)];
    return el("li", drawFold(name, summary, draw));
  });
  return el("ul.rows.roster", rows);
}

/** @type {(name: string, classroom: Classroom, member: Member) => HTMLElement} */
function drawRenaming(name, classroom, member) {
  const path = `classes/${classroom.id}/members/`;
  const isStudent = member.role === "student";
  /** @param {Member} row */
  const toValues = (row) => ({
    name: row.name,
    ...(isStudent && { student_number: row.student_number }),
  });
  return drawForm(
    {
      name,
      action: "Save",
      saved: toValues(member),
      async loadSaved() {
        /** @type {Member[]} */
        const rows = await getAll(`${path}?limit=1000`);
        return toValues(rows.find((row) => row.id === member.id) ?? member);
      },
      async save(_, { edited }) {
        await call("PATCH", `${path}${member.id}/`, edited);
        return "Saved.";
      },
    },
    el(
      "div.pair",
      drawField("Name", { name: "name", maxlength: 200, required: true }),
      isStudent && drawField("Student number", { name: "student_number", maxlength: 64 }),
    ),
  );
}

/** @type {(classroom: Classroom, member: Member) => HTMLElement} */
function drawRemoval(classroom, member) {
  const isSelf = member.id === classroom.member;
  const who = member.name || member.email || nameStudent(member);
  const words = {
    summary: isSelf ? "Leave this class" : "Remove from the class",
    warning:
      member.role === "student"
        ? "Their work is kept, and counts again if they rejoin. To keep them out, change the code too."
        : "Only another teacher of this class can undo this.",
    action: isSelf ? "Leave" : `Remove ${who}`,
  };
  return drawConfirmation(`removal.${member.id}`, words, async () => {
    await call("DELETE", `classes/${classroom.id}/members/${member.id}/`);
    return isSelf ? { goTo: "/classes/" } : `${who} has been removed.`;
  });
}
