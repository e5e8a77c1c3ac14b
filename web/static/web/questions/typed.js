// The boxes of a question whose parts are typed.

import { el, fill, newId } from "../core/dom.js";
import { describeMark, drawFeedback, nameVerdict } from "./verdicts.js";

const ADVICE = {
  numbers: "Put a semicolon between the values.",
  line: "Write an equation, such as y = 2x + 1.",
};

export function drawBoxes({ parts }, card) {
  const adviceId = newId();
  const boxes = parts.map((part) => drawBox(part, adviceId, card));
  const advice = new Set(parts.flatMap((part) => [ADVICE[part.input], part.precision]));
  const isEmpty = (box) => !box.input.value.trim();

  // Enter goes on to the next empty box, and sends the answer only when there is none.
  function onkeydown(event) {
    const at = boxes.findIndex((box) => box.input === event.target);
    const next = boxes.slice(at + 1).find(isEmpty);
    if (event.key !== "Enter" || event.isComposing || !next) return;
    event.preventDefault();
    next.input.focus();
  }

  return {
    element: el(
      "div.boxes",
      { onkeydown },
      boxes.map((box) => box.element),
      el("p.note", { id: adviceId }, [...advice].filter(Boolean).join(" ")),
    ),
    read: () => Object.fromEntries(boxes.map((box) => [box.part.name, box.input.value])),
    write(response) {
      for (const { input, part } of boxes) {
        const text = response[part.name] ?? "";
        // Setting the same text would move the caret of someone who is typing.
        if (input.value !== text) input.value = text;
      }
    },
    lock: (locked) => boxes.forEach((box) => (box.input.readOnly = locked)),
    mark: (marks) => boxes.forEach((box) => box.mark(marks[box.part.name])),
    isFilled: () => !boxes.some(isEmpty),
    describe: (marks) =>
      boxes.map(({ part }) => `${part.label}: ${describeMark(marks[part.name])}`).join(" "),
    requireAll() {
      const empty = boxes.filter(isEmpty);
      for (const box of empty) box.refuse("Type an answer here.");
      empty[0]?.input.focus();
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

function drawBox(part, adviceId, card) {
  const [id, replyId] = [newId(), newId()];
  const reply = el("div.reply-to-part", { id: replyId });
  // A phone's number pad has no slash, and often no minus, so the keyboard stays the full one.
  const input = el("input", {
    id,
    type: "text",
    name: part.name,
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    "aria-describedby": `${replyId} ${adviceId}`,
    oninput: () => show(""),
  });
  const element = el(
    "div.part",
    { "data-input": part.input },
    el("label", { for: id }, part.label),
  );
  element.append(input, reply);
  const cancelPreview = card.previewTyping(input, reply, part.input);

  function show(state, ...content) {
    cancelPreview();
    element.dataset.state = state;
    input.setAttribute("aria-invalid", String(state === "refused"));
    fill(reply, content);
  }

  return {
    part,
    input,
    element,
    refuse: (message) => show("refused", el("span.status", { "data-tone": "ask" }, message)),
    mark(mark) {
      if (!mark) return show("");
      const differs = mark.read_as && mark.read_as !== input.value.trim();
      show(
        mark.verdict,
        el("span.status", { "data-tone": mark.verdict }, nameVerdict(mark)),
        differs && el("span.note", ` · Read as ${mark.read_as}`),
        drawFeedback(mark),
      );
    },
  };
}
