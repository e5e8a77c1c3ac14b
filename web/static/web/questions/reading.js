// "Read as 7/5": how the server would read what is in a box, before it is sent.

import { el, fill } from "../core/dom.js";

/**
 * @typedef {{read_as: string | null, message: string, html: string | null}} Reading
 * @typedef {import("./contract.js").Card["previewTyping"]} PreviewTyping
 */

const TYPING_PAUSE_MS = 250;
const MOST_READINGS_KEPT = 200;

/** @type {Map<string, Reading>} */
const readings = new Map();

/** @type {PreviewTyping} */
export function previewTyping(box, output, { input, format }, read) {
  let timer = 0;
  let asking = new AbortController();
  const note = el("span.note.reading");

  function cancel() {
    clearTimeout(timer);
    asking.abort();
  }

  /** @type {(reading: Reading | null, text: unknown) => void} */
  function show(reading, text) {
    // Words may be the answer, as when no line is best, so only marking can judge them.
    const mayBeWords = input !== "formula" && !/\d/.test(String(text));
    if (!reading || (!reading.html && mayBeWords)) return output.replaceChildren();
    delete note.dataset.stale;
    fill(output, fill(note, reading.html ? el("span", { html: reading.html }) : reading.message));
  }

  function refresh() {
    cancel();
    const text = read();
    const canBeRead = input === "number" || format;
    if (!canBeRead || !/[^,\s]/.test(String(text))) return output.replaceChildren();
    const body = JSON.stringify({ input, format, text });
    const known = readings.get(body);
    if (known) return show(known, text);
    // The last reading stays, faded, so that the page doesn't jump at each key press.
    if (output.contains(note)) note.dataset.stale = "true";
    else output.replaceChildren();
    asking = new AbortController();
    const { signal } = asking;
    timer = setTimeout(async () => {
      const reading = await ask(body, signal);
      if (!signal.aborted) show(reading, text);
    }, TYPING_PAUSE_MS);
  }

  box.addEventListener("input", refresh);
  return { cancel, refresh };
}

/**
 * It needs no token, so staff's pages can ask too. A preview that fails is simply not shown.
 * @type {(body: string, signal: AbortSignal) => Promise<Reading | null>}
 */
async function ask(body, signal) {
  const headers = { "Content-Type": "application/json" };
  const reading = await fetch("/api/v1/typed/read/", { method: "POST", headers, body, signal })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (readings.size >= MOST_READINGS_KEPT) readings.clear();
  if (reading) readings.set(body, reading);
  return reading;
}
