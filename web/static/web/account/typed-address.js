// An address that was typed to get in. It outlives a reload, but in this tab alone, since on a shared
// browser a stored draft would be shown to the next person.

import { find } from "../core/dom.js";
import { readPageState, writePageState } from "../core/page-state.js";

/**
 * Return a function that forgets it.
 * @param {string} form Its selector.
 */
export function keepTypedAddress(form) {
  const box = find(`${form} [name=email]`);
  box.value ||= readPageState(form) ?? "";
  box.addEventListener("input", () => writePageState(form, box.value));
  return () => {
    box.value = "";
    if (readPageState(form)) writePageState(form, null);
  };
}
