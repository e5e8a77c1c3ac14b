"""The values at which formulas are compared, and the ranges that those lie in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from flint import fmpq

from quizzes.grading.equivalence.work import Work
from quizzes.grading.typed.errors import NoValue
from quizzes.grading.typed.evaluation import Compiled
from quizzes.grading.typed.reals import Real

# A formula's value at a sample, or why it has none.
Outcome = Real | NoValue

# A large prime denominator keeps samples off the round numbers at which factors cancel.
_PRIME = 99_991
_COST_OF_RUN = 4


def draw_between(random: Random, low: fmpq, high: fmpq) -> fmpq:
    return low + (high - low) * fmpq(1 + int(random.random() * (_PRIME - 1)), _PRIME)


@dataclass(frozen=True)
class Span:
    """The values that one variable takes."""

    low: fmpq | None = None
    high: fmpq | None = None
    whole: bool = False

    def holds(self, value: fmpq) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def fit(self, value: fmpq, random: Random) -> fmpq:
        """Return the value if it is in range, else one that far from an end, else any."""
        value = fmpq((value + fmpq(1, 2)).floor()) if self.whole else value
        inward = [end + sign * abs(value) for end, sign in self._ends]
        for candidate in (value, *(inward if value > 0 else inward[::-1])):
            if self.holds(candidate):
                return candidate
        assert self.low is not None
        assert self.high is not None
        if self.whole:
            return fmpq(draw_between(random, self.low, self.high + 1).floor())
        return draw_between(random, self.low, self.high)

    def as_count(self) -> "Span":
        """Return the whole numbers in the range, from 0 if it has no lower end."""
        high = None if self.high is None else fmpq(self.high.floor())
        low = None if self.low is None else fmpq(self.low.ceil())
        if low is None and (high is None or high > 0):
            low = fmpq(0)
        is_empty = low is not None and high is not None and low > high
        return self if is_empty else Span(low, high, whole=True)

    @property
    def _ends(self) -> list[tuple[fmpq, int]]:
        return [(end, sign) for end, sign in ((self.low, 1), (self.high, -1)) if end is not None]


@dataclass(frozen=True)
class Sample:
    variables: Mapping[str, fmpq]
    # The data points that sums run over.
    points: tuple[Mapping[str, fmpq], ...] = ()

    def list_values(self, name: str) -> list[fmpq]:
        if name in self.variables:
            return [self.variables[name]]
        return [point[name] for point in self.points]

    def change(self, name: str, new: Callable[[fmpq], fmpq]) -> "Sample":
        """Return the sample with each value of one variable replaced."""
        if name in self.variables:
            return Sample({**self.variables, name: new(self.variables[name])}, self.points)
        points = tuple({**point, name: new(point[name])} for point in self.points)
        return Sample(self.variables, points)

    def fix(self, name: str, value: fmpq) -> "Sample":
        return self.change(name, lambda _: value)

    def find_value(self, formula: Compiled, work: Work) -> Real:
        work.spend(_COST_OF_RUN + formula.cost(len(self.points)))
        # A part taken from inside a sum is worked out at the first point.
        variables = {**self.variables, **self.points[0]} if self.points else self.variables
        return formula.run(variables, self.points)

    def work_out(self, formula: Compiled, work: Work) -> Outcome:
        try:
            return self.find_value(formula, work)
        except NoValue as error:
            # Outcomes are kept, and a traceback would keep every frame with them.
            return error.with_traceback(None)


@dataclass(frozen=True)
class Space:
    """A question's variables."""

    spans: Mapping[str, Span]
    # Those that each data point has. If there are any, n is the number of points.
    point_names: tuple[str, ...] = ()

    def draw(self, random: Random, pick: Callable[[], fmpq]) -> Sample:
        """Return a sample of picked values, each moved into its variable's range."""
        variables = {
            name: span.fit(pick(), random)
            for name, span in self.spans.items()
            if name not in self.point_names
        }
        if not self.point_names:
            return Sample(variables)
        size = 3 + int(random.random() * 5)
        points = tuple(
            {name: self.spans[name].fit(pick(), random) for name in self.point_names}
            for _ in range(size)
        )
        return Sample({**variables, "n": fmpq(size)}, points)
