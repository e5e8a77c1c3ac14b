// "Find my level": a few questions that show which of a course's lessons can be skipped.

import { get, getToken, post } from "../core/api.js";
import { button, el, fill, find, guard, link } from "../core/dom.js";
import { ensureLearner, isBrowserOnly, takeGuestLine } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { loadStandings } from "../core/standings.js";
import { drawQuestion } from "../placement/asking.js";
import { drawResult } from "../placement/result.js";

/** @typedef {import("../placement/asking.js").Placement} Placement */

const content = find("#page-content");
const address = new URL(location.href);
// What is on screen, so that a question isn't drawn afresh under the learner's hands.
let showing = "";

startPage(() => draw());
document.addEventListener("slopewise:changed", () => run(draw));

async function draw() {
  if (isBrowserOnly()) {
    showing = "";
    const remedy = "Turn the switch below off to use it.";
    fill(
      content,
      el("p.lead", "This needs your answers to be kept on the server."),
      el("p", remedy),
    );
    return;
  }
  const id = Number(address.searchParams.get("id"));
  const placement = getToken() && id > 0 && (await get(`placement/${id}/`).catch(ignoreMissing));
  await (placement ? show(placement) : introduce());
}

/**
 * The address may be from someone else who used this browser.
 * @param {{status?: number}} problem
 */
function ignoreMissing(problem) {
  if (problem.status !== 404) throw problem;
}

async function introduce() {
  showing = "";
  /** @type {import("../home/standings.js").Standings} */
  const { outlines } = await loadStandings();
  const course = outlines.find(({ code }) => code === address.searchParams.get("course"));
  if (!course) {
    const rows = outlines.map(({ code, title }) =>
      el("li.hit", link(`?${new URLSearchParams({ course: code })}`, title)),
    );
    fill(content, el("p.lead", "In which course?"), el("ul.rows", rows));
    return;
  }
  const errors = el("div", { role: "alert" });
  const start = guard(errors, async () => {
    await ensureLearner();
    const placement = await post("placement/", { course: course.code });
    // A reload then shows this placement, even once it has ended, and starts no other.
    address.searchParams.set("id", placement.id);
    history.replaceState(history.state, "", address);
    await show(placement, { takesFocus: true });
  });
  fill(
    content,
    el("p.lead", `Skip what you already know of “${course.title}”, and of what it builds on.`),
    el(
      "ul",
      el("li", "Each question is chosen from your answers so far. Have paper to hand."),
      el("li", "If a question is new to you, say so. That tells more than a guess does."),
      el("li", "A miss costs nothing, and slips are allowed for."),
      el("li", "If you began earlier, this carries on where you stopped."),
    ),
    el("div.actions", button(".primary", "Start", start), link("/", "Back to the courses")),
    errors,
  );
}

/**
 * @param {Placement} placement
 * @param {{takesFocus?: boolean, note?: string}} options
 */
async function show(placement, { takesFocus = false, note = "" } = {}) {
  const { id, question } = placement;
  if (question && showing === `${id} ${question.variant}`) return;
  const view = question
    ? drawQuestion(placement, question, (body) => send(id, body))
    : drawResult(placement, await loadStandings());
  showing = question ? `${id} ${question.variant}` : "";
  fill(content, note && el("p.banner", { role: "status" }, note), view, takeGuestLine());
  if (!takesFocus) return;
  scrollTo(0, 0);
  find("[tabindex='-1']", content).focus({ preventScroll: true });
}

/**
 * @param {number} id
 * @param {object} body
 */
async function send(id, body) {
  try {
    await show(await post(`placement/${id}/`, body), { takesFocus: true });
  } catch (/** @type {any} */ problem) {
    if (problem.status !== 409) throw problem;
    const note =
      problem.code === "already_answered"
        ? "That question had an answer already, perhaps from another tab. The first one counts."
        : "That question is no longer being asked.";
    await show(await get(`placement/${id}/`), { takesFocus: true, note });
  }
}
