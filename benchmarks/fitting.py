"""Exact fits beside numpy.linalg.lstsq, in digits and in time: python -m benchmarks.fitting"""

import json
import math
import os
import random
import time
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np

from quizzes.grading.regression.fit import Design, Model

ROUNDS = 15


def count_digits(found: Iterable[Fraction], certified: list[str]) -> float:
    """Return the leading digits that the worst coefficient has right. NIST certifies 15."""
    worst = max(abs(a / Fraction(b) - 1) for a, b in zip(found, certified, strict=True))
    return max(0.0, min(15.0, -math.log10(worst))) if worst else 15.0


def compare_digits(folder: Path) -> None:
    print("| NIST set | Slopewise | lstsq |\n|---|--:|--:|")
    for path in sorted(folder.glob("nist_*.json")):
        data = json.loads(path.read_text())
        model, certified = Model(data["model"]), data["certified"]["coefficients"]
        rows = [row if isinstance(row, list) else [row] for row in data["x"]]
        features = [list(map(Decimal, column)) for column in zip(*rows, strict=True)]
        fit = Design(features, list(map(Decimal, data["y"])), model, data["degree"]).solve()
        x = np.array(rows, float)
        matrix = np.hstack([x[:, :1] ** 0, *(x**power for power in range(1, data["degree"] + 1))])
        theirs = np.linalg.lstsq(matrix[:, -len(certified) :], np.array(data["y"], float))[0]
        ours = count_digits(fit.coefficients[-len(certified) :], certified)
        floats = count_digits(map(Fraction, theirs), certified)
        print(f"| {data['name']} | {ours:.1f} | {floats:.1f} |")


def compare_times() -> None:
    print("\n| Points | Slopewise, µs | lstsq, µs | Ratio |\n|--:|--:|--:|--:|")
    source = random.Random(0)
    for size in (4, 10, 100, 1000, 10_000):
        x, y = ([Fraction(source.randrange(10_000), 100) for _ in range(size)] for _ in "xy")
        ours, theirs = _time_both(x, y)
        print(f"| {size:,} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.1f} |")


def _time_both(x: list[Fraction], y: list[Fraction]) -> tuple[float, float]:
    """Time both from plain lists, and return the best of several interleaved rounds."""
    x_floats, y_floats = list(map(float, x)), list(map(float, y))
    repeats = max(1, 2000 // len(x))

    def measure(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - started) / repeats * 1e6

    def by_numpy() -> object:
        return np.linalg.lstsq(np.column_stack([np.ones(len(x)), x_floats]), y_floats)

    rounds = [(measure(lambda: Design([x], y).solve()), measure(by_numpy)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return ours, theirs


if __name__ == "__main__":
    compare_digits(Path(os.environ["REFERENCE_DATA"]) / "regression")
    compare_times()
