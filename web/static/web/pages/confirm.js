// Confirms an address, with this browser's token or else with the account's password.

import { forgetCode, getCode, showOutcome } from "../account/links.js";
import { isProblem } from "../account/problems.js";
import { get, getToken, post } from "../core/api.js";
import { find } from "../core/dom.js";
import { handleForm } from "../core/forms.js";
import { run, startPage } from "../core/site.js";

const form = find("#page-confirm");

handleForm("#page-confirm", confirm);
addEventListener("hashchange", () => run(draw));
startPage(draw);

/** @param {{password?: string}} values */
async function confirm(values) {
  const { email } = await post("auth/confirm/", { code: getCode(), ...values });
  form.reset();
  form.hidden = true;
  forgetCode();
  showOutcome(`${email} is confirmed.`);
}

async function draw() {
  form.hidden = true;
  find("#page-outcome").textContent = "";
  if (!getCode()) return explain("Open the whole link that is in your letter.");
  try {
    await confirm({});
  } catch (error) {
    if (isProblem(error, "password_needed")) form.hidden = false;
    else if (isProblem(error, "bad_code")) await explain(error.message);
    else throw error;
  }
}

/**
 * A link that is opened twice no longer works, but then there is nothing left to do.
 * @param {string} otherwise
 */
async function explain(otherwise) {
  const me = getToken() && (await get("me/"));
  showOutcome(me?.email_confirmed && !me.pending_email ? `${me.email} is confirmed.` : otherwise);
}
