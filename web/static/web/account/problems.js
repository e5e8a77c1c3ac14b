// Tells apart the refusals that these pages answer with a next step.

import { Problem } from "../core/api.js";

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is Problem}
 */
export function isProblem(error, code) {
  return error instanceof Problem && "code" in error && error.code === code;
}

let wasReplyLost = false;

/**
 * Finish a call that works only once. If an earlier try got through and only its reply was lost,
 * this one is refused. `recover` is then tried, and has to succeed only if that is what happened.
 * @template T
 * @param {Promise<T>} request
 * @param {() => Promise<T>} recover
 * @returns {Promise<T>}
 */
export function orIfReplyWasLost(request, recover) {
  return request.catch((error) => {
    if (!(error instanceof Problem)) throw error;
    wasReplyLost ||= error.passing;
    if (error.passing || !wasReplyLost) throw error;
    return recover().catch(() => Promise.reject(error));
  });
}
