// What the pages of classes share: starting up, the heading and tabs, and drawing again.

import { get, getToken } from "../core/api.js";
import { noteClasses } from "../core/classes-link.js";
import { el, fill, find, link } from "../core/dom.js";
import { isFramed } from "../core/launched.js";
import { isGuest } from "../core/session.js";
import { run, startPage } from "../core/site.js";

/** @typedef {import("./api.js").Classroom} Classroom */

const TABS = { "": "Class", "gradebook/": "Gradebook", "briefing/": "Before class" };

/** The ids in the page's address, in order. */
export const ids = (location.pathname.match(/\d+/g) ?? []).map(Number);
let drawPage = async () => {};

/**
 * Start a page that is only for someone with a token. `draw` runs again after each change.
 * @param {() => Promise<void>} draw
 */
export function startClassPage(draw) {
  drawPage = async () => (getToken() ? draw() : askToLogIn());
  document.addEventListener("slopewise:changed", redraw);
  startPage(drawPage);
}

export const redraw = () => run(drawPage);

/** @param {string} words */
export function drawLogInLink(words) {
  const next = location.pathname + location.search + location.hash;
  return link(`/account/?${new URLSearchParams({ next })}`, words);
}

/** @type {(id: number) => Promise<Classroom>} */
export async function loadClass(id) {
  const classroom = await get(`classes/${id}/`);
  noteClasses(true);
  return classroom;
}

/**
 * @param {string} title
 * @param {Classroom} [classroom] The class that the page is in.
 */
export function showHeading(title, classroom) {
  find("h1").textContent = title;
  document.title = `${title} · Slopewise`;
  if (!classroom) return;
  const home = `/classes/${classroom.id}/`;
  const above =
    location.pathname === home ? link("/classes/", "Classes") : link(home, classroom.title);
  const tabs = Object.entries(TABS).map(([path, name]) =>
    el(
      "a",
      { href: home + path, "aria-current": location.pathname === home + path && "page" },
      name,
    ),
  );
  fill(find("#page-above"), above);
  fill(
    find("#page-tabs"),
    classroom.role === "teacher" && el("nav.tabs", { "aria-label": "This class" }, tabs),
    classroom.archived_at &&
      el("p.banner", "This class is archived. It takes no answers, members or changes to marks."),
  );
}

/** @param {unknown[]} parts */
export const showContent = (...parts) => fill(find("#page-content"), parts);

export function drawGuestWarning() {
  return (
    isGuest() &&
    el(
      "p.banner",
      "You are a guest, so your homework can be opened only in this browser. If its data is " +
        "cleared, you lose your place in the class. ",
      drawLogInLink("Sign up"),
      " to keep it on any device.",
    )
  );
}

/**
 * A choice that is kept in the address, so that it outlives a reload and Back.
 * @param {string} name
 */
export const readChoice = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** @type {(name: string, value: string) => void} */
export function keepChoice(name, value) {
  const address = new URL(location.href);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

function askToLogIn() {
  if (isFramed) return void showContent(el("p.lead", "Open this again from your course’s page."));
  showContent(
    el("p.lead", drawLogInLink("Log in"), " to open this page."),
    el("p", "Anything that you typed here and didn’t send is kept in this browser until you do."),
    el("p", "New to the class? ", link("/join/", "Join it with your teacher’s code"), "."),
  );
}
