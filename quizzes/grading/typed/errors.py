"""Why a typed text has no single reading."""

from collections.abc import Sequence
from typing import ClassVar


class NotRead(ValueError):
    code: ClassVar[str]


class Unreadable(NotRead):
    code = "unreadable"


class Ambiguous(NotRead):
    """`retypings` holds the whole text once for each choice that the message offers.

    Some texts that are ambiguous now had a reading in release 0.1, and keys were stored with
    that meaning. For those, `stored_meaning` spells it out.
    """

    code = "ambiguous"

    def __init__(
        self, message: str, retypings: Sequence[str] = (), stored_meaning: str | None = None
    ) -> None:
        super().__init__(message)
        self.retypings = retypings
        self.stored_meaning = stored_meaning


class NoValue(Unreadable):
    """The text is well formed, but working it out gave no value."""

    # The operation that failed: its place in the order of work, and the variables in it.
    step = 0
    names: frozenset[str] = frozenset()


class Undefined(NoValue):
    """There is no such real number, as with the root of a negative number."""


class Pole(Undefined):
    """The operation fails at this very value and works beside it, as 1/x does at 0."""


class Imprecise(NoValue):
    def __init__(self) -> None:
        super().__init__("That has no value, or none that can be worked out. Simplify it.")


class TooLarge(NoValue):
    def __init__(self) -> None:
        super().__init__("That number has too many digits to work out.")


def offer_choices(
    text: str, span: tuple[int, int], choices: Sequence[str], stored: str | None = None
) -> Ambiguous:
    """Return the error for a stretch of the text that could mean any of `choices`.

    `stored` is what that stretch means in a stored key.
    """
    before, doubtful, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    return Ambiguous(
        f"{doubtful} could be {' or '.join(choices)}. Type the one that you mean.",
        [before + choice + after for choice in choices],
        stored and before + stored + after,
    )
