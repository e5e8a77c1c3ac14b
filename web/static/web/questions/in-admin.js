// Draws the questions on an admin page. A shadow root keeps the two sets of styles apart.

import { el, findAll } from "../core/dom.js";
import { watchOverflow } from "../core/overflow.js";
import { StaffCard } from "./staff-card.js";

for (const host of findAll("[data-staff-question]")) {
  const area = el("div.lesson.read-only", [...host.children]);
  host.attachShadow({ mode: "open" }).append(area.querySelector("template").content, area);
  new StaffCard(area);
  watchOverflow(area);
}
