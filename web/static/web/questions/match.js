// Items to match with options. Each has a menu.

import { announce, el, fill, newId } from "../core/dom.js";
import { prepareMenu } from "./menus.js";
import { drawRequest, nameVerdict } from "./verdicts.js";

/** @typedef {import("./contract.js").Option} Option */

/** @type {(question: import("./contract.js").Question) => import("./contract.js").Fields} */
export function drawMatch({ parts: [part], choices, data }) {
  const menus = prepareMenu(choices);
  const rows = /** @type {Option[]} */ (data.items).map(drawRow);
  const reply = el("div.reply-to-part");
  const group = el(
    "fieldset.matching",
    el("legend", part.label),
    menus.inFull,
    rows.map((row) => row.element),
  );
  const listChosen = () => rows.filter(({ menu }) => menu.value);

  /** @param {Option} item */
  function drawRow(item) {
    const [id, statusId] = [newId(), newId()];
    const menu = menus.draw({ id, "aria-describedby": statusId, onchange });
    const status = el("span", { id: statusId });
    const element = el("div.match", el("label", { for: id, html: item.html }), menu, status);

    function onchange() {
      showVerdict();
      reply.replaceChildren();
      const choice = menu.value ? `goes with ${menu.selectedOptions[0].text}` : "has no match";
      announce(`${item.text} ${choice}. ${listChosen().length} of ${rows.length} matched.`);
    }

    /** @param {string} [verdict] */
    function showVerdict(verdict) {
      element.dataset.state = verdict ?? "";
      fill(
        status,
        verdict && el("span.status", { "data-tone": verdict }, nameVerdict({ verdict })),
      );
    }

    return { item, menu, element, showVerdict };
  }

  return {
    element: el("div", group, reply),
    read: () => ({
      [part.name]: Object.fromEntries(listChosen().map(({ item, menu }) => [item.key, menu.value])),
    }),
    write(response) {
      for (const { item, menu } of rows) {
        const chosen = response[part.name]?.[item.key];
        menu.value = choices.some(({ key }) => key === chosen) ? chosen : "";
      }
    },
    lock: (locked) => group.toggleAttribute("disabled", locked),
    mark(marks) {
      reply.replaceChildren();
      for (const row of rows) row.showVerdict(marks[part.name]?.ticks?.[row.item.key]);
    },
    describe(marks) {
      const ticks = marks[part.name].ticks ?? {};
      const verdicts = rows.map(
        ({ item }) => `${item.text}: ${nameVerdict({ verdict: ticks[item.key] })}.`,
      );
      return verdicts.join(" ");
    },
    isFilled: () => listChosen().length === rows.length,
    requireAll() {
      const empty = rows.find(({ menu }) => !menu.value);
      if (!empty) return true;
      fill(reply, drawRequest("Choose an option for every item."));
      empty.menu.focus();
      return false;
    },
    refuse: () => false,
  };
}
