// The little that the pages use and Safari has only from 15.4.

/** @type {(target: object, name: string, value: Function) => void} */
function supply(target, name, value) {
  if (name in target) return;
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

supply(
  Array.prototype,
  "findLast",
  /** @type {<T>(this: T[], matches: (item: T) => boolean) => T | undefined} */
  function (matches) {
    return [...this].reverse().find(matches);
  },
);

for (const dialog of document.querySelectorAll("dialog")) {
  supply(dialog, "showModal", () => {
    dialog.classList.add("imitated");
    dialog.setAttribute("open", "");
  });
  supply(dialog, "close", () => {
    dialog.removeAttribute("open");
    dialog.dispatchEvent(new Event("close"));
  });
}
