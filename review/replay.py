"""Derives a card from one learner's history of one question. The order of arrival plays no part."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from quizzes.grading.results import Rating
from quizzes.history import History, PastAnswer
from review import memory


@dataclass(frozen=True)
class Preferences:
    retention: float = 0.9
    longest_interval_days: int = 365


@dataclass(frozen=True)
class CardState:
    due: date
    last_reviewed: date
    stability: float
    difficulty: float
    reviews: int
    lapses: int
    known_at: datetime | None
    recalled: bool
    missed_on: date | None
    suspended: bool
    covered_on: date | None
    covered_by_id: int | None


class Cover(NamedTuple):
    """A right, unaided review of a question that covers the card's own."""

    study_date: date
    question_id: int


def rate(answer: PastAnswer) -> Rating:
    if answer.own_rating is not None:
        return answer.own_rating
    if not answer.correct or answer.saw_solution:
        return Rating.AGAIN
    return Rating.HARD if answer.hints_used else Rating.GOOD


def is_remembered(answer: PastAnswer) -> bool:
    return rate(answer) is not Rating.AGAIN


def pick_reviews(answers: Iterable[PastAnswer]) -> Iterator[PastAnswer]:
    """Yield the answers that move a card: the first of each study date."""
    reviewed_on = date.min
    for answer in answers:
        # After a flight west, a later answer can have an earlier date. That doesn't count as a new
        # day.
        if answer.study_date > reviewed_on:
            reviewed_on = answer.study_date
            yield answer


def list_covering_dates(history: History) -> list[date]:
    """Return the study dates on which this question's review was right and unaided."""
    reviews = pick_reviews(history.counted_answers)
    return [answer.study_date for answer in reviews if rate(answer) >= Rating.GOOD]


def is_nearly_due(state: memory.Memory, due: date, day: date) -> bool:
    """Whether a card is overdue, due, or in the last fifth of its interval or its last day."""
    early_days = max(1, (due - state.reviewed_on).days // 5)
    return day > state.reviewed_on and (due - day).days <= early_days


def find_due_date(
    state: memory.Memory, preferences: Preferences, seed: str, reviews: int, *, is_covered: bool
) -> date:
    seed = f"{seed}:{reviews}:covered" if is_covered else f"{seed}:{reviews}"
    days = memory.spread(state.interval_days, preferences.longest_interval_days, seed)
    return state.reviewed_on + timedelta(days=days)


def replay(
    history: History, preferences: Preferences, seed: str, covers: Iterable[Cover] = ()
) -> CardState | None:
    """Return the card, or None if no answer counts."""
    answers = history.counted_answers
    reviews = [(answer, rate(answer)) for answer in pick_reviews(answers)]
    if not reviews:
        return None
    state, cover = _replay_memory(reviews, sorted(covers), preferences, seed)
    # Practice moves no date, but it does put a miss right.
    practised = history.in_practice - history.undone
    practice = (item for item in history.answers if item.id in practised and item > answers[0])
    right = sorted(answer for answer in (*answers, *practice) if answer.correct)
    remembered = [answer for answer, rating in reviews if rating is not Rating.AGAIN]
    last_review, last_rating = reviews[-1]
    is_missed = last_rating is Rating.AGAIN and not (right and right[-1] > last_review)
    return CardState(
        due=find_due_date(state, preferences, seed, len(reviews), is_covered=cover is not None),
        last_reviewed=last_review.study_date,
        stability=state.stability,
        difficulty=state.difficulty,
        reviews=len(reviews),
        lapses=sum(rating is Rating.AGAIN for _, rating in reviews[1:]),
        known_at=right[0].answered_at if right else None,
        recalled=bool(right and remembered) and _is_later(remembered[-1], right[0]),
        missed_on=last_review.study_date if is_missed else None,
        suspended=history.suspended,
        covered_on=cover.study_date if cover else None,
        covered_by_id=cover.question_id if cover else None,
    )


def _replay_memory(
    reviews: Sequence[tuple[PastAnswer, Rating]],
    covers: Sequence[Cover],
    preferences: Preferences,
    seed: str,
) -> tuple[memory.Memory, Cover | None]:
    """Return the memory, and the cover that has counted for the card since its last review, if any.

    After each review, the first cover that finds the card nearly due counts as Good, and no later
    one does. On a date that has both, the card's own review is the better evidence.
    """
    state = used = None
    ends = [*(answer.study_date for answer, _ in reviews[1:]), date.max]
    for count, ((answer, rating), end) in enumerate(zip(reviews, ends, strict=True), start=1):
        state, used = memory.review(state, rating, answer.study_date, preferences.retention), None
        first, last = (bisect_left(covers, (day,)) for day in (answer.study_date, end))
        if between := covers[first:last]:
            due = find_due_date(state, preferences, seed, count, is_covered=False)
            timely = [cover for cover in between if is_nearly_due(state, due, cover.study_date)]
            if timely:
                used = timely[0]
                state = memory.review(state, Rating.GOOD, used.study_date, preferences.retention)
    assert state is not None
    return state, used


def _is_later(answer: PastAnswer, other: PastAnswer) -> bool:
    # Compare both time and date: practice can come first on a date, and a flight west turns dates
    # back.
    return answer > other and answer.study_date > other.study_date
