// The boxes of a question whose parts are typed.

import { el, fill, newId } from "../core/dom.js";
import { drawEditor } from "./editors.js";
import { describeMark, drawFeedback, nameVerdict } from "./verdicts.js";

const ADVICE = {
  numbers: "Put a semicolon between the values.",
  matrix: "As text, a matrix has one row on each line, or is written like [[1, 2], [3, 4]].",
  line: "Write an equation, such as y = 2x + 1.",
};

const isBlank = (input) => !input.value.trim();

/** Enter goes on to the next empty box, and sends the answer only when there is none. */
export function goToNextBlank(event, inputs) {
  if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
  if (!event.target.matches("input[type=text]")) return;
  const next = inputs.slice(inputs.indexOf(event.target) + 1).find(isBlank);
  if (!next) return;
  event.preventDefault();
  next.focus();
}

export function drawBoxes({ parts }, card) {
  const adviceId = newId();
  const boxes = parts.map((part) => drawBox(part, adviceId, card));
  const advice = new Set(parts.flatMap((part) => [ADVICE[part.input], part.precision]));
  const isEmpty = (box) => box.editor.listInputs().some(isBlank);
  const listInputs = () => boxes.flatMap((box) => box.editor.listInputs());

  return {
    element: el(
      "div.boxes",
      { onkeydown: (event) => goToNextBlank(event, listInputs()) },
      boxes.map((box) => box.element),
      el("p.note", { id: adviceId }, [...advice].filter(Boolean).join(" ")),
    ),
    read: () => Object.fromEntries(boxes.map((box) => [box.part.name, box.editor.read()])),
    write(response) {
      for (const { editor, part } of boxes) editor.write(response[part.name]);
    },
    lock: (locked) => boxes.forEach((box) => box.editor.lock(locked)),
    mark: (marks) => boxes.forEach((box) => box.mark(marks[box.part.name])),
    isFilled: () => !boxes.some(isEmpty),
    describe: (marks) =>
      boxes.map(({ part }) => `${part.label}: ${describeMark(marks[part.name])}`).join(" "),
    requireAll() {
      const empty = boxes.filter(isEmpty);
      for (const box of empty) {
        const isGrid = box.editor.listInputs().length > 1;
        box.refuse(isGrid ? "Fill in every entry." : "Type an answer here.");
      }
      listInputs().find(isBlank)?.focus();
      return !empty.length;
    },
    refuse(errors) {
      const found = boxes.filter((box) => {
        const error = errors.find((item) => item.part === box.part.name);
        if (error) box.refuse(error.message);
        return error;
      });
      return found.length > 0;
    },
  };
}

/** One part's label, what it is typed into, and the reply to it. */
function drawBox(part, adviceId, card) {
  const [id, labelId, replyId] = [newId(), newId(), newId()];
  const reply = el("div.reply-to-part", { id: replyId });
  const editor = drawEditor(part, { id, labelId, describedBy: `${replyId} ${adviceId}` });
  const element = el(
    "div.part",
    { "data-input": part.input, "data-unit": part.format?.unit, oninput },
    el("label", { id: labelId, for: id }, part.label),
    editor.element,
    reply,
  );
  const preview = card.previewTyping(editor.element, reply, part, editor.read);

  function oninput() {
    element.dataset.state = "";
  }

  function setState(state, mark) {
    element.dataset.state = state;
    editor.showState(state, mark);
  }

  function show(...content) {
    preview.cancel();
    fill(reply, content);
  }

  return {
    part,
    editor,
    element,
    refuse(message) {
      setState("refused");
      show(el("span.status", { "data-tone": "ask" }, message));
    },
    mark(mark) {
      setState(mark?.verdict ?? "", mark);
      if (!mark) return preview.refresh();
      const differs = mark.read_as !== String(editor.read()).trim() && !Array.isArray(editor.read());
      show(
        el("span.status", { "data-tone": mark.verdict }, nameVerdict(mark)),
        mark.read_as && differs && el("span.note", ` · Read as ${mark.read_as}`),
        drawFeedback(mark),
      );
    },
  };
}
