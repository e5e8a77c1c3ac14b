// What this browser keeps. Each record has a key of its own, so two tabs never overwrite a list.

import { LAUNCH_PREFIX, handOnWithinSite, handedOn, isLaunched } from "./launched.js";
import { readPageState, writePageState } from "./page-state.js";

const PREFIX = isLaunched ? LAUNCH_PREFIX : "slopewise.";
// Holds what the browser refused to store, for as long as the page is in the tab's history.
const unsaved = new Map(
  (handedOn?.unsaved ?? readPageState("unsaved"))?.filter(
    ([key]) => !attempt(() => findArea(key).getItem(PREFIX + key)),
  ),
);
let hadUnsaved = unsaved.size > 0;
let depth = 0;

export const changes = new EventTarget();

export const describeUnsaved = () => ({ unsaved: [...unsaved] });
const refreshHandedOn = handOnWithinSite(describeUnsaved);

addEventListener("storage", notify);
if (handedOn?.unsaved) writePageState("unsaved", [...unsaved]);

export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  return attempt(() => JSON.parse(findArea(key).getItem(PREFIX + key)), null);
}

export function write(key, value) {
  unsaved.set(key, value);
  attempt(() => {
    findArea(key).setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  });
  // In a full storage, the older value would be read after a reload.
  if (unsaved.has(key)) attempt(() => findArea(key).removeItem(PREFIX + key));
  notify();
}

/** Store a token with its learner's id, which is null for a guest. */
export function writeToken(token, account) {
  // Other tabs act when the token changes, so they must be able to tell whose it is by then.
  write("owner", { tokenEnd: token.slice(-8), account });
  write("token", token);
}

export function remove(...keys) {
  for (const key of keys) {
    unsaved.delete(key);
    attempt(() => findArea(key).removeItem(PREFIX + key));
  }
  notify();
}

export function listKeys(start = "") {
  const saved = attempt(() => [localStorage, sessionStorage].flatMap(Object.keys), [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...saved, ...unsaved.keys()])].filter((key) => key.startsWith(start));
}

export const list = (start) => listKeys(start).map(read).filter(Boolean);
export const isRefused = () => unsaved.size > 0;

/** Make several changes, and tell this page's listeners only when all are made. */
export function together(work) {
  depth += 1;
  try {
    work();
  } finally {
    depth -= 1;
    notify();
  }
}

function notify() {
  if (depth) return;
  if (hadUnsaved || unsaved.size) writePageState("unsaved", [...unsaved]);
  hadUnsaved = unsaved.size > 0;
  refreshHandedOn();
  changes.dispatchEvent(new Event("change"));
}

/** After a launch, only an account's own records outlast the tab. They wait for its next launch. */
function findArea(key) {
  return isLaunched && !key.startsWith("account.") ? sessionStorage : localStorage;
}

/** Storage throws when it is full, or when the browser blocks it for this site. */
function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}
