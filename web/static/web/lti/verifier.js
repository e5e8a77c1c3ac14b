// The secret that shows that a launch ends in the tab in which it began.

import { handedOn, handOn, isStorageBlocked } from "../core/launched.js";

/** @param {string} state */
const nameKey = (state) => `slopewise-verifier.${state}`;

/**
 * @param {string} state
 * @param {string} verifier
 */
export function keepVerifier(state, verifier) {
  if (isStorageBlocked) handOn({ verifier });
  else sessionStorage.setItem(nameKey(state), verifier);
}

/**
 * @param {string} state
 * @returns {string}
 */
export function readVerifier(state) {
  return (isStorageBlocked ? handedOn?.verifier : sessionStorage.getItem(nameKey(state))) ?? "";
}

/** @param {string} state */
export function forgetVerifier(state) {
  if (!isStorageBlocked) sessionStorage.removeItem(nameKey(state));
}
