// A question in several parts. Each is drawn by its own kind's control, in its gap or in turn.

import { el, fill, find, findAll } from "../core/dom.js";
import { Gaps } from "./gaps.js";
import { drawBoxes, goToNextBlank } from "./typed.js";
import { nameVerdict } from "./verdicts.js";

/**
 * @typedef {import("./contract.js").Fields} Fields
 * @typedef {import("./contract.js").Question} Question
 * @typedef {Question & {name: string, title?: string, given_html?: string}} Inner
 */

/** @type {import("./contract.js").DrawFields} */
export function drawParts(question, card, kinds) {
  const gaps = new Gaps(card);
  /** @type {(inner: Inner) => boolean} */
  const isTyped = (inner) => kinds[inner.kind] === drawBoxes;
  /** @type {(inner: Inner) => Fields} */
  const draw = (inner) => frame(inner, kinds[inner.kind](inner, card, kinds));
  /** @type {Fields[]} */
  const all = [];
  /** @type {Inner[]} */
  const inTurn = [];

  for (const inner of listInner(question)) {
    const gap = gaps.find(inner.name);
    const last = inTurn.at(-1);
    if (gap) {
      all.push(gaps.fillInline(gap, inner, isTyped(inner)) ?? gaps.fillBlock(gap, draw(inner)));
    } else if (last && isTyped(last) && isTyped(inner) && canShareAdvice(last, inner)) {
      last.parts.push(...inner.parts);
    } else {
      inTurn.push(inner);
    }
  }
  const below = el("div.parts-in-turn");
  for (const fields of inTurn.map(draw)) {
    below.append(fields.element);
    all.push(fields);
  }

  const element = el("div.parts", gaps.finish(), below);
  const listBoxes = () => findAll("input[type=text], textarea", element).filter(isShowing);
  element.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) =>
    goToNextBlank(event, listBoxes()),
  );
  // In Review a digit picks an option, which only works where one part has options.
  if (all.filter((fields) => fields.element.querySelector("[data-key]")).length > 1) {
    element.dataset.noShortcuts = "";
  }
  const order = [...element.querySelectorAll("*")];
  all.sort((one, other) => order.indexOf(one.element) - order.indexOf(other.element));
  return combine(element, all);
}

/** @param {HTMLElement} box */
const isShowing = (box) => !box.closest("[hidden]");

/** @type {(question: Question) => Inner[]} */
function listInner({ variant, parts, data }) {
  return data.ask.map((/** @type {Omit<Inner, "parts"> & {parts: string[]}} */ entry) => ({
    ...entry,
    variant,
    parts: parts.filter((part) => entry.parts.includes(part.name)),
  }));
}

/** @type {(earlier: Inner, later: Inner) => boolean} */
function canShareAdvice(earlier, later) {
  const isPlain = !earlier.given_html && !later.given_html;
  return isPlain && earlier.parts[0].precision === later.parts[0].precision;
}

/**
 * Add what a part needs among others: its own data, and its own verdict.
 * @type {(inner: Inner, fields: Fields) => Fields}
 */
function frame(inner, fields) {
  const given = inner.given_html && el("div", { html: inner.given_html });
  const element = el("div.inner-question", given, fields.element);
  const legend = find("legend", element);
  if (!legend) return { ...fields, element };

  const [{ name, label }] = inner.parts;
  const verdict = legend.appendChild(el("span.part-verdict"));
  element.addEventListener("input", () => verdict.replaceChildren());
  return {
    ...fields,
    element,
    mark(marks) {
      fields.mark(marks);
      const mark = marks[name];
      fill(verdict, mark && el("span.status", { "data-tone": mark.verdict }, nameVerdict(mark)));
    },
    describe: (marks) => `${label}: ${fields.describe(marks)}`,
  };
}

/** @type {(element: HTMLElement, all: Fields[]) => Fields} */
function combine(element, all) {
  return {
    element,
    read: () => Object.assign({}, ...all.map((fields) => fields.read())),
    write(response) {
      for (const fields of all) fields.write(response);
    },
    lock(locked) {
      for (const fields of all) fields.lock(locked);
    },
    mark(marks) {
      for (const fields of all) fields.mark(marks);
    },
    describe: (marks) => all.map((fields) => fields.describe(marks)).join(" "),
    isFilled: () => all.every((fields) => fields.isFilled()),
    // Each one that is missing takes the focus, so the first of them goes last.
    requireAll: () => ![...all].reverse().filter((fields) => !fields.requireAll()).length,
    refuse: (faults) =>
      !faults.filter((fault) => !all.some((fields) => fields.refuse([fault]))).length,
  };
}
