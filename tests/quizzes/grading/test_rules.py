import pytest

from tests.quizzes.grading.helpers import FOUR, HOURS, UNTIDY, fit, make, outcome, outcomes


def mark(key, typed, **settings):
    return outcome(make("number", answer=key, **settings), value=typed)


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("7/5", "1.4000000000000001", "right"),
        ("7/5", "1.3999999999999997", "right"),
        ("7/5", "1.399999976158142", "right"),
        ("7/5", "1.3999999", "right"),
        ("14/3", "4.6666665", "right"),
        ("0", "3.8146973e-06", "right"),
        ("0", "1.2345e-3", "wrong"),
        ("7/5", "1.40001", "wrong"),
        ("7/5", "10/7", "wrong"),
        ("7/5", "-1.4", "wrong"),
        ("7/5", "1", "too_coarse"),
        ("1000000000001", "1000000000002", "wrong"),
        ("0", "-4.440892098500626e-16", "right"),
        ("0", "0.0001", "wrong"),
        ("1e-15", "0", "wrong"),
        ("0.04", "0.0", "wrong"),
        ("11/120", "0.092", "right"),
        ("11/120", "9.2e-2", "right"),
        ("11/120", "0.0916", "right"),
        ("11/120", "0.091", "wrong"),
        ("11/120", "0.0920", "wrong"),
        ("11/120", "0.09", "too_coarse"),
        ("11/120", "0.1", "too_coarse"),
        ("-14/3", "-4.7", "right"),
        ("-14/3", "-4.66", "right"),
        ("14/3", "4.666...", "right"),
        ("14/3", "4.6...", "too_coarse"),
        ("14/3", "4.6", "wrong"),
        ("14/3", "4 2/3", "right"),
        ("14/3", "14", "wrong"),
        ("1.25", "1.2", "right"),
        ("1.25", "1.3", "right"),
        ("9.96", "10", "right"),
        ("9.6", "10", "too_coarse"),
        ("9", "10", "wrong"),
        ("1/2", "1", "wrong"),
        ("1234", "1200", "too_coarse"),
        ("1234", "1000", "too_coarse"),
        ("1234", "1200.0", "wrong"),
        ("1004", "1000", "too_coarse"),
        ("12389", "12300", "too_coarse"),
        ("sqrt(2)", "2^0.5", "right"),
        ("sqrt(2)", "1.41", "right"),
        ("4pi", "3.14*2^2", "rounded_early"),
    ],
)
def test_a_number_is_marked_by_its_figures(key, typed, expected):
    assert mark(key, typed) == expected


@pytest.mark.parametrize(
    ("settings", "typed", "expected"),
    [
        ({"figures": 4}, "1.567", "right"),
        ({"figures": 4}, "1.566", "right"),
        ({"figures": 4}, "1.57", "too_coarse"),
        ({"figures": "exact"}, "1 17/30", "right"),
        ({"figures": "exact"}, "1.5666666666666667", "right"),
        ({"figures": "exact"}, "1.5667", "too_coarse"),
        ({"figures": "exact"}, "1.5666668", "wrong"),
        ({"figures": 8}, "1.5666668", "wrong"),
        ({"tolerance": "0.001"}, "1.57", "wrong"),
        ({"tolerance": "0.5"}, "2", "right"),
        ({"tolerance": "0"}, "1.5666666666666667", "right"),
    ],
)
def test_the_author_can_ask_for_more_or_set_a_tolerance(settings, typed, expected):
    assert mark("47/30", typed, **settings) == expected


@pytest.mark.parametrize(
    ("key", "tolerance", "inside", "outside"),
    [
        ("0.3", "0.1", "0.4", "0.4000001"),
        ("-50", "2%", "-49", "-48.99"),
        ("50", "2 %", "51", "51.01"),
    ],
)
def test_a_tolerance_is_measured_from_the_key_with_its_boundary(key, tolerance, inside, outside):
    assert [mark(key, typed, tolerance=tolerance) for typed in (inside, outside)] == [
        "right",
        "wrong",
    ]


def test_a_rounding_that_also_fits_a_mistake_is_asked_again():
    mistakes = [{"answer": "1.4", "code": "slip", "feedback": "No."}]
    typed = ["1.4", "1.43", "1.40"]
    assert [mark("10/7", text, mistakes=mistakes) for text in typed] == [
        "too_coarse",
        "right",
        "slip",
    ]


def test_several_fitting_mistakes_are_offered_and_none_is_named():
    part = fit(ask=["mse"]).mark({"mse": "0.2"}).parts["mse"]
    assert (part.mistake, set(part.candidates)) == (None, {"sum_not_mean", "absolute_errors"})


def test_a_mistake_that_equals_the_key_is_dropped():
    assert mark("1.25", "1.3", mistakes=[{"answer": "5/4", "feedback": "No."}]) == "right"


def test_a_wrong_slope_carried_on_loses_one_mark_only():
    marking = fit().mark({"slope": "3", "intercept": "-3.5", "mse": "3.25"})
    assert [part.verdict for part in marking.parts.values()] == ["wrong", *["follow_through"] * 2]
    assert (marking.correct, str(marking.score)) == (False, "2/3")


@pytest.mark.parametrize("intercept", ["-0.675", "-0.68", "-2/3", "-0.67"])
def test_following_through_may_start_from_the_slope_as_typed_or_unrounded(intercept):
    marks = outcomes(fit(ask=["intercept", "slope"]), slope="1.87", intercept=intercept)
    assert marks == {"slope": "mixed_divisors", "intercept": "follow_through"}


def test_nothing_follows_through_from_a_zero_slope():
    assert fit().mark({"slope": "0", "intercept": "4", "mse": "2.5"}).score == 0


def test_working_on_from_a_rightly_rounded_part_is_right():
    # The key is 6.928, and 106/7 - 1.34 × 43/7 is 6.911.
    assert (
        fit(UNTIDY, ask=["slope", "intercept"]).mark({"slope": "1.34", "intercept": "6.91"}).correct
    )


def test_an_exact_follow_through_is_not_taken_for_a_coarse_rounding():
    marks = outcomes(fit(HOURS), slope="10", intercept="30", mse="10")
    assert list(marks.values()) == ["through_end_points", "follow_through", "follow_through"]


def test_later_parts_follow_through_from_means_sums_and_residuals():
    ask = ["mean_y", "sum_uv", "sum_uu", "slope", "intercept"]
    marks = outcomes(
        fit(ask=ask), mean_y="5", sum_uv="11", sum_uu="5", slope="2.2", intercept="-0.5"
    )
    assert list(marks.values()) == ["wrong", "wrong", "right", "follow_through", "follow_through"]
    given = fit(line={"slope": 1, "intercept": 1.5}, ask=["residuals", "mse", "gradient_intercept"])
    marks = outcomes(given, residuals="1 2 3 4", mse="7.5", gradient_intercept="5")
    assert list(marks.values()) == ["wrong", "follow_through", "follow_through"]


def test_rounding_on_the_way_is_explained_and_other_near_misses_are_wrong():
    # 15.14 - 1.34 × 6.14, where the key is 6.928.
    untidy = fit(UNTIDY, ask=["intercept"])
    assert outcome(untidy, intercept="6.91") == "rounded_early"
    assert outcome(untidy, intercept="7.9") == "wrong"
    assert [outcome(fit(FOUR, ask=["slope"]), slope=near) for near in ("1.41", "1.5")] == [
        "rounded_early",
        "wrong",
    ]


def test_rounding_each_prediction_to_three_figures_is_rounding_on_the_way():
    # 11.44, 12.88 and 17.2 become 11.4, 12.9 and 17.2, so the MSE is 0.25/3 and not 0.26/3.
    data = {"x": [1, 2, 5], "y": [11.1, 12.5, 17.2]}
    kind = fit(data, line={"slope": "1.44", "intercept": 10}, ask=["mse"])
    assert [outcome(kind, mse=mse) for mse in ("0.0833", "0.0800")] == ["rounded_early", "wrong"]


def test_cutting_figures_off_on_the_way_is_not_marked_wrong():
    # 15.14 - 1.33 × 6.14 is 6.9738.
    assert outcome(fit(UNTIDY, ask=["intercept"]), intercept="6.974") == "rounded_early"
