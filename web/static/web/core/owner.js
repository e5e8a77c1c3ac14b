// Whose page this is, and the part of the browser's storage that is theirs.
//
// A page keeps the token that it opened with. If that token ends, or another tab replaces it, the
// page stops acting and reloads, so it never shows one learner and acts for another.

import * as storage from "./storage.js";

/** The prefix for a guest's records, and for those of someone who has no token yet. */
export const ANONYMOUS = "anonymous.";
// For a token whose learner the server hasn't named yet. Version 0.1.0 stored all records so.
const UNIDENTIFIED = "";
const KINDS_OF_RECORD = ["answer.", "event.", "lesson.", "draft.", "help."];

/**
 * Sends "ended" when the page is about to reload because the server ended its token, and
 * "identified" when the page's own records may have changed without a reload.
 */
export const ownership = new EventTarget();

/** @type {string | null} */
let token = storage.read("token");
let prefix = findPrefix();
let leaving = false;
let learnerChanges = 0;

moveRecords(UNIDENTIFIED, prefix);
storage.changes.addEventListener("change", follow);
// A page in the back/forward cache hears nothing of what happens while it is there.
addEventListener("pageshow", follow);

export function getToken() {
  follow();
  return token;
}

/** Whether the page's learner has gone, and it is waiting to be reloaded. */
export function isLeaving() {
  follow();
  return leaving;
}

export const isAnonymous = () => prefix === ANONYMOUS;
export const isIdentified = () => prefix !== UNIDENTIFIED;

/** Return a check that this page still has the same learner, for work that spans requests. */
export function watchLearner() {
  const atStart = learnerChanges;
  return () => learnerChanges === atStart && !isLeaving();
}

/** The records of the page's learner, with the same calls as `storage`. */
export const own = {
  /** @param {string} key */
  read: (key) => storage.read(getPrefix() + key),
  /** @type {(key: string, value: unknown) => void} */
  write: (key, value) => storage.write(getPrefix() + key, value),
  /** @param {string[]} keys */
  remove: (...keys) => storage.remove(...keys.map((key) => getPrefix() + key)),
  /** @type {(start: string) => any[]} */
  list: (start) => storage.list(getPrefix() + start),
  /** @type {(start: string) => string[]} */
  listKeys: (start) => storage.listKeys(getPrefix() + start).map((key) => key.slice(prefix.length)),
};

/**
 * Give this page, and the browser, a token or none.
 * @param {string | null} next
 * @param {number | null} account The learner's id, or null for a guest or nobody.
 * @param {{adopt?: boolean}} options Whether the anonymous records become the account's.
 */
export function setToken(next, account, { adopt = false } = {}) {
  const nextPrefix = namePrefix(account);
  if (nextPrefix !== prefix) learnerChanges += 1;
  storage.together(() => {
    moveRecords(UNIDENTIFIED, ANONYMOUS);
    if (adopt) moveRecords(ANONYMOUS, nextPrefix);
    [token, prefix] = [next, nextPrefix];
    if (next) storage.writeToken(next, account);
    else storage.remove("token", "owner");
  });
}

/**
 * Record whose the page's token is, and file what was stored under it so far.
 * @param {number | null} account
 */
export function identify(account) {
  if (!token || isLeaving()) return;
  storage.write("owner", { tokenEnd: token.slice(-8), account });
}

/**
 * Act on the server's word that a token has ended. An account's records wait for its next log-in.
 * A guest can't log in, so theirs pass to the browser's next guest.
 * @param {string} ended
 */
export function endToken(ended) {
  if (storage.read("token") !== ended) return;
  storage.write("loggedOut", { waiting: isAnonymous() ? null : prefix });
  storage.remove("token", "owner");
}

/** Make the records of the browser's guest, or of nobody, the page's learner's. */
export const adoptAnonymousRecords = () => moveRecords(ANONYMOUS, getPrefix());

export function removeOwnRecords() {
  own.remove(...KINDS_OF_RECORD.flatMap(own.listKeys));
}

function follow() {
  if (leaving) return;
  const [storedToken, storedPrefix] = [storage.read("token"), findPrefix()];
  if (storedToken === token && storedPrefix === prefix) return;
  const becameGuest = !token && storedPrefix === ANONYMOUS;
  if (storedToken !== token && !becameGuest) return reload(!storedToken);
  // Another tab has written the next owner, and its token is about to follow.
  if (storedPrefix === UNIDENTIFIED) return;
  [token, prefix] = [storedToken, storedPrefix];
  moveRecords(UNIDENTIFIED, prefix);
  ownership.dispatchEvent(new Event("identified"));
}

/** @param {boolean} hasNoToken */
function reload(hasNoToken) {
  leaving = true;
  if (hasNoToken && storage.read("loggedOut")) ownership.dispatchEvent(new Event("ended"));
  // On a slow network the old page stays up for a while. And Firefox would fill the new page's
  // forms from this one's, a ticked "I understand" included.
  document.documentElement.dataset.leaving = "";
  for (const form of document.forms) form.reset();
  location.reload();
}

function getPrefix() {
  follow();
  return prefix;
}

function findPrefix() {
  const [stored, owner] = [storage.read("token"), storage.read("owner")];
  if (!stored) return ANONYMOUS;
  return owner?.tokenEnd === stored.slice(-8) ? namePrefix(owner.account) : UNIDENTIFIED;
}

/** @param {number | null} account */
function namePrefix(account) {
  return account === null ? ANONYMOUS : `account.${account}.`;
}

/**
 * @param {string} from
 * @param {string} to
 */
function moveRecords(from, to) {
  if (from === to) return;
  const keys = KINDS_OF_RECORD.flatMap((kind) => storage.listKeys(from + kind));
  if (!keys.length) return;
  storage.together(() => {
    for (const key of keys) {
      const value = storage.read(key);
      // Removing comes first so that a full storage has room. Another tab may have moved it already.
      storage.remove(key);
      if (value) storage.write(to + key.slice(from.length), value);
    }
  });
}
