"""Converts between units, exactly."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from threading import Lock
from typing import Any

from quizzes.grading.typed.errors import Ambiguous
from quizzes.grading.typed.numbers import Reading
from quizzes.grading.typed.unit_names import COUNTED
from quizzes.grading.typed.units import Unit, list_look_alikes, list_meanings, read_unit

_DAY = Fraction(86_400)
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
            calendars = _list_calendars(unit, target)
            conversions = (_convert(unit, target, calendar) for calendar in calendars)
            return unit, list(dict.fromkeys(conversions))
    for word, other, unit in list_look_alikes(typed):
        if _is_convertible(unit, target):
            raise Ambiguous(f"{word} is another unit than {other}. If you mean {other}, type that.")
    _refuse_near_miss(meanings[0], target)
    return meanings[0], []


def _list_powers(unit: Unit) -> tuple[Counter[tuple[str, Fraction, int]], int]:
    return Counter((named.name, named.multiple, n) for named, n in unit.factors), unit.per


def _refuse_near_miss(unit: Unit, target: Unit) -> None:
    """Raise Ambiguous if two units differ only in a counted thing or an angle that one names."""
    given, wanted = _find_kind(unit), _find_kind(target)
    if _drop(given, COUNTED) == _drop(wanted, COUNTED):
        raise Ambiguous("Name what is counted, in the question's own words.")
    if _drop(given, ["radian"]) == _drop(wanted, ["radian"]) != {}:
        advice = "Put rad or rev in the unit" if "radian" in wanted else "Leave the angle out"
        raise Ambiguous(f"That could count radians or turns. {advice}.")


def _is_convertible(unit: Unit, target: Unit) -> bool:
    """Say whether the units convert. Either may omit what a rate counts: 72/min is 72 beats/min."""
    given, wanted = _find_kind(unit), _find_kind(target)
    if given == wanted:
        return True
    return any(
        short and short == _drop(long, COUNTED.keys() - short.keys())
        for short, long in ((given, wanted), (wanted, given))
    )


def _drop(kind: Mapping[str, Fraction], bases: Collection[str]) -> dict[str, Fraction]:
    return {base: power for base, power in kind.items() if base not in bases}


def _list_calendars(unit: Unit, target: Unit) -> Iterator[dict[str, Fraction]]:
    """Yield lengths in seconds. pint's year has 365¼ days, but people also convert by others."""
    names = {named.name for named, _ in (*unit.factors, *target.factors)}
    yield {}
    yield {"year": 365 * _DAY, "month": 365 * _DAY / 12}
    if "week" in names:
        yield {"year": 52 * 7 * _DAY, "month": 52 * 7 * _DAY / 12}
    if "year" not in names:
        yield {"month": 30 * _DAY}


def _find_kind(unit: Unit) -> dict[str, Fraction]:
    """Return the power of each base unit. Unlike dimensions, these tell a bit from a radian."""
    powers: dict[str, Fraction] = {}
    for named, power in unit.factors:
        bases = {named.name: Fraction(1)} if named.is_own_kind else _look_up(named.name).bases
        for base, own in bases.items():
            powers[base] = powers.get(base, Fraction(0)) + own * power
    return {base: power for base, power in powers.items() if power}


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
    """Load pint on first use, since it takes 15 MB and half a second."""
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
