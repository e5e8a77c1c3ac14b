// Tints the two sides of each conflict that a merge left in the text, and offers a choice.

// As courses/forms/merging.py writes them.
const START_OF_MINE = "<<<<<<< Your text";
const DIVIDER = "=======";
const END_OF_THEIRS = ">>>>>>> Saved meanwhile";

/** @typedef {{ start: number, divider: number, end: number }} Conflict The rows of its marks. */

/** @param {string[]} lines */
function findConflicts(lines) {
  /** @type {Conflict[]} */
  const conflicts = [];
  for (let start = lines.indexOf(START_OF_MINE); start >= 0; ) {
    const divider = lines.indexOf(DIVIDER, start);
    const end = lines.indexOf(END_OF_THEIRS, start);
    if (start < divider && divider < end) conflicts.push({ start, divider, end });
    start = lines.indexOf(START_OF_MINE, start + 1);
  }
  return conflicts;
}

/**
 * @param {typeof ace} editor
 * @param {Element} list
 */
export function offerConflictChoices(editor, list) {
  const { session } = editor;
  /** @type {number[]} */
  let markers = [];

  /** @param {Conflict} conflict */
  function describe({ start, divider, end }) {
    const mine = session.getLines(start + 1, divider - 1);
    const theirs = session.getLines(divider + 1, end - 1);
    /** @param {string[]} lines */
    const keep = (lines) => () => {
      session.replace(new ace.Range(start, 0, end + 1, 0), lines.map((l) => `${l}\n`).join(""));
      editor.gotoLine(start + 1);
      editor.focus();
    };
    const actions = {
      [`Conflict at line ${start + 1}`]: () => editor.gotoLine(start + 1),
      "Keep yours": keep(mine),
      "Keep theirs": keep(theirs),
      "Keep both": keep([...mine, ...theirs]),
    };
    const item = document.createElement("li");
    for (const [textContent, onclick] of Object.entries(actions)) {
      const button = { type: "button", className: "button", textContent, onclick };
      item.append(Object.assign(document.createElement("button"), button));
    }
    return item;
  }

  function show() {
    const conflicts = findConflicts(session.getDocument().getAllLines());
    for (const id of markers) session.removeMarker(id);
    markers = conflicts.flatMap(({ start, divider, end }) => [
      session.addMarker(new ace.Range(start, 0, divider - 1, Infinity), "line-mine", "fullLine"),
      session.addMarker(new ace.Range(divider + 1, 0, end, Infinity), "line-theirs", "fullLine"),
    ]);
    list.replaceChildren(...conflicts.map(describe));
  }

  session.on("change", show);
  show();
}
