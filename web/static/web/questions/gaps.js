// The gaps in a prompt. A box or a menu stands in the sentence, and what is said about it goes
// under its paragraph or table, by the gap's number, so that the sentence stays readable.

import { el, fill, find, findAll, newId } from "../core/dom.js";
import { prepareMenu } from "./menus.js";
import { drawBoxes } from "./typed.js";
import { describeMark, drawFeedback, drawRequest, nameVerdict } from "./verdicts.js";

/**
 * @typedef {import("./contract.js").FieldsCard} Card
 * @typedef {import("./contract.js").Fields} Fields
 * @typedef {import("./parts.js").Inner} Inner
 */

export class Gaps {
  #card;
  #gaps;
  /** @type {Map<HTMLElement, {title?: string, label: HTMLElement, under: HTMLElement[], advice: string}>} */
  #inline = new Map();

  /** @param {Card} card */
  constructor(card) {
    this.#card = card;
    this.#gaps = /** @type {HTMLElement[]} */ ([
      ...card.prompt.querySelectorAll(".gap[data-part]"),
    ]);
  }

  /** @param {string} name */
  find(name) {
    return this.#gaps.find((gap) => gap.dataset.part === name);
  }

  /**
   * Return null for a part that needs lines of its own.
   * @param {HTMLElement} gap
   * @param {Inner} inner
   * @param {boolean} isTyped
   * @returns {Fields | null}
   */
  fillInline(gap, inner, isTyped) {
    const [part, ...others] = inner.parts;
    const isOneControl = isTyped ? !others.length && !inner.given_html : part.input === "choice";
    if (!isOneControl || isWholeParagraph(gap)) return null;
    const fields = isTyped ? drawBoxes(inner, this.#card) : drawChoiceMenu(inner);
    const label = find("label", fields.element);
    this.#inline.set(gap, {
      title: inner.title,
      label,
      under: findAll(".reply-to-part, ol", fields.element),
      advice: find("p.note", fields.element)?.textContent ?? "",
    });
    fill(gap, fields.element);
    describeByContext(find("input, textarea, select", fields.element), gap);
    const describe = (/** @type {import("./contract.js").Marks} */ marks) =>
      `${label.textContent}: ${describeMark(marks[part.name])}`;
    return { ...fields, describe };
  }

  /** @type {(gap: HTMLElement, fields: Fields) => Fields} */
  fillBlock(gap, fields) {
    ((isWholeParagraph(gap) && gap.parentElement) || gap).replaceWith(fields.element);
    return fields;
  }

  /** Number the gaps, and return the prompt and its advice. Without gaps, it stays put. */
  finish() {
    if (!this.#gaps.length) return null;
    /** @type {Map<string, number[]>} */
    const byAdvice = new Map();
    const inline = this.#gaps.flatMap((gap) => {
      const found = this.#inline.get(gap);
      return found ? [{ gap, ...found }] : [];
    });
    const { prompt } = this.#card;
    /** @type {Map<Element, HTMLElement>} */
    const repliesUnder = new Map();
    for (const [at, { gap, title, label, under, advice }] of inline.entries()) {
      const number = inline.length > 1 && `Gap ${at + 1}`;
      if (number) gap.dataset.number = String(at + 1);
      label.textContent = [number, title].filter(Boolean).join(", ") || "Answer";
      byAdvice.set(advice, [...(byAdvice.get(advice) ?? []), at + 1]);
      const block = gap.closest(".prompt > *") ?? gap;
      const replies = repliesUnder.get(block) ?? el("div.gap-replies");
      repliesUnder.set(block, replies);
      replies.append(el("div.gap-reply", el("span.gap-name", label.textContent), under));
    }
    for (const [block, replies] of repliesUnder) block.after(replies);
    byAdvice.delete("");
    const notes = [...byAdvice].map(([advice, numbers]) => {
      const which = `${numbers.length > 1 ? "Gaps" : "Gap"} ${numbers.join(", ")}: `;
      return el("p.note", numbers.length < inline.length && which, advice);
    });
    return [prompt, notes];
  }
}

/** @param {HTMLElement} gap */
function isWholeParagraph(gap) {
  const parent = gap.parentElement;
  return (
    parent?.matches("p:not(td *, th *)") &&
    parent.childElementCount === 1 &&
    parent.textContent?.trim() === gap.textContent
  );
}

/**
 * Someone who tabs from gap to gap hears its sentence, or in a table its row's and column's heads.
 * @type {(control: HTMLElement, gap: HTMLElement) => void}
 */
function describeByContext(control, gap) {
  const cell = gap.closest("td");
  const head = cell?.closest("table")?.tHead?.rows[0]?.cells[cell.cellIndex];
  const context = cell
    ? [cell.parentElement?.firstElementChild, head]
    : [gap.closest("p, li, pre")];
  const ids = context.map((element) => {
    if (element && !element.id) element.id = newId();
    return element?.id;
  });
  const described = [control.getAttribute("aria-describedby"), ...ids];
  control.setAttribute("aria-describedby", described.filter(Boolean).join(" "));
}

/** @type {(question: import("./contract.js").Question) => Fields} */
function drawChoiceMenu({ parts: [part], choices }) {
  const [id, replyId] = [newId(), newId()];
  const { draw, inFull } = prepareMenu(choices);
  const menu = draw({ id, "aria-describedby": replyId, onchange: () => mark({}) });
  const reply = el("div.reply-to-part", { id: replyId });
  const element = el("div.part", el("label", { for: id }), menu, inFull, reply);

  /** @param {import("./contract.js").Marks} marks */
  function mark({ [part.name]: found }) {
    element.dataset.state = found?.verdict ?? "";
    const status = found && el("span.status", { "data-tone": found.verdict }, nameVerdict(found));
    fill(reply, status, found && drawFeedback(found));
  }

  return {
    element,
    read: () => ({ [part.name]: menu.value ? [menu.value] : [] }),
    write(response) {
      menu.value = choices.find(({ key }) => key === response[part.name]?.[0])?.key ?? "";
    },
    lock: (locked) => menu.toggleAttribute("disabled", locked),
    mark,
    describe: (marks) => describeMark(marks[part.name]),
    isFilled: () => Boolean(menu.value),
    requireAll() {
      if (menu.value) return true;
      element.dataset.state = "refused";
      fill(reply, drawRequest("Choose an answer here."));
      menu.focus();
      return false;
    },
    refuse: () => false,
  };
}
