"""Converts between units, exactly."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from threading import Lock
from typing import Any

from quizzes.grading.typed.errors import Ambiguous
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.unit_names import COUNTED
from quizzes.grading.typed.units import Unit, list_look_alikes, list_meanings, read_unit

_DAY = 86_400
# pint's year has 365¼ days. People who convert by hand also use these, in seconds.
_CALENDARS: list[dict[str, Fraction]] = [
    {},
    {"year": Fraction(365 * _DAY), "month": Fraction(365 * _DAY, 12)},
    {"year": Fraction(364 * _DAY), "month": Fraction(364 * _DAY, 12)},
    {"year": Fraction(360 * _DAY), "month": Fraction(30 * _DAY)},
]
_TEMPERATURES = ("kelvin", "degree_Celsius", "degree_Fahrenheit")
# Degrees become radians through a π of 50 digits, and an irrational key has 40.
_NOISE = Fraction(1, 10**30)

# pint fills its caches as it goes, with no lock of its own.
_USING_PINT = Lock()


@dataclass(frozen=True)
class Conversion:
    """Takes a value in the learner's unit to the author's."""

    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    def apply(self, value: Fraction) -> Fraction:
        return value * self.factor + self.offset

    def undo(self, value: Fraction) -> Fraction:
        return (value - self.offset) / self.factor


@dataclass(frozen=True, kw_only=True)
class Converted(Reading):
    """A reading whose `value` is in the author's unit. Its figures are those that were typed."""

    typed: Reading
    unit: Unit
    conversion: Conversion

    @classmethod
    def of(cls, typed: Reading, unit: Unit, conversion: Conversion) -> "Converted":
        return cls(
            conversion.apply(typed.value),
            *(typed.written, typed.trails_off, typed.exact, typed.from_decimals, typed.working),
            typed=typed,
            unit=unit,
            conversion=conversion,
        )

    @property
    def read_as(self) -> str:
        return self.unit.write_after(self.typed.read_as)


def to_typed_unit(reading: Reading, value: Fraction) -> tuple[Reading, Fraction]:
    """Return a reading as it was typed, and a value in that unit, so that figures can be judged."""
    if not isinstance(reading, Converted):
        return reading, value
    typed, value = reading.typed, reading.conversion.undo(value)
    return typed, typed.value if abs(typed.value - value) <= abs(value) * _NOISE else value


def find_conversions(typed: str, wanted: str) -> tuple[Unit, list[Conversion]]:
    """Return the unit that was meant, and each accepted way to convert it, the standard one first.

    There is none if it measures something else. Raises Ambiguous if that may be a slip of spelling.
    """
    target = read_unit(wanted)
    meanings = list_meanings(typed)
    # Most learners answer in the author's unit, and then pint is never loaded.
    if _list_powers(meanings[0]) == _list_powers(target):
        return meanings[0], [Conversion()]
    for unit in meanings:
        if _is_convertible(unit, target):
            conversions = (_convert(unit, target, calendar) for calendar in _CALENDARS)
            return unit, list(dict.fromkeys(conversions))
    for word, other, unit in list_look_alikes(typed):
        if _is_convertible(unit, target):
            raise Ambiguous(f"{word} is another unit than {other}. If you mean {other}, type that.")
    if _find_kind(meanings[0], without="radian") == _find_kind(target, without="radian"):
        raise Ambiguous("It isn't clear whether that counts radians or turns. Use rad or rev.")
    return meanings[0], []


def _list_powers(unit: Unit) -> tuple[Counter[tuple[str, Fraction, int]], int]:
    return Counter((named.name, named.multiple, n) for named, n in unit.factors), unit.per


def _is_convertible(unit: Unit, target: Unit) -> bool:
    given, wanted = _find_kind(unit), _find_kind(target)
    named = {factor.name for factor, _ in unit.factors}
    return given == {
        base: power for base, power in wanted.items() if base in named or base not in COUNTED
    }


def _find_kind(unit: Unit, without: str = "") -> dict[str, Fraction]:
    """Return the power of each base unit. Unlike dimensions, these tell a bit from a radian."""
    powers: dict[str, Fraction] = {}
    for named, power in unit.factors:
        bases = {named.name: Fraction(1)} if named.is_own_kind else _look_up(named.name).bases
        for base, own in bases.items():
            powers[base] = powers.get(base, Fraction(0)) + own * power
    return {base: power for base, power in powers.items() if power and base != without}


def _convert(unit: Unit, target: Unit, calendar: Mapping[str, Fraction]) -> Conversion:
    size = _find_size(target, calendar)
    factor = _find_size(unit, calendar) / size
    if not (_is_temperature(unit) and _is_temperature(target)):
        return Conversion(factor)
    given, wanted = (_look_up(each.factors[0][0].name).zero for each in (unit, target))
    return Conversion(factor, (given - wanted) / size)


def _is_temperature(unit: Unit) -> bool:
    """Within a longer unit, such as °C/min, a degree is a difference."""
    (named, power), *others = unit.factors
    return named.name in _TEMPERATURES and power == 1 and not others


def _find_size(unit: Unit, calendar: Mapping[str, Fraction]) -> Fraction:
    size = Fraction(1, unit.per)
    for named, power in unit.factors:
        own = 1 if named.is_own_kind else calendar.get(named.name) or _look_up(named.name).size
        size *= (named.multiple * own) ** power
    return size


@dataclass(frozen=True)
class _Definition:
    size: Fraction
    bases: Mapping[str, Fraction]
    # Where a scale of temperature starts, in kelvins.
    zero: Fraction


@cache
def _look_up(name: str) -> _Definition:
    with _USING_PINT:
        registry = _load_pint()
        zero, one = (registry.Quantity(Fraction(n), name).to_root_units() for n in (0, 1))
        # pint counts a becquerel's decays in a base unit of their own.
        bases = {base: Fraction(power) for base, power in one.unit_items() if base != "count"}
    return _Definition(Fraction(one.magnitude - zero.magnitude), bases, Fraction(zero.magnitude))


@cache
def _load_pint() -> Any:
    """It takes 15 MB and half a second, which a process that never converts is spared."""
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
