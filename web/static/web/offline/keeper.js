// Decides whether this device holds anything, when to bring it up to date, and when to remove it.

import { get, optional } from "../core/api.js";
import { connection, isCutOff } from "../core/connection.js";
import { isLaunched } from "../core/launched.js";
import { isLeaving } from "../core/owner.js";
import { isBrowserOnly, isGuest } from "../core/session.js";
import * as storage from "../core/storage.js";
import { download } from "./download.js";
import {
  BUILDS_CACHES,
  LEARNERS_CACHES,
  listDelivered,
  nameHolder,
  noteChosen,
  readChosen,
  readHolding,
} from "./held.js";

const WORKER = "/service-worker.js";
// A download costs the server several calls, so a run of answers shares one.
const LEAST_GAP_MS = 60_000;
const LONGEST_GAP_MS = 3_600_000;

/** Sends "change" when `activity` does. */
export const keeper = new EventTarget();
/** @type {"idle" | "downloading" | "interrupted" | "full" | "refused"} */
export let activity = "idle";

let work = Promise.resolve();
let isUpdateComing = false;
// After a failed download, until it is time to try again.
let isResting = false;

connection.addEventListener("wrote", () => {
  if (!storage.read("held.for")) return;
  storage.write("held.stale", true);
  updateLater();
});

/** Plain HTTP has none of these, and a frame or a private window may throw for asking. */
export function canHold() {
  try {
    return !isLaunched && Boolean(navigator.serviceWorker && caches && localStorage);
  } catch {
    return false;
  }
}

export function isWanted() {
  const [holder, wish] = [nameHolder(), storage.read("offline")];
  if (!holder || wish === "off") return false;
  return wish === holder || readChosen().length > 0 || isInstalled();
}

/**
 * "Off" is for the device, which may be shared or on a metered line. "On" is one learner's.
 * @param {boolean} isOn
 */
export function setWish(isOn) {
  storage.write("offline", isOn ? nameHolder() : "off");
}

export function startKeeping() {
  if (!canHold()) return;
  let [state, holder] = [describeState(), nameHolder()];
  storage.changes.addEventListener("change", () => {
    if (state === describeState()) return;
    if (holder !== nameHolder()) askForCourses();
    [state, holder] = [describeState(), nameHolder()];
    isResting = false;
    setActivity("idle");
    update();
  });
  connection.addEventListener("change", () => isCutOff() || update());
  document.addEventListener("slopewise:sent", update);
  document.addEventListener("visibilitychange", update);
  update();
}

const describeState = () =>
  JSON.stringify([nameHolder(), isWanted(), isBrowserOnly(), readChosen()]);
const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/** Someone who has just logged in or signed up may leave without opening another page. */
async function askForCourses() {
  const holder = nameHolder();
  const mine = holder && !isGuest() && (await optional(get("me/courses/")));
  if (mine && holder === nameHolder()) noteChosen(mine.courses);
}

function updateLater() {
  if (isUpdateComing) return;
  isUpdateComing = true;
  setTimeout(() => {
    isUpdateComing = isResting = false;
    update();
  }, LEAST_GAP_MS);
}

function update() {
  // The browser has another learner by now, and what is held is theirs to keep or remove.
  if (isLeaving()) return;
  // Removing doesn't wait its turn behind a download, which may have stalled.
  const removed = removeUnwanted().catch(() => {});
  work = Promise.all([work, removed]).then(refresh);
}

async function refresh() {
  if (!isDue()) return;
  const holder = nameHolder();
  try {
    const registration = await navigator.serviceWorker.register(WORKER).catch(() => null);
    if (!registration) return setActivity(navigator.onLine ? "refused" : "interrupted");
    if (!isDue()) return;
    storage.write("held.for", nameHolder());
    setActivity("downloading");
    // Elsewhere, asking for this can put a question to the learner.
    if (isInstalled()) navigator.storage?.persist?.();
    const run = () => (isDue() ? download(() => isWanted() && !isLeaving()) : undefined);
    await (navigator.locks?.request("slopewise.download", run) ?? run());
    setActivity("idle");
  } catch (/** @type {any} */ error) {
    if (isLeaving()) return;
    // A download that was stopped for a change of learner mustn't hold up the next one's.
    isResting = isWanted() && holder === nameHolder();
    if (!isResting) return await removeUnwanted().catch(() => {});
    storage.write("held.stale", true);
    updateLater();
    const isStorage = error instanceof DOMException;
    const fault = error.name === "QuotaExceededError" ? "full" : "refused";
    setActivity(isStorage ? fault : "interrupted");
    if (!isStorage && !error.expected) reportError(error);
  }
}

function isDue() {
  if (!isWanted() || isBrowserOnly() || isCutOff() || isResting || isLeaving()) return false;
  const holding = readHolding();
  return (
    !holding?.isComplete ||
    Boolean(storage.read("held.stale")) ||
    Math.abs(Date.now() - holding.at) > LONGEST_GAP_MS ||
    (holding.at < performance.timeOrigin && holding.build !== document.body.dataset.build) ||
    listDelivered().length > 0 ||
    String(readChosen()) !== String(holding.chosen)
  );
}

/** The outbox and drafts are elsewhere, so this never loses work. */
async function removeUnwanted() {
  const holder = isWanted() ? nameHolder() : null;
  const chosen = storage.read("chosen");
  if (chosen && chosen.holder !== nameHolder()) storage.remove("chosen");
  const records = storage.listKeys("held.");
  if (records.length && storage.read("held.for") !== holder) storage.remove(...records);
  const names = await caches.keys();
  const isUnwanted = (/** @type {string} */ name) =>
    name.startsWith(LEARNERS_CACHES)
      ? !isWanted() || name !== LEARNERS_CACHES + nameHolder()
      : name.startsWith(BUILDS_CACHES) && !isWanted();
  const unwanted = names.filter(isUnwanted);
  await Promise.all(unwanted.map((name) => caches.delete(name)));
  if (unwanted.length && !isWanted()) {
    await (await navigator.serviceWorker.getRegistration(WORKER))?.unregister();
  }
  // A browser that is short of space may have emptied its caches, and kept the summary.
  if (readHolding() && !(await caches.has(LEARNERS_CACHES + nameHolder()))) {
    storage.remove("held.summary");
  }
}

/** @param {typeof activity} next */
function setActivity(next) {
  activity = next;
  keeper.dispatchEvent(new Event("change"));
}
