// The last step of a launch: trade the LMS's message for a token, and open the page that it names.
//
// This leaves out `owner.js`, and so `api.js`. They reload a page when another frame of the tab
// logs in, which here would send the launch a second time.

import { button, el, fill, find } from "../core/dom.js";
import { handOn } from "../core/launched.js";
import * as storage from "../core/storage.js";
import { forgetVerifier, readVerifier } from "./verifier.js";

const PATIENCE_MS = 20_000;
const PAUSE_MS = 1500;
const MOST_PAUSES = 20;

const { state, id_token } = JSON.parse(find("#page-data").textContent);
const body = JSON.stringify({
  state,
  id_token,
  verifier: readVerifier(state),
  time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
});

finish();

async function finish() {
  find("#page-heading").textContent = "Opening Slopewise…";
  find("#page-failure").replaceChildren();
  let reply = await send();
  for (let pauses = 0; reply.code === "keys_pending" && pauses < MOST_PAUSES; pauses += 1) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    reply = await send();
  }
  if (reply.token) enter(reply);
  else showRefusal(reply);
}

async function send() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body, signal: patience.signal };
    return await (await fetch("/api/v1/lti/launches/", request)).json();
  } catch {
    return { code: "offline", detail: "The server can’t be reached. Check your connection." };
  }
}

/** @param {{token: string, learner: number, path: string, notice: string | null}} arrival */
function enter({ token, learner, path, notice }) {
  forgetVerifier(state);
  storage.remove("loggedOut", "declined", "welcome", "choosing");
  if (notice) storage.write("welcome", notice);
  storage.writeToken(token, learner);
  handOn(storage.describeUnsaved());
  location.replace(path);
}

/** @param {{code: string, detail: string, status?: number, errors?: {message: string}[]}} problem */
function showRefusal({ code, detail, status = 0, errors = [] }) {
  const mayPass = ["offline", "keys_pending", "throttled"].includes(code) || status >= 500;
  find("#page-heading").textContent = "That didn’t work";
  fill(
    find("#page-failure"),
    el("p.lead", errors[0]?.message ?? detail),
    mayPass && button(".primary", "Try again", finish),
    el("p.note", `If you ask for help, quote this: ${code}`),
  );
}
