"""The memory model, FSRS-6, counted in whole study dates."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import fsrs

from quizzes.grading.results import Rating

SHORTEST_SPREAD_DAYS = 3

# The library uses only the whole days between reviews, so every review can be put at one moment.
_ANY_MOMENT = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Memory:
    stability: float
    difficulty: float
    reviewed_on: date
    # FSRS's own interval, before any cap or spread.
    interval_days: int


def review(memory: Memory | None, rating: Rating, day: date, retention: float = 0.9) -> Memory:
    if memory is not None and day < memory.reviewed_on:
        raise ValueError("reviews have to be replayed in order")
    before = memory and (memory.stability, memory.difficulty, (day - memory.reviewed_on).days)
    stability, difficulty, interval_days = _step(before, rating, retention)
    return Memory(stability, difficulty, day, interval_days)


@lru_cache(maxsize=10_000)
def _step(
    before: tuple[float, float, int] | None, rating: Rating, retention: float
) -> tuple[float, float, int]:
    """Cached, because most cards go through the same few ratings and intervals at first."""
    card = fsrs.Card(card_id=0, due=_ANY_MOMENT)
    if before is not None:
        card.state, card.step = fsrs.State.Review, None
        card.stability, card.difficulty, elapsed_days = before
        card.last_review = _ANY_MOMENT - timedelta(days=elapsed_days)
    card, _ = _scheduler(retention).review_card(card, fsrs.Rating(rating), _ANY_MOMENT)
    assert card.stability is not None
    assert card.difficulty is not None
    return card.stability, card.difficulty, (card.due - _ANY_MOMENT).days


def spread(interval_days: int, longest_days: int, seed: str) -> int:
    """Cap an interval, then move it by up to a day plus 5%. The same seed gives the same move."""
    interval_days = min(interval_days, longest_days)
    if interval_days < SHORTEST_SPREAD_DAYS:
        return interval_days
    reach = 1 + interval_days // 20
    choices = range(interval_days - reach, min(interval_days + reach, longest_days) + 1)
    return choices[int.from_bytes(hashlib.sha256(seed.encode()).digest()) % len(choices)]


@lru_cache(maxsize=64)
def _scheduler(retention: float) -> fsrs.Scheduler:
    return fsrs.Scheduler(
        desired_retention=retention, learning_steps=(), relearning_steps=(), enable_fuzzing=False
    )
