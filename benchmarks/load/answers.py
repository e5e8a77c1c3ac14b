"""What the load's learners send: three-part least-squares answers, right and wrong."""

import random
import uuid
from typing import Any

import numpy as np

from benchmarks.load.rig import Rig

SHARE_RIGHT = 0.7


class Answers:
    def __init__(self, rig: Rig) -> None:
        lessons = rig.site.call("courses/B/bundle/").json()["lessons"]
        self.questions = [
            question
            for lesson in lessons
            for question in lesson["questions"]
            if question["kind"] == "least_squares"
        ]
        self._keys = [_solve(question["data"]) for question in self.questions]
        self._rng = random.Random(1)

    def write(self, place: int) -> dict[str, Any]:
        """A right answer has 4 to 7 figures. A wrong one has one part out by a random factor."""
        place %= len(self.questions)
        question, values, rng = self.questions[place], dict(self._keys[place]), self._rng
        if rng.random() > SHARE_RIGHT:
            part = rng.choice(list(values))
            values[part] = (abs(values[part]) + 3) * rng.uniform(2, 5)
        return _write_body(question, values, figures=rng.randint(4, 7))

    def write_in_full(self, place: int) -> dict[str, Any]:
        """A right answer that is never sent back, as a short one is if a mistake gives it too."""
        place %= len(self.questions)
        return _write_body(self.questions[place], self._keys[place], figures=15)


def _write_body(question: dict[str, Any], values: dict[str, float], figures: int) -> dict[str, Any]:
    return {
        "id": str(uuid.uuid4()),
        "question": question["id"],
        "variant": question["variant"],
        "response": {part: f"{value:.{figures}g}" for part, value in values.items()},
    }


def _solve(data: dict[str, Any]) -> dict[str, float]:
    x, y = (np.array(data[name], dtype=float) for name in "xy")
    slope, intercept = np.polyfit(x, y, 1)
    return {
        "slope": slope,
        "intercept": intercept,
        "mse": np.mean((slope * x + intercept - y) ** 2),
    }
