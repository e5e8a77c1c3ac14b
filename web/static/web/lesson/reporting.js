// "Tell us" on a lesson and on each of its blocks, and the replies so far.

import { getAll, getToken, optional } from "../core/api.js";
import { button, el, fill, find, findAll } from "../core/dom.js";
import { drawReport, drawUnsentReports } from "../core/reports.js";
import { openTellUs } from "../core/tell-us.js";
import { orHeld } from "../offline/held.js";
import { writePlainMaths } from "./plain-maths.js";

const LABEL_LENGTH = 60;
// On a narrow screen the button sits above its place, and needs this much room.
const FLAG_HEIGHT_PX = 40;
const NAMES = {
  math: "Formula",
  code: "Code",
  table: "Table",
  widget: "Interactive",
  rule: "Rule",
};

export function offerTellUs(code) {
  const blocks = findAll("#page-blocks .block");

  function open(block) {
    const subjects = blocks.map((item) => ({ label: describe(item), block: item.id }));
    const whole = { label: "The whole lesson" };
    openTellUs(code, [whole, ...subjects], subjects[blocks.indexOf(block)] ?? whole);
  }

  for (const control of findAll("[data-tell-us]")) {
    control.hidden = false;
    control.onclick = () => open(null);
  }
  // One button follows the pointer, or a tap. A button for each block would put a hundred stops in
  // a keyboard's way, so from the keyboard a block is chosen in the dialog.
  let pointedAt = null;
  const flag = button(".flag", "Tell us", () => open(pointedAt), { tabindex: -1, hidden: true });
  const area = find("#page-blocks");
  area.append(flag);

  function point({ target, clientY }) {
    const block = target.closest("#page-blocks .block");
    if (!block) return;
    // On its way to the button, the pointer crosses the edge of any block around the one meant.
    const before = pointedAt?.getBoundingClientRect();
    const isLevel = before && before.top <= clientY && clientY <= before.bottom;
    if (block !== pointedAt && block.contains(pointedAt) && isLevel) return;
    pointedAt = block;
    flag.hidden = block.dataset.type === "question" || Boolean(target.closest("button, a, svg"));
    const top = Math.max(block.getBoundingClientRect().top, FLAG_HEIGHT_PX);
    flag.style.top = `${top - area.getBoundingClientRect().top}px`;
  }

  area.addEventListener("pointerover", (event) => event.pointerType === "mouse" && point(event));
  area.addEventListener("click", point);
  document.addEventListener("slopewise:reported", () => showReports(code));
}

let sent = [];

export async function showReports(code) {
  sent = getToken() ? await optional(orHeld(getAll("tell-us/"), () => sent), sent) : [];
  const reports = sent.filter((report) => report.lesson === code).map(drawReport);
  const rows = [...drawUnsentReports(code), ...reports];
  const shown = [el("h2.label", "What you told us"), el("ul.rows", rows)];
  fill(find("#page-reports"), rows.length > 0 && shown);
}

function describe(block) {
  const copy = block.cloneNode(true);
  for (const hidden of findAll("svg, button", copy)) hidden.remove();
  for (const formula of findAll("math", copy)) formula.replaceWith(writePlainMaths(formula));
  for (const cell of findAll("td, th, summary", copy)) cell.append(" ");
  const text = copy.textContent.replace(/\s+/g, " ").trim();
  const opening = text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH)}…` : text;
  const { type } = block.dataset;
  if (type === "question") return find(".label", block).textContent;
  return type === "heading" ? `§ ${opening}` : [NAMES[type], opening].filter(Boolean).join(": ");
}
