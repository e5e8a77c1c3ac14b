from fractions import Fraction

import pytest
from pydantic import ValidationError

from quizzes.grading.results import Malformed, Rating
from tests.quizzes.grading.helpers import FOUR, make, outcome

ORIGIN_SLOPE = {"answer": "Sxy/Sxx", "points": ["x", "y"], "sums": {"Sxy": "xy", "Sxx": "x^2"}}
IN_X = {"variables": ["x"]}


@pytest.mark.parametrize(
    ("settings", "expected", "texts"),
    [
        (
            IN_X | {"answer": "6(3x+1)"},
            "right",
            ["18x + 6", "f'(x) = 2(3x+1)·3", "dy/dx=6+18*x"],
        ),
        (IN_X | {"answer": "6(3x+1)"}, "wrong", ["18x", "18x + 6.000001", "(3x+1)^2", "6"]),
        (IN_X | {"answer": "6(3x+1)"}, "unreadable", ["18t + 6", "18x +", "x/0", "x^9^9^9", ""]),
        (IN_X | {"answer": "x/2"}, "ambiguous", ["1/2x", "x2", "ln 2x", "e^2x"]),
        (IN_X | {"answer": "sqrt(x)"}, "ambiguous", ["x^1/2", "2x^-1/2", "sqrt(x) = 0"]),
        (IN_X | {"answer": "0"}, "right", ["dy/dx = 0", "x = 0"]),
        (IN_X | {"answer": "1/cos(x)^2"}, "right", ["sec²x", r"1 + \tan^2(x)", "1/Cos^2 x"]),
        (IN_X | {"answer": "1 - tanh(x)^2"}, "right", ["4/(e^x + e^-x)^2", "1/cosh(x)^2"]),
        (IN_X | {"answer": "abs(x)"}, "right", ["|x|", "sqrt(x^2)"]),
        (
            {"answer": "theta_0 - epsilon", "variables": ["theta_0", "epsilon"]},
            "right",
            ["θ₀ - ε", r"\theta_{0} - \varepsilon", "theta0 - ϵ"],
        ),
        ({"answer": "w0 - w_0", "variables": ["w0", "w_0"]}, "wrong", ["0"]),
        (IN_X | {"answer": "x^3/3"}, "too_coarse", ["0.333x^3"]),
        (
            IN_X | {"answer": "1/(2sqrt(x))"},
            "right",
            ["0.5x^(-1/2)", r"\frac{\sqrt{x}}{2x}", "1/(2√x)"],
        ),
        (
            IN_X | {"answer": "2x exp(x^2)"},
            "right",
            ["2xe^(x²)", "2x e^{x^2}", "exp(x^2 + 1) 2x/e"],
        ),
        (IN_X | {"answer": "ln(x^2)"}, "unreadable", ["2 ln x", "log(x) + log(x)"]),
        (IN_X | {"answer": "ln(x^2)", "positive": "x"}, "right", ["2 ln x", "log(x) + log(x)"]),
        (IN_X | {"answer": "sqrt(x^2)"}, "wrong", ["x"]),
        (IN_X | {"answer": "sqrt(x^2)", "positive": "x"}, "right", ["x"]),
        (IN_X | {"answer": "sqrt(1 - x^2)"}, "wrong", ["sqrt(x^2 - 1)", "sqrt(1 - x)"]),
        (IN_X | {"answer": "exp(-x^4)"}, "wrong", ["0", "exp(-x^6)"]),
        (IN_X | {"answer": "0"}, "right", ["sin(x)^2 + cos(x)^2 - 1"]),
        (
            {"answer": "2x(wx+b-y)", "variables": list("wbxy")},
            "right",
            ["2wx^2 + 2bx - 2xy", "-2(y - xw - b)x"],
        ),
        (
            {"answer": "alpha w_0", "variables": ["alpha", "w_0"]},
            "right",
            ["αw₀", r"\alpha w_{0}", "w0*alpha"],
        ),
        (
            ORIGIN_SLOPE,
            "right",
            [
                *(
                    "w = S_xy / S_{xx}",
                    "Σxy/Σx²",
                    "sum(x*y)/sum(x**2)",
                    "mean(xy)/mean(xx)",
                    "Σxᵢyᵢ / Σxᵢ²",
                ),
                r"\frac{\sum_{i=1}^{n} x_i y_i}{\sum_i x_i^2}",
                r"\frac{\sum_{i=1}^n x_iy_i}{\sum x_i x_i}",
                r"\frac{\sum\limits_{j=1}^N x_j y_j}{\sum_j x_j^2}",
                "np.sum(x[i]*y[i])/SUM(xi^2)",
                r"\overline{xy}/\overline{x^2}",
                "(Σ(x - x̄)(y - ȳ) + n x̄ ȳ)/Sxx",
            ],
        ),
        (ORIGIN_SLOPE, "wrong", ["Σy/Σx", "Sxx/Sxy", "Σx Σy/Sxx", "Σxy/(Σx)²", "sum(y/x)/n"]),
        (ORIGIN_SLOPE, "unreadable", ["y/x", "Σx*y/Sxx"]),
        (ORIGIN_SLOPE, "ambiguous", ["Sxy/sum(x)^2"]),
    ],
)
def test_a_formula_is_judged_by_its_values(settings, expected, texts):
    kind = make("formula", **settings)
    assert {text: outcome(kind, formula=text) for text in texts} == dict.fromkeys(texts, expected)


def test_a_formula_is_echoed_with_its_products_spelled_out_and_mistakes_are_named():
    mistakes = [{"answer": "2(3x+1)", "code": "no_inner", "feedback": "Inner?"}]
    kind = make("formula", answer="6(3x+1)", mistakes=mistakes, **IN_X)
    part = kind.mark({"formula": "2-(-6x^1)"}).parts["formula"]
    assert (part.read_as, part.mistake) == ("2 - (-6 * x^1)", "no_inner")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"answer": "2t"} | IN_X, "“t” isn't known"),
        ({"answer": "sqrt(-1 - x^2)"} | IN_X, "too few points"),
        ({"answer": "S", "sums": {"S": "x"}}, "needs `points`"),
    ],
)
def test_a_formula_that_cannot_be_marked_is_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        make("formula", **settings)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("  Least-Squares. ", "right"),
        ("ＯＬＳ", "right"),
        ("least square", "wrong"),
        (" ", "unreadable"),
    ],
)
def test_text_ignores_what_keyboards_add(typed, expected):
    assert outcome(make("text", answer=["least squares", "OLS"]), text=typed) == expected


def choices(*correct, **settings):
    listed = [
        {"key": key, "text": key.upper(), "correct": key in correct, "feedback": f"About {key}."}
        for key in "abcde"
    ]
    return make("choice", choices=listed, **settings)


@pytest.mark.parametrize(
    ("ticked", "score"),
    [("ab", 1), ("a", Fraction(1, 2)), ("abc", Fraction(2, 3)), ("abcde", 0), ("cd", 0)],
)
def test_multi_select_gives_partial_credit_but_none_for_ticking_everything(ticked, score):
    marking = choices("a", "b", multiple=True).mark({"choice": list(ticked)})
    assert (marking.score, marking.correct) == (score, score == 1)


def test_feedback_is_for_the_chosen_only_and_one_choice_means_one():
    assert choices("a").mark({"choice": ["c"]}).parts["choice"].feedback == "About c."
    with pytest.raises(Malformed):
        choices("a").mark({"choice": ["a", "b"]})


def test_shuffling_keeps_each_key_with_its_text():
    kind = choices("a", shuffle=True)
    orders = {
        tuple((option.key, option.html) for option in kind.show(seed).choices) for seed in "wxyz"
    }
    assert len(orders) > 1
    assert {frozenset(order) for order in orders} == {
        frozenset((key, key.upper()) for key in "abcde")
    }


@pytest.mark.parametrize(
    ("ticked", "rating"), [("abc", Rating.GOOD), ("ab", Rating.HARD), ("a", Rating.AGAIN)]
)
def test_an_explanation_is_rated_by_the_points_ticked(ticked, rating):
    kind = make("explain", rubric=[{"key": key, "text": "A point"} for key in "abc"])
    marking = kind.mark({"text": "My words", "ticked": list(ticked)})
    assert (marking.rating, marking.score) == (rating, Fraction(len(ticked), 3))


@pytest.mark.parametrize(
    ("step", "typed", "expected"),
    [
        (1, "up", "right"),
        (1, " Up", "right"),
        (1, "same", "wrong"),
        (2, "down", "right"),
        (3, "1.400625", "right"),
        (3, "1.337", "uphill"),
        (3, "9", "wrong"),
    ],
)
def test_descent_predictions_are_checked_against_recomputed_steps(step, typed, expected):
    # From w = b = 0: (1.175, 0.4), then (1.36875, 0.46625), then w = 1.400625.
    kind = make(
        "descent", data=FOUR, rate="0.05", steps=["slope", "loss", {"ask": "slope", "value": True}]
    )
    assert outcome(kind, step=step, prediction=typed) == expected


def test_a_loss_worked_from_a_rounded_step_is_not_marked_wrong():
    # The step ends at w = 1.175, b = 0.4, with a loss of 0.5522. At w = 1.18 it is 0.533.
    kind = make("descent", data=FOUR, rate="0.05", steps=[{"ask": "loss", "value": True}])
    marks = [outcome(kind, step=1, prediction=loss) for loss in ("0.552", "0.533", "0.6666")]
    assert marks == ["right", "rounded_early", "wrong"]
