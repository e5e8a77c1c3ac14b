"""Keeps whatever states the key out of a homework mark, since more tries may follow."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from quizzes.grading.posing import PosedVariant
from quizzes.grading.results import Marking, PartMark, TicksMark, Verdict

WITHHELD = "The note on this would give the answer away, so homework leaves it out."

_NUMBER = re.compile(r"(-?\d{1,50}(?:\.\d{1,50})?(?:e[-+]?\d{1,2})?)(?:\s*/\s*([1-9]\d{0,50}))?")
_STARTS_AS_NUMBER = re.compile(r"[\[(\s]*-?\d")
# A number this close to the key, relatively, gives about two of its figures away.
_NEAR = 0.02
_SHORTEST_WORDS = 3


def withhold_key(variant: PosedVariant, marking: Marking) -> Marking:
    right = {name for name, part in marking.parts.items() if part.verdict is Verdict.RIGHT}
    typed = [part.read_as for part in marking.parts.values()]

    def censor(part: PartMark) -> PartMark:
        # Ticking every choice would otherwise show which are right, and so would their feedback.
        if isinstance(part, TicksMark) and len(part.ticks) > 1 and part.verdict is Verdict.WRONG:
            return PartMark(part.verdict, part.read_as, part.mistake)
        if part.feedback and states_key(part.feedback, variant, right, " ".join(typed)):
            return replace(part, feedback=WITHHELD, feedback_html=f"<p>{WITHHELD}</p>")
        return part

    return replace(marking, parts={name: censor(part) for name, part in marking.parts.items()})


def states_key(
    text: str, variant: PosedVariant, solved: Collection[str] = (), typed: str = ""
) -> bool:
    """Say whether plain text holds the key of a part that isn't solved, apart from typed numbers.

    It compares values and words, so it can't catch a key that the author puts in other words.
    """
    numbers = set(_read_numbers(text)) - set(_read_numbers(typed))
    for key in _list_keys(variant, solved):
        if (
            len(key) >= _SHORTEST_WORDS
            and not _NUMBER.fullmatch(key)
            and _squash(key) in _squash(text)
        ):
            return True
        values = _read_numbers(key) if _STARTS_AS_NUMBER.match(key) else ()
        if any(abs(abs(a) - abs(b)) <= _NEAR * abs(a) for a in values for b in numbers):
            return True
    return False


def _list_keys(variant: PosedVariant, solved: Collection[str]) -> Iterator[str]:
    if variant.kind.self_rated:
        return
    options = {option.key: option.text for option in variant.display.choices}
    waiting = [value for name, value in variant.kind.model_response().items() if name not in solved]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple):
            waiting += value
        elif not isinstance(value, dict):
            yield options.get(str(value), str(value)).replace("−", "-")


def _read_numbers(text: str) -> list[float]:
    found = _NUMBER.findall(text.replace("−", "-"))
    return [float(top) / float(bottom or 1) for top, bottom in found]


def _squash(text: str) -> str:
    return re.sub(r"[\s*·]", "", text.replace("−", "-")).casefold()
