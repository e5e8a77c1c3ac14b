import { getAll, getToken, optional, post } from "../core/api.js";
import { el, fill, find } from "../core/dom.js";
import { drawReport, drawUnsentReports } from "../core/reports.js";
import { run, startPage } from "../core/site.js";

const NONE = "Nothing here yet. When you use “Tell us”, your report and our reply appear on this page.";

startPage(draw);
for (const name of ["slopewise:changed", "slopewise:reported"]) {
  document.addEventListener(name, () => run(draw));
}

async function draw() {
  const [reports, answered] = await Promise.all(
    ["tell-us/", "tell-us/?unread=true"].map((path) => (getToken() ? getAll(path) : [])),
  );
  // A new reply to an old report would otherwise be far down the page.
  const isNew = (report) => answered.some(({ id }) => id === report.id);
  const ordered = [...reports.filter(isNew), ...reports.filter((report) => !isNew(report))];
  const rows = [...drawUnsentReports(), ...ordered.map(drawReport)];
  fill(find("#page-content"), rows.length ? el("ul.rows", rows) : el("p.lead", NONE));
  const times = reports.flatMap(({ replies }) => replies.map((reply) => reply.created_at));
  const [until] = times.sort((a, b) => Date.parse(b) - Date.parse(a));
  if (answered.length && until) await optional(post("tell-us/read/", { until }));
}
