// Who is learning here: nobody yet, a guest, an account, or someone who keeps it all local.

import { get, getToken, loggedOut, optional, post } from "./api.js";
import { el, link } from "./dom.js";
import { isLaunched } from "./launched.js";
import * as owner from "./owner.js";
import * as storage from "./storage.js";

let creating = null;
let guestIsNews = false;

export const isBrowserOnly = () => Boolean(storage.read("browserOnly"));
/** Whether what the learner does may be sent under their token. */
export const isRecorded = () => Boolean(getToken()) && !isBrowserOnly();
export const isGuest = () => Boolean(getToken()) && owner.isAnonymous();
/** Scripts can't read the cookie, so the server says in the page whether it was sent. */
export const hasGuestCookie = () => "guestCookie" in document.body.dataset;
export const getTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Whether answers or lesson events wait here for the browser's guest, or for nobody yet. */
export const hasAnonymousWork = () =>
  ["answer.", "event."].some((kind) => storage.listKeys(owner.ANONYMOUS + kind).length > 0);
export const isUndecidedAboutWork = () => hasAnonymousWork() && !storage.read("declined");
export const declineAnonymousWork = () => storage.write("declined", true);

/**
 * Start an account's session. `adopt` says whether the work that waits here from before is theirs.
 * If it is left out and there is such work, a notice asks.
 */
export function begin({ token, learner }, { adopt } = {}) {
  // With no guest and no answers there is nothing to ask about, and a draft follows its writer.
  const isTheirs = adopt ?? (!isGuest() && !hasAnonymousWork());
  storage.remove("loggedOut", "declined");
  if (adopt === false) declineAnonymousWork();
  owner.setToken(token, learner, { adopt: isTheirs });
}

/** End the session here. Drafts stay, for the same account's next log-in. */
export function leave() {
  storage.remove("loggedOut", "declined");
  // The switch also guards any work that was set aside for the browser's guest.
  if (!hasAnonymousWork()) storage.remove("browserOnly");
  owner.setToken(null, null);
}

/** End the session, and remove all that waits here for its learner. */
export function forgetEverything() {
  owner.removeOwnRecords();
  leave();
}

/** Find out who is here: a guest whose token the browser erased, or a token's unnamed learner. */
export async function recognise() {
  if (!getToken()) {
    if (hasGuestCookie() && !isLaunched) await optional(restoreGuest());
  } else if (!owner.isIdentified()) {
    const isSameLearner = owner.watchLearner();
    const me = await optional(get("me/"));
    if (!me || !isSameLearner()) return;
    owner.identify(me.is_guest ? null : me.id);
    // A guest from before there was a cookie gets one now.
    if (me.is_guest && !hasGuestCookie()) await optional(post("guests/restore/"));
  }
}

/** Make a guest unless there is a token: once, however many answers and tabs ask together. */
export function ensureLearner() {
  if (getToken()) return Promise.resolve();
  // Their work waits for the next launch, since as a guest's it would never reach their class.
  if (isLaunched) return Promise.reject(loggedOut());
  // Browsers have no locks for a site on plain HTTP.
  creating ??= (navigator.locks?.request("slopewise.guest", createGuest) ?? createGuest()).finally(
    () => (creating = null),
  );
  return creating;
}

/** Return the line that tells of a new guest, to the first caller after one is made. */
export function takeGuestLine() {
  if (!guestIsNews) return null;
  guestIsNews = false;
  return el(
    "p.note",
    "We’ve made you an anonymous guest, to save your work. Only this browser can open it. ",
    link("/account/", "Sign up"),
    " to keep it on any device.",
  );
}

async function restoreGuest() {
  const guest = await post("guests/restore/");
  if (guest) becomeGuest(guest);
}

async function createGuest() {
  if (!getToken()) await restoreGuest();
  if (getToken()) return;
  const guest = await post("guests/", { time_zone: getTimeZone() }).catch((error) => {
    // A browser may report a zone that the server doesn't know.
    if (error.status === 400) return post("guests/", {});
    throw error;
  });
  guestIsNews = becomeGuest(guest);
}

/** Not `begin`: someone who was logged out still has to be told so. */
function becomeGuest({ token }) {
  // Someone may have logged in while the request was on its way.
  if (getToken() || owner.isLeaving()) return false;
  owner.setToken(token, null);
  return true;
}
