// Today's reviews, one card at a time, and then how it went.

import { get, getToken } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { showDueCount } from "../core/due.js";
import { listUnsent } from "../core/outbox.js";
import { readPageState } from "../core/page-state.js";
import { isBrowserOnly } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { count } from "../core/words.js";
import { listHeldDue } from "../offline/cards.js";
import { orHeld } from "../offline/held.js";
import { chosenCourse, chosenLesson, courseLinks, narrow, showCourses } from "../review/courses.js";
import { listenForShortcuts } from "../review/shortcuts.js";
import { Sitting } from "../review/sitting.js";
import { PRACTICE_PATH, loadSummary, showSummary } from "../review/summary.js";

const content = find("#page-content");
// Redraws the summary, while that is what the page shows.
let updateSummary = null;

content.before(courseLinks);
document.addEventListener("slopewise:summary", ({ detail }) => showCourses(detail));
listenForShortcuts(content);
startPage((flushed) => flushed.then(draw));
document.addEventListener("slopewise:changed", () => run(draw));
let timer = 0;
// A batch brings many marks at once, and one update does for all.
function updateSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => updateSummary?.());
}
for (const name of ["slopewise:sent", "slopewise:answered"]) {
  document.addEventListener(name, updateSoon);
}
addEventListener("online", updateSoon);
document.addEventListener("visibilitychange", () => document.hidden || updateSoon());

async function draw() {
  updateSummary = null;
  if (isBrowserOnly()) {
    const kept = `It holds ${count(listUnsent().length, "answer")}.`;
    const remedy = "Turn the switch below off to upload them, and Review begins.";
    const lead = el("p.lead", "Review is paused while your answers stay in this browser.");
    fill(content, lead, el("p", `${kept} ${remedy}`));
  } else if (!getToken()) {
    fill(
      content,
      el(
        "p.lead",
        "Each question that you answer comes back here, just before you would forget it.",
      ),
      el("p", link("/", "Start a lesson"), ", or ", link("/account/", "log in"), "."),
    );
  } else if (chosenLesson) {
    const { results } = await get(PRACTICE_PATH);
    if (results.length) sit(results, { practice: true });
    else fill(content, el("p.lead", "This lesson has no questions to practise."));
  } else {
    const asking = get(narrow("review/due/")).then(({ results }) => results);
    const due = await orHeld(asking, () => listHeldDue(chosenCourse));
    if (!chosenCourse) showDueCount(due.length);
    if (due.length || readPageState("extra")) sit(due);
    else await summarise(null);
  }
}

function sit(items, options) {
  updateSummary = null;
  new Sitting(content, items, summarise, options);
}

function summarise(sitting) {
  let latest = 0;
  const update = async () => {
    const asked = ++latest;
    const figures = await loadSummary();
    // Undo goes back to a card without passing through this page's code.
    if (asked !== latest || updateSummary !== update || sitting?.isUnderWay) return;
    showSummary(content, figures, sitting, { sit, update });
  };
  updateSummary = update;
  // A stalled network would leave the last card up for as long as the requests take to fail.
  if (listUnsent().length) showSummary(content, null, sitting, { sit, update });
  return update();
}
