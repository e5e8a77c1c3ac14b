// A lesson behind a binding lock. The server saw no token with the page, so it is asked again.

import { el, fill, find } from "../core/dom.js";
import { isBrowserOnly } from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { loadStandings } from "../core/standings.js";
import { fetchOwnPage } from "../lesson/asking.js";
import { openLesson } from "../lesson/open.js";
import { showNeighbours, showPath } from "../lesson/prerequisites.js";

const notice = find("#page-locked");

startPage((flushed) => flushed.then(draw));
document.addEventListener("slopewise:changed", () => notice.isConnected && run(draw));

async function draw() {
  const [standings, page] = await Promise.all([loadStandings(), fetchOwnPage()]);
  if (!notice.isConnected) return;
  if (page) {
    notice.replaceWith(find("#page-lesson", page));
    await openLesson()();
    return;
  }
  showNeighbours(standings);
  showPath(notice.dataset.code, standings);
  if (isBrowserOnly()) {
    const words = "Work that stays in this browser can’t open the lock. Upload it to go on.";
    fill(find("#page-path"), el("p.banner", words));
  }
}
