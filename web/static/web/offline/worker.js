// The service worker. It only reads what download.js has stored, so it is the same for every build
// of the site, and updating it removes nothing.
//
// A page names its build in a header, and gets that build's scripts and no others.

const worker = /** @type {any} */ (self);

const PAGE_PATIENCE_MS = 4000;
const NOT_OUR_PAGES = /^\/(admin|api|downloads|figures|fonts|lti|static)(\/|$)/;
const LEARNERS_CACHES = "slopewise-learner-";
const BUILDS_CACHES = "slopewise-build-";

/** The pages that this worker has served, by client. @type {Map<string, Page>} */
const pages = new Map();
/** @typedef {{build: string | null, isHeld: boolean}} Page */

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (request.mode === "navigate") {
    // Who may frame a page is in its headers, so a frame always gets the server's own.
    if (request.destination !== "document" || NOT_OUR_PAGES.test(pathname)) return;
    // Safari 15 doesn't name the client, so there the latest page stands for all.
    return event.respondWith(openPage(request, pathname, event.resultingClientId ?? ""));
  }
  const page = pages.get(event.clientId) ?? pages.get("");
  if (/^\/(figures|fonts)\//.test(pathname)) {
    event.respondWith(loadPicture(request, pathname, Boolean(page?.isHeld)));
  } else if (page?.build && pathname.startsWith("/static/web/")) {
    event.respondWith(loadScript(request, pathname, page.build));
  }
});

/** @type {(request: Request, path: string, client: string) => Promise<Response>} */
async function openPage(request, path, client) {
  const asking = fetch(request);
  // Its failure may come before anything waits for it, or after the copy has been served.
  asking.catch(() => {});
  const copy = await findHeld(path);
  const fresh = await (copy ? waitForWhole(asking) : asking.catch(() => null));
  const response = fresh ?? copy ?? (await findHeld("/offline/")) ?? (await asking);
  pages.set(client, { build: response.headers.get("Slopewise-Build"), isHeld: !fresh });
  return response;
}

/**
 * Resolve to null if the server fails or stalls, even part of the way through.
 * @param {Promise<Response>} asking
 * @returns {Promise<Response | null>}
 */
function waitForWhole(asking) {
  const whole = asking.then(async (response) => {
    await response.clone().arrayBuffer();
    return response.status < 500 ? response : null;
  });
  /** @type {Promise<null>} */
  const stalled = new Promise((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS, null));
  return Promise.race([whole.catch(() => null), stalled]);
}

/** @type {(request: Request, path: string, build: string) => Promise<Response>} */
async function loadScript(request, path, build) {
  const copy = await findIn(BUILDS_CACHES + build, path);
  // The browser's own cache may have this file from the build before.
  return copy ?? fetch(request, { cache: "no-cache" });
}

/**
 * A figure or the font. The server comes first, since it says who may see a figure.
 * @type {(request: Request, path: string, isPageHeld: boolean) => Promise<Response>}
 */
async function loadPicture(request, path, isPageHeld) {
  const copy = await findHeld(path);
  if (!copy) return fetch(request);
  return isPageHeld ? copy : ((await waitForWhole(fetch(request))) ?? copy);
}

/** @param {string} path */
async function findHeld(path) {
  const names = await caches.keys().catch(() => []);
  const latest = names.filter((name) => name.startsWith(LEARNERS_CACHES)).pop();
  return latest ? findIn(latest, path) : undefined;
}

/** @type {(cacheName: string, path: string) => Promise<Response | undefined>} */
function findIn(cacheName, path) {
  return caches.match(path, { cacheName }).catch(() => undefined);
}
