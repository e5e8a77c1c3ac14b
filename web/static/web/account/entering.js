// Finishes a log-in. Whoever used this browser before may have been someone else, so it asks first.

import { call, getToken, optional, post } from "../core/api.js";
import { find, guard } from "../core/dom.js";
import { setToken } from "../core/owner.js";
import { begin, hasAnonymousWork } from "../core/session.js";
import { isProblem, orIfReplyWasLost } from "./problems.js";

/** @typedef {{token: string, learner: number}} Session */

/**
 * Finish a call that sets a password. If an earlier try has done so, that password now logs in.
 * @param {Promise<Session>} request
 * @param {{email: string, password: string}} login
 * @returns {Promise<Session>}
 */
export function orLogIn(request, login) {
  return orIfReplyWasLost(request, () => post("auth/login/", login, { anonymous: true }));
}

/**
 * Return the token of this browser's guest, if it has one.
 * @returns {Promise<string | null>}
 */
export async function findGuestToken() {
  const token = getToken();
  if (!token) return null;
  try {
    // A sign-up or reset whose reply was lost has ended it. Reloading for that would undo this log-in.
    return (await call("GET", "me/", undefined, { mayHaveEnded: true })).is_guest ? token : null;
  } catch (error) {
    if (!isProblem(error, "bad_token")) throw error;
    if (getToken() === token) setToken(null, null);
    return null;
  }
}

/**
 * @param {Session} session
 * @param {string | null} guestToken
 */
export async function enter(session, guestToken) {
  const hasWork = guestToken || hasAnonymousWork();
  begin(session, hasWork ? { adopt: await askAboutWork(session, guestToken) } : {});
}

/**
 * Resolve to whether the work is theirs, once the server has acted on that.
 * @param {Session} session
 * @param {string | null} guestToken
 * @returns {Promise<boolean>}
 */
function askAboutWork(session, guestToken) {
  const dialog = find("#page-guest-work");
  const output = find("[role=alert]", dialog);
  return new Promise((resolve) => {
    const answer = guard(output, async (/** @type {Event} */ event) => {
      const isTheirs = event.target === find("[name=yes]", dialog);
      if (guestToken && isTheirs) await merge(session, guestToken);
      // The cookie brings the guest back after log-out, and they may not have one yet.
      if (guestToken && !isTheirs) await optional(post("guests/restore/"));
      resolve(isTheirs);
      dialog.close();
    });
    find("[name=yes]", dialog).onclick = find("[name=no]", dialog).onclick = answer;
    dialog.oncancel = answer;
    // A browser may close a dialog without asking, as on a second Escape.
    dialog.onclose = () => resolve(false);
    output.replaceChildren();
    dialog.showModal();
  });
}

/**
 * @param {Session} session
 * @param {string} guestToken
 */
async function merge(session, guestToken) {
  try {
    await post("auth/merge/", { guest_token: guestToken }, { token: session.token });
  } catch (error) {
    // The guest has gone already if an earlier try worked and only its reply was lost.
    if (!isProblem(error, "not_a_guest")) throw error;
  }
}
