"""Predicted against actual recall."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import fsrs
from pydantic import BaseModel, Field

from authoring.insight.logs import Attempt
from quizzes.grading.results import Rating
from review import memory

BINS = 20

# Only the gap between reviews matters, so all gaps start at this date and can be cached.
_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)
_SCHEDULER = fsrs.Scheduler()


class Bin(BaseModel):
    """Answers that were given about the same chance."""

    answers: int = 0
    expected: float = 0
    recalled: int = 0

    @property
    def predicted(self) -> float:
        return self.expected / self.answers

    @property
    def actual(self) -> float:
        return self.recalled / self.answers


class Calibration(BaseModel):
    bins: dict[int, Bin] = Field(default_factory=dict)

    def add(self, chance: float, is_recalled: bool) -> None:
        index = min(int(chance * BINS), BINS - 1)
        own = self.bins.get(index) or self.bins.setdefault(index, Bin())
        own.answers += 1
        own.expected += chance
        own.recalled += is_recalled

    @property
    def rows(self) -> list[Bin]:
        return [self.bins[index] for index in sorted(self.bins)]

    @property
    def total(self) -> Bin:
        return Bin(
            answers=sum(row.answers for row in self.rows),
            expected=sum(row.expected for row in self.rows),
            recalled=sum(row.recalled for row in self.rows),
        )


def predict_reviews(attempts: Iterable[Attempt]) -> Iterator[tuple[Attempt, float]]:
    """Yield one learner's reviews, each with the chance of recall that its card had just before.

    As in Review, the first answer of a study date is the one that counts.
    """
    cards: dict[int, tuple[memory.Memory, date]] = {}
    for attempt in attempts:
        state, reviewed_on = cards.get(attempt.question_id, (None, attempt.study_date))
        gap_days = (attempt.study_date - reviewed_on).days
        if state is not None:
            if gap_days <= 0:
                continue
            yield attempt, predict_recall(state.stability, gap_days)
        cards[attempt.question_id] = _review(state, attempt.rating, gap_days), attempt.study_date


@lru_cache(maxsize=20_000)
def _review(state: memory.Memory | None, rating: Rating, gap_days: int) -> memory.Memory:
    reviewed = memory.review(state, rating, _ORIGIN.date() + timedelta(days=gap_days))
    return replace(reviewed, reviewed_on=_ORIGIN.date())


@lru_cache(maxsize=20_000)
def predict_recall(stability: float, gap_days: int) -> float:
    card = fsrs.Card(card_id=0, stability=stability, due=_ORIGIN, last_review=_ORIGIN)
    return _SCHEDULER.get_card_retrievability(card, _ORIGIN + timedelta(days=gap_days))
