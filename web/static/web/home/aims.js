// Changes the learner's courses and goal.

import { call, get } from "../core/api.js";
import { ensureLearner } from "../core/session.js";

/**
 * @param {string} code
 * @param {boolean} isChosen
 */
export async function chooseCourse(code, isChosen) {
  await ensureLearner();
  // Another tab or device may have changed the others since this page was drawn.
  /** @type {{courses: string[]}} */
  const { courses } = await get("me/courses/");
  const others = courses.filter((course) => course !== code);
  await save({ courses: isChosen ? [...others, code] : others });
}

/** @param {string | null} goal */
export async function chooseGoal(goal) {
  await ensureLearner();
  await save({ goal });
}

/** @param {object} changes */
async function save(changes) {
  await call("PATCH", "me/courses/", changes);
  document.dispatchEvent(new Event("slopewise:changed"));
}
