// Asks for a reset link, and takes the new password when the link is followed.

import { enter, findGuestToken, orLogIn } from "../account/entering.js";
import { getCode } from "../account/links.js";
import { isProblem } from "../account/problems.js";
import { keepTypedAddress } from "../account/typed-address.js";
import { post } from "../core/api.js";
import { el, fill, find } from "../core/dom.js";
import { handleForm } from "../core/forms.js";
import { run, startPage } from "../core/site.js";

keepTypedAddress("#page-ask");
handleForm("#page-ask", async ({ email }) => {
  await post("auth/reset/", { email }, { anonymous: true });
  return `If ${email} has an account, the link is on its way.`;
});

handleForm("#page-choose", async ({ username: email, password }) => {
  const guestToken = await findGuestToken();
  // An account's token shows whose the work is. A guest's would be merged without asking.
  const options = { anonymous: Boolean(guestToken) };
  const request = post("auth/reset/confirm/", { code: getCode(), password }, options);
  await enter(await orLogIn(request, { email, password }), guestToken);
  location.replace("/account/");
});

async function draw() {
  const link = getCode() && (await readLink());
  find("#page-ask").hidden = Boolean(link);
  find("#page-choose").hidden = !link;
  if (!link) return;
  find("#page-whose").textContent = `Choose a password for ${link.email}.`;
  find("#page-choose").elements.username.defaultValue = link.email;
  find("#page-no-work").hidden = link.keeps_work;
}

function readLink() {
  return post("auth/reset/read/", { code: getCode() }).catch((error) => {
    if (!isProblem(error, "bad_code")) throw error;
    fill(find("#page-ask [role=alert]"), el("p.error", error.message));
  });
}

addEventListener("hashchange", () => run(draw));
startPage(draw);
