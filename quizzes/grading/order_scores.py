"""Other ways than by pairs to score an order. They are Moodle's, so a bank keeps its marks."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal

Scoring = Literal[
    "all_or_nothing",
    "position",
    "distance",
    "next",
    "next_or_end",
    "neighbours",
    "longest_in_order",
    "longest_run",
]


def score_order(places: Sequence[int], scoring: Scoring) -> Fraction:
    """`places` has each item's right place, from 0, in the learner's order."""
    count = len(places)
    in_place = sum(at == place for at, place in enumerate(places))
    links = sum(second == first + 1 for first, second in pairwise(places))
    starts, ends = places[0] == 0, places[-1] == count - 1
    match scoring:
        case "all_or_nothing":
            return Fraction(in_place == count)
        case "position":
            return Fraction(in_place, count)
        case "distance":
            moved = sum(abs(at - place) for at, place in enumerate(places))
            return 1 - Fraction(moved, count * (count - 1))
        case "next":
            return Fraction(links, count - 1)
        case "next_or_end":
            return Fraction(links + ends, count)
        case "neighbours":
            return Fraction(2 * links + starts + ends, 2 * count)
    longest = _measure_longest(places, unbroken=scoring == "longest_run")
    return Fraction(longest if longest > 1 else 0, count)


def _measure_longest(places: Sequence[int], *, unbroken: bool) -> int:
    """Count the most items that stand in the right order, whatever stands between them."""
    ending_at: dict[int, int] = {}
    for place in places:
        before = [place - 1] if unbroken else range(place)
        ending_at[place] = 1 + max((ending_at.get(other, 0) for other in before), default=0)
    return max(ending_at.values())
