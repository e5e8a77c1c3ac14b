"""What the load's learners send: three-part answers, right and wrong."""

import random
import re
import uuid
from typing import Any

import numpy as np

from benchmarks.load.rig import Rig

SHARE_RIGHT = 0.7
# For two tails at 5%, by the size of the sample.
_CRITICAL_T = {16: 2.1314, 20: 2.0930, 25: 2.0639, 30: 2.0452}


class Answers:
    def __init__(self, rig: Rig) -> None:
        self.questions = _list_questions(rig, "B", "least_squares")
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
        """Return a right answer with 15 figures.

        A short one is sent back if a mistake fits it too.
        """
        place %= len(self.questions)
        return _write_body(self.questions[place], self._keys[place], figures=15)


class PartsAnswers:
    """Answers to t tests: the standard error, t and the decision."""

    def __init__(self, rig: Rig) -> None:
        self._questions = _list_questions(rig, "P", "parts")
        self._rng = random.Random(1)

    def write(self, place: int) -> dict[str, Any]:
        """A wrong one has a textbook slip or a random factor in one step, and goes on from it."""
        question, rng = self._questions[place % len(self._questions)], self._rng
        n, mean, deviation, mu = map(float, re.findall(r"\d+(?:\.\d+)?", question["prompt_html"]))
        se_factor = t_factor = 1.0
        if rng.random() > SHARE_RIGHT:
            anything = rng.uniform(2, 5)
            slips = [(n**-0.5, 1), (1, -1), (anything, 1), (1, anything)]
            se_factor, t_factor = rng.choice(slips)
        se = se_factor * deviation / n**0.5
        t = t_factor * (mean - mu) / se
        body = _write_body(question, {"se": se, "t": t}, figures=rng.randint(4, 7))
        body["response"]["decision"] = ["reject" if abs(t) > _CRITICAL_T[int(n)] else "keep"]
        return body


def _list_questions(rig: Rig, course: str, kind: str) -> list[dict[str, Any]]:
    lessons = rig.site.call(f"courses/{course}/bundle/").json()["lessons"]
    return [item for lesson in lessons for item in lesson["questions"] if item["kind"] == kind]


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
