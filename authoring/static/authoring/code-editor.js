// Ace, standing in for a textarea. The textarea stays in the form, and always has the same text.

import { offerConflictChoices } from "./conflicts.js";
import { createLessonMode } from "./lesson-mode.js";

/** @typedef {{ line: number, message: string, is_warning: boolean }} Fault */

export class CodeEditor {
  #ace;
  /** @type {number[]} */
  #markers = [];

  /**
   * @param {HTMLTextAreaElement} textarea
   * @param {HTMLElement} pane
   */
  constructor(textarea, pane) {
    const box = document.createElement("div");
    textarea.after(box);
    textarea.hidden = true;
    this.#ace = ace.edit(box, {
      value: textarea.value,
      mode: createLessonMode(),
      readOnly: textarea.readOnly,
      wrap: true,
      indentedSoftWrap: false,
      tabSize: 2,
      newLineMode: "unix",
      showPrintMargin: false,
      showFoldWidgets: false,
      // Prose has lone brackets and quotes, so they aren't closed automatically.
      behavioursEnabled: false,
      // Escape leaves the editor, so that Tab can indent without trapping the keyboard.
      enableKeyboardAccessibility: true,
      textInputAriaLabel: "Text",
    });
    this.#mirror(textarea);
    this.#followTheme();
    pane.querySelector(".find")?.addEventListener("click", () => {
      this.#ace.execCommand(textarea.readOnly ? "find" : "replace");
    });
    const conflicts = pane.querySelector(".conflicts");
    if (conflicts) offerConflictChoices(this.#ace, conflicts);
    new ResizeObserver(() => this.#ace.resize()).observe(box);
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    const { session } = this.#ace;
    for (const id of this.#markers) session.removeMarker(id);
    const notes = faults.map(({ line, message, is_warning }) => ({
      row: line - 1,
      text: message,
      type: is_warning ? "warning" : "error",
    }));
    session.setAnnotations(notes);
    this.#markers = notes.map(({ row, type }) =>
      session.addMarker(new ace.Range(row, 0, row, Infinity), `line-${type}`, "fullLine"),
    );
  }

  /** @param {number} line */
  select(line, { collapse = false } = {}) {
    this.#ace.resize(true);
    this.#ace.gotoLine(line, 0, false);
    this.#ace.scrollToLine(line - 1, true, false);
    this.#ace.selection[collapse ? "moveCursorLineEnd" : "selectLineEnd"]();
    this.#ace.focus();
  }

  /** @returns {number} */
  get caretLine() {
    return this.#ace.getCursorPosition().row + 1;
  }

  /** @param {string} text */
  insert(text) {
    this.#ace.clearSelection();
    this.#ace.insert(text);
    this.#ace.focus();
  }

  /** @param {() => void} listener */
  onClick(listener) {
    this.#ace.on("click", listener);
  }

  /** @param {HTMLTextAreaElement} textarea */
  #mirror(textarea) {
    const { session } = this.#ace;
    let isCopying = false;
    session.on("change", () => {
      if (isCopying) return;
      textarea.value = session.getValue();
      textarea.dispatchEvent(new Event("input", { bubbles: true }));
    });
    textarea.addEventListener("input", () => {
      if (textarea.value === session.getValue()) return;
      isCopying = true;
      // This also clears Undo, which could otherwise put one version's text under another's number.
      session.setValue(textarea.value);
      isCopying = false;
    });
  }

  #followTheme() {
    const root = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const { theme = "auto" } = root.dataset;
      const isDark = theme === "auto" ? prefersDark.matches : theme === "dark";
      this.#ace.setTheme(`ace/theme/cloud_editor${isDark ? "_dark" : ""}`);
    };
    prefersDark.addEventListener("change", apply);
    new MutationObserver(apply).observe(root, { attributeFilter: ["data-theme"] });
    apply();
  }
}
