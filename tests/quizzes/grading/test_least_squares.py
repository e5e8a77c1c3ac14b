import pytest
from pydantic import ValidationError

from quizzes.grading.results import AskAgain
from tests.quizzes.grading.helpers import (
    FOUR,
    GIVEN,
    HOURS,
    ORIGIN,
    PLANE,
    THREE,
    UNTIDY,
    fit,
    outcome,
    outcomes,
)


@pytest.mark.parametrize(
    ("data", "options", "keys"),
    [
        (FOUR, {}, {"mean_x": "2.5", "mean_y": "4", "sum_uv": "7", "sum_uu": "5"}),
        (FOUR, {}, {"covariance": "1.75", "variance_x": "1.25", "variance_y": "2.5"}),
        (FOUR, {}, {"mean_xy": "11.75", "mean_xx": "7.5", "line": "y = 1.4x + 0.5"}),
        (FOUR, {}, {"slope": "7/5", "intercept": "1/2", "mse": "1/20", "r_squared": "49/50"}),
        (
            FOUR,
            {},
            {"residuals": "-0.1, 0.3, -0.3, 0.1", "residual_sum": "0", "residual_x_sum": "0"},
        ),
        (
            FOUR,
            {"at": 5},
            {"prediction": "7.5", "coefficients": ["0.5", "1.4"], "coefficient_1": "1.4"},
        ),
        (
            FOUR,
            GIVEN,
            {"residuals": "0.5 0.5 -0.5 -0.5", "residual_sum": "0", "residual_x_sum": "-2"},
        ),
        (FOUR, GIVEN, {"gradient_slope": "-1", "gradient_intercept": "0", "mse": "1/4"}),
        (FOUR, GIVEN | {"at": 2}, {"prediction": "3.5", "r_squared": "0.9"}),
        (
            FOUR,
            GIVEN | {"residual": "target-minus-prediction"},
            {
                "residuals": "-0.5 -0.5 0.5 0.5",
                "residual_x_sum": "2",
                "gradient_slope": "-1",
                "mse": "1/4",
            },
        ),
        (THREE, {}, {"slope": "1/2", "intercept": "1", "mse": "1/2"}),
        (HOURS, {}, {"slope": "9", "intercept": "33", "mse": "8", "baseline_mse": "170"}),
        (
            FOUR,
            ORIGIN,
            {"slope": "47/30", "mse": "11/120", "residual_sum": "-1/3", "residual_x_sum": "0"},
        ),
        (FOUR, {"line": {"slope": "28/15", "intercept": "-2/3"}}, {"mse": "29/90"}),
        ({"x": FOUR["y"], "y": FOUR["x"]}, {}, {"slope": "0.7", "intercept": "-0.3"}),
        (None, {"residuals": [1, -2, 3]}, {"mse": "14/3"}),
        (
            PLANE,
            {"model": "linear", "at": [2, 2]},
            {"coefficients": "3/4; 5/2; 7/2", "prediction": "51/4"},
        ),
        (
            THREE,
            {"model": "polynomial", "degree": 2, "at": 4},
            {"coefficient_2": "-3/2", "prediction": "-2"},
        ),
    ],
)
def test_each_quantity_is_the_exact_key(data, options, keys):
    for name, value in keys.items():
        assert (
            outcome(fit(data, ask=[name], figures="exact", **options), **{name: value}) == "right"
        )


@pytest.mark.parametrize("slope", ["1.567", "1.57", "1.6", "1.566"])
def test_the_line_through_the_origin_takes_rounded_answers(slope):
    assert fit(**ORIGIN).mark({"slope": slope, "mse": "0.092"}).correct


def test_a_line_is_marked_by_the_figures_of_both_its_numbers():
    kind = fit(UNTIDY, ask=["line"])
    typed = ["y = 1.337x + 6.93", "y = 1.34(x - 43/7) + 106/7", "y = x + 7", "y = 1.337x + 99"]
    assert [outcome(kind, line=text) for text in typed] == ["right", "right", "too_coarse", "wrong"]


def test_no_unique_answer_is_right_only_where_there_is_none():
    upright = fit({"x": [3, 3, 3], "y": [1, 2, 6]}, degenerate=True)
    assert upright.mark(
        {"slope": "No unique answer.", "intercept": "not unique", "mse": "14/3"}
    ).correct
    assert set(outcomes(upright, slope="0", intercept="3", mse="no unique answer").values()) == {
        "wrong"
    }
    assert outcome(fit(ask=["slope"]), slope="no unique answer") == "wrong"


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"x": [3, 3], "y": [1, 2]}, {}, "every x is 3"),
        ({"x": [0, 0], "y": [1, 2]}, ORIGIN, "every x is 0"),
        (THREE, {"model": "polynomial", "degree": 3}, "needs 4 different values of x"),
        ({"x": [[1, 2], [2, 4], [3, 6]], "y": [1, 2, 4]}, {"model": "linear"}, "combination"),
        (FOUR, {"degenerate": True}, "needs data with no unique fit"),
        (FOUR, ORIGIN | {"ask": "intercept"}, "no intercept to ask for"),
        (FOUR, GIVEN | {"ask": "slope"}, "the line is given"),
        (FOUR, {"ask": "prediction"}, "needs `at`"),
        (FOUR, {"ask": "coefficient_2"}, "last coefficient is coefficient_1"),
        (FOUR, {"degree": 2}, "go together"),
        (PLANE, {}, "needs `model: linear`"),
        ({"x": [1, 2], "y": [5, 5]}, {"ask": "r_squared"}, "y never varies"),
        ({"x": ["1e-40", "1e40"], "y": [1, 2]}, {}, "spans more than 50 digits"),
    ],
)
def test_a_question_that_makes_no_sense_says_why(data, options, message):
    with pytest.raises(ValidationError, match=message):
        fit(data, **options)


def test_the_wording_does_not_tell_whether_the_fit_is_unique():
    upright = fit({"x": [3, 3, 3], "y": [1, 2, 6]}, degenerate=True, ask="slope")
    assert "unique" not in repr(upright.show(""))
    for kind in (upright, fit(ask="slope")):
        with pytest.raises(AskAgain, match="type “no unique answer”"):
            kind.mark({"slope": "none"})
    for text in ("slope = undefined", "any value", "cannot be determined"):
        assert outcome(upright, slope=text) == "right"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("w = 1.4, b = 0.5", "right"),
        ("slope: 1.4; intercept: 0.5", "right"),
        ("β₁ = 1.4; β₀ = 0.5", "right"),
        ("a = 0.5; b = 1.4", "right"),
        ("w = 0.5; b = 1.4", "slope_intercept_swapped"),
        ("1.4; 0.5", "slope_intercept_swapped"),
    ],
)
def test_labelled_coefficients_are_taken_at_their_word(typed, expected):
    assert outcome(fit(ask="coefficients"), coefficients=typed) == expected


def test_a_line_may_use_the_names_in_the_table():
    kind = fit(HOURS, ask="line", labels={"x": "Hours (a week)", "y": "Score"})
    for line in ("score = 9*hours + 33", "Score - 60 = 9(Hours - 3)", "y = 9x + 33"):
        assert outcome(kind, line=line) == "right"


def test_a_line_through_rounded_means_is_not_marked_wrong():
    kind = fit(UNTIDY, ask="line")
    assert outcome(kind, line="y - 15.14 = 1.3373(x - 6.1429)") == "rounded_early"
