// Confirms an address, with this browser's token or else with the account's password.

import { getCode, showOutcome } from "../account/links.js";
import { isProblem } from "../account/problems.js";
import { post } from "../core/api.js";
import { find } from "../core/dom.js";
import { handleForm } from "../core/forms.js";
import { run, startPage } from "../core/site.js";

const form = find("#page-confirm");

handleForm("#page-confirm", confirm);
addEventListener("hashchange", () => run(draw));
startPage(draw);

/** @param {{password?: string}} values */
async function confirm(values) {
  const outcome = await post("auth/confirm/", { code: getCode(), ...values }).then(
    ({ email }) => `${email} is confirmed.`,
    (error) => {
      // The message says whether the link is too old, or has done its work already.
      if (isProblem(error, "bad_code")) return error.message;
      throw error;
    },
  );
  form.reset();
  form.hidden = true;
  showOutcome(outcome);
}

async function draw() {
  form.hidden = true;
  find("#page-outcome").textContent = "";
  if (!getCode()) return showOutcome("Open the whole link that is in your letter.");
  try {
    await confirm({});
  } catch (error) {
    if (!isProblem(error, "password_needed")) throw error;
    form.hidden = false;
  }
}
