import json

import pytest

from quizzes.grading.regression import mistakes
from tests.quizzes.grading.helpers import (
    FOUR,
    GIVEN,
    HOURS,
    ORIGIN,
    PLANE,
    THREE,
    UNTIDY,
    fit,
    make,
)


@pytest.mark.parametrize(
    "data", [THREE, FOUR, HOURS, UNTIDY, {"x": [0.1, 0.25, 0.7], "y": [9e5, 4e5, 1e5]}]
)
def test_fresh_data_is_small_tidy_and_keeps_the_key_apart_from_its_mistakes(data):
    pool = fit(data, fresh=True).draw_variants("seed")
    assert len({json.dumps(changes) for changes in pool}) == 100
    for changes in pool:
        problem = fit(changes["data"]).problem
        assert problem.size == len(data["x"])
        assert all(
            value.denominator == 1 and abs(value) <= 110
            for value in (*problem.features[0], *problem.y)
        )
        assert all(problem.key(name).denominator <= 2 for name in ("mean_x", "mean_y"))
        for name in ("slope", "intercept", "mse"):
            slips = [*mistakes.slips_in_the_step(name, problem, problem.coefficients)]
            slips += [
                slip
                for slip in mistakes.slips_in_the_line(name, problem)
                if slip.code != "intercept_sign"
            ]
            assert problem.key(name) not in [0, *(slip.value for slip in slips)], changes


def test_fresh_data_stays_in_the_authors_ranges_even_where_they_allow_no_better():
    pool = fit(THREE, fresh={"x": [1, 3], "y": [0, 4]}).draw_variants("seed")
    assert len(pool) > 3
    for changes in pool:
        assert changes["data"]["x"] == ["1", "2", "3"]
        assert set(changes["data"]["y"]) <= set("01234")


@pytest.mark.parametrize(
    "options",
    [
        {"data": FOUR, **ORIGIN},
        {"data": FOUR, **GIVEN},
        {"data": PLANE, "model": "linear"},
        {"data": FOUR, "model": "polynomial", "degree": 2},
        {"residuals": [1, -2, 3]},
    ],
)
def test_every_model_has_fresh_variants_with_working_solutions(options):
    pool = make("least_squares", fresh=True, **options).draw_variants("seed")
    assert len(pool) == 100
    for changes in pool[::11]:
        kind = make("least_squares", **options | changes)
        assert kind.mark(kind.model_response()).correct
        assert "<table>" in kind.write_solution(None)
