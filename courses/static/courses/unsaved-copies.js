// Copies of a form's unsaved values, kept in the browser under the name of whoever typed them.
// Each page load writes a copy of its own, so that two tabs never overwrite each other's.

/** @typedef {Record<string, string | boolean>} Values */
/** @typedef {{ key: string, values: Values, keptAt: number, isBeingSent?: boolean }} Copy */

export class UnsavedCopies {
  #prefix;
  #tabKey;
  #key;

  /**
   * @param {string} owner
   * @param {string} subject
   */
  constructor(owner, subject) {
    this.#prefix = `slopewise-staff ${owner} ${location.pathname} `;
    this.#tabKey = this.#prefix + subject;
    this.#key = this.#makeKey();
  }

  #makeKey() {
    return this.#prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  /** Leave the present copy where it is and return it. From now on, write to a new one. */
  leave() {
    const key = this.#key;
    this.#key = this.#makeKey();
    return this.listOthers().find((copy) => copy.key === key);
  }

  /**
   * Return whether the browser has kept them. Its storage may be blocked or full.
   * @param {Values} values
   */
  keep(values, isBeingSent = false) {
    return attempt(false, () => {
      localStorage.setItem(this.#key, JSON.stringify({ values, keptAt: Date.now(), isBeingSent }));
      sessionStorage.setItem(this.#tabKey, this.#key);
      return true;
    });
  }

  remove(key = this.#key) {
    attempt(undefined, () => localStorage.removeItem(key));
  }

  /**
   * Return the copies that other page loads left, newest first.
   * @returns {Copy[]}
   */
  listOthers() {
    return attempt([], () =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith(this.#prefix) && key !== this.#key)
        .map((key) => ({ ...JSON.parse(localStorage.getItem(key) ?? ""), key }))
        .sort((one, other) => other.keptAt - one.keptAt),
    );
  }

  /** Return the copy that this tab wrote last. */
  findThisTabs() {
    const key = attempt(null, () => sessionStorage.getItem(this.#tabKey));
    return this.listOthers().find((copy) => copy.key === key);
  }
}

/**
 * @template T
 * @param {T} fallback
 * @param {() => T} useStorage
 */
function attempt(fallback, useStorage) {
  try {
    return useStorage();
  } catch {
    return fallback;
  }
}
