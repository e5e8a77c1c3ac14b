"""Simulates the coming days, for a learner who gets every review right on its day."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from quizzes.grading.results import Rating
from review import memory
from review.ordering import Structure, Waiting, rank
from review.replay import Preferences, find_due_date, is_nearly_due


@dataclass(frozen=True)
class PlannedCard:
    card: Waiting
    # None for a question that has no card yet.
    state: memory.Memory | None
    seed: str


def plan_reviews(
    cards: Iterable[PlannedCard],
    rooms: Sequence[tuple[date, int]],
    structure: Structure,
    preferences: Preferences,
) -> Mapping[int, list[date]]:
    """Return the dates on which each question is asked. `rooms` has each date and its limit."""
    by_id = {item.card.question_id: item for item in cards}
    asked: dict[int, list[date]] = defaultdict(list)
    for day, room in rooms:
        due = [item.card for item in by_id.values() if item.card.due <= day]
        for card in rank(due, structure):
            key = card.question_id
            if room <= 0:
                break
            if by_id[key].card.due > day:
                continue  # It has just been covered.
            # As in the queue, a first answer doesn't count towards the limit.
            room -= card.reviews > 0
            asked[key].append(day)
            by_id[key] = _recall(by_id[key], day, preferences, is_covered=False)
            for other in by_id.keys() & structure.covers.get(key, ()):
                if _can_be_covered_on(by_id[other], day):
                    by_id[other] = _recall(by_id[other], day, preferences, is_covered=True)
    return asked


def _can_be_covered_on(item: PlannedCard, day: date) -> bool:
    return (
        item.state is not None
        and item.card.may_be_covered
        and is_nearly_due(item.state, item.card.due, day)
    )


def _recall(
    item: PlannedCard, day: date, preferences: Preferences, *, is_covered: bool
) -> PlannedCard:
    state = memory.review(item.state, Rating.GOOD, day, preferences.retention)
    reviews = item.card.reviews + (not is_covered)
    due = find_due_date(state, preferences, item.seed, reviews, is_covered=is_covered)
    card = replace(item.card, due=due, reviews=reviews, was_covered=is_covered)
    return PlannedCard(card, state, item.seed)
