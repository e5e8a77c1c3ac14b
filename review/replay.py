"""Derives a card from one learner's history of one question. The order of arrival plays no part."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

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
        # Flying west can put a later answer on an earlier date. That is no new day either.
        if answer.study_date > reviewed_on:
            reviewed_on = answer.study_date
            yield answer


def replay(history: History, preferences: Preferences, seed: str) -> CardState | None:
    """Return the card, or None if no answer counts."""
    answers = history.counted_answers
    reviews = [(answer, rate(answer)) for answer in pick_reviews(answers)]
    state: memory.Memory | None = None
    for answer, rating in reviews:
        state = memory.review(state, rating, answer.study_date, preferences.retention)
    if state is None:
        return None
    right = [answer for answer in answers if answer.correct]
    remembered = [answer for answer, rating in reviews if rating is not Rating.AGAIN]
    last_review, last_rating = reviews[-1]
    is_put_right = bool(right) and right[-1] > last_review
    days = memory.spread(
        state.interval_days, preferences.longest_interval_days, f"{seed}:{len(reviews)}"
    )
    return CardState(
        due=state.reviewed_on + timedelta(days=days),
        last_reviewed=state.reviewed_on,
        stability=state.stability,
        difficulty=state.difficulty,
        reviews=len(reviews),
        lapses=sum(rating is Rating.AGAIN for _, rating in reviews[1:]),
        known_at=right[0].answered_at if right else None,
        recalled=bool(right and remembered) and remembered[-1] > right[0],
        missed_on=state.reviewed_on if last_rating is Rating.AGAIN and not is_put_right else None,
        suspended=history.suspended,
    )
