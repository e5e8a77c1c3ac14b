// For a class's teacher: the roster's last sync, and the scores that its LMS hasn't taken yet.

import { get, optional, post } from "../core/api.js";
import { button, el, fill, guard } from "../core/dom.js";
import { count, percent } from "../core/words.js";

const REFRESH_MS = 3000;
const MOST_LISTED = 50;

/**
 * @typedef {object} AssignmentStatus
 * @property {number} id
 * @property {string} title
 * @property {boolean} has_column
 * @property {boolean} wants_column
 * @property {number} sent
 * @property {number} waiting
 * @property {number} failed
 * @typedef {object} Lms
 * @property {string} platform
 * @property {string} title
 * @property {boolean} is_active
 * @property {boolean} has_roster
 * @property {boolean} may_add_columns
 * @property {boolean} is_syncing
 * @property {string | null} synced_at
 * @property {string} sync_problem
 * @property {AssignmentStatus[]} assignments
 * @typedef {object} Unsent
 * @property {string} name
 * @property {number} assignment
 * @property {number | null} score
 * @property {string} problem
 * @property {string} next_try_at
 * @typedef {(label: string, request: object) => HTMLElement} DrawAction
 */

/**
 * Resolve to the panel, or to null for a class that no LMS made. While it is in the page and there
 * is work under way, it keeps itself up to date.
 * @param {{id: number}} classroom
 * @param {() => void} [onSynced] Called after a roster sync, which may have changed the members.
 */
export async function lmsPanel(classroom, onSynced = () => {}) {
  const path = `classes/${classroom.id}/lms/`;
  const holder = el("div");
  const output = el("div", { role: "alert" });
  let shown = "";
  let wasSyncing = false;
  let timer = 0;

  /** @type {DrawAction} */
  function drawAction(label, request) {
    const act = guard(output, () => post(path, request).then(refresh));
    return button(".plain", label, act);
  }

  async function refresh() {
    /** @type {{lms: Lms | null}} */
    const { lms } = await get(path);
    if (!lms) return false;
    const hasUnsent = lms.assignments.some((item) => item.waiting + item.failed);
    /** @type {Unsent[]} */
    const unsent = hasUnsent ? (await get(`${path}scores/?limit=${MOST_LISTED}`)).results : [];
    if (wasSyncing && !lms.is_syncing) onSynced();
    wasSyncing = lms.is_syncing;
    // Drawing the same again would take the keyboard's focus away.
    if (shown !== JSON.stringify([lms, unsent])) {
      const hadFocus = holder.contains(document.activeElement);
      const section = draw(lms, unsent, drawAction, output);
      fill(holder, section);
      if (hadFocus) section.focus({ preventScroll: true });
    }
    shown = JSON.stringify([lms, unsent]);
    if (lms.is_active && (lms.is_syncing || hasUnsent)) refreshLater();
    return true;
  }

  function refreshLater() {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      if (!holder.isConnected) return;
      if (document.hidden || !(await optional(refresh()))) refreshLater();
    }, REFRESH_MS);
  }

  return (await refresh()) ? holder : null;
}

/**
 * @param {Lms} lms
 * @param {Unsent[]} unsent
 * @param {DrawAction} drawAction
 * @param {HTMLElement} output
 */
function draw(lms, unsent, drawAction, output) {
  const total = lms.assignments.reduce((sum, item) => sum + item.waiting + item.failed, 0);
  const off = `${lms.platform} is switched off here, so scores wait. Ask Slopewise’s admin.`;
  return el(
    "section",
    { tabindex: -1, "aria-label": lms.platform },
    el("h2", lms.platform),
    !lms.is_active && el("p.banner", off),
    el("p", describeRoster(lms), " ", !lms.is_syncing && drawAction("Sync now", { sync: true })),
    lms.sync_problem && el("p.error", `The last sync failed. ${lms.sync_problem}`),
    total > 0 &&
      el(
        "p.banner",
        `${count(total, "score")} not in ${lms.platform} yet. Slopewise keeps trying. `,
        drawAction("Try now", { retry: true }),
      ),
    output,
    el(
      "ul.rows",
      lms.assignments.map((item) => drawAssignment(lms, item, unsent, drawAction)),
    ),
    total > unsent.length && el("p.note", `Only the first ${unsent.length} students are named.`),
  );
}

/** @param {Lms} lms */
function describeRoster({ platform, title, has_roster, is_syncing, synced_at }) {
  const start = `This is the class of “${title}”.`;
  if (!has_roster) return `${start} ${platform} shares no roster: students appear as they arrive.`;
  if (is_syncing) return `${start} Its roster is being read…`;
  return `${start} Its roster ${synced_at ? `was read on ${writeTime(synced_at)}` : "is unread"}.`;
}

/**
 * @param {Lms} lms
 * @param {AssignmentStatus} item
 * @param {Unsent[]} unsent
 * @param {DrawAction} drawAction
 */
function drawAssignment(lms, item, unsent, drawAction) {
  const { id, title, sent, waiting, failed } = item;
  if (!item.has_column) {
    const remedy = el(
      "p.note",
      `It has no column in ${lms.platform}. Add a link to it there, and open that once. `,
      lms.may_add_columns && drawAction("Or add only a column", { add_column: id }),
    );
    const about = item.wants_column ? el("p.note", "Its column is being added.") : remedy;
    return el("li", el("div.split", el("div", title), el("span.status", "Not sent")), about);
  }
  const counts = Object.entries({ sent, waiting, failed }).filter(([, number]) => number);
  const tone = failed ? "wrong" : waiting ? "waiting" : sent > 0 && "right";
  const words = counts.map(([state, number]) => `${number} ${state}`).join(", ");
  const status = el("span.status", { "data-tone": tone }, words || "No scores yet");
  const own = unsent.filter((row) => row.assignment === id);
  const problems = [...new Set(own.map((row) => row.problem))];
  return el(
    "li",
    el("div.split", el("div", title), status),
    problems.map((problem) => drawProblem(own.filter((row) => row.problem === problem))),
  );
}

/** @param {Unsent[]} rows With the same problem. */
function drawProblem(rows) {
  const names = rows.map(
    ({ name, score }) => `${name} (${score === null ? "none" : percent(score)})`,
  );
  const [{ problem, next_try_at }] = rows;
  const why = problem ? `${problem} Next try: ${writeTime(next_try_at)}.` : "On the way.";
  return el("p.note", names.join("; "), el("br"), why);
}

/** @param {string} moment */
function writeTime(moment) {
  return new Date(moment).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
