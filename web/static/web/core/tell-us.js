// The "tell us" dialog.

import { post } from "./api.js";
import { button, el, fill, find, findAll, guard } from "./dom.js";
import { dropDraft, keepDraft, readDraft } from "./drafts.js";
import { ensureLearner, isBrowserOnly, takeGuestLine } from "./session.js";
import { newUuid } from "./uuid.js";

/** Each thing that can be reported has a draft of its own. */
export const nameDraft = (lesson, { block, question }) =>
  `report.${lesson}#${block ?? (question ? `question ${question}` : "")}`;

let openings = 0;

/**
 * `subjects` are what the report may be about, each `{label, block, question, answer}`, and
 * `chosen` is the one to start with.
 */
export function openTellUs(lesson, subjects, chosen = subjects[0]) {
  const dialog = find("#page-tell-us");
  const form = find("form", dialog);
  const sent = find("[data-sent]", dialog);
  const { about, category, message, email } = form.elements;
  const opening = ++openings;
  let subject = chosen;
  // The server files a key once, so the same words can safely be sent again after a lost reply.
  let key;

  function restore() {
    const draft = readDraft(nameDraft(lesson, subject));
    key = draft?.key ?? newUuid();
    message.value = draft?.message ?? "";
    if (draft) [category.value, email.value] = [draft.category, draft.email];
  }

  const read = () => ({ category: category.value, message: message.value, email: email.value });

  function keep() {
    key = newUuid();
    const name = nameDraft(lesson, subject);
    if (message.value) keepDraft(name, { lesson, subject, key, ...read() });
    else dropDraft(name);
  }

  function changeSubject() {
    const written = message.value;
    dropDraft(nameDraft(lesson, subject));
    subject = subjects[about.selectedIndex];
    restore();
    if (!written) return;
    message.value = [message.value, written].filter(Boolean).join("\n\n");
    keep();
  }

  async function send() {
    const { block, question, answer } = subject;
    const [name, anonymous] = [nameDraft(lesson, subject), isBrowserOnly()];
    const body = { key, lesson, block, question, ...read(), ...(!anonymous && { answer }) };
    if (!anonymous) await ensureLearner();
    await post("tell-us/", body, { anonymous });
    // More may have been typed, or another report begun, while this one was on its way.
    if (readDraft(name)?.key === body.key) dropDraft(name);
    document.dispatchEvent(new Event("slopewise:reported"));
    if (opening !== openings) return;
    if (key !== body.key) {
      const words = "Your report has reached us, but not what you changed after pressing Send.";
      fill(find("[role=alert]", form), el("p.note", words));
      return;
    }
    find("[data-replies]", dialog).hidden = anonymous;
    fill(find("[data-guest]", dialog), takeGuestLine());
    [form.hidden, sent.hidden] = [true, false];
    sent.focus();
  }

  fill(
    about,
    subjects.map(({ label }) => el("option", label)),
  );
  about.selectedIndex = subjects.indexOf(chosen);
  category.selectedIndex = 0;
  restore();
  find("[data-anonymous]", dialog).hidden = !isBrowserOnly();
  find("[role=alert]", form).replaceChildren();
  [form.hidden, sent.hidden] = [false, true];
  form.oninput = (event) => (event.target === about ? changeSubject() : keep());
  form.onsubmit = guard(find("[role=alert]", form), send);
  dialog.onclose = () => form.hidden || document.dispatchEvent(new Event("slopewise:reported"));
  for (const control of findAll("[data-close]", dialog)) control.onclick = () => dialog.close();
  dialog.showModal();
  message.focus();
}

export function drawTellUsButton(open, about) {
  return button(".plain.quiet", ["Tell us", el("span.unseen", ` about ${about}`)], open);
}
