// Keeps what staff type into a form until the server says that it is saved.
// The hidden fields are kept too: restored text has to come with the version that it started from.

import { LoggedOut, post, readCsrfToken } from "./staff-requests.js";
import { UnsavedCopies } from "./unsaved-copies.js";

/** @typedef {import("./unsaved-copies.js").Values} Values */
/** @typedef {import("./unsaved-copies.js").Copy} Copy */

// These belong to the page, whatever text is put into it.
const NOT_KEPT = ["csrfmiddlewaretoken", "form_owner"];

const notices = /** @type {HTMLElement} */ (document.querySelector(".form-notices"));
const form = /** @type {HTMLFormElement} */ (notices.closest("form"));
const { owner = "", subject = "", loginUrl = "" } = notices.dataset;
const copies = new UnsavedCopies(owner, subject);
const controls = /** @type {HTMLInputElement[]} */ ([...form.elements]);
const fields = controls.filter(
  ({ name, type }) => name && !NOT_KEPT.includes(name) && !["submit", "file"].includes(type),
);
const fileFields = controls.filter(({ type }) => type === "file");
const served = readValues();
// A page that comes back with errors holds text that isn't saved, before anything is typed.
const wasRefused = "refused" in notices.dataset;

/** @type {"editing" | "sending" | "showing errors" | "saved"} */
let state = "editing";
let isKept = true;
let isLeaving = false;
/** @type {HTMLInputElement | null} */
let pressed = null;

/** @param {HTMLInputElement} field */
function isTick({ type }) {
  return type === "checkbox" || type === "radio";
}

/**
 * Ticks can share a name, so each is kept under its value as well.
 * @param {HTMLInputElement} field
 */
function keyOf(field) {
  return isTick(field) ? `${field.name}=${field.value}` : field.name;
}

/** @returns {Values} */
function readValues() {
  return Object.fromEntries(
    fields.map((field) => [keyOf(field), isTick(field) ? field.checked : field.value]),
  );
}

/**
 * @param {Values} values
 * @param {Values} others
 */
function listDiffering(values, others) {
  return fields.filter((field) => {
    const key = keyOf(field);
    return key in values && values[key] !== others[key];
  });
}

/** @param {Values} values */
function writeValues(values) {
  const changing = listDiffering(values, readValues());
  for (const field of changing) {
    const value = values[keyOf(field)];
    if (typeof value === "boolean") field.checked = value;
    else field.value = value;
  }
  for (const field of changing) field.dispatchEvent(new Event("input"));
  keep();
}

/**
 * @param {Values} values
 * @param {Values} others
 */
function looksDifferent(values, others) {
  return listDiffering(values, others).some(({ type }) => type !== "hidden");
}

function isUnsaved() {
  return wasRefused || looksDifferent(readValues(), served);
}

function keep() {
  if (isUnsaved()) isKept = copies.keep(readValues());
  else copies.remove();
}

/**
 * @param {string} text
 * @param {Record<string, () => boolean>} actions Each says whether the notice is done with.
 */
function showNotice(text, actions = {}) {
  const notice = notices.appendChild(document.createElement("p"));
  notice.append(text);
  for (const [textContent, act] of Object.entries(actions)) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "button", textContent });
    button.addEventListener("click", () => act() && notice.remove());
    notice.append(button);
  }
  return notice;
}

/** @param {() => void} discard */
function ifConfirmed(discard) {
  const isSure = confirm("Discard these unsaved changes for good?");
  if (isSure) discard();
  return isSure;
}

/** @param {Copy} copy */
function restore(copy) {
  writeValues(copy.values);
  if (isKept) copies.remove(copy.key);
  notices.querySelector(".restored")?.remove();
  const notice = showNotice("Your unsaved changes are back in the form.", {
    "Discard them": () => ifConfirmed(() => writeValues(served)),
  });
  notice.className = "restored";
}

/** @param {Copy} copy */
function offer(copy) {
  const time = new Date(copy.keptAt).toLocaleString();
  showNotice(`You have unsaved changes from ${time}, in another tab or an earlier visit.`, {
    "Restore them": () => {
      const replaced = isUnsaved() ? copies.leave() : undefined;
      restore(copy);
      if (replaced) offer(replaced);
      return true;
    },
    "Discard them": () => ifConfirmed(() => copies.remove(copy.key)),
  });
}

function recover() {
  const own = copies.findThisTabs();
  for (const copy of copies.listOthers()) {
    const isOwn = copy.key === own?.key;
    // The server has answered this very copy, perhaps by merging someone else's changes into it.
    const isAnswered = isOwn && wasRefused && copy.isBeingSent;
    if (isAnswered || !looksDifferent(copy.values, served)) copies.remove(copy.key);
    else if (isOwn) restore(copy);
    else offer(copy);
  }
  keep();
}

/** @param {unknown} error */
function showFailure(error) {
  const reason = error instanceof Error ? error.message : "";
  const notice = showNotice(`${reason} What you typed is still here, so you can try again.`);
  notice.className = "failure";
  if (error instanceof LoggedOut) {
    const link = { href: loginUrl, target: "_blank", textContent: "Log in, in another tab" };
    notice.append(Object.assign(document.createElement("a"), link));
  }
  notice.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLInputElement | null} button */
async function send(button) {
  const sent = readValues();
  const body = new FormData(form);
  if (button?.name) body.append(button.name, button.value);
  // Not `form.action`, which a field of that name hides.
  const { next, page } = await post(form.getAttribute("action") || location.href, body);
  if (!next && !page) return showErrors(button);
  const reply = page && new DOMParser().parseFromString(page, "text/html");
  if (reply?.querySelector(".form-outcome")) {
    setState("editing");
    return showPart(reply, ".form-outcome");
  }
  state = "saved";
  // Whatever was typed while the request was under way is still unsaved.
  if (!looksDifferent(readValues(), sent)) copies.remove();
  if (reply) showPart(reply, "main");
  else location.assign(next);
}

/**
 * @param {Document} reply
 * @param {string} selector
 */
function showPart(reply, selector) {
  const part = document.querySelector(selector);
  part?.replaceChildren(...(reply.querySelector(selector)?.childNodes ?? []));
  part?.scrollIntoView({ block: "nearest" });
}

/**
 * Nothing was saved, so send the form the ordinary way, for the page that says why.
 * @param {HTMLInputElement | null} button
 */
function showErrors(button) {
  state = "showing errors";
  copies.keep(readValues(), true);
  const token = controls.find(({ name }) => name === "csrfmiddlewaretoken");
  if (token) token.value = readCsrfToken();
  if (button) button.click();
  else form.submit();
  setState("editing");
  isLeaving = true;
}

/** @param {typeof state} next */
function setState(next) {
  state = next;
  form.setAttribute("aria-busy", String(state === "sending"));
}

form.addEventListener("input", () => {
  isLeaving = false;
  keep();
});

// Safari has `event.submitter` only from 15.4. Enter in a field clicks the first button too.
for (const button of controls.filter(({ type }) => type === "submit")) {
  button.addEventListener("click", () => {
    pressed = button;
  });
}

form.addEventListener("submit", (event) => {
  if (state === "showing errors") return;
  event.preventDefault();
  if (state === "sending") return;
  setState("sending");
  notices.querySelector(".failure")?.remove();
  document.querySelector(".form-outcome")?.replaceChildren();
  const hasFiles = fileFields.some(({ name, value }) => name && value);
  const waiting = hasFiles ? showNotice("Sending. A large file can take some minutes.") : null;
  send(pressed)
    .catch((error) => {
      setState("editing");
      showFailure(error);
    })
    .finally(() => waiting?.remove());
});

addEventListener("beforeunload", (event) => {
  if (!isKept && !isLeaving && state !== "saved" && isUnsaved()) event.preventDefault();
});

// The back/forward cache would show a form that has been saved as if it hadn't.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && state === "saved") location.reload();
});

// Back and reload then fetch the form afresh, where the browser would ask to send it again.
if (wasRefused) history.replaceState(null, "", location.href);

recover();
