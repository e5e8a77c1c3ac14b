// Confirming and changing the account's e-mail address.

import { call, post } from "../core/api.js";
import { find, guard } from "../core/dom.js";
import { keepFormDraft } from "../core/drafts.js";
import { handleForm } from "../core/forms.js";
import { isProblem } from "./problems.js";

/**
 * @typedef {object} Addresses
 * @property {string | null} email
 * @property {boolean} email_confirmed
 * @property {string | null} pending_email
 */

const form = find("#page-address");
const draft = keepFormDraft(form, "address");

/** @param {() => Promise<void>} redraw */
export function handleAddressForms(redraw) {
  handleForm("#page-unconfirmed", async () => {
    await post("me/confirmation/");
    return "A link is on its way.";
  });

  handleForm("#page-address", async (/** @type {Record<string, string>} */ { email, password }) => {
    const me = await call("PATCH", "me/", { email, ...(password && { password }) }).catch(
      (error) => {
        // An account that is older than confirmation needs its password too.
        if (isProblem(error, "required")) askForPassword(true);
        throw error;
      },
    );
    const isSame = email.trim().toLowerCase() === form.dataset.present;
    form.reset();
    draft.drop();
    await redraw();
    if (isSame) return "That is your address already.";
    return `A link is on its way to ${me.pending_email ?? me.email}.`;
  });

  find("#page-keep-address").onclick = guard(find("[role=alert]", form), async () => {
    await call("DELETE", "me/confirmation/");
    await redraw();
  });
}

/** @param {Addresses | null} me */
export function showAddress(me) {
  const waiting = me && (me.pending_email ?? (me.email_confirmed ? null : me.email));
  find("#page-unconfirmed").hidden = !waiting;
  if (!me) return;
  find("#page-unconfirmed-text").textContent = me.pending_email
    ? `Your address becomes ${waiting} once you open the link that was sent there.`
    : `${waiting} isn’t confirmed yet. Open the link in our letter, so that you can get ` +
      "reminders and recover your work. If it is mistyped, correct it below.";
  find("#page-keep-address").hidden = !me.pending_email;
  form.dataset.present = me.email ?? "";
  askForPassword(me.email_confirmed);
  draft.restore();
}

/** @param {boolean} isNeeded */
function askForPassword(isNeeded) {
  find("#page-address-password").hidden = form.elements.password.disabled = !isNeeded;
}
