// Values kept with this page's entry in the tab's history. They outlive a reload and Back even where
// the browser blocks storage, and no other tab or page sees them.

const RETRY_MS = 2000;

/** @type {Record<string, any>} */
const state = { ...history.state };
let retry = 0;

// A link to a block of this page makes a new entry, which starts empty.
addEventListener("hashchange", () => Object.keys(state).length > 0 && save());

/** @param {string} name */
export const readPageState = (name) => state[name];

/**
 * @param {string} name
 * @param {unknown} value
 */
export function writePageState(name, value) {
  state[name] = value;
  save();
}

function save() {
  clearTimeout(retry);
  try {
    history.replaceState(state, "");
  } catch {
    // Safari limits how often an entry may be replaced.
    retry = setTimeout(save, RETRY_MS);
  }
}
