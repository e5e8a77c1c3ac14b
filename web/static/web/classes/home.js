// Classes on the home page: a student's homework and marks, and the way to a teacher's classes.

import { getAll, getToken } from "../core/api.js";
import { loadClasses } from "../core/classes-link.js";
import { el, fill, link } from "../core/dom.js";
import { joinTitles } from "../core/words.js";
import { drawHomeworkLists } from "./homework-list.js";

const MOST_MARKS = 4;

/**
 * It stays empty for someone who studies alone.
 * @param {HTMLElement} place
 */
export async function showHomework(place) {
  if (!getToken()) return;
  const { classes, mayMake } = await loadClasses();
  const current = classes.filter((item) => !item.archived_at);
  const isStudent = current.some((item) => item.role === "student");
  const homework = isStudent ? await getAll("assignments/?limit=1000") : [];
  const links = current.map(({ id, title }) => link(`/classes/${id}/`, title));
  fill(
    place,
    (mayMake || current.length > 0) && [
      el("h2", isStudent ? "Homework" : "Teaching"),
      el(
        "p",
        links.length ? ["Your classes: ", joinTitles(links)] : link("/classes/", "Make a class"),
      ),
      isStudent &&
        drawHomeworkLists(homework, { mostMarks: MOST_MARKS, namesClass: links.length > 1 }),
    ],
  );
}
