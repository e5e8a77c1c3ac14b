// Sends the admin's forms from script, and says in plain words why one didn't get through.

const TIMEOUT_MS = 60_000;

export class LoggedOut extends Error {}

/** Logging in again changes the token, so the one in a page may be out of date. */
export function readCsrfToken() {
  return /(?:^|; )csrftoken=(\w+)/.exec(document.cookie)?.[1] ?? "";
}

/**
 * A browser won't send a file that was edited after it was chosen, and blames the network.
 * @param {File} file
 */
async function checkUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} has changed since you chose it. Choose it again.`);
  }
}

/**
 * Return the server's JSON, or throw an Error whose message can be shown.
 * @param {string} url
 * @param {FormData} body
 */
export async function post(url, body) {
  body.set("csrfmiddlewaretoken", readCsrfToken());
  const files = [...body.values()]
    .filter((value) => value instanceof File)
    .filter(({ name }) => name);
  await Promise.all(files.map(checkUnchanged));
  const controller = new AbortController();
  // Nothing says how long a file should take to send, or to import.
  const timer = files.length ? undefined : setTimeout(() => controller.abort(), TIMEOUT_MS);
  const { signal } = controller;
  const headers = { Accept: "application/json" };
  const response = await fetch(url, { method: "POST", body, headers, signal }).catch(() => null);
  const data = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (!response) throw new Error("The server can't be reached.");
  if (data?.error) throw new Error(data.error);
  if (response.redirected || response.status === 403) {
    throw new LoggedOut("You are logged out, or no longer allowed to do this.");
  }
  if (response.status === 413) throw new Error("This is more than the server takes at once.");
  if (!response.ok || !data) throw new Error(`The server had a problem (${response.status}).`);
  return data;
}
