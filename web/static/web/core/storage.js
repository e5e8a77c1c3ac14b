// What this browser keeps. Each record has a key of its own, so two tabs never overwrite a list.

import { readPageState, writePageState } from "./page-state.js";

const PREFIX = "slopewise.";
// Holds what the browser refused to store, for as long as the page is in the tab's history.
const unsaved = new Map(
  readPageState("unsaved")?.filter(([key]) => !attempt(() => localStorage.getItem(PREFIX + key))),
);
let hadUnsaved = unsaved.size > 0;
let depth = 0;

export const changes = new EventTarget();

addEventListener("storage", notify);

export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + key)), null);
}

export function write(key, value) {
  unsaved.set(key, value);
  attempt(() => {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  });
  // In a full storage, the older value would be read after a reload.
  if (unsaved.has(key)) attempt(() => localStorage.removeItem(PREFIX + key));
  notify();
}

export function remove(...keys) {
  for (const key of keys) {
    unsaved.delete(key);
    attempt(() => localStorage.removeItem(PREFIX + key));
  }
  notify();
}

export function listKeys(start = "") {
  const saved = attempt(() => Object.keys(localStorage), [])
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
  changes.dispatchEvent(new Event("change"));
}

/** Storage throws when it is full, or when the browser blocks it for this site. */
function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}
