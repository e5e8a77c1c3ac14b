"""What a rule is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from quizzes.grading.slips.families import Family
from quizzes.grading.slips.trees import is_call
from quizzes.grading.typed.expressions import Expression, Name, Operation, list_names


class Rarity(IntEnum):
    """Where several slips lead to one value, the least rare is named."""

    COMMON = 1
    OCCASIONAL = 2
    RARE = 3
    FAR_FETCHED = 4


COMMON, OCCASIONAL, RARE, FAR_FETCHED = Rarity


class Change(NamedTuple):
    family: Family
    rarity: float
    tree: Expression


class Traits(NamedTuple):
    """What the rules know of a name's value. Most draws of a question agree on it."""

    shape: tuple[int, ...]
    is_whole: bool = False
    is_share: bool = False


@dataclass(frozen=True)
class Site:
    """A part of a step, with what surrounds it."""

    node: Expression
    traits: Mapping[str, Traits]
    parent: Operation | None = None
    position: int = 0
    # Inside a function such as sd, where x and y are no names that a learner could mix up.
    in_definition: bool = False

    def is_under(self, *operators: str) -> bool:
        return is_call(self.parent, *operators)

    def continues(self, signs: tuple[str, str]) -> bool:
        """Say whether it is only the start of a longer sum or product."""
        return self.position == 0 and self.is_under(*signs)

    def is_count(self, node: Expression) -> bool:
        if isinstance(node, Name):
            return node.is_variable and self.traits[node.name].is_whole
        if isinstance(node, Operation) and node.operator in ("+", "-"):
            return self.is_count(node.operands[0])
        return is_call(node, "length")

    def has_matrix(self, node: Expression) -> bool:
        shapes = (self.traits[name].shape for name in list_names(node))
        return is_call(node, "list") or any(len(shape) == 2 for shape in shapes)
