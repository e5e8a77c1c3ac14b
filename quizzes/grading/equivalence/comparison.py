"""Compares a formula with a key, by their values at the same samples."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from flint import arb, fmpq

from quizzes.grading.equivalence.holes import find_hole
from quizzes.grading.equivalence.landmarks import is_rational
from quizzes.grading.equivalence.near_copies import differ_in_one_part
from quizzes.grading.equivalence.samples import Sample, Space
from quizzes.grading.equivalence.sampling import Sampler, Trial
from quizzes.grading.equivalence.work import OutOfWork, Work
from quizzes.grading.figures import to_decimal, write_short
from quizzes.grading.typed.errors import Imprecise, NoValue, Pole, Undefined
from quizzes.grading.typed.evaluation import Compiled, may_be_rounded
from quizzes.grading.typed.expressions import Expression, Operation, list_names, walk
from quizzes.grading.typed.functions import FUNCTIONS
from quizzes.grading.typed.reals import Real, magnitude, may_be_zero, to_exact, to_fraction

# The work of choosing a key's samples, which is done once, and of adding an answer's own.
KEY_WORK = 16_000
ANSWER_SAMPLING_WORK = 8_000

_FEWEST_AGREEMENTS = 4
_RATIONAL_TRIALS = 12
# An agreement counts only if it is to 30 digits or, where the key is zero, to 90 decimal places.
_RELATIVE_PRECISION = arb(10) ** -30
_PRECISION_AT_ZERO = arb(10) ** -90


class Relation(Enum):
    # It has the key's value at every sample where the key has one.
    EQUAL = auto()
    # It agrees where it has a value, but has none on a stretch where the key has.
    NARROWER = auto()
    DIFFERENT = auto()


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    # For NARROWER, a place where the formula has no value, such as "x = -2".
    gap: str = ""


@dataclass
class _Tally:
    """What a run over some trials has shown."""

    differs: bool = False
    # The samples at which the values agree to enough digits.
    agreements: list[Sample] = field(default_factory=list)
    exact_agreements: int = 0
    has_value: bool = False
    gap: tuple[Sample, Undefined] | None = None
    failure: NoValue | None = None


class Key:
    """A formula with its samples and its values there."""

    def __init__(self, expression: Expression, space: Space) -> None:
        self.formula = Compiled(expression)
        self._space = _with_whole_variables(space, _list_counts(expression))
        self._is_rational = is_rational(expression)
        self.trials = self._choose_trials()
        if not self.is_usable:
            # A negative base has powers only at whole exponents.
            self._space = _with_whole_variables(self._space, _list_exponents(expression))
            self.trials = self._choose_trials()
        self._valued = [trial for trial in self.trials if trial.has_value]

    @property
    def is_usable(self) -> bool:
        return any(trial.has_value for trial in self.trials)

    def compare(self, formula: Compiled, work: Work) -> Comparison:
        """Raises OutOfWork, or NoValue if the formula has no value that is good enough to judge."""
        if formula.expression == self.formula.expression:
            return Comparison(Relation.EQUAL)
        tally = _Tally()
        has_whole = any(span.whole for span in self._space.spans.values())
        if self._is_rational and is_rational(formula.expression) and not has_whole:
            self._run(formula, self._valued[:_RATIONAL_TRIALS], tally, work)
        if tally.exact_agreements < _RATIONAL_TRIALS and not tally.differs:
            self._run(formula, self._valued, tally, work)
            if not tally.differs:
                self._run(formula, self._add_trials(formula, work), tally, work)
        if not tally.has_value:
            self._run(formula, [trial for trial in self.trials if not trial.has_value], tally, work)
        if not tally.has_value:
            raise tally.failure or Imprecise()
        if tally.differs or (tally.gap and not tally.agreements):
            return Comparison(Relation.DIFFERENT)
        both = (formula.expression, self.formula.expression)
        if differ_in_one_part(*both, tally.agreements[:_FEWEST_AGREEMENTS], work):
            return Comparison(Relation.DIFFERENT)
        if tally.gap:
            return Comparison(Relation.NARROWER, self._describe_gap(formula, *tally.gap, work))
        if len(tally.agreements) < min(_FEWEST_AGREEMENTS, len(self._valued)):
            raise Imprecise
        return Comparison(Relation.EQUAL)

    def describe_hole(self, formula: Compiled, work: Work) -> str:
        """Name a single place where the formula divides by zero and the key doesn't, if any."""
        if formula.expression == self.formula.expression:
            return ""
        share = Work(min(ANSWER_SAMPLING_WORK, work.allowed - work.spent))
        # Short values for the other variables make the place easy to check by hand.
        start = self._valued[0].sample
        short = _shorten(start, list(self._space.spans), 2)
        if self._holds(short) and not isinstance(short.work_out(self.formula, work), NoValue):
            start = short
        hole = find_hole(formula.expression, self.formula, self._space, start, share)
        return _write_place(hole.sample, hole.names, 6) if hole else ""

    def agree(self, first: Compiled, second: Compiled, work: Work) -> bool:
        """Say whether two other formulas are equal wherever both have a value."""
        if first.expression == second.expression:
            return True
        tally = _Tally()
        rational = is_rational(first.expression) and is_rational(second.expression)
        samples = [trial.sample for trial in self.trials[: _RATIONAL_TRIALS if rational else None]]
        trials = (Trial(sample, sample.work_out(first, work)) for sample in samples)
        self._run(second, (trial for trial in trials if trial.has_value), tally, work)
        return not tally.differs and len(tally.agreements) >= _FEWEST_AGREEMENTS

    def is_rounded_in(self, expression: Expression, work: Work) -> bool:
        """Say whether the rounding of a formula's decimals could be all that makes it differ."""
        if not any(map(may_be_rounded, walk(expression))):
            return False
        explained = 0
        with suppress(NoValue, OutOfWork):
            widened = Compiled(expression, rounded=True)
            for trial in self._valued:
                outcome = trial.sample.work_out(widened, work)
                if not isinstance(outcome, NoValue) and not isinstance(trial.outcome, NoValue):
                    if not may_be_zero(outcome - trial.outcome):
                        return False
                    explained += 1
        return explained >= _FEWEST_AGREEMENTS

    def list_domain_differences(self, formula: Compiled, work: Work) -> list[tuple[Sample, bool]]:
        """Return the samples at which either the formula or the key is defined, but not both.

        Each comes with whether the formula is the defined one. Single points count here."""
        differences = []
        for trial in (*self.trials, *self._add_trials(formula, work, holes=True)):
            ours = trial.sample.work_out(formula, work)
            if trial.has_value and isinstance(ours, Undefined):
                differences.append((trial.sample, False))
            elif isinstance(trial.outcome, Undefined) and not isinstance(ours, NoValue):
                differences.append((trial.sample, True))
        return differences

    def _choose_trials(self) -> list[Trial]:
        # However costly the key, it gets enough work for a few samples of each sort.
        share = max(KEY_WORK // 2, 12 * self.formula.cost(7))
        broad = Sampler(self.formula, self._space, Work(share))
        broad.cover_scales()
        broad.top_up()
        close = Sampler(self.formula, self._space, Work(share), seed=1)
        close.cover_landmarks(self.formula, broad.find_start())
        close.cover_constants(self.formula.constants)
        return broad.trials + close.trials

    def _add_trials(self, formula: Compiled, work: Work, *, holes: bool = False) -> list[Trial]:
        """Return trials around the constants and landmarks of another formula."""
        share = Work(min(ANSWER_SAMPLING_WORK, (work.allowed - work.spent) // 3))
        sampler = Sampler(self.formula, self._space, share, seed=2)
        start = self._valued[0].sample
        if holes:
            sampler.cover_holes(formula, start)
            sampler.cover_holes(self.formula, start)
        sampler.cover_landmarks(formula, start)
        sampler.cover_constants(formula.constants)
        work.spend(share.spent)
        return sampler.trials

    def _run(self, formula: Compiled, trials: Iterable[Trial], tally: _Tally, work: Work) -> None:
        """Add to the tally, up to the first difference."""
        for trial in trials:
            if tally.has_value and not trial.has_value:
                continue
            outcome = trial.sample.work_out(formula, work)
            if isinstance(outcome, NoValue):
                tally.failure = tally.failure or outcome
                if trial.has_value and isinstance(outcome, Undefined) and self._is_gap(outcome):
                    tally.gap = tally.gap or (trial.sample, outcome)
                continue
            tally.has_value = True
            if isinstance(trial.outcome, NoValue):
                continue
            difference = outcome - trial.outcome
            if not may_be_zero(difference):
                tally.differs = True
                return
            tally.exact_agreements += isinstance(difference, fmpq)
            if _is_precise(difference, trial.outcome):
                tally.agreements.append(trial.sample)

    def _is_gap(self, failure: Undefined) -> bool:
        """A pole at a whole number, as n(n-1)! has at n = 0, is a single point and not a gap."""
        spans = self._space.spans
        at_whole = any(name in spans and spans[name].whole for name in failure.names)
        return not (isinstance(failure, Pole) and at_whole)

    def _describe_gap(self, formula: Compiled, sample: Sample, why: Undefined, work: Work) -> str:
        """Name the sample, in as few figures as still show the gap."""
        spans = self._space.spans
        figures = 1
        with suppress(OutOfWork):
            while figures < 20:
                short = _shorten(sample, list(spans), figures)
                if (
                    self._holds(short)
                    and not isinstance(short.work_out(self.formula, work), NoValue)
                    and type(short.work_out(formula, work)) is type(why)
                ):
                    sample = short
                    break
                figures += 1 + figures // 3
        names = [name for name in spans if name in why.names] or list(sample.variables)
        return _write_place(sample, names, max(figures, 4))

    def _holds(self, sample: Sample) -> bool:
        spans = self._space.spans
        return all(spans[name].holds(at) for name in spans for at in sample.list_values(name))


def _is_precise(difference: Real, key: Real) -> bool:
    if isinstance(difference, fmpq):
        return True
    allowed = _PRECISION_AT_ZERO if may_be_zero(key) else _RELATIVE_PRECISION * magnitude(key)
    return difference.rad() < allowed


def _shorten(sample: Sample, names: Sequence[str], figures: int) -> Sample:
    for name in names:
        sample = sample.change(name, lambda at: to_exact(to_decimal(to_fraction(at), figures)))
    return sample


def _write_place(sample: Sample, names: Sequence[str], figures: int) -> str:
    return " and ".join(
        f"{name} = {_write_values(sample.list_values(name), figures)}" for name in names
    )


def _write_values(values: Sequence[fmpq], figures: int) -> str:
    written = ", ".join(write_short(to_fraction(value), figures) for value in values)
    return written if len(values) == 1 else f"({written})"


def _list_counts(key: Expression) -> set[str]:
    """Return the variables that the key shows to be whole: those of n!, C(n, k) and (-1)^n."""
    counts: list[Expression] = []
    for node in walk(key):
        match node:
            case Operation("^", (Operation("negate", (base,)), exponent)) if not list_names(base):
                counts.append(exponent)
            case Operation(name, operands) if name in FUNCTIONS:
                counts.extend(operands if FUNCTIONS[name].takes_whole_numbers else ())
    return {name for count in counts for name in list_names(count)}


def _list_exponents(key: Expression) -> set[str]:
    powers = (node for node in walk(key) if isinstance(node, Operation) and node.operator == "^")
    return {name for power in powers for name in list_names(power.operands[1])}


def _with_whole_variables(space: Space, names: set[str]) -> Space:
    spans = {name: span.as_count() if name in names else span for name, span in space.spans.items()}
    return replace(space, spans=spans)
