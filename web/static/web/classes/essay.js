// The box for an explanation that a teacher will mark. In self-study its writer rates it instead.

import { el, fill } from "../core/dom.js";
import { drawRequest } from "../questions/verdicts.js";

/** @returns {import("../questions/contract.js").Fields} */
export function drawEssay() {
  const box = el("textarea", { rows: 6, maxlength: 10_000 });
  const reply = el("div");
  const isFilled = () => Boolean(box.value.trim());
  return {
    element: el("div", el("label.field", "Your explanation", box), reply),
    read: () => ({ text: box.value }),
    write(response) {
      box.value = response.text ?? "";
    },
    lock(locked) {
      box.readOnly = locked;
    },
    isFilled,
    requireAll() {
      fill(reply, !isFilled() && drawRequest("Write your explanation here."));
      if (!isFilled()) box.focus();
      return isFilled();
    },
    mark() {},
    describe: () => "",
    refuse: () => false,
  };
}
