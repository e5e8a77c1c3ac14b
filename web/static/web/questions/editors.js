// What a part's answer is typed into: one line, or for a matrix a grid that can give way to text.

import { button, el } from "../core/dom.js";

/**
 * @typedef {import("./contract.js").Part} Part
 * @typedef {import("./contract.js").PartMark} PartMark
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Input
 * @typedef {{id: string, labelId: string, describedBy: string}} Ids
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => Input[]} listInputs Those that are showing.
 * @property {() => string | string[][]} read
 * @property {(value: unknown) => void} write
 * @property {(locked: boolean) => void} lock
 * @property {(state: string, mark?: PartMark) => void} showState
 */

// A wider grid doesn't fit a phone.
const MOST_COLUMNS = 5;
// No single entry has one of these, so text that does is a whole matrix.
const SIGN_OF_A_MATRIX = /[[;&]|\S\s*[\t\n]\s*\S/;

/** @type {(part: Part, ids: Ids) => Editor} */
export function drawEditor(part, ids) {
  if (part.input !== "matrix") return drawText("input", part, ids);
  const [rows, columns] = part.format?.shape ?? [];
  const text = drawText("textarea", part, ids);
  text.element.setAttribute("rows", String(Math.max(rows, 2)));
  if (part.format?.unit || columns > MOST_COLUMNS) return text;
  return drawSwitch(drawGrid(rows, columns, ids), text);
}

/** @type {(tag: string, attributes: object) => Input} */
function drawInput(tag, attributes) {
  // A phone's number pad has no slash, and often no minus, so the keyboard stays the full one.
  return el(tag, {
    type: tag === "input" && "text",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    ...attributes,
  });
}

/** @type {(input: Input, text: string) => void} */
function setText(input, text) {
  // Setting the same text would move the caret of someone who is typing.
  if (input.value !== text) input.value = text;
}

/**
 * Another client may have sent a list or a matrix as JSON lists.
 * @type {(value: unknown, separator: string) => string}
 */
function toText(value, separator) {
  if (!Array.isArray(value)) return String(value ?? "");
  return value.map((item) => toText(item, "; ")).join(separator);
}

/**
 * Return the ways to cut plainly laid out text into rows and cells. The server reads the cells.
 * @type {(text: string) => string[][][]}
 */
function splitIntoCells(text) {
  const inner = text.replace(/^\[\s*\[(.*)\]\s*\]$/s, "$1").replace(/^\[([^[\]]*)\]$/, "$1");
  const lines = inner.replace(/\]\s*,?\s*\[/g, "\n");
  if (/[[\]&=]/.test(lines)) return [];
  const rows = lines.split(lines.includes("\n") ? "\n" : ";");
  return [/[;\t]/, /,\s+/, /\s+/, ","].map((separator) =>
    rows.map((row) =>
      row
        .trim()
        .split(separator)
        .map((cell) => cell.trim()),
    ),
  );
}

/** @type {(tag: "input" | "textarea", part: Part, ids: Ids) => Editor} */
function drawText(tag, part, { id, describedBy }) {
  const input = drawInput(tag, { id, name: part.name, "aria-describedby": describedBy });
  input.addEventListener("input", () => input.setAttribute("aria-invalid", "false"));
  return {
    element: input,
    listInputs: () => [input],
    read: () => input.value,
    write: (value) => setText(input, toText(value, tag === "input" ? "; " : "\n")),
    lock: (locked) => (input.readOnly = locked),
    showState: (state) => input.setAttribute("aria-invalid", String(state === "refused")),
  };
}

/** @type {(cell: Input, verdict?: string) => void} */
function showVerdict(cell, verdict = "") {
  cell.dataset.verdict = verdict;
  cell.setAttribute("aria-invalid", String(verdict === "wrong"));
}

/** @type {(rows: number, columns: number, ids: Ids) => Editor & {fits(value: unknown): boolean}} */
function drawGrid(rows, columns, { labelId, describedBy }) {
  /** @type {(at: number) => [number, number]} */
  const locate = (at) => [Math.floor(at / columns), at % columns];
  /** @type {(at: number) => string} */
  const name = (at) => `Row ${locate(at)[0] + 1}, column ${locate(at)[1] + 1}`;
  /** @type {Input[]} */
  const cells = Array.from({ length: rows * columns }, (_, at) =>
    // Changing one entry leaves the verdicts on the others, which may be still to correct.
    drawInput("input", { "aria-label": name(at), oninput: () => showVerdict(cells[at]) }),
  );

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const move = { ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!move || event.isComposing) return;
    event.preventDefault();
    cells[cells.indexOf(/** @type {Input} */ (event.target)) + move]?.focus();
  }

  const roles = { role: "group", "aria-labelledby": labelId, "aria-describedby": describedBy };
  const element = el("div.matrix", { ...roles, onkeydown }, cells);
  element.style.setProperty("--columns", columns);
  return {
    element,
    listInputs: () => cells,
    fits: (value) =>
      Array.isArray(value) &&
      value.length === rows &&
      value.every((row) => Array.isArray(row) && row.length === columns),
    read: () =>
      Array.from({ length: rows }, (_, row) =>
        cells.slice(row * columns, (row + 1) * columns).map((cell) => cell.value),
      ),
    write(value) {
      const texts = Array.isArray(value) ? value.flat() : [];
      for (const [at, cell] of cells.entries()) setText(cell, String(texts[at] ?? ""));
    },
    lock(locked) {
      for (const cell of cells) cell.readOnly = locked;
    },
    showState(_state, mark) {
      const verdicts = mark?.entries?.flat() ?? [];
      for (const [at, cell] of cells.entries()) showVerdict(cell, verdicts[at]);
    },
  };
}

/** @type {(grid: ReturnType<typeof drawGrid>, text: Editor) => Editor} */
function drawSwitch(grid, text) {
  /** @type {Editor} */
  let current = grid;
  let isLocked = false;
  // Only what is showing is kept as a draft, so a switch takes everything along, or doesn't happen.
  const toggle = button(".plain", "", () => (current === grid ? moveToText() : moveToGrid()));
  const note = el("p.note", { role: "status" });
  const element = el("div.matrix-editor", grid.element, text.element, toggle, note);
  element.addEventListener("input", () => note.replaceChildren());

  function moveToText() {
    const isBlank = grid.listInputs().every((cell) => !cell.value.trim());
    text.write(isBlank ? "" : grid.read());
    change(text);
  }

  function moveToGrid() {
    const typed = String(text.read()).trim();
    const cells = typed ? splitIntoCells(typed).find(grid.fits) : [];
    if (cells) {
      grid.write(cells);
      change(grid);
    } else {
      note.textContent = "This text doesn't fit the grid. Send it as it is, or clear it first.";
    }
  }

  /** @param {Editor} editor */
  function use(editor) {
    current = editor;
    grid.element.hidden = editor !== grid;
    text.element.hidden = editor !== text;
    toggle.textContent = editor === grid ? "Type or paste it as text" : "Use the grid";
  }

  /** @param {Editor} editor */
  function change(editor) {
    use(editor);
    editor.listInputs()[0].focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  grid.element.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (isLocked || !SIGN_OF_A_MATRIX.test(pasted)) return;
    event.preventDefault();
    text.write(pasted);
    change(text);
  });

  use(grid);
  return {
    element,
    listInputs: () => current.listInputs(),
    read: () => current.read(),
    write(value) {
      if (value) use(grid.fits(value) ? grid : text);
      if (value === "") use(text);
      for (const editor of value == null ? [grid, text] : [current]) editor.write(value);
    },
    lock(locked) {
      isLocked = toggle.hidden = locked;
      for (const editor of [grid, text]) editor.lock(locked);
    },
    showState(state, mark) {
      for (const editor of [grid, text])
        editor.showState(state, editor === current ? mark : undefined);
    },
  };
}
