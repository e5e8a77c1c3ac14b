import time
from contextlib import suppress
from fractions import Fraction as F
from itertools import product
from random import Random

import mpmath
import numpy as np
import pytest

from quizzes.grading.steps.errors import BadExpression, StepFailed
from quizzes.grading.steps.functions import WORDS, count_arguments
from tests.quizzes.grading.steps.exercises import draw_of, load, work_out

GIVEN = {"x": [2, 4, 9], "y": [1, 0, 5], "A": [[2, 1], [1, 3]], "n": 25, "mean": 7, "e": 3}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2 == 0.3", 1),
        ("-2^2 + 2^-1 + 2^3^2 + 2**2", F(1025, 2)),
        ("6 / 2 * 3 - 1 - 1", 7),
        ("mean * mean(x) + e", 38),
        ("6.2 / sqrt(n)", F(31, 25)),
        ("sqrt(2)^2 / 3 + 8^(1/3) + (-27)^(1/3)", F(-1, 3)),
        ("sd(x)^2", F(26, 3)),
        ("correlation(x, y)^2", F(17 * 17, 26 * 14)),
        (
            "[log2(8), log10(0.001), log(9, 3), ln(exp(2)), sin(pi), sigmoid(0)]",
            (3, -3, 2, 2, 0, 0.5),
        ),
        (
            "[floor(log2(8)), ceil(sqrt(2)^2), floor(-0.5), ceil(sqrt(2)), floor(-pi)]",
            (3, 2, -1, 2, -4),
        ),
        ("[round(2.5), round(-2.5), round(1.005, 2), round(1250, -2)]", (3, -3, F("1.01"), 1300)),
        ("[5!, choose(52, 5), choose(2000, 3), choose(3, 5)]", (120, 2598960, 1331334000, 0)),
        ("[min(x), max(x, n), median(x), median([4, 1, 3, 2])]", (2, 25, 4, 2.5)),
        ("[variance(x), sample_variance(x), sample_covariance(x, y)]", (F(26, 3), 13, 8.5)),
        (
            "[dot(x, y), norm([3, 4]), length(x), sum(A), x[3], A[2, 1], A[2][2]]",
            (47, 5, 3, 7, 9, 1, 3),
        ),
        ("softmax([5, 5, 5])", (F(1, 3),) * 3),
        ("sort(y) * 2 - x", (-2, -2, 1)),
        ("sum(x > 3 and y > 3)", 1),
        ("if(x > 3, x, 0)", (0, 4, 9)),
        ("if(n > 0, 1, 1 / 0) + (n < 0 and 1 / 0 > 1)", 1),
        ("[0 < n < 30, 0 < n < 20, not n = 25, n != 3 or n < 0, n ≥ 25]", (1, 0, 0, 1, 1)),
        ("A * A", ((4, 1), (1, 9))),
        ("A @ inverse(A) - identity(2)", ((0, 0), (0, 0))),
        ("solve(A, [1, 2])", (F(1, 5), F(3, 5))),
        ("solve(A * sqrt(2), [sqrt(2), sqrt(8)])", (F(1, 5), F(3, 5))),
        ("det(transpose([x, y]) @ [x, y])", 0),
        ("[1, 2] @ A @ [1, 0]", 4),
        ("binomial_pmf(2, 5, 0.3)", F("0.3087")),
        ("binomial_cdf(1, 3, 1/3)", F(20, 27)),
        ("[binomial_pmf(0, 4, 0), binomial_cdf(3, 4, 1), poisson_cdf(0, 0)]", (1, 0, 1)),
        ("t_cdf(1, 1) + normal_cdf(normal_quantile(0.975))", F("1.725")),
    ],
)
def test_rational_arithmetic_gives_an_exact_key(text, expected):
    assert work_out(text, **GIVEN) == expected


def test_any_other_key_has_thirty_digits():
    with mpmath.workdps(60):
        m = mpmath.mpf
        expected = {
            "-ln(sigmoid(0.3))": mpmath.log(1 + mpmath.exp(m("-0.3"))),
            "t_cdf(-2.1, 17.3)": mpmath.betainc(m("8.65"), 0.5, 0, m("17.3") / m("21.71"), True)
            / 2,
            "1 - chi2_cdf(3.84, 1)": mpmath.erfc(mpmath.sqrt(m("1.92"))),
            "normal_quantile(0.975)": mpmath.sqrt(2) * mpmath.erfinv(m("0.95")),
            "t_quantile(0.9, 1)": mpmath.tan(mpmath.pi * m("0.4")),
            "chi2_quantile(0.95, 2)": -2 * mpmath.log(m("0.05")),
            "1 - normal_cdf(40)": mpmath.ncdf(-40),
        }
        for text, value in expected.items():
            key = work_out(text)
            assert abs(m(key.numerator) / key.denominator / value - 1) < 1e-35, text


def test_statistics_and_matrices_agree_with_numpy():
    random = np.random.default_rng(1)
    x, y, matrix = (random.integers(-9, 10, shape) for shape in (6, 6, (6, 6)))
    expected = {
        "[sd(x), sample_sd(x), covariance(x, y)]": [
            x.std(),
            x.std(ddof=1),
            np.cov(x, y, ddof=0)[0, 1],
        ],
        "[correlation(x, y), median(x)]": [np.corrcoef(x, y)[0, 1], np.median(x)],
        "softmax(x)": np.exp(x) / np.exp(x).sum(),
        "solve(A, y) + x @ A": np.linalg.solve(matrix, y) + x @ matrix,
        "inverse(A) @ transpose(A) * det(A)": np.linalg.inv(matrix)
        @ matrix.T
        * np.linalg.det(matrix),
    }
    for text, value in expected.items():
        found = work_out(text, x=x.tolist(), y=y.tolist(), A=matrix.tolist())
        np.testing.assert_allclose(np.array(found, float), value, rtol=1e-9, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2n", "A product needs *"),
        ("n(n + 1)", "n * (…)"),
        ("xy", "as in x * y"),
        ("meen(x)", "Did you mean `mean`?"),
        ("sample_sd", "needs brackets"),
        ("mean(1, 2)", "square brackets"),
        ("normal_cdf(1, 0, 1)", "standardise"),
        ("{{n}} + 1", "without braces"),
        ("A^T", "transpose(A)"),
        ("sqrt(n", "unfinished"),
        ("n + * 2", "out of place"),
        ("__import__(n)", "no function"),
        ("1e999", "at most 400"),
        ("-" * 50 + "1", "Split it into steps"),
        ("1+" * 600, "1,000 characters"),
        ("n / (n - 25)", "when n = 25: it divides by zero"),
        ("1 / (sqrt(2)^2 - 2)", "divides by zero"),
        ("sqrt(-n)", "sqrt(-25) isn't a real number"),
        ("x + [1, 2]", "a list of 3 and a list of 2"),
        ("A @ x", "a 2 × 2 matrix by a list of 3"),
        ("A^-1", "inverse(A)"),
        ("x[0]", "from 1 to 3"),
        ("[x, 1]", "rows of one length"),
        ("sample_sd([1])", "two or more"),
        ("inverse([[1, 2], [2, 4]])", "singular"),
        ("det([x, y])", "a square matrix"),
        ("inverse(identity(13))", "at most 12 rows"),
        ("identity(1000)", "1,000 entries"),
        ("2.5!", "whole number"),
        ("t_quantile(95, 3)", "below 1"),
        ("t_cdf(1, 0)", "degrees of freedom"),
        ("binomial_pmf(2, 0.3, 5)", "The order is k, n, p"),
        ("9^9^9^9", "too large"),
        ("tan(pi / 2)", "30 digits"),
        ("t_quantile(identity(30) / 3 + 0.1, 5)", "too much work"),
    ],
)
def test_an_error_says_what_is_wrong(text, message):
    with pytest.raises((BadExpression, StepFailed)) as caught:
        work_out(text, **GIVEN)
    assert message in str(caught.value)


def test_a_replaced_step_changes_only_what_follows_from_it():
    draw = load("{given: {a: 2}, steps: {b: a + 1, c: a * 10, d: b + c}}").draw
    draw.check_steps()
    slipped = draw.replace({"b": draw.plan.read("a - 1")})
    assert [slipped.value(name) for name in "bcd"] == [1, 20, 21]
    assert slipped.replace({"c": F(5)}).value("d") == 6
    assert draw.value("d") == 23


EXTREMES = [
    *("0", "1", "-1", "0.5", "0.01", "10^6", "1e400", "-1e400", "1e-400", "1 - 1e-300", "pi"),
    *("exp(10^8)", "-exp(10^8)", "exp(-10^8)", "(exp(400) + 1 - exp(400))", "10^15 - 1"),
    *("[exp(10^8), 1e-400]", "[[exp(10^8), 1], [1, exp(-10^8)]]"),
]


@pytest.mark.parametrize("quick", [False, True])
def test_no_extreme_value_crashes_or_stalls_a_function(quick):
    """FLINT ends the whole process on some numbers, and takes minutes on others."""
    random, draw = Random(7), draw_of().replace({}) if quick else draw_of()
    texts = [f"({a}) {sign} ({b})" for sign in "^/<@" for a, b in product(EXTREMES, repeat=2)]
    texts = random.sample(texts, 200)
    for word in sorted(set(WORDS.values())):
        calls = list(product(EXTREMES, repeat=count_arguments(word) or 2))
        texts += [f"{word}({', '.join(call)})" for call in random.sample(calls, len(EXTREMES))]
    found = 0
    for text in texts:
        started = time.process_time()
        with suppress(StepFailed):
            draw.evaluate(draw.plan.read(text))
            found += 1
        assert time.process_time() - started < 5, text
    assert found > len(texts) / 4
