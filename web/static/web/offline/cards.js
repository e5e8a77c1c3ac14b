// Today's cards without the server. Every date and variant is one that `review/ahead/` gave.

import { now } from "../core/api.js";
import { listAnswers, listEvents, listUndone } from "../core/outbox.js";
import { listDelivered, readHeld } from "./held.js";

/** @typedef {{date: string, isMiss: boolean}} Answered */

/**
 * Resolve to what `review/due/` would list, or to null if no cards are held.
 * @param {string | null} course
 * @returns {Promise<any[] | null>}
 */
export async function listHeldDue(course = null) {
  const held = await readHeld("cards");
  if (!held) return null;
  const dateOf = makeStudyDates(held.settings);
  const today = dateOf(now());
  const answers = groupAnswers(dateOf);
  const suspended = new Set(
    [...listEvents(), ...listDelivered()]
      .filter((event) => event.kind === "suspend")
      .map((event) => event.question),
  );
  /** @type {any[]} */
  const items = held.cards
    .filter((/** @type {any} */ card) => !suspended.has(card.question.id))
    .map((/** @type {any} */ card) => offer(card, answers.get(card.question.id) ?? [], today))
    .filter((/** @type {any} */ item) => item && (!course || item.course === course));
  // The server kept each day within the limit. Days that were left out may add up to more.
  const done = [...answers.values()].filter((own) => own.some(({ date }) => date === today));
  const planned = items.filter((item) => !item.again && item.on === today);
  const room = Math.max(0, held.settings.daily_limit - done.length - planned.length);
  const late = items.filter((item) => !item.again && item.on < today).slice(0, room);
  return [...late, ...planned, ...items.filter((item) => item.again)];
}

/** @type {(card: any, answers: Answered[], today: string) => object | null} */
function offer(card, answers, today) {
  const turns = card.offered_on ? [{ ...card, date: card.offered_on }, ...card.later] : [];
  const latest = answers[answers.length - 1];
  const days = new Set(answers.map(({ date }) => date)).size;
  const { question } = turns[Math.min(days, turns.length - 1)] ?? card;
  const item = { ...card, question, isHeld: true };
  if (latest?.date === today) return latest.isMiss ? { ...item, again: true } : null;
  const turn = turns.find(({ date }) => date <= today && (!latest || date > latest.date));
  if (!turn) return null;
  const again = card.again && card.offered_on === today;
  return { ...item, on: turn.date, again, placed: card.placed && !latest };
}

/**
 * The answers that the held cards don't know of, by question, oldest first.
 * @param {(moment: string) => string} dateOf
 */
function groupAnswers(dateOf) {
  const undone = listUndone();
  const waiting = listAnswers().filter((entry) => !entry.fault);
  const bodies = [...listDelivered(), ...waiting.map((entry) => entry.body)]
    .filter((body) => body.answered_at && !body.practice && !undone.has(body.id))
    .sort((a, b) => a.answered_at.localeCompare(b.answered_at));
  /** @type {Map<number, Answered[]>} */
  const answers = new Map();
  for (const { question, answered_at: at, response } of bodies) {
    const answer = { date: dateOf(at), isMiss: response.rating === "again" };
    answers.set(question, [...(answers.get(question) ?? []), answer]);
  }
  return answers;
}

/**
 * Return a function that gives a moment's study date, as "2030-03-01".
 * @param {{time_zone: string, day_starts_at: number}} settings
 * @returns {(moment: string) => string}
 */
function makeStudyDates({ time_zone: timeZone, day_starts_at: startsAt }) {
  const clock = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    hourCycle: "h23",
    year: "numeric",
    month: "numeric",
    day: "numeric",
    hour: "numeric",
  });
  return (moment) => {
    const { year, month, day, hour } = Object.fromEntries(
      clock.formatToParts(new Date(moment)).map(({ type, value }) => [type, Number(value)]),
    );
    return new Date(Date.UTC(year, month - 1, day, hour - startsAt)).toISOString().slice(0, 10);
  };
}
