"""Reads a unit, such as `km/h`, `m s^-2` or `cases per 1000 people`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.spelling import respell
from quizzes.grading.typed.unit_names import (
    ABBREVIATIONS,
    LOOK_ALIKES,
    SECOND_MEANINGS,
    NamedUnit,
    find_unit,
    list_other_cases,
)

MAX_UNIT_LENGTH = 100
MAX_FACTORS = 8
MAX_POWER = 9

UNIT_SIGNS = "%‰°$€£¥₹"

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\mu ?|μ", "µ"),
        (r"\\Omega", "Ω"),
        (r"(?:\\Delta|[Δ∆]) ?", "Δ"),
        (r"\\\$", "$"),
        (r"\\(?:text|mathrm) ?|\{\}", ""),
        (r"\\frac ?\{((?:[^{}]|\{[^{}]*\})*)\} ?\{((?:[^{}]|\{[^{}]*\})*)\}", r"(\1)/(\2)"),
        (r"[\[{]", "("),
        (r"[\]}]", ")"),
        (r"(?i)\bdeg(?:ree)?s?(?:\b|_)", "°"),
        (r"(?i)° ?(?=(?:[CFK]|celsius|centigrade|fahrenheit|kelvin)\b)", "°"),
        (r"(?i)\b(sq|cu|fl|imp)\. ?", r"\1 "),
        (r"(?i)\bper (?=(?:cent|mille)\b)", "per_"),
        (r"(?i)\b(nautical|astronomical|light|metric|electron|percentage)[ -]", r"\1_"),
        (r"(?i)\b(us|uk|imp|imperial|fl|fluid|mm) (?=gal|oz|ounce|fl oz|hg)", r"\1_"),
        (r"_fl oz", "_fl_oz"),
        (r"(?i)\b(?:square|sq) ([^\W\d]+)", r"\1^2"),
        (r"(?i)\b(?:cubic|cu) ([^\W\d]+)", r"\1^3"),
        (r"(?i) squared\b", "^2"),
        (r"(?i) cubed\b", "^3"),
        (r"(?i)\bper\b|(?<=\S) an?(?= (?:second|minute|hour|day|week|month|year)\b)", "/"),
        (r"(?<=[^\W\d])[-.](?=[^\W\d])", " "),
    ]
]
_WORD = re.compile(rf"Δ?°?[^\W\d]+|[{UNIT_SIGNS}]")
# With no caret, the power has to touch its unit: m2, s-1.
_POWER = re.compile(r"(?: ?\^ ?(\()?([-+]?\d+)(?(1)\))|(-?\d))(?![\d.,])")
_PER_MANY = re.compile(r"(1(?:0+|0{0,2}(?:[, ]000)+))(?![\d.,]) ?")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_OUT_OF_PLACE = "That unit isn't clear. Write it like km/h, m/s^2 or J/(kg K)."

Factor = tuple[NamedUnit, int]


@dataclass(frozen=True)
class Unit:
    factors: tuple[Factor, ...]
    # The 100 of L/100 km.
    per: int = 1

    def __str__(self) -> str:
        """Return it as it could be typed again."""
        above = [_write_factor(unit, power) for unit, power in self.factors if power > 0]
        below = [_write_factor(unit, -power) for unit, power in self.factors if power < 0]
        if not below:
            return "·".join(above)
        divisor = below[0] if len(below) == 1 else f"({'·'.join(below)})"
        return f"{'·'.join(above)}/{f'{self.per} ' if self.per > 1 else ''}{divisor}"

    def write_after(self, number: str) -> str:
        text = str(self)
        return number + ("" if text in ("%", "‰", "°") else " ") + text


def respell_with_units(text: str) -> str:
    """Respell as for a number, but leave the words `per cent` and `degrees` to the unit."""
    tied = re.sub(r"(?<=[\w}])~(?=[\\a-zA-Z])", " ", text)
    return respell(tied.replace("℃", "°C").replace("℉", "°F"), variables=["unit"])


@lru_cache(maxsize=1000)
def read_unit(text: str) -> Unit:
    return _Reader(text, {}).read()


def list_meanings(text: str) -> list[Unit]:
    """Return the usual reading first, then others as good: ms^-1 is also metres per second."""
    return [read_unit(text), _Reader(text, SECOND_MEANINGS).read()]


def list_look_alikes(text: str) -> Iterator[tuple[str, str, Unit]]:
    """Yield each word that may have been typed for another, that other, and the unit it makes."""
    for word in dict.fromkeys(_WORD.findall(_simplify(text))):
        unit = find_unit(word)
        for other in (*LOOK_ALIKES.get(unit.symbol if unit else word, ()), *list_other_cases(word)):
            with suppress(NotRead):
                yield word, other, _Reader(text, {word: other}).read()


def _check_unit(text: str) -> str:
    usual, other = list_meanings(text)
    # The key's unit settles an ambiguous unit from a learner, but the key's own has to be
    # unambiguous.
    if len(usual.factors) != len(other.factors) and re.search(r"ms ?[-^]", _simplify(text)):
        raise ValueError(f"that could be {usual} or {other}. Write the one that you mean.")
    return text


UnitText = Annotated[str, AfterValidator(_check_unit)]


def _simplify(text: str) -> str:
    if len(text) > MAX_UNIT_LENGTH:
        raise Unreadable(f"That unit is too long: the limit is {MAX_UNIT_LENGTH} characters.")
    # NFC turns the signs for ohm and ångström into the letters that they look like.
    text = unicodedata.normalize("NFC", respell_with_units(text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip(" .")


def _write_factor(unit: NamedUnit, power: int) -> str:
    symbol = f"({unit.symbol})" if "/" in unit.symbol and power != 1 else unit.symbol
    return symbol + ("" if power == 1 else str(power).translate(_RAISED))


class _Reader:
    def __init__(self, text: str, meanings: Mapping[str, str]) -> None:
        self._text = _simplify(text)
        self._meanings = {**ABBREVIATIONS, **meanings}
        self._at = 0
        self._per = 1

    def read(self) -> Unit:
        factors = self._read_quotient(outermost=True)
        if self._at < len(self._text) or not factors:
            raise Unreadable(_OUT_OF_PLACE)
        if len(factors) > MAX_FACTORS or any(not 0 < abs(n) <= MAX_POWER for _, n in factors):
            raise Unreadable(
                f"A unit can have up to {MAX_FACTORS} parts, with powers from 1 to {MAX_POWER}."
            )
        return Unit(tuple(factors), self._per)

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self._text, self._at):
            self._at = match.end()
        return match

    def _read_quotient(self, *, outermost: bool = False) -> list[Factor]:
        is_reciprocal = self._take(r" ?(?:1|\(1\))? ?(?=/)")
        factors = [] if is_reciprocal else self._read_power()
        while not is_reciprocal and self._another_follows():
            factors += self._read_power()
        while self._take(" ?/ ?"):
            if outermost and (many := self._take(_PER_MANY)):
                self._per *= int(re.sub(r"\D", "", many[1]))
            factors += [(unit, -power) for unit, power in self._read_power()]
            if self._another_follows():
                raise Ambiguous(
                    "It isn't clear how much of that unit is below the line. Add brackets, as in "
                    "J/(kg K)."
                )
        return factors

    def _another_follows(self) -> bool:
        if self._take(r" ?(?=[\d.,])"):
            raise Ambiguous("Give one number and then one unit, as in 1.5 h.")
        return bool(self._take(r" ?\* ?| ?(?=[^ /)])"))

    def _read_power(self) -> list[Factor]:
        if self._take(r" ?\( ?"):
            before, raised = [], self._read_quotient()
            if not self._take(r" ?\)"):
                raise Unreadable(_OUT_OF_PLACE)
        elif word := self._take(_WORD):
            # In ms^-1 and kgm^2, the power belongs to the last unit alone.
            *before, last = self._look_up(word[0])
            raised = [last]
        else:
            raise Unreadable(_OUT_OF_PLACE)
        match = self._take(_POWER)
        power = int(match[2] or match[3]) if match else 1
        return before + [(unit, own * power) for unit, own in raised]

    def _look_up(self, word: str) -> tuple[Factor, ...]:
        if word in self._meanings:
            return read_unit(self._meanings[word]).factors
        if unit := find_unit(word):
            return ((unit, 1),)
        advice = "Write it like km/h or m/s^2, with a space between two units."
        if others := list_other_cases(word):
            advice = f"Capitals matter: did you mean {' or '.join(others)}?"
        raise Unreadable(f"“{word[:20]}” isn't a unit that is known here. {advice}")
