// Which lessons the map shows, and where on its grid. Nothing here touches the page.

/**
 * @typedef {import("./standings.js").Lesson} Lesson
 * @typedef {{row: number, column: number}} Cell
 */

export class LessonGraph {
  /** @type {Map<string, string[]>} */
  #needs = new Map();
  /** @type {Map<string, string[]>} */
  #unlocks = new Map();

  /** @param {Map<string, Lesson>} lessons In reading order. */
  constructor(lessons) {
    this.lessons = lessons;
    for (const code of lessons.keys()) this.#unlocks.set(code, []);
    for (const { code, prerequisites } of lessons.values()) {
      const needs = prerequisites.filter((link) => !link.outside && lessons.has(link.code));
      this.#needs.set(
        code,
        needs.map((link) => link.code),
      );
      for (const link of needs) this.unlocks(link.code).push(code);
    }
  }

  /** @param {string} code */
  needs = (code) => this.#needs.get(code) ?? [];
  /** @param {string} code */
  unlocks = (code) => this.#unlocks.get(code) ?? [];

  /**
   * Return a lesson with all that it needs, directly or through others.
   * @param {string} code
   */
  findWayTo(code) {
    const found = new Set([code]);
    for (const reached of found) for (const needed of this.needs(reached)) found.add(needed);
    return found;
  }

  /**
   * Return the lessons nearest to one along prerequisites, and then others of its own course.
   * @param {string} centre
   * @param {number} most
   */
  listNearest(centre, most) {
    const all = [...this.lessons.keys()];
    if (all.length <= most) return all;
    const found = new Set([centre]);
    /** @param {string[]} codes */
    const add = (codes) => {
      for (const code of codes) if (found.size < most) found.add(code);
    };
    for (const code of found) add([...this.needs(code), ...this.unlocks(code)]);
    const course = this.lessons.get(centre)?.course;
    const own = all.filter((code) => this.lessons.get(code)?.course === course);
    add(own.slice(Math.max(Math.min(own.indexOf(centre) - most / 2, own.length - most), 0)));
    return all.filter((code) => found.has(code));
  }

  /**
   * Put each lesson below all that it needs, and as nearly under them as there is room.
   * @param {string[]} codes
   * @param {number} columns
   */
  arrange(codes, columns) {
    /** @type {Map<string, Cell>} */
    const cells = new Map();
    /** @type {Set<number>[]} */
    const taken = [];
    const courses = [...new Set(codes.map((code) => this.lessons.get(code)?.course))];
    /** @type {(code: string) => Cell} */
    const place = (code) => {
      const known = cells.get(code);
      if (known) return known;
      const above = this.needs(code)
        .filter((needed) => codes.includes(needed))
        .map(place);
      // Each course leans towards a stretch of its own, so that its lessons stay together.
      const share = (courses.indexOf(this.lessons.get(code)?.course) + 0.5) / courses.length;
      const pulls = [share * columns - 0.5, ...above.map((cell) => cell.column)];
      const wanted = pulls.reduce((sum, pull) => sum + pull) / pulls.length;
      let row = Math.max(0, ...above.map((cell) => cell.row + 1));
      while (taken[row]?.size === columns) row++;
      taken[row] ??= new Set();
      const [column] = [...Array(columns).keys()]
        .filter((at) => !taken[row].has(at))
        .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
      taken[row].add(column);
      cells.set(code, { row, column });
      return { row, column };
    };
    codes.forEach(place);
    return new Map([...cells].sort(([, a], [, b]) => a.row - b.row || a.column - b.column));
  }
}

/**
 * Return the lesson that an arrow key leads to, if any.
 * @param {Map<string, Cell>} cells Row by row, as `arrange` gives them.
 * @param {string} code
 * @param {string} key
 */
export function findNeighbour(cells, code, key) {
  const codes = [...cells.keys()];
  const at = codes.indexOf(code);
  const [, from] = [...cells][at];
  /** @param {number} row */
  const nearestIn = (row) =>
    [...cells]
      .filter(([, cell]) => cell.row === row)
      .sort(([, a], [, b]) => Math.abs(a.column - from.column) - Math.abs(b.column - from.column))
      .shift()?.[0];
  /** @type {Record<string, string | undefined>} */
  const moves = {
    ArrowLeft: codes[at - 1] ?? code,
    ArrowRight: codes[at + 1] ?? code,
    ArrowUp: nearestIn(from.row - 1) ?? code,
    ArrowDown: nearestIn(from.row + 1) ?? code,
    Home: codes[0],
    End: codes[codes.length - 1],
  };
  return moves[key];
}
