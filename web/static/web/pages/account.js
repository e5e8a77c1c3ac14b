// Signing up, logging in and out, settings, devices, export and deletion.

import { handleAddressForms, showAddress } from "../account/address.js";
import { enter, findGuestToken, orLogIn } from "../account/entering.js";
import { orIfReplyWasLost } from "../account/problems.js";
import { showSettings } from "../account/settings.js";
import { keepTypedAddress } from "../account/typed-address.js";
import { Problem, call, get, getAll, getToken, optional, post } from "../core/api.js";
import { loadClasses } from "../core/classes-link.js";
import { button, el, fill, find, findAll, guard } from "../core/dom.js";
import { refreshDueCount } from "../core/due.js";
import { handleForm } from "../core/forms.js";
import { isFramed } from "../core/launched.js";
import { flush, listEntries, listEvents, listUnsent } from "../core/outbox.js";
import { ownership } from "../core/owner.js";
import {
  begin,
  forgetEverything,
  getTimeZone,
  hasAnonymousWork,
  isBrowserOnly,
  leave,
} from "../core/session.js";
import { run, startPage } from "../core/site.js";
import { count, nameDevice, writeDay } from "../core/words.js";

// The learner that the page shows. Export and deletion act for them, or fail.
let me = null;
const addressForgetters = ["#page-signup", "#page-login"].map(keepTypedAddress);

handleForm("#page-signup", async ({ email, password, keep }) => {
  const adopt = Boolean(keep);
  const isNew = !getToken() || !adopt;
  // The cookie brings the guest back after log-out, and they may not have one yet.
  if (getToken() && !adopt) await optional(post("guests/restore/"));
  const login = { email, password };
  begin(await orLogIn(post("auth/signup/", login, { anonymous: !adopt }), login), { adopt });
  if (isNew) await optional(call("PATCH", "me/", { time_zone: getTimeZone() }));
  await arrive();
});

handleForm("#page-login", async (login) => {
  const session = await post("auth/login/", login, { anonymous: true }).catch((error) => {
    if (error.code === "email_lost") askForAnotherAddress();
    throw error;
  });
  await enter(session, await findGuestToken());
  find("#page-another-address").replaceChildren();
  await arrive();
});

handleAddressForms(draw);

handleForm("#page-logout", async () => {
  await flush();
  // Left here, they would be uploaded for whoever uses this browser next.
  if (listUnsent().length) {
    const answers = count(listUnsent().length, "answer");
    const remedy = isBrowserOnly() ? "Turn off “this browser only”" : "Reconnect";
    throw new Problem({ detail: `Logging out would lose ${answers}. ${remedy} first.` });
  }
  await post("auth/logout/");
  leave();
  await arrive();
});

handleForm("#page-password", async (passwords, form) => {
  await orIfReplyWasLost(post("auth/password/", passwords), () =>
    post("auth/password/", { ...passwords, current_password: passwords.password }),
  );
  form.reset();
  await optional(draw());
  return "Changed. Your other devices are logged out.";
});

handleForm("#page-export", async () => {
  const data = me ? await get("me/export/") : {};
  const answers = listEntries().map(({ body, mark, lesson, key }) => ({
    ...body,
    lesson,
    key,
    mark,
  }));
  const text = JSON.stringify(
    { ...data, in_this_browser: { answers, events: listEvents() } },
    null,
    2,
  );
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: "slopewise.json" }).click();
});

handleForm("#page-delete", async (values) => {
  const wasOnServer = Boolean(me);
  if (wasOnServer) await call("DELETE", "me/", values);
  forgetEverything();
  await arrive();
  find("#page-who").textContent = wasOnServer
    ? "Everything has been deleted."
    : "The work in this browser has been deleted. To delete an account, log in first.";
});

startPage((flushed) => flushed.then(draw));
document.addEventListener("slopewise:changed", () => run(draw));
// Another tab may make a guest, which doesn't reload this one.
ownership.addEventListener("identified", () => run(draw));

function askForAnotherAddress() {
  const box = el("input", { name: "new_email", type: "email", maxlength: 254, required: true });
  fill(find("#page-another-address"), el("label.field", "Another address ", box));
  box.focus();
}

async function arrive() {
  // What the forms hold and say was for whoever was here before.
  for (const output of findAll("main form [role=alert]")) output.replaceChildren();
  for (const form of findAll("main form")) form.reset();
  await flush();
  await Promise.all([draw(), refreshDueCount()]);
  find("#page-who").focus();
  if (!me || me.is_guest) return;
  await optional(loadClasses());
  goOnward();
}

/** Go back to the page that asked for a log-in. Only a class's pages do. */
function goOnward() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  if (/^\/(classes|assignments|join)\/(?!.*\.)/.test(next)) location.assign(next);
}

async function draw() {
  me = getToken() ? await get("me/") : null;
  const role = findRole();
  const hasPassword = role === "account" || role === "displaced";
  if (role === "account") for (const forget of addressForgetters) forget();
  for (const part of findAll("[data-for]")) part.hidden = !part.dataset.for.includes(role);
  find("#page-data").hidden = !me && !listEntries().length && !listEvents().length;
  find("#page-keep-work").hidden = role !== "guest" && !hasAnonymousWork();
  find("#page-delete-password").hidden = !hasPassword;
  find("#page-delete").elements.password.disabled = !hasPassword;
  find("#page-who").textContent = {
    nobody: isFramed
      ? "Nobody is logged in. Open the link in your LMS again."
      : "You don’t need an account to learn here. One lets you carry on from another device.",
    guest:
      "You are a guest, and only this browser can open your work. Clearing its data would lose " +
      "that. Sign up or log in to keep it.",
    account: `You are logged in as ${me?.email}.`,
    lms: "Your LMS has logged you in, in this tab only. You need no password here.",
    displaced:
      `You never confirmed ${me?.lost_email}, and its owner has claimed it. Your work is safe. ` +
      "Give another address below, or log in to another account to move your work there.",
  }[role];
  find("#page-local").hidden = !isBrowserOnly();
  showAddress(me);
  if (me) showSettings(me);
  if (hasPassword || role === "lms") await showDevices();
}

function findRole() {
  if (!me) return "nobody";
  if (me.lost_email) return "displaced";
  return me.is_guest ? "guest" : me.email ? "account" : "lms";
}

async function showDevices() {
  const rows = (await getAll("me/tokens/")).map(({ id, device, last_used_on: used, current }) => {
    const errors = el("span", { role: "alert" });
    const end = guard(errors, () => call("DELETE", `me/tokens/${id}/`).then(showDevices));
    const action = current ? el("span.note", "This device") : button(".plain", "Log it out", end);
    const lastUse = el("p.note", `Last used on ${writeDay(used)}`);
    const about = el("div", nameDevice(device), lastUse, errors);
    return el("li.split", about, action);
  });
  fill(find("#page-devices"), rows);
}
