// Fetches files and pages into one cache, and afterwards removes whatever else is in it.

import { Problem } from "../core/api.js";
import { getToken } from "../core/owner.js";
import { locateRecord } from "./held.js";

const AT_ONCE = 3;
const PATIENCE_MS = 120_000;
const KEPT_HEADERS = [
  "Content-Security-Policy",
  "Content-Type",
  "Referrer-Policy",
  "Slopewise-Build",
  "X-Content-Type-Options",
];

export class Shelf {
  /** @type {Set<string>} */
  #wanted = new Set();

  /**
   * @param {Cache} cache
   * @param {string} build
   * @param {() => void} checkWanted Throws if the download should stop.
   */
  constructor(cache, build, checkWanted) {
    this.cache = cache;
    this.build = build;
    this.checkWanted = checkWanted;
  }

  /**
   * Hold a file that never changes.
   * @param {string} path
   */
  async holdFile(path) {
    if (await this.#find(path)) return;
    const { response, body } = await this.fetch(path);
    if (response.ok) await this.put(path, body, response.headers);
  }

  /**
   * Hold a page, unless it is here from this build and with this stamp.
   * @param {string} path
   * @param {string} stamp
   */
  async holdPage(path, stamp) {
    const fullStamp = `${this.build} ${stamp}`;
    if ((await this.#find(path))?.headers.get("Slopewise-Stamp") === fullStamp) return;
    const { response, body } = await this.fetch(path);
    if (!response.ok) return void this.#wanted.delete(path);
    if (response.headers.get("Slopewise-Build") !== this.build) throw interrupted();
    const marked = (await body.text()).replace("<body", "<body data-held");
    await this.put(path, marked, response.headers, { "Slopewise-Stamp": fullStamp });
  }

  /** @type {(name: string) => Promise<any>} */
  async readRecord(name) {
    return (await this.#find(locateRecord(name)))?.json();
  }

  /** @type {(name: string, value: unknown) => Promise<void>} */
  writeRecord(name, value) {
    this.#wanted.add(locateRecord(name));
    return this.put(locateRecord(name), JSON.stringify(value), new Headers());
  }

  /** Remove all that this download has neither stored nor looked for. */
  async removeTheRest() {
    const wanted = new Set([...this.#wanted].map((path) => new URL(path, location.href).href));
    for (const request of await this.cache.keys()) {
      if (!wanted.has(request.url)) await this.cache.delete(request);
    }
  }

  /**
   * A 403 or 404 is returned, since something may have been withdrawn after it was listed.
   * @param {string} path
   * @param {string} [etag]
   */
  async fetch(path, etag) {
    this.checkWanted();
    const headers = new Headers({ Authorization: `Bearer ${getToken()}` });
    if (etag) headers.set("If-None-Match", etag);
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      const response = await fetch(path, { headers, signal: patience.signal, cache: "no-store" });
      if (![200, 304, 403, 404].includes(response.status)) throw interrupted();
      return { response, body: await response.blob() };
    } catch {
      throw interrupted();
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {string} path */
  #find(path) {
    this.#wanted.add(path);
    return this.cache.match(path);
  }

  /** @type {(path: string, body: BodyInit, sent: Headers, more?: object) => Promise<void>} */
  put(path, body, sent, more = {}) {
    this.checkWanted();
    // Otherwise the browser might reuse a script for another build's page, without the worker.
    const headers = new Headers({ ...more, "Cache-Control": "no-store" });
    for (const name of KEPT_HEADERS) if (sent.has(name)) headers.set(name, sent.get(name) ?? "");
    return this.cache.put(path, new Response(body, { headers }));
  }
}

export function interrupted() {
  return new Problem({ code: "offline", detail: "The download was interrupted." });
}

/**
 * Do `work` for each item, a few at a time, which leaves connections free for the page.
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Promise<unknown>} work
 */
export async function forEach(items, work) {
  const left = [...items];
  async function take() {
    while (left.length) await work(/** @type {Item} */ (left.shift()));
  }
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, take));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}
