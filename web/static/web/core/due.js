// The number of cards due, beside "Review" in the header. It is only ever the server's count.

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
  const summary = await optional(get("review/summary/"));
  if (!summary) return;
  if (asked === latest) showDueCount(summary.due_count);
  document.dispatchEvent(new CustomEvent("slopewise:summary", { detail: summary }));
  return summary;
}
