// Accepts an invitation to the staff or to the teachers.

import { enter, findGuestToken, orLogIn } from "../account/entering.js";
import { forgetCode, getCode, showOutcome } from "../account/links.js";
import { isProblem } from "../account/problems.js";
import { optional, post } from "../core/api.js";
import { loadClasses } from "../core/classes-link.js";
import { find } from "../core/dom.js";
import { handleForm } from "../core/forms.js";
import { run, startPage } from "../core/site.js";

const form = find("#page-accept");
/** @type {{email: string, group: string, is_staff: boolean}} */
let offer;

handleForm("#page-accept", async (/** @type {{password: string}} */ { password }) => {
  const guestToken = await findGuestToken();
  const request = post("auth/invitation/", { code: getCode(), password });
  const session = await orLogIn(request, { email: offer.email, password });
  forgetCode();
  await enter(session, guestToken);
  form.reset();
  form.hidden = true;
  find("#page-admin").hidden = !offer.is_staff;
  find("#page-teach").hidden = offer.group !== "teacher";
  find("#page-onward").hidden = false;
  const admin = offer.is_staff ? " The admin takes the same address and password." : "";
  showOutcome(`You are logged in as ${offer.email}, in the group “${offer.group}”.${admin}`);
  await optional(loadClasses());
});

addEventListener("hashchange", () => run(draw));
startPage(draw);

async function draw() {
  form.hidden = find("#page-admin").hidden = find("#page-teach").hidden = true;
  find("#page-onward").hidden = false;
  if (!getCode()) return showOutcome("To accept an invitation, open the whole of its link.");
  try {
    offer = await post("auth/invitation/read/", { code: getCode() });
  } catch (error) {
    if (!isProblem(error, "bad_code")) throw error;
    return showOutcome(error.message);
  }
  form.elements.username.defaultValue = offer.email;
  form.hidden = false;
  find("#page-onward").hidden = true;
  showOutcome(`${offer.email} is invited to join the group “${offer.group}”.`);
}
