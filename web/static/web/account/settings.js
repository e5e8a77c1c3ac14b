// The form of study settings.

import { call } from "../core/api.js";
import { el, fill, find, findAll } from "../core/dom.js";
import { keepFormDraft } from "../core/drafts.js";
import { refreshDueCount } from "../core/due.js";
import { handleForm } from "../core/forms.js";

const NUMBERS = ["day_starts_at", "daily_limit", "longest_interval_days", "reminder_hour"];

const form = find("#page-settings");
const { elements } = form;
const draft = keepFormDraft(form, "settings");
/** @type {Record<string, unknown>} */
let saved = {};

for (const select of findAll("[data-hours]")) {
  const hours = Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, "0")}:00`);
  fill(
    select,
    hours.map((label, value) => el("option", { value }, label)),
  );
}
// Some browsers leave UTC out of their list, and Safari has had a list only since 15.4.
const zones = new Set(["UTC", ...(Intl.supportedValuesOf?.("timeZone") ?? [])]);
fill(
  find("#page-zones"),
  [...zones].map((zone) => el("option", zone)),
);

handleForm("#page-settings", async () => {
  const sent = readForm();
  // Only what was edited is sent, or an old tab would undo what a newer one has saved.
  const edited = Object.entries(sent).filter(([name, value]) => value !== saved[name]);
  const me = await call("PATCH", "me/", Object.fromEntries(edited));
  const hasTypedSince = JSON.stringify(readForm()) !== JSON.stringify(sent);
  if (!hasTypedSince) draft.drop();
  showSettings(me);
  refreshDueCount();
  return hasTypedSince ? "Saved, but not what you have typed since." : "Saved.";
});

/** @param {Record<string, any>} me */
export function showSettings(me) {
  for (const name of [...NUMBERS, "time_zone"]) elements[name].value = me[name];
  elements.retention.value = Number((100 * me.retention).toFixed(4));
  elements.reminders.checked = me.reminders;
  saved = readForm();
  draft.restore();
}

/** @returns {Record<string, unknown>} */
function readForm() {
  return {
    ...Object.fromEntries(NUMBERS.map((name) => [name, Number(elements[name].value)])),
    time_zone: elements.time_zone.value,
    retention: Number((elements.retention.value / 100).toFixed(6)),
    reminders: elements.reminders.checked,
  };
}
