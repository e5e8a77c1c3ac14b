// A key presses the control whose `data-key` names it, unless the key already has a job.

import { findAll } from "../core/dom.js";

const TYPING = "textarea, select, input[type=text]:not([readonly])";
const PRESSABLE = "a, button, summary";

export function listenForShortcuts(area) {
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (target !== document.body && !area.contains(target)) return;
    if (target.matches(TYPING)) {
      if (event.key === "Escape") target.closest(".question").focus();
      return;
    }
    const key = event.key === " " ? "space" : event.key.toLowerCase();
    if (["enter", "space"].includes(key) && target.matches(PRESSABLE)) return;
    if (key === "space" && target.matches("input")) return;
    const control = findAll("[data-key]", area).find(
      (item) => item.dataset.key.toLowerCase() === key && !item.closest("[hidden], [data-no-shortcuts]"),
    );
    if (!control) return;
    event.preventDefault();
    // A key that is held down would go on to answer the next card too.
    if (!event.repeat) control.click();
  });
}
