// Dates, counts and addresses, written the same way on every page.

const LOCALE = "en-GB";

export const count = (number, noun) =>
  `${number.toLocaleString(LOCALE)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

/** A study date such as "2030-03-01" belongs to no time zone, so it is handled in UTC. */
export function writeDay(day, options = { weekday: "short", day: "numeric", month: "short" }) {
  return new Date(day).toLocaleDateString(LOCALE, { ...options, timeZone: "UTC" });
}

export function writeMoment(moment) {
  return new Date(moment).toLocaleDateString(LOCALE, { dateStyle: "medium" });
}

/** Turn a key such as "sign_of_slope" into words. */
export function spellOut(key) {
  return key.replace(/[-_]+/g, " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** Say how a logged answer's mark changed, or return null if it never did. */
export function describeRegrade({ correct, score, earlier_marks: earlier }) {
  const name = (mark) => (mark.correct ? "right" : mark.score ? percent(mark.score) : "wrong");
  const [before, now] = [earlier.length && name(earlier[0]), name({ correct, score })];
  return before && before !== now ? `it was ${before}, and is now ${now}` : null;
}

// Each browser claims to be those below it too, and so does each system.
const BROWSERS = { Edge: /Edg\w*\//, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = ["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"];

/** Turn a User-Agent into "Firefox on Android". An app's own name is left as it is. */
export function nameDevice(agent) {
  const browser = Object.keys(BROWSERS).find((name) => BROWSERS[name].test(agent));
  const system = SYSTEMS.find((name) => agent.includes(name));
  return browser && system ? `${browser} on ${system}` : agent || "An unnamed device";
}

/** With semicolons, since a title may hold commas and an "and" of its own. */
export function joinTitles(items) {
  return items.flatMap((item, at) => [at ? "; " : "", item]);
}

export function locateLesson(code, block) {
  return `/lessons/${encodeURIComponent(code)}/${block ? `#${encodeURIComponent(block)}` : ""}`;
}

export const locatePractice = (lesson) => `/review/?${new URLSearchParams({ lesson })}`;
