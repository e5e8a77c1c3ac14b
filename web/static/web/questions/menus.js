// Native menus of options, which suit keyboards and phones alike.

import { el } from "../core/dom.js";

const LONGEST_IN_A_MENU = 40;

/**
 * A menu holds only plain text, so formulas, pictures and long texts are also listed `inFull`.
 * @param {import("./contract.js").Option[]} choices
 * @returns {{draw(attributes: object): HTMLSelectElement, inFull: HTMLElement | false}}
 */
export function prepareMenu(choices) {
  const isListed = choices.some(
    ({ html, text }) => /<(?!\/?p>)/.test(html) || text.length > LONGEST_IN_A_MENU,
  );
  const names = choices.map(({ text }, at) => (isListed ? `${writeLetter(at)}. ${text}` : text));
  const items = choices.map(({ html }) => el("li", { html }));
  return {
    inFull: isListed && el("ol", { type: "A", "aria-label": "Options" }, items),
    draw: (attributes) =>
      el(
        "select",
        attributes,
        el("option", { value: "" }, "Choose…"),
        choices.map(({ key }, at) => el("option", { value: key }, names[at])),
      ),
  };
}

/**
 * A to Z and then AA, as a list is lettered. Numbers would run into options that are numbers.
 * @type {(at: number) => string}
 */
function writeLetter(at) {
  return (
    (at < 26 ? "" : writeLetter(Math.floor(at / 26) - 1)) + String.fromCharCode(65 + (at % 26))
  );
}
