"""What marking gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from fractions import Fraction

# Raised whenever a change to the grader could alter a mark, so that old marks can be found.
GRADER_VERSION = 2


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    FOLLOW_THROUGH = "follow_through"


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


@dataclass(frozen=True)
class PartMark:
    verdict: Verdict
    read_as: str
    mistake: str | None = None
    # The mistakes that fit, when more than one does.
    candidates: tuple[str, ...] = ()
    feedback: str | None = None
    feedback_html: str | None = None


@dataclass(frozen=True)
class TicksMark(PartMark):
    # The verdict on each choice that was ticked, or each item that was matched, by its key.
    ticks: Mapping[str, Verdict] = field(default_factory=dict)


@dataclass(frozen=True)
class Marking:
    parts: Mapping[str, PartMark]
    score: Fraction
    correct: bool
    rating: Rating | None = None

    @classmethod
    def add_up(cls, parts: Mapping[str, PartMark]) -> "Marking":
        """Give each part an equal share. Following through earns it, but isn't correct."""
        verdicts = [part.verdict for part in parts.values()]
        earned = len(verdicts) - verdicts.count(Verdict.WRONG)
        return cls(parts, Fraction(earned, len(verdicts)), set(verdicts) == {Verdict.RIGHT})


@dataclass(frozen=True)
class PartFault:
    part: str
    code: str
    message: str
    read_as: str | None = None


class Malformed(Exception):
    """The response doesn't have the shape that the question asks for: a client's fault."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        self.fault = PartFault(part, "invalid", message)


class AskAgain(Exception):
    """Some parts can't be marked as typed. The learner retypes them and loses nothing."""

    def __init__(self, *faults: PartFault) -> None:
        super().__init__(faults[0].message)
        self.faults = faults
