// Brings a lesson's page to life.

import { optional } from "../core/api.js";
import { el, find } from "../core/dom.js";
import { run } from "../core/site.js";
import { loadStandings } from "../core/standings.js";
import { forgetOldHelp } from "../questions/help.js";
import { mountWidget } from "../widgets/index.js";
import { Exercises } from "./exercises.js";
import { followReading, offerResume } from "./place.js";
import { showNeighbours, showPath } from "./prerequisites.js";
import { offerTellUs, showReports } from "./reporting.js";

/** Draw all that needs no server, and return the function that fetches the learner's part. */
export function openLesson() {
  const lesson = JSON.parse(find("#page-data").textContent);
  const exercises = new Exercises(lesson, () => optional(showStandings()));
  lesson.blocks.filter((block) => block.type === "widget").forEach(showWidget);
  offerTellUs(lesson.code);
  // Questions and widgets have just changed height, above the place that the browser went to.
  const target = findTarget();
  if (target && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    unfold(target);
    target.scrollIntoView();
  }
  addEventListener("hashchange", () => unfold(findTarget()));
  followReading(lesson.code);
  forgetOldHelp();
  for (const name of ["slopewise:changed", "slopewise:sent"]) {
    document.addEventListener(name, () => run(showOwnWork));
  }

  async function showOwnWork() {
    const [standings] = await Promise.all([
      showStandings(),
      exercises.recall(),
      showReports(lesson.code),
    ]);
    return standings;
  }

  async function showStandings() {
    const standings = await loadStandings();
    exercises.showStanding(standings);
    showNeighbours(standings);
    showPath(lesson.code, standings);
    return standings;
  }

  return async (flushed) => {
    await flushed;
    const standings = await showOwnWork();
    if (!target) offerResume(lesson.code, standings.resume);
  };
}

function showWidget(block) {
  const holder = document.getElementById(block.id);
  const stage = el("div");
  const fallback = el("div", [...holder.childNodes]);
  holder.append(stage);
  const known = mountWidget(stage, block);
  holder.append(known ? el("details.in-words", el("summary", "In words"), fallback) : fallback);
}

/** Open the folded block that a link leads to, and those that it is inside. */
function unfold(target) {
  const own = target?.matches("[data-type=details]") && find("details", target);
  for (let box = own || target; box; box = box.parentElement) {
    if (box.matches("details")) box.open = true;
  }
}

function findTarget() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null;
  }
}
