// The map of prerequisites. Selecting a lesson shows the way to it, and what it leads to.

import { announce, button, el, fill, find, guard } from "../core/dom.js";
import { isBrowserOnly } from "../core/session.js";
import { drawState, isDone, nameState } from "../core/standings.js";
import { count, locateLesson } from "../core/words.js";
import { chooseGoal } from "./aims.js";
import { describeSize } from "./courses.js";
import { findNeighbour, LessonGraph } from "./layout.js";
import { drawLine } from "./lines.js";

/**
 * @typedef {import("./standings.js").Lesson} Lesson
 * @typedef {import("./standings.js").Standings} Standings
 */

// Past this many, the lines can't be followed. A larger library is shown around one lesson.
const MOST_SHOWN = 30;
const MOST_NAMED = 6;
const [NARROWEST_COLUMN_REM, MOST_COLUMNS] = [6.6, 5];

export class LessonMap {
  #grid = find("#page-map-grid");
  #lines = find("#page-map-lines");
  #panel = find("#page-map-panel");
  #finder = find("#page-map-finder");
  /** @type {Standings} */
  #standings = { lessons: new Map(), outlines: [], chosen: [], next_lesson: null };
  #graph = new LessonGraph(new Map());
  /** @type {Map<string, import("./layout.js").Cell>} */
  #cells = new Map();
  /** @type {Map<string, HTMLElement>} */
  #boxes = new Map();
  #columns = 0;
  #centre = "";
  #selected = "";

  constructor() {
    this.#grid.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const code = findNeighbour(this.#cells, this.#selected, event.key);
      if (!code) return;
      event.preventDefault();
      this.#select(code);
      this.#boxes.get(code)?.focus();
    });
    // Safari gives a button no focus when it is pressed, so :focus-within wouldn't do.
    for (const name of ["click", "keyup"]) {
      this.#grid.addEventListener(name, () => find("#page-map-view").classList.add("in-use"));
    }
    this.#finder.addEventListener("change", () => {
      this.#centre = this.#selected = this.#finder.value;
      this.#draw();
    });
    // In the next frame, since drawing changes the size that is being watched.
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.#grid);
  }

  /** @param {Standings} standings */
  show(standings) {
    const { lessons, outlines, goal, next_lesson: next } = standings;
    this.#standings = standings;
    this.#graph = new LessonGraph(lessons);
    find("#page-map").hidden = lessons.size < 2;
    if (lessons.size < 2) return;
    if (!lessons.has(this.#selected) || !lessons.has(this.#centre)) {
      const open = goal && lessons.has(goal) && !isDone(lessons.get(goal)) ? goal : next;
      this.#centre = this.#selected = open ?? [...lessons.keys()][0];
    }
    find("#page-map-finding").hidden = lessons.size <= MOST_SHOWN;
    const groups = outlines.map(({ title, lessons: own }) =>
      el(
        "optgroup",
        { label: title },
        own.map((lesson) => el("option", { value: lesson.code }, lesson.title)),
      ),
    );
    fill(this.#finder, lessons.size > MOST_SHOWN && groups);
    find("#page-map-extent").textContent =
      `The map shows up to ${MOST_SHOWN} of ${count(lessons.size, "lesson")} at a time.`;
    this.#draw();
  }

  #fit() {
    if (!this.#cells.size) return;
    if (this.#countColumns() === this.#columns) this.#drawLines();
    else this.#draw();
  }

  #countColumns() {
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const room = Math.floor(this.#grid.clientWidth / (NARROWEST_COLUMN_REM * rem));
    return Math.min(Math.max(room, 1), MOST_COLUMNS);
  }

  #draw() {
    const hadFocus = this.#grid.contains(document.activeElement);
    this.#columns = this.#countColumns();
    const shown = this.#graph.listNearest(this.#centre, MOST_SHOWN);
    this.#cells = this.#graph.arrange(shown, this.#columns);
    // Columns that stay empty give their room to the others.
    const used = [...new Set([...this.#cells.values()].map((cell) => cell.column))].sort();
    this.#grid.style.setProperty("--columns", used.length);
    this.#boxes = new Map();
    for (const [code, { row, column }] of this.#cells) {
      const box = this.#drawBox(this.#find(code));
      box.style.gridArea = `${row + 1} / ${used.indexOf(column) + 1}`;
      this.#boxes.set(code, box);
    }
    fill(this.#grid, this.#lines, [...this.#boxes.values()]);
    this.#select(this.#selected);
    if (hadFocus) this.#boxes.get(this.#selected)?.focus();
  }

  /** @param {Lesson} lesson */
  #drawBox(lesson) {
    const { code, state } = lesson;
    const { goal, next_lesson: next } = this.#standings;
    const role = code === goal ? "Goal" : code === next && "Next";
    const linked = [...this.#graph.needs(code), ...this.#graph.unlocks(code)];
    const goesOn = linked.some((other) => !this.#cells.has(other));
    return button(
      ".map-lesson",
      [
        el("span.map-title", lesson.title),
        el("span.unseen", ". "),
        el(
          "span.map-state",
          nameState(lesson),
          goesOn && el("span", { "aria-hidden": "true" }, " ⋯"),
        ),
        role && el("span.map-role", el("span.unseen", ". "), role),
      ],
      () => this.#select(code),
      { "data-state": state, "data-placed": lesson.placed, "data-code": code },
    );
  }

  /** @param {string} code */
  #select(code) {
    this.#selected = this.#finder.value = code;
    if (!this.#cells.has(code)) {
      this.#centre = code;
      this.#draw();
      return;
    }
    for (const [other, box] of this.#boxes) {
      // One stop for Tab, however many lessons there are. Arrow keys move within the map.
      box.tabIndex = other === code ? 0 : -1;
      box.setAttribute("aria-pressed", String(other === code));
      if (other === code) box.setAttribute("aria-describedby", "page-map-links");
      else box.removeAttribute("aria-describedby");
    }
    this.#drawLines();
    this.#drawPanel(this.#find(code));
  }

  #drawLines() {
    const style = getComputedStyle(this.#grid);
    const gaps = {
      row: Number.parseFloat(style.rowGap),
      column: Number.parseFloat(style.columnGap),
    };
    const way = this.#graph.findWayTo(this.#selected);
    this.#lines.replaceChildren();
    for (const [code, box] of this.#boxes) {
      for (const needed of this.#graph.needs(code)) {
        const from = this.#boxes.get(needed);
        if (!from) continue;
        const line = drawLine(from, box, gaps);
        // Those that stand out are drawn last, on top of the others.
        if (way.has(code)) this.#lines.append(line);
        else this.#lines.prepend(line);
        line.classList.toggle("way", way.has(code));
        line.classList.toggle("onward", needed === this.#selected);
      }
    }
  }

  /** @param {Lesson} lesson */
  #drawPanel(lesson) {
    const { code, title } = lesson;
    const errors = el("div", { role: "alert" });
    const isGoal = code === this.#standings.goal;
    const setGoal = guard(errors, async () => {
      await chooseGoal(isGoal ? null : code);
      announce(isGoal ? "You have no goal now." : `Your goal is now ${title}.`);
    });
    const canAim = !isBrowserOnly() && (isGoal || !isDone(lesson));
    const aim = canAim && button(".plain", isGoal ? "Drop this goal" : "Make it my goal", setGoal);
    const hadFocus = this.#panel.contains(document.activeElement);
    fill(
      this.#panel,
      el("h3", title),
      el("p.note", describeSize(lesson), "\u2002", drawState(lesson)),
      el("div.actions", el("a.button", { href: locateLesson(code) }, "Open the lesson"), aim),
      errors,
      el(
        "div",
        { id: "page-map-links" },
        this.#drawLinks("Builds on", this.#graph.needs(code)),
        this.#drawLinks("Leads to", this.#graph.unlocks(code)),
      ),
    );
    if (hadFocus && aim) aim.focus();
  }

  /**
   * @param {string} heading
   * @param {string[]} codes
   */
  #drawLinks(heading, codes) {
    const named = codes.slice(0, MOST_NAMED).map((code) =>
      button(".plain", this.#find(code).title, () => {
        this.#select(code);
        this.#boxes.get(code)?.focus();
      }),
    );
    const more = codes.length > MOST_NAMED && `and ${codes.length - MOST_NAMED} more`;
    const rows = [...named, more].map((item) => item && el("li", item));
    return codes.length > 0 && [el("p.label", heading), el("ul.note", rows)];
  }

  /** @param {string} code */
  #find(code) {
    return /** @type {Lesson} */ (this.#standings.lessons.get(code));
  }
}
