// A course for classes only gives its files for a cookie, which a frame in an LMS may not have.
// There they are fetched with the token instead.

import { getToken } from "./api.js";
import { el } from "./dom.js";

export function fetchFilesWithToken() {
  addEventListener("error", ({ target }) => mendFigure(target), { capture: true });
  addEventListener("click", download);
  for (const image of document.images) if (image.complete && !image.naturalWidth) mendFigure(image);
}

/** @param {EventTarget | null} image */
async function mendFigure(image) {
  if (!(image instanceof HTMLImageElement && isUnder("/figures/", image.src))) return;
  const file = await fetchFile(image.src);
  if (!file) return;
  // Not a blob's address: an SVG that was opened from one could run script as this site.
  const reader = new FileReader();
  reader.onload = () => image.setAttribute("src", String(reader.result));
  reader.readAsDataURL(file);
}

/** @param {MouseEvent} event */
async function download(event) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement && isUnder("/downloads/", link.href))) return;
  event.preventDefault();
  const file = await fetchFile(link.href);
  // The browser then says what is wrong, without taking the frame off its page.
  if (!file) return el("a", { href: link.href, target: "_blank" }).click();
  const name = decodeURIComponent(link.pathname.split("/").at(-1) ?? "");
  el("a", { href: URL.createObjectURL(file), download: name }).click();
}

/** @type {(start: string, url: string) => boolean} */
const isUnder = (start, url) => url.startsWith(location.origin + start);

/** @param {string} url */
async function fetchFile(url) {
  try {
    const reply = await fetch(url, { headers: { Authorization: `Bearer ${getToken()}` } });
    return reply.ok ? await reply.blob() : null;
  } catch {
    return null;
  }
}
