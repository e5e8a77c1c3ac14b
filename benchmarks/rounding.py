"""How often careful working is marked wrong, and how often a wrong slope is excused.

Run it as `python -m benchmarks.rounding [SETS] [--seed N] [--reach LEARNERS]`.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

from benchmarks.careful_learners import DATA, Learner, Points, draw_points
from quizzes.grading.kinds.least_squares import LeastSquaresKind
from quizzes.grading.results import AskAgain, Verdict

_AT = 7
_ASKS = [
    *[("slope", "intercept", "mse")] * 3,
    *[("slope",)] * 3,
    *[(part,) for part in ("intercept", "prediction", "mse", "r_squared")],
]


@dataclass
class Tally:
    # The data and the response of each careful learner who lost a mark.
    marked_wrong: list[object] = field(default_factory=list)
    unusual_marked_wrong: list[object] = field(default_factory=list)
    excused: int = 0
    # The excused slopes that one of the learners here was then seen to reach.
    reached: int = 0


def measure(data: str, sets: int, seed: int = 1, *, learners_tried: int = 0) -> Tally:
    """On each set, mark two careful learners, and one slope that is 10% off to four figures."""
    rng, tally = random.Random(seed), Tally()
    for _ in range(sets):
        points, ask = draw_points(data, rng), rng.choice(_ASKS)
        columns = {name: list(map(str, values)) for name, values in zip("xy", points, strict=True)}
        question = _pose(columns, ask)
        for draw, lost in (
            (Learner.draw, tally.marked_wrong),
            (Learner.draw_unusual, tally.unusual_marked_wrong),
        ):
            typed = _solve(points, partial(draw, rng))
            response = {part: typed[part] for part in ask}
            if _loses_a_mark(question, response):
                lost.append((columns, response))
        question = _pose(columns, ["slope"])
        top, bottom = question.problem.coefficients[1].as_integer_ratio()
        off = Context(prec=4).divide(top * Decimal(rng.choice(["0.9", "1.1"])), bottom)
        if not _loses_a_mark(question, {"slope": str(off)}):
            tally.excused += 1
            tally.reached += _is_reached(points, off, learners_tried)
    return tally


def _solve(points: Points, draw: Callable[[], Learner]) -> dict[str, str]:
    while True:
        # Rounding may leave a learner with no variance, and so with no answer.
        with suppress(ArithmeticError):
            return draw().solve(points, _AT)


def _is_reached(points: Points, slope: Decimal, learners: int) -> bool:
    """Say whether any of the simulated learners who keep four figures gets exactly this slope."""
    draw = partial(Learner, random.Random(0), 4, True, ROUND_HALF_UP, 0.5)
    return any(Decimal(_solve(points, draw)["slope"]) == slope for _ in range(learners))


def _pose(columns: dict[str, list[str]], ask: Sequence[str]) -> LeastSquaresKind:
    return LeastSquaresKind.model_validate({"data": columns, "ask": ask, "at": _AT})


def _loses_a_mark(question: LeastSquaresKind, response: dict[str, str]) -> bool:
    try:
        parts = question.mark(response).parts
    except AskAgain:
        return False
    return any(part.verdict is Verdict.WRONG for part in parts.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="?", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reach", type=int, default=0, help="learners tried on each excused slope")
    options = parser.parse_args()
    print("| Data | Learners wrong | Unusual ones wrong | Slopes 10% off excused | Seen reached |")
    print("|---|--:|--:|--:|--:|")
    for data in DATA:
        sets = options.sets
        tally = measure(data, sets, options.seed, learners_tried=options.reach)
        lost = f"{len(tally.marked_wrong)} of {sets:,} | {len(tally.unusual_marked_wrong)}"
        reached = f"{tally.reached / sets:.1%}" if options.reach else "not tried"
        print(f"| {data} | {lost} | {tally.excused / sets:.1%} | {reached} |", flush=True)


if __name__ == "__main__":
    main()
