// The "this browser only" switch.

import { el, fill, link } from "./dom.js";
import { flush, listRefused, listUnsent } from "./outbox.js";
import { isBrowserOnly, takeGuestLine } from "./session.js";
import * as storage from "./storage.js";
import { count } from "./words.js";

export const ONLY_COPY =
  "It holds the only copy, which is lost if its data is cleared. Safari clears it after a week away.";

export function drawSwitch() {
  const outcome = el("div.outcome", { role: "status" });
  const box = el("input", { type: "checkbox", role: "switch", onchange: flip });
  let uploading = null;
  storage.changes.addEventListener("change", follow);
  document.addEventListener("slopewise:sent", showUploaded);
  follow();

  function follow() {
    if (box.checked !== isBrowserOnly()) outcome.replaceChildren();
    box.checked = isBrowserOnly();
  }

  async function flip() {
    if (box.checked) {
      uploading = null;
      storage.write("browserOnly", true);
      fill(outcome, el("p.note", "New answers stay in this browser, and Review is paused. ", ONLY_COPY));
    } else {
      await upload();
    }
    document.dispatchEvent(new Event("slopewise:changed"));
  }

  async function upload() {
    uploading = listUnsent().map((entry) => entry.body.id);
    outcome.replaceChildren();
    storage.remove("browserOnly");
    if (await flush()) showUploaded();
    else fill(outcome, el("p.note", "Your answers will be uploaded when the connection is back."));
  }

  function showUploaded() {
    if (!uploading || listUnsent().length) return;
    const refused = new Set(listRefused().map((entry) => entry.body.id));
    const taken = uploading.filter((id) => !refused.has(id)).length;
    uploading = null;
    const done = [`${count(taken, "answer")} uploaded. `, link("/review/", "Review"), " has begun."];
    fill(outcome, taken > 0 && [el("p.note", done), takeGuestLine()]);
  }

  return el("div", el("label.switch", box, "Keep my answers in this browser only"), outcome);
}
