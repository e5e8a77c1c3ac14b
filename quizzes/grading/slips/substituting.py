"""Puts a draw's numbers into a step, with enough figures to lead to the value that is shown."""

from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from quizzes.grading.figures import FIGURES_SHOWN, leading_place, unit, write_rounded
from quizzes.grading.slips.formulas import find_formula, put_in_arguments
from quizzes.grading.slips.trees import SUM, call, is_call, join_chain, rewrite
from quizzes.grading.slips.working import to_tree
from quizzes.grading.steps.errors import StepFailed
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.functions import NUMBER_FUNCTIONS
from quizzes.grading.steps.language import is_condition
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.showing import write_number
from quizzes.grading.steps.values import Place, Value, list_entries, list_places, take_entry
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, walk

MOST_FIGURES = 20
_MOST_TERMS_WRITTEN = 10
# Past this, each term of a total is shown by its value and not by its working.
_MOST_PARTS_IN_A_TOTAL = 30
_MOST_ENTRIES_PUT_IN = 16
_MOST_GIVEN_READ = 30
_LOGARITHMS = ("log2", "log10")
# These read better as they are than by their formulas.
_NEVER_UNFOLDED = ("median", "solve", "relu")


@dataclass(frozen=True)
class Substitution:
    tree: Expression
    # The figures that rounded values in it have.
    figures: int
    is_exact: bool


def unfold(tree: Expression) -> Expression:
    """Write functions such as sd by their formulas, except those inside a total or another."""

    def write_out(node: Expression) -> Expression | None:
        if not isinstance(node, Operation) or node.operator in _NEVER_UNFOLDED:
            return None
        if formula := find_formula(node.operator):
            is_root_of_variance = node.operator in ("sd", "sample_sd")
            return put_in_arguments(
                unfold(formula) if is_root_of_variance else formula, node.operands
            )
        return node if node.operator == "sum" else None

    return rewrite(tree, write_out)


def substitute_numbers(tree: Expression, draw: Draw, shown: Expression) -> Substitution | None:
    """Return None if no rounding leads to the value that is `shown`, as at a jump of `floor`."""
    substituter = _Substituter(draw)
    for figures in range(FIGURES_SHOWN, MOST_FIGURES + 1):
        substituter.figures, substituter.is_exact = figures, True
        numbers = substituter.put_in(tree)
        if substituter.is_exact or _leads_to(numbers, shown, draw, is_condition(tree)):
            return Substitution(numbers, figures, substituter.is_exact)
    return None


def round_value(value: Value, figures: int) -> Expression:
    """Return it in decimals. A short one is left in full."""

    def write(number: Fraction) -> str:
        text = write_number(number, figures=figures)
        return write_rounded(number, figures) if "/" in text else text

    return to_tree(value, write)


def find_fractions(value: Value, draw: Draw) -> Expression | None:
    """Return the exact fractions, if they are short and the givens aren't decimals."""
    given = (entry for item in draw.given.values() for entry in list_entries(item))
    if any("." in write_number(entry, exact=True) for entry in islice(given, _MOST_GIVEN_READ)):
        return None
    tree = to_tree(value, write_number)
    return tree if is_in_full(tree, value) else None


def list_numbers(tree: Expression) -> list[Decimal | Fraction]:
    return [node.value for node in walk(tree) if isinstance(node, Number)]


def is_in_full(shown: Expression, value: Value) -> bool:
    return [Fraction(number) for number in list_numbers(shown)] == list_entries(value)


def _leads_to(numbers: Expression, shown: Expression, draw: Draw, exactly: bool) -> bool:
    try:
        results = list_entries(draw.evaluate(Calculation(numbers)))
    except StepFailed:
        return False
    return all(
        abs(result - Fraction(number)) <= (0 if exactly else _find_half_unit(number))
        for result, number in zip(results, list_numbers(shown), strict=True)
    )


def _find_half_unit(number: Decimal | Fraction) -> Fraction:
    place = (leading_place(Fraction(number)) if number else 0) - FIGURES_SHOWN + 1
    if isinstance(number, Decimal):
        place = min(place, int(number.as_tuple().exponent))
    return unit(place) / 2


@dataclass
class _Substituter:
    draw: Draw
    figures: int = FIGURES_SHOWN
    is_exact: bool = True
    _values: dict[Expression, Value | None] = field(default_factory=dict)

    def put_in(self, node: Expression, place: Place = ()) -> Expression:
        """With a `place`, return that entry of a list or matrix."""
        if isinstance(node, Number) or (isinstance(node, Name) and not node.is_variable):
            return node
        if isinstance(node, Operation):
            if node.operator in NUMBER_FUNCTIONS or node.operator in _LOGARITHMS:
                return call(node.operator, *(self.put_in(item, place) for item in node.operands))
            if node.operator == "sum" and not place:
                return self._write_terms(node) or self._write_value(node, place)
            if not place and not _is_replaced_by_value(node):
                return call(node.operator, *map(self.put_in, node.operands))
        return self._write_value(node, place)

    def _write_terms(self, total: Operation) -> Expression | None:
        terms = self._evaluate(total.operands[0])
        if terms is None or len(places := list(list_places(terms))) > _MOST_TERMS_WRITTEN:
            return None
        term = total.operands[0]
        is_short = len(list(walk(term))) * len(places) <= _MOST_PARTS_IN_A_TOTAL
        write = self.put_in if is_short else self._write_value
        return join_chain([(write(term, at), False) for at in places], SUM)

    def _write_value(self, node: Expression, place: Place) -> Expression:
        value = self._evaluate(node)
        if isinstance(value, tuple) and place:
            value = take_entry(value, place)
        if value is None or len(list_entries(value)) > _MOST_ENTRIES_PUT_IN:
            return node
        source = (
            node.operands[0] if isinstance(node, Operation) and is_call(node, "index") else node
        )
        is_given = isinstance(source, Name) and source.name in self.draw.given
        written = to_tree(value) if is_given else find_fractions(value, self.draw)
        written = written or round_value(value, self.figures)
        self.is_exact &= is_in_full(written, value)
        return written

    def _evaluate(self, node: Expression) -> Value | None:
        """A part that an `if` rules out may have no value."""
        if node not in self._values:
            self._values[node] = None
            with suppress(StepFailed):
                self._values[node] = self.draw.evaluate(Calculation(node))
        return self._values[node]


def _is_replaced_by_value(node: Operation) -> bool:
    is_formula = find_formula(node.operator) and node.operator not in _NEVER_UNFOLDED
    return bool(is_formula) or node.operator in ("length", "index")
