// The lines at the foot of the window: what waits in this browser, and for whom.

import { isHolding } from "../offline/held.js";
import { isCutOff } from "./connection.js";
import { button, el, fill, find, link } from "./dom.js";
import { isFramed, isLaunched } from "./launched.js";
import {
  discard,
  flush,
  isStuck,
  listEvents,
  listHomework,
  listRefused,
  listUnsent,
} from "./outbox.js";
import { ANONYMOUS, adoptAnonymousRecords, getToken, isAnonymous } from "./owner.js";
import { declineAnonymousWork, isBrowserOnly, isUndecidedAboutWork } from "./session.js";
import * as storage from "./storage.js";
import { count, locateLesson } from "./words.js";

export function showNotices() {
  const notices = [
    drawBlocked(),
    drawLoggedOut(),
    drawWelcome(),
    drawChoosing(),
    drawOffer(),
    drawWaiting() || drawCutOff(),
    drawRefused(),
    drawHomework(),
  ].filter(Boolean);
  const area = find("#page-notices");
  // Writing the same notices again would have a screen reader repeat them.
  if (notices.map((notice) => notice.textContent).join("") !== area.textContent) {
    fill(area, notices);
  }
}

function drawBlocked() {
  if (isFramed) {
    const words = "This browser won’t store anything here, so stay until your answers are sent.";
    return storage.isRefused() && isStuck() && listUnsent().length > 0 && el("p", words);
  }
  const words =
    "This browser won’t store anything, so a log-in and unsent work stay with this page only.";
  return storage.isRefused() && el("p", words);
}

function drawLoggedOut() {
  const loggedOut = storage.read("loggedOut");
  if (!loggedOut) return null;
  const kept = loggedOut.waiting ? storage.listKeys(`${loggedOut.waiting}answer.`).length : 0;
  return el(
    "p",
    "You have been logged out on this device. ",
    isLaunched ? "Open the link in your LMS again" : link("/account/", "Log in first"),
    kept
      ? `, to carry on and to send ${count(kept, "answer")} kept here for you.`
      : ", to carry on.",
    button(".plain", "Dismiss", () => storage.remove("loggedOut")),
  );
}

function drawWelcome() {
  const words = getToken() && storage.read("welcome");
  const dismiss = button(".plain", "Dismiss", () => storage.remove("welcome"));
  return words && el("p", words, dismiss);
}

/** An LMS's dialog has no Back button. */
function drawChoosing() {
  const path = getToken() && storage.read("choosing");
  if (!path || path === location.pathname) return null;
  return el("p", "Your LMS is waiting. ", link(path, "Choose what its link opens"), ".");
}

function drawOffer() {
  if (!getToken() || isAnonymous() || !isUndecidedAboutWork()) return null;
  const answers = storage.listKeys(`${ANONYMOUS}answer.`).length;
  const work = answers ? count(answers, "answer") : "progress in lessons";
  async function adopt() {
    adoptAnonymousRecords();
    await flush();
    document.dispatchEvent(new Event("slopewise:changed"));
  }
  return el(
    "p",
    `This browser holds ${work} from before you logged in.`,
    button(".plain", "Add to my account", adopt),
    button(".plain", "Not mine", declineAnonymousWork),
  );
}

function drawWaiting() {
  const answers = listUnsent().filter((entry) => !isBrowserOnly() || !entry.mark).length;
  const changes = isBrowserOnly() || !isStuck() ? 0 : listEvents().length;
  const what = answers ? count(answers, "answer") : count(changes, "change");
  const areMarked = answers > 0 && listUnsent().every((entry) => entry.mark);
  const awaited = areMarked ? "the server" : "a connection";
  return answers + changes > 0 && el("p", `${what} saved here, waiting for ${awaited}.`);
}

function drawCutOff() {
  const copy = link("/offline/", "what this device holds");
  return isCutOff() && isHolding() && el("p", "No connection. You are using ", copy, ".");
}

function drawHomework() {
  const refused = listHomework().find((entry) => entry.fault);
  const entry = refused ?? listUnsent().find((item) => item.assignment);
  if (!entry) return null;
  return el(
    "p",
    refused ? "A homework answer was refused, so it " : "Homework that waits here ",
    "isn’t handed in. ",
    link(`/assignments/${entry.assignment}/`, "Open the assignment"),
    refused && button(".plain", "Discard it", () => discard(refused)),
  );
}

function drawRefused() {
  const [refused] = listRefused();
  if (!refused) return null;
  return el(
    "p",
    "An answer that you gave earlier couldn’t be marked. ",
    link(locateLesson(refused.lesson, refused.key), "Answer it again"),
    button(".plain", "Discard it", () => discard(refused)),
  );
}
