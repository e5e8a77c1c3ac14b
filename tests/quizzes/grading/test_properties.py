import re
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from quizzes.grading.regression import asks
from quizzes.grading.regression.fit import Design, Model, NoUniqueFit
from quizzes.grading.regression.inference import INFERENCE
from tests.quizzes.grading.helpers import GIVEN, ORIGIN, fit, outcomes

numbers = st.decimals(-100, 100, places=2).map(Fraction)
points = st.lists(st.tuples(numbers, numbers), min_size=2, max_size=12)
small_points = st.lists(st.tuples(st.integers(0, 12), st.integers(-5, 30)), min_size=3, max_size=8)
models = st.sampled_from(
    [(Model.LINE, 1), (Model.THROUGH_ORIGIN, 1), (Model.POLYNOMIAL, 3), (Model.LINEAR, 1)]
)


def as_data(pairs):
    x, y = zip(*pairs, strict=True)
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    return {"x": list(map(str, x)), "y": list(map(str, y))}


@settings(max_examples=200)
@given(points, models)
def test_the_normal_equations_hold_exactly_and_numpy_agrees(pairs, model_and_degree):
    (model, degree), (x, y) = model_and_degree, zip(*pairs, strict=True)
    features = [x, [abs(value) for value in x]] if model is Model.LINEAR else [x]
    terms = [
        [value**power for value in column] for column in features for power in range(1, degree + 1)
    ]
    terms = [[Fraction(model is not Model.THROUGH_ORIGIN)] * len(x), *terms]
    try:
        result = Design(features, y, model, degree).solve()
    except NoUniqueFit:
        assume(False)
    residuals = np.array(result.coefficients) @ np.array(terms) - np.array(y)
    assert not any(np.array(terms) @ residuals)
    assert result.mse == residuals @ residuals / len(x)
    matrix = np.array(terms, float)[model is Model.THROUGH_ORIGIN :].T
    if np.linalg.cond(matrix) < 1e4:
        theirs = np.linalg.lstsq(matrix, np.array(y, float))[0]
        assert list(map(float, result.coefficients[-len(theirs) :])) == pytest.approx(
            theirs, abs=1e-6
        )


@settings(max_examples=60)
@given(
    points,
    st.sampled_from([{}, ORIGIN, GIVEN]),
    st.sampled_from([{}, {"figures": "exact"}, {"figures": 6}, {"tolerance": "0"}]),
)
def test_the_answer_that_a_solution_prints_is_always_marked_right(pairs, options, precision):
    skipped = (
        {"slope", "intercept", "line", "coefficients"}
        if options is GIVEN
        else {"intercept"}
        if options
        else ()
    )
    problem = fit(as_data(pairs), **options).problem
    for name in ("correlation", *INFERENCE):
        try:
            asks.check_askable(name, problem)
        except ValueError:
            skipped = {*skipped, name}
    kind = fit(
        as_data(pairs),
        ask=[name for name in asks.LABELS if name not in skipped],
        at=7,
        **options,
        **precision,
    )
    printed = dict(re.findall(r'data-part="(\w+)">(.*?)<', kind.write_solution(None)))
    assert kind.mark(printed).correct
    assert kind.mark({name: text.split("≈")[-1] for name, text in printed.items()}).correct


@settings(max_examples=400)
@given(
    small_points,
    st.sampled_from([2, 3]),
    st.sampled_from([ROUND_HALF_UP, ROUND_HALF_EVEN]),
    st.sampled_from(["moments", "deviations"]),
    st.lists(st.booleans(), min_size=5, max_size=5),
)
def test_a_learner_who_works_correctly_but_rounds_is_never_marked_wrong(
    pairs, places, ties, route, rounds
):
    def cut(value):
        return Decimal(value).quantize(Decimal(10) ** -places, ties)

    def mean(values):
        return sum(map(Decimal, values)) / len(pairs)

    kind = fit(as_data(pairs))
    means, moments, spreads, line, squares = (cut if does else Decimal for does in rounds)
    mean_x, mean_y = (means(mean(column)) for column in zip(*pairs, strict=True))
    if route == "moments":
        covariance = moments(mean(x * y for x, y in pairs)) - mean_x * mean_y
        variance = moments(mean(x * x for x, _ in pairs)) - mean_x**2
    else:
        covariance = mean(moments((x - mean_x) * (y - mean_y)) for x, y in pairs)
        variance = mean(moments((x - mean_x) ** 2) for x, _ in pairs)
    slope = line(spreads(covariance) / spreads(variance))
    intercept = line(mean_y - slope * mean_x)
    mse = mean(squares((slope * x + intercept - y) ** 2) for x, y in pairs)
    typed = {"slope": cut(slope), "intercept": cut(intercept), "mse": cut(mse)}
    # Zero is never a rounding, so this learner writes at least one figure.
    assume(all(value or not kind.problem.key(name) for name, value in typed.items()))
    marks = outcomes(kind, **{name: str(value) for name, value in typed.items()})
    assert set(marks.values()) <= {"right", "too_coarse", "rounded_early"}, typed
