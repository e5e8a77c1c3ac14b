// The number of cards due, beside "Review" in the header. It is the server's count or,
// without a connection, what is left of the server's plan for today.

import { listHeldDue } from "../offline/cards.js";
import { orHeld } from "../offline/held.js";
import { get, getToken, optional } from "./api.js";
import { el, fill, find } from "./dom.js";

let latest = 0;

/** @param {number | undefined} due */
export function showDueCount(due) {
  latest += 1;
  const badge = find("#page-due");
  badge.hidden = !due;
  fill(badge, due, el("span.unseen", " due"));
}

/** Resolve to today's summary, if the server gives it. It also goes out as an event. */
export async function refreshDueCount() {
  if (!getToken()) return showDueCount(0);
  const asked = ++latest;
  const summary = await optional(orHeld(get("review/summary/"), () => listHeldDue()));
  if (!summary) return;
  if (Array.isArray(summary)) return void (asked === latest && showDueCount(summary.length));
  if (asked === latest) showDueCount(summary.due_count);
  document.dispatchEvent(new CustomEvent("slopewise:summary", { detail: summary }));
  return summary;
}
