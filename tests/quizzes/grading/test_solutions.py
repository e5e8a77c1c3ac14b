import html
import re
from xml.etree import ElementTree

import pytest

from tests.quizzes.grading.helpers import (
    GIVEN,
    fit,
    make,
)


def test_a_solution_has_the_working_and_a_plot_with_alt_text():
    kind = fit(labels={"x": "<Weeks>"})
    solution = kind.write_solution({"slope": "2", "intercept": "1e300", "mse": "?"})
    for tex in (
        r"\bar x = \frac{10}{4} = 2.5",
        r"\frac{7}{5} = 1.4",
        r"\sum r = 0",
        r"\sum rx = 0",
    ):
        assert tex in html.unescape(solution)
    plot = ElementTree.fromstring(re.search("<svg.*</svg>", solution)[0])
    assert "4 points, with <Weeks> from 1 to 4" in plot.get("aria-label")
    assert [len(plot.findall(f".//{{*}}{shape}")) for shape in ("circle", "polyline")] == [4, 2]


def test_a_question_of_ten_thousand_points_is_marked_and_its_solution_stays_small():
    kind = fit({"x": list(range(10_000)), "y": [x * x % 101 + 3 * x for x in range(10_000)]})
    assert kind.mark(kind.model_response()).correct
    assert kind.mark({"slope": "7", "intercept": "7", "mse": "7"}).score == 0
    assert len(kind.write_solution(None)) < 60_000


@pytest.mark.parametrize(
    ("options", "shown", "left_out"),
    [
        ({"ask": "mean_x"}, [r"\frac{10}{4} = 2.5"], [r"\bar y", "w =", "MSE", "<svg"]),
        ({"ask": "variance_y"}, [r"\bar y =", "<table", "= 2.5"], [r"\bar x", "w =", "<svg"]),
        ({"ask": "slope"}, [r"\frac{7}{5} = 1.4"], ["b =", "residual", "MSE"]),
        ({"ask": "prediction", "at": 5}, ["b =", "= 7.5"], ["Each residual", "MSE"]),
        ({"ask": "residuals", **GIVEN}, ["Each residual"], ["r^2", "MSE", r"\sum r"]),
    ],
)
def test_a_solution_covers_only_what_was_asked(options, shown, left_out):
    solution = html.unescape(fit(**options).write_solution(None))
    assert [text for text in shown + left_out if text in solution] == shown


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"answer": "sqrt(0.08)"}, "≈ 0.2828"),
        ({"answer": "sqrt(0.08)", "figures": 6}, "≈ 0.282843"),
        ({"answer": "sqrt(0.08)", "tolerance": "0.00001"}, "≈ 0.28284"),
        ({"answer": "100000 pi"}, "≈ 314159"),
        ({"answer": "exp(-30)"}, "≈ 9.358e-14"),
        ({"answer": "14/3"}, "14/3"),
    ],
)
def test_a_long_key_is_shown_to_the_fewest_figures_that_earn_the_mark(settings, shown):
    kind = make("number", **settings)
    assert f"<strong>{shown}</strong>" in kind.write_solution(None)
    assert kind.mark({"value": shown}).correct
