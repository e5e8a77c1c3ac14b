"""The order in which a day's due cards are offered."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Waiting:
    question_id: int
    lesson_id: int
    course: str
    due: date
    reviews: int
    is_leech: bool = False
    # Its last review was skipped because it was covered, so now it has to be answered.
    was_covered: bool = False
    # Missed earlier today, and offered once more.
    again: bool = False
    last_variant: int | None = None

    @property
    def may_be_covered(self) -> bool:
        return self.reviews > 0 and not self.was_covered


@dataclass(frozen=True)
class Structure:
    """What the order needs to know of the courses."""

    # The length of the longest chain of prerequisites below each lesson, by its id.
    depths: Mapping[int, int]
    # The ids of the questions that each question covers.
    covers: Mapping[int, Collection[int]]


def map_covered_cards(due: Sequence[Waiting], structure: Structure) -> dict[int, list[int]]:
    """Return, by each due card's id, the ids of the other due cards that it covers, if any."""
    open_ids = {card.question_id for card in due if card.may_be_covered}
    return {
        card.question_id: sorted(covered)
        for card in due
        if (covered := open_ids.intersection(structure.covers.get(card.question_id, ())))
    }


def rank(due: Sequence[Waiting], structure: Structure) -> list[Waiting]:
    """Sort cards by priority, for when more are due than the daily limit allows.

    Those that cover others come first, and then the lessons that other lessons depend on.
    """
    tiers = _find_tiers(due, structure)
    return sorted(
        due,
        key=lambda card: (
            tiers[card.question_id],
            structure.depths.get(card.lesson_id, 0),
            card.due,
            card.question_id,
        ),
    )


def choose(due: Sequence[Waiting], structure: Structure, room: int) -> list[Waiting]:
    """Take the best-ranked cards, and deal one from each lesson in turn within each tier.

    That way no answer is cued by the one before.
    """
    tiers = _find_tiers(due, structure)
    dealt: Counter[tuple[int, int]] = Counter()

    def take_turn(card: Waiting) -> tuple[int, int]:
        tier = tiers[card.question_id]
        dealt[tier, card.lesson_id] += 1
        return tier, dealt[tier, card.lesson_id]

    return sorted(rank(due, structure)[:room], key=take_turn)


def _find_tiers(due: Sequence[Waiting], structure: Structure) -> dict[int, int]:
    """Return 0 for a card that covers others, 1 for one that may be covered, and 2 for the rest."""
    covering = map_covered_cards(due, structure)
    covered = {question_id for others in covering.values() for question_id in others}
    return {
        card.question_id: int(card.question_id in covered) if card.question_id in covering else 2
        for card in due
    }
