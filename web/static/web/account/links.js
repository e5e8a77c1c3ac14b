// What the pages share that are opened from a mailed link.

import { find } from "../core/dom.js";

/** The code is in the fragment, which no server or log ever sees. */
export const getCode = () => location.hash.slice(1);

/** Take a used code out of the address, so that a reload doesn't send it again. */
export const forgetCode = () => history.replaceState(history.state, "", location.pathname);

/** @param {string} text */
export function showOutcome(text) {
  const outcome = find("#page-outcome");
  outcome.textContent = text;
  outcome.focus();
}
