"""Counts the clashes on a draw: the slips whose values could pass for a key."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from quizzes.grading.precision import FEWEST_FIGURES, Precision
from quizzes.grading.slips.changes import OCCASIONAL
from quizzes.grading.slips.estimating import (
    Estimator,
    Floats,
    find_estimator,
    has_shape_of,
    is_same,
    to_floats,
)
from quizzes.grading.slips.finder import SlipFinder
from quizzes.grading.steps.evaluation import Effort
from quizzes.grading.steps.plan import Draw, Plan

_MOST_SLIPS_COMPARED = 12
# A slip that clashes on this many draws from the start is taken to clash on all.
_DRAWS_TO_GIVE_UP = 15
_WEIGHT_OF_A_FORESEEN_SLIP = 3


@dataclass(frozen=True, eq=False)
class _Comparison:
    # The step with its slip, then each step from there to the one that is compared with its key.
    route: tuple[tuple[str, Estimator], ...]
    precision: Precision
    weight: int = 1


def make_clash_counter(finder: SlipFinder, asked: Mapping[str, Precision]) -> Callable[[Draw], int]:
    """`finder` may be that of any variant. Use the result for one pool of draws only."""
    comparisons = [*_compare_foreseen(finder, asked), *_compare_usual(finder, asked)]
    plan = finder.draw.plan
    used = {name for item in comparisons for _, way in item.route for name in way.names}
    used.update(step for item in comparisons for step, _ in item.route)
    used.update(*[plan.sources[name] for name in used])
    names = [name for name in plan.names if name in used]
    clashes: Counter[_Comparison] = Counter()
    draws = 0

    def count_clashes(draw: Draw) -> int:
        nonlocal draws, comparisons
        effort = Effort(quick=True)
        with np.errstate(all="ignore"):
            right = _estimate(names, draw, plan) if comparisons else None
            clashing = [item for item in comparisons if right and _clashes(item, right, effort)]
        draws += 1
        if draws <= _DRAWS_TO_GIVE_UP:
            clashes.update(clashing)
        if draws == _DRAWS_TO_GIVE_UP:
            comparisons = [item for item in comparisons if clashes[item] < draws]
        return sum(item.weight for item in clashing)

    return count_clashes


def _estimate(names: Sequence[str], draw: Draw, plan: Plan) -> dict[str, Floats] | None:
    """The plan may have a step that the draw's lacks, such as a `number` question's answer."""
    values: dict[str, Floats] = {}
    for name in names:
        if name in draw.plan.sources:
            values[name] = to_floats(draw.estimate(name))
        else:
            values[name] = find_estimator(plan.steps[name]).estimate(values, Effort(quick=True))
            if values[name] is None:
                return None
    return values


def _compare_foreseen(finder: SlipFinder, asked: Mapping[str, Precision]) -> list[_Comparison]:
    """Compare the author's own mistakes, carrying each through to every asked step."""
    plan, comparisons = finder.draw.plan, []
    for name, precision in asked.items():
        worked = finder.list_worked(name)
        for mistake in finder.mistakes:
            if mistake.step in worked:
                later = [step for step in worked if mistake.step in plan.sources[step]]
                ways = {mistake.step: mistake.read(plan)} | {
                    step: plan.steps[step] for step in later
                }
                route = tuple((step, find_estimator(way)) for step, way in ways.items())
                comparisons.append(_Comparison(route, precision, _WEIGHT_OF_A_FORESEEN_SLIP))
    return comparisons


def _compare_usual(finder: SlipFinder, asked: Mapping[str, Precision]) -> list[_Comparison]:
    """Compare each generated slip in its own step only, since carrying it on would be slow."""
    precisions = {
        step: asked.get(step, precision)
        for name, precision in asked.items()
        for step in finder.list_worked(name)
    }
    slips = [
        (slip.rarity + (step not in asked), step, slip)
        for step, its_slips in finder.list_slips(list(precisions)).items()
        for slip in its_slips
        if slip.rarity < OCCASIONAL and not finder.is_off(step, slip)
    ]
    comparisons = (
        _Comparison(((step, slip.estimator),), precisions[step])
        for _, step, slip in sorted(slips, key=lambda item: item[0])
        if slip.estimator.is_fast
    )
    return list(islice(comparisons, _MOST_SLIPS_COMPARED))


def _clashes(comparison: _Comparison, right: Mapping[str, Floats], effort: Effort) -> bool:
    scope, value, changed = right, None, None
    for step, estimator in comparison.route:
        if changed:
            scope = {**scope, changed: value}
        value, changed = estimator.estimate(scope, effort), step
        if not has_shape_of(value, right[step]):
            return False
    return _would_pass(value, right[step], comparison.precision)


def _would_pass(value: Floats, key: Floats, precision: Precision) -> bool:
    """Say whether the value would earn the mark, rounded as far as the question allows."""
    if isinstance(key, np.ndarray):
        return all(_would_pass(*pair, precision) for pair in zip(value.flat, key.flat, strict=True))
    gap = abs(value - key)
    if (tolerance := precision.tolerance) is not None:
        size = float(Fraction(tolerance.removesuffix("%")))
        return bool(gap <= (size * abs(key) / 100 if tolerance.endswith("%") else size))
    if gap > abs(key) / 10 or precision.figures == "exact":
        return is_same(value, key)
    layout = f".{(precision.figures or FEWEST_FIGURES) - 1}e"
    return format(value, layout) == format(key, layout)
