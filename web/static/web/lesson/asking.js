// A browser sends no token with a page, so a lesson that needs one is asked for again.

import { getToken } from "../core/api.js";

/** @returns {Promise<Document | null>} this address's page, if the learner may open it */
export async function fetchOwnPage() {
  if (!getToken()) return null;
  const headers = { Authorization: `Bearer ${getToken()}` };
  const response = await fetch(location.pathname, { headers, cache: "no-store" }).catch(() => null);
  if (!response?.ok) return null;
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
