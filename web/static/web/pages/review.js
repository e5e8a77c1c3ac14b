// Today's reviews, one card at a time, and then how it went.

import { get, getToken } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { showDueCount } from "../core/due.js";
import { listUnsent } from "../core/outbox.js";
import { isBrowserOnly } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { count } from "../core/words.js";
import { listenForShortcuts } from "../review/shortcuts.js";
import { Sitting } from "../review/sitting.js";
import { showSummary } from "../review/summary.js";

const content = find("#page-content");

listenForShortcuts(content);
startPage((flushed) => flushed.then(draw));
document.addEventListener("slopewise:changed", () => run(draw));

async function draw() {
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
  } else {
    const { results: due } = await get("review/due/");
    showDueCount(due.length);
    if (due.length) sit(due);
    else await showSummary(content, null, sit);
  }
}

function sit(items, options) {
  new Sitting(content, items, (sitting) => showSummary(content, sitting, sit), options);
}
