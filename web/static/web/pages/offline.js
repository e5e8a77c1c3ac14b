// What this device holds. The service worker also gives this page in place of any that it lacks.

import { getToken } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { isLaunched } from "../core/launched.js";
import { isBrowserOnly } from "../core/session.js";
import { startPage } from "../core/site.js";
import { readHolding } from "../offline/held.js";
import { canHold, isWanted, setWish } from "../offline/keeper.js";
import { describeHolding, watchHolding } from "../offline/status.js";

const box = find("#page-holding input");
const content = find("#page-content");

find("#page-unheld").hidden = location.pathname === "/offline/";
box.addEventListener("change", () => setWish(box.checked));
startPage(() => watchHolding(draw));

function draw() {
  find("#page-holding").hidden = !canHold() || !getToken();
  box.checked = isWanted();
  const holding = readHolding();
  const updated = holding && new Date(holding.at);
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  const lines = [
    el("p.lead", describeHolding() || explainNothingHeld()),
    updated &&
      el("p.note", `Last brought up to date on ${updated.toLocaleString("en-GB", style)}.`),
  ].filter(Boolean);
  // Writing the same words again would have a screen reader repeat them.
  if (lines.map((line) => line.textContent).join("") !== content.textContent) fill(content, lines);
}

function explainNothingHeld() {
  if (isLaunched) return "Nothing is kept offline in a session that your LMS opened.";
  if (!isSecureContext)
    return "Browsers keep a site offline only if its address starts with https.";
  if (!canHold()) return "This browser can’t keep the site offline. A private window often can’t.";
  if (isBrowserOnly()) return "Nothing is downloaded while your answers stay in this browser.";
  if (getToken()) return "Nothing is held on this device.";
  return ["Nothing is held yet. ", link("/", "Choose a course"), ", and it is kept here."];
}
