// Finishes a log-in. Whoever used this browser before may have been someone else, so it asks first.

import { get, getToken, optional, Problem, post } from "../core/api.js";
import { find, guard } from "../core/dom.js";
import { begin, hasAnonymousWork } from "../core/session.js";
import { isProblem } from "./problems.js";

/** @typedef {{token: string, learner: number}} Session */

let wasReplyLost = false;

/**
 * Finish a call that sets a password and works only once. If an earlier try got through and only its
 * reply was lost, this one is refused, but the password now logs in.
 * @param {Promise<Session>} request
 * @param {{email: string, password: string}} login
 * @returns {Promise<Session>}
 */
export function orLogIn(request, login) {
  return request.catch((error) => {
    if (!(error instanceof Problem)) throw error;
    wasReplyLost ||= error.passing;
    if (error.passing || !wasReplyLost) throw error;
    return post("auth/login/", login, { anonymous: true }).catch(() => Promise.reject(error));
  });
}

/**
 * Return the token of this browser's guest, if it has one.
 * @returns {Promise<string | null>}
 */
export async function findGuestToken() {
  const token = getToken();
  return token && (await get("me/")).is_guest ? token : null;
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
