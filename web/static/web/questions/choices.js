// Choices to pick one of, or to tick.

import { el, fill, find, findAll, newId } from "../core/dom.js";
import { describeMark, drawFeedback, drawRequest, nameVerdict } from "./verdicts.js";

export function drawOptions(legend, type, options) {
  const name = newId();
  const rows = options.map(({ key, html }, at) =>
    el(
      "label.option",
      { "data-key": at < 9 && String(at + 1), "data-option": key },
      el("input", { type, name, value: key }),
      el("span", { html }),
    ),
  );
  return el("fieldset.options", el("legend", legend), rows);
}

export const listChosen = (root) => findAll("input:checked", root).map((input) => input.value);

export function drawChoices({ parts, choices }) {
  const [part] = parts;
  const group = drawOptions(part.label, part.input === "choices" ? "checkbox" : "radio", choices);
  const reply = el("div.reply-to-part");
  const isFilled = () => listChosen(group).length > 0;
  group.addEventListener("change", () => mark({}));

  function mark({ [part.name]: found }) {
    for (const input of findAll("input", group)) {
      // A mark from before ticks were marked one by one says only whether all of them are right.
      const whole = input.type === "radio" || found?.verdict === "right" ? found?.verdict : null;
      const verdict = input.checked ? (found?.ticks?.[input.value] ?? whole) : null;
      const option = input.closest(".option");
      option.dataset.state = verdict ?? "";
      find(".status", option)?.remove();
      if (verdict && input.type === "checkbox") {
        option.append(el("span.status", { "data-tone": verdict }, nameVerdict({ verdict })));
      }
    }
    fill(reply, found && drawFeedback(found));
  }

  return {
    element: el("div", group, reply),
    read: () => ({ [part.name]: listChosen(group) }),
    write(response) {
      for (const input of findAll("input", group)) {
        input.checked = Boolean(response[part.name]?.includes(input.value));
      }
    },
    lock: (locked) => (group.disabled = locked),
    mark,
    isFilled,
    describe: (marks) => describeMark(marks[part.name]),
    requireAll() {
      if (isFilled()) return true;
      fill(reply, drawRequest("Choose an answer first."));
      find("input", group).focus();
      return false;
    },
    refuse: () => false,
  };
}
