// What the learner has typed and not yet sent. Each draft has a name, and belongs to one learner.

import { isAnonymous, own, ownership } from "./owner.js";
import { readPageState, writePageState } from "./page-state.js";

/** @type {Map<string, unknown>} */
const onScreen = new Map();

// An ended session reloads the page as nobody's. The text that was on screen stays there, in this
// tab alone, while the stored draft waits for the account that wrote it.
/** @type {Record<string, unknown>} */
const carriedOver = (isAnonymous() && readPageState("drafts")) || {};
if (!isAnonymous() && readPageState("drafts")) writePageState("drafts", null);
ownership.addEventListener("ended", () => {
  if (!isAnonymous()) writePageState("drafts", Object.fromEntries(onScreen));
});

/** @type {(name: string) => any} */
export function readDraft(name) {
  const draft = carriedOver[name] ?? own.read(`draft.${name}`);
  if (draft) onScreen.set(name, draft);
  return draft;
}

/** @type {(start: string) => any[]} */
export const listDrafts = (start) => own.list(`draft.${start}`);

/** @type {(name: string, draft: unknown) => void} */
export function keepDraft(name, draft) {
  forgetCarriedOver(name);
  onScreen.set(name, draft);
  own.write(`draft.${name}`, draft);
}

/**
 * @param {string} name
 * @param {{stillOnScreen?: boolean}} options For text that the outbox holds from now on.
 */
export function dropDraft(name, { stillOnScreen = false } = {}) {
  forgetCarriedOver(name);
  if (!stillOnScreen) onScreen.delete(name);
  own.remove(`draft.${name}`);
}

/**
 * Keep each field of a form as it is edited, passwords apart. Call `restore` after filling the form
 * from the server, and `drop` once it is saved.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function keepFormDraft(form, name) {
  form.addEventListener("input", (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (!field.name || field.type === "password") return;
    const value = field.type === "checkbox" ? field.checked : field.value;
    keepDraft(name, { ...readDraft(name), [field.name]: value });
  });
  return {
    restore() {
      for (const [fieldName, value] of Object.entries(readDraft(name) ?? {})) {
        const field = form.elements.namedItem(fieldName);
        if (field)
          Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
      }
    },
    drop: () => dropDraft(name),
  };
}

/** @param {string} name */
function forgetCarriedOver(name) {
  if (!(name in carriedOver)) return;
  delete carriedOver[name];
  writePageState("drafts", carriedOver);
}
