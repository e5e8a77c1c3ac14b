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
