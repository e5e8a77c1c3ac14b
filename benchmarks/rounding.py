"""How often careful working is marked wrong, and how often a wrong slope is excused.

Run it as `python -m benchmarks.rounding [SETS]`.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal

from benchmarks.careful_learners import DATA, Learner, draw_points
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
    excused: int = 0


def measure(data: str, sets: int, seed: int = 1) -> Tally:
    """On each set, mark one careful learner, and one slope that is 10% off to four figures."""
    rng, tally = random.Random(seed), Tally()
    for _ in range(sets):
        points, ask = draw_points(data, rng), rng.choice(_ASKS)
        columns = {name: list(map(str, values)) for name, values in zip("xy", points, strict=True)}
        while True:
            try:
                typed = Learner.draw(rng).solve(points, _AT)
                break
            except ArithmeticError:
                continue  # Rounding left this learner with no variance, and so with no answer.
        response = {part: typed[part] for part in ask}
        if _loses_a_mark(_pose(columns, ask), response):
            tally.marked_wrong.append((columns, response))
        question = _pose(columns, ["slope"])
        top, bottom = question.problem.coefficients[1].as_integer_ratio()
        off = Context(prec=4).divide(top * Decimal(rng.choice(["0.9", "1.1"])), bottom)
        tally.excused += not _loses_a_mark(question, {"slope": str(off)})
    return tally


def _pose(columns: dict[str, list[str]], ask: Sequence[str]) -> LeastSquaresKind:
    return LeastSquaresKind.model_validate({"data": columns, "ask": ask, "at": _AT})


def _loses_a_mark(question: LeastSquaresKind, response: dict[str, str]) -> bool:
    try:
        parts = question.mark(response).parts
    except AskAgain:
        return False
    return any(part.verdict is Verdict.WRONG for part in parts.values())


def main() -> None:
    sets = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    print("| Data | Careful learners marked wrong | Slopes 10% off excused |\n|---|--:|--:|")
    for data in DATA:
        tally = measure(data, sets)
        print(f"| {data} | {len(tally.marked_wrong)} of {sets:,} | {tally.excused / sets:.1%} |")


if __name__ == "__main__":
    main()
