"""The one bound that spares most wrong answers the search for early rounding."""

import random
from operator import mul
from statistics import mean

import pytest

from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.results import AskAgain
from quizzes.grading.working import bounds, early_rounding


def build_question(x, y):
    return KINDS["least_squares"].model_validate({"data": {"x": x, "y": y}})


def find_outcome(question, response):
    try:
        return [part.verdict for part in question.mark_checked(response).parts.values()]
    except AskAgain as error:
        return [(fault.part, fault.code) for fault in error.faults]


def test_it_changes_no_outcome(monkeypatch):
    rng, cases = random.Random(1), []
    for offset in (0, 170, 1900):
        x, y = ([offset + n for n in sorted(rng.sample(range(1, end), 7))] for end in (12, 30))
        question = build_question(x, y)
        keys = {part: float(question.problem.key(part)) for part in question.parts}
        for part in keys:
            for factor in (-1, 2.1, 7):
                values = keys | {part: keys[part] * factor}
                cases.append((question, {name: f"{value:.2f}" for name, value in values.items()}))
        # Far from 0, a slope from rounded means is far off, and is still to be excused.
        for places in (1, 2):
            mean_x, mean_y = round(mean(x), places), round(mean(y), places)
            slope = (mean(map(mul, x, y)) - mean_x * mean_y) / (mean(map(mul, x, x)) - mean_x**2)
            values = keys | {"slope": slope}
            cases.append((question, {name: f"{value:.3f}" for name, value in values.items()}))
    quick = [find_outcome(*case) for case in cases]
    monkeypatch.setattr(early_rounding, "find_outer_bound", lambda *given: None)
    assert [find_outcome(*case) for case in cases] == quick
    assert "rounded_early" in str(quick)


def test_later_wild_answers_need_no_new_bound_however_the_right_parts_are_typed(monkeypatch):
    question = build_question([1, 2, 4, 7, 9], [3, 8, 11, 20, 22])
    slope, intercept = (float(question.problem.key(part)) for part in ("slope", "intercept"))
    found, find = [], bounds._work_out_bound
    monkeypatch.setattr(
        bounds, "_work_out_bound", lambda *given: found.append(given) or find(*given)
    )
    for figures in (4, 5, 6, 7):
        line = {"slope": f"{slope:.{figures}g}", "intercept": f"{intercept:.{figures}g}"}
        assert not question.mark_checked(line | {"mse": f"90{figures}"}).correct
        assert len(found) == 1


@pytest.mark.parametrize("part", ["mse", "slope_se"])
def test_a_wrong_value_near_the_key_takes_only_a_few_rounds_of_simulation(monkeypatch, part):
    data = {"x": [158, 163, 171, 174, 180, 186, 191], "y": [62, 61, 75, 70, 82, 80, 91]}
    question = KINDS["least_squares"].model_validate({"data": data, "ask": part})
    rounds, simulate = [], early_rounding.simulate
    monkeypatch.setattr(
        early_rounding, "simulate", lambda *given: rounds.append(given) or simulate(*given)
    )
    response = {part: f"{1.3 * float(question.problem.key(part)):.6g}"}
    assert find_outcome(question, response) == ["wrong"]
    assert 1 <= len(rounds) <= 5
