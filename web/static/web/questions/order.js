// Items to put in order. Every move is the press of a button, so keyboard and touch work alike.

import { announce, button, el, fill, find } from "../core/dom.js";
import { describeMark, drawFeedback, drawRequest } from "./verdicts.js";

/** @type {(question: import("./contract.js").Question) => import("./contract.js").Fields} */
export function drawOrder({ parts: [part], choices, data }) {
  /** @type {string[]} */
  let placed = [];
  const items = new Map(choices.map((option, at) => [option.key, drawItem(option, at)]));
  const list = el("ol.placed", { "aria-label": "Your order" });
  const advice = el("p.note");
  const offers = [...items.values()].map((item) => item.offer);
  const reply = el("div.reply-to-part");
  const group = el("fieldset.ordering", el("legend", part.label), list, advice, offers);
  const isFilled = () => placed.length >= (data.has_distractors ? 1 : items.size);

  /** @type {(option: import("./contract.js").Option, at: number) => Record<string, HTMLElement>} */
  function drawItem({ key, html, text }, at) {
    const others = () => placed.filter((other) => other !== key);
    const describePlace = () => `${text}: position ${placed.indexOf(key) + 1} of ${placed.length}.`;

    function add() {
      change([...placed, key], [...offers.slice(at + 1), ...offers, row]);
      announce(`Added. ${describePlace()}`);
    }

    function remove() {
      change(others(), [offer]);
      announce(`Removed. ${text}`);
    }

    /** @type {(by: number, pressed: HTMLElement) => void} */
    function move(by, pressed) {
      const [rest, to] = [others(), placed.indexOf(key) + by];
      if (to < 0 || to > rest.length) {
        announce(`Already ${by < 0 ? "first" : "last"}.`);
        return;
      }
      change([...rest.slice(0, to), key, ...rest.slice(to)], [pressed]);
      announce(`Moved. ${describePlace()}`);
    }

    /** @type {(sign: string, name: string, onclick: () => void) => HTMLElement} */
    const drawTool = (sign, name, onclick) =>
      button("", sign, onclick, { "aria-label": `${name}: ${text}`, title: name });
    const up = drawTool("↑", "Move up", () => move(-1, up));
    const down = drawTool("↓", "Move down", () => move(1, down));
    const tools = el("span.tools", up, down, drawTool("✕", "Remove", remove));
    const row = el("li", { tabindex: -1 }, el("div", { html }), tools);
    const offer = button(".option", el("span", { html }), add, {
      "aria-label": `Add: ${text}`,
      "data-key": at < 9 && String(at + 1),
    });
    return { row, offer, up, down };
  }

  /** @type {(order: string[], toFocus: HTMLElement[]) => void} */
  function change(order, toFocus) {
    show(order);
    mark({});
    toFocus.find((element) => !element.hidden)?.focus();
    group.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {string[]} order */
  function show(order) {
    placed = order;
    for (const [key, { offer, up, down }] of items) {
      offer.hidden = placed.includes(key);
      // A disabled button would drop the keyboard's focus.
      up.setAttribute("aria-disabled", String(key === placed[0]));
      down.setAttribute("aria-disabled", String(key === placed.at(-1)));
    }
    fill(
      list,
      placed.map((key) => items.get(key)?.row),
    );
    advice.hidden = placed.length === items.size;
    advice.textContent = `Choose the one that comes ${placed.length ? "next" : "first"}:`;
  }

  /** @param {import("./contract.js").Marks} marks */
  function mark({ [part.name]: found }) {
    list.dataset.state = found?.verdict ?? "";
    fill(reply, found && drawFeedback(found));
  }

  show([]);
  return {
    element: el("div", group, reply),
    read: () => ({ [part.name]: placed }),
    write(response) {
      const order = [...new Set(response[part.name] ?? [])].filter((key) => items.has(key));
      // Drawing the same order again would take the focus from someone who is moving an item.
      if (String(order) !== String(placed)) show(order);
    },
    lock: (locked) => group.toggleAttribute("disabled", locked),
    mark,
    describe: (marks) => describeMark(marks[part.name]),
    isFilled,
    requireAll() {
      if (isFilled()) return true;
      fill(
        reply,
        drawRequest(data.has_distractors ? "Choose an item first." : "Place every item."),
      );
      find(".option:not([hidden])", group).focus();
      return false;
    },
    refuse: () => false,
  };
}
