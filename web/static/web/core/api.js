// Calls to the public API.

import { connection, noteReach } from "./connection.js";
import { endToken, getToken, isLeaving } from "./owner.js";

const ROOT = "/api/v1/";
const PATIENCE_MS = 20_000;
const TOLERATED_SKEW_MS = 120_000;

let skewMs = 0;

/** A failure whose message is for the learner. */
export class Problem extends Error {
  expected = true;

  constructor({ status = 0, code, detail, errors = [] }) {
    super(errors.length ? errors.map((error) => error.message).join(" ") : detail);
    Object.assign(this, { status, code, errors });
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export { getToken };

/** What a request fails with once the learner that it was for has gone. */
export function loggedOut() {
  const detail = "You have been logged out on this device. Log in first.";
  return new Problem({ status: 401, code: "bad_token", detail });
}

/** The time, by the server's clock if this device's is far out. */
export const now = () => new Date(Date.now() + skewMs).toISOString();

export async function call(method, path, body, options = {}) {
  const { anonymous = false, keepalive = false, token = anonymous ? null : getToken() } = options;
  if (isLeaving()) throw loggedOut();
  // AbortSignal.timeout would do, but Safari has it only from version 16.
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  let response, reply;
  try {
    response = await fetch(ROOT + path, {
      method,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      credentials: "same-origin",
      cache: "no-store",
      keepalive,
      signal: patience.signal,
    });
    if (options.asFile && response.ok) return await response.blob();
    const text = await response.text();
    reply = response.status === 204 || response.status === 202 ? null : JSON.parse(text);
  } catch {
    noteReach(false);
    const detail = "The server can’t be reached. Check your connection, and try again.";
    throw new Problem({ code: "offline", detail });
  } finally {
    clearTimeout(timer);
  }
  const skew = Date.parse(response.headers.get("Date")) - Date.now();
  // A slow clock would date an answer before the help that it followed. The header drops the
  // part of a second, and the server takes a time in the future as now.
  skewMs = skew > 0 ? skew + 1000 : skew < -TOLERATED_SKEW_MS ? skew : 0;
  noteReach(response.status < 500);
  if (response.ok && token && method !== "GET") connection.dispatchEvent(new Event("wrote"));
  if (response.ok) return reply;
  if (reply.code === "bad_token") {
    if (!options.mayHaveEnded) endToken(token);
    throw loggedOut();
  }
  throw new Problem({ ...reply, status: response.status });
}

export const get = (path) => call("GET", path);
export const post = (path, body, options) => call("POST", path, body, options);

/** Return the rows of every page of a list. */
export async function getAll(path) {
  const page = await get(path);
  if (!page.next) return page.results;
  // Behind a proxy `next` may name another scheme or host, so only its query is taken.
  return [...page.results, ...(await getAll(path.split("?")[0] + new URL(page.next).search))];
}

/** For what only adds to a page: resolve to `otherwise` if the server doesn't give it. */
export function optional(request, otherwise = null) {
  return request.catch((error) => {
    if (error.expected) return otherwise;
    throw error;
  });
}
