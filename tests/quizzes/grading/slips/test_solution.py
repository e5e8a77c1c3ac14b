"""The worked solution of an author's steps."""

import re
from html import unescape

import pytest

from quizzes.grading.figures import unit
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.posing import PosedVariant, QuestionTexts
from quizzes.grading.results import Verdict
from quizzes.grading.slips.solution import write_solution
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.plan import Draw
from quizzes.grading.typed.numbers import read_number
from tests.quizzes.grading.steps import exercises
from tests.quizzes.grading.steps.exercises import ONE_SAMPLE_T, load


def solve(text, *asked, conditions=(), shown=()):
    settings = load(text)
    tests = [settings.plan.read_condition(condition) for condition in conditions]
    return write_solution(settings.draw, asked, settings.steps, tests, shown)


def read_lines(html):
    """Return each formula's TeX, without its layout."""
    formulas = re.findall(r'x-tex">(.*?)</annotation>', html)
    layout = r"\\(?:begin|end)\{aligned\}|\\\\ (?=&)|&(?==|\\approx)"
    return [" ".join(re.sub(layout, "", unescape(tex)).split()) for tex in formulas]


def test_each_step_is_shown_in_symbols_then_numbers_then_as_a_value():
    html = solve(ONE_SAMPLE_T, "t")
    assert html.startswith("<p>Standard error:</p>")
    assert read_lines(html) == [
        r"\mathrm{se} = \frac{s}{\sqrt{n}} = \frac{6.2}{\sqrt{25}} = 1.24",
        r"t = \frac{\bar{x} - \mu}{\mathrm{se}} = \frac{52.4 - 50}{1.24} \approx 1.935",
    ]


def test_a_step_that_the_question_shows_is_not_worked_out():
    assert len(read_lines(solve(ONE_SAMPLE_T, "t", shown=["se"]))) == 1


def test_a_decision_brings_in_the_steps_that_it_rests_on():
    html = solve(ONE_SAMPLE_T, "se", conditions=["p < 0.05", "p >= 0.05"])
    assert read_lines(html)[-2:] == [r"p \ge 0.05", r"0.06480 \ge 0.05"]
    assert html.endswith("which is true.</p>")


def test_a_value_beside_a_threshold_keeps_the_figures_that_decide():
    html = solve("{given: {a: 0.00249999}, steps: {p: sqrt(a)}}", conditions=["p < 0.05"])
    assert read_lines(html)[-1] == "0.0499999 < 0.05"


def test_a_difference_of_close_values_shows_the_figures_that_it_needs():
    html = solve("{given: {a: 1001}, steps: {r: sqrt(a), d: r - 31.6}}", "d")
    first, second = read_lines(html)
    assert first.endswith(r"\approx 31.63858")
    assert second.endswith(r"\approx 31.63858 - 31.6 \approx 0.03858")


def test_a_function_of_a_list_is_worked_by_its_formula():
    (line,) = read_lines(solve("{given: {x: [1, 2, 6]}, steps: {s: sample_sd(x)}}", "s"))
    assert r"\sqrt{\frac{(1 - 3)^{2} + (2 - 3)^{2} + (6 - 3)^{2}}{3 - 1}} \approx 2.646" in line


def test_a_list_after_a_matrix_stands_as_a_column():
    (line,) = read_lines(solve("{given: {A: [[1, 2], [3, 4]], x: [5, 6]}, steps: {y: A @ x}}", "y"))
    assert line.endswith(r"\begin{bmatrix} 5 \\ 6 \end{bmatrix} = [17, 39]")


def test_labels_stay_text_and_a_fraction_gets_its_decimal_and_unit():
    html = solve("{given: {h: 25}, steps: {r: {is: h / 7, label: <b>, unit: cm/year}}}", "r")
    assert html.startswith("<p>&lt;b&gt;:</p>")
    assert read_lines(html)[0].endswith(r"\approx 3.571\ \text{cm/year}")


@pytest.mark.parametrize("length", [20, 60, 500])
def test_long_lists_are_shown_briefly(length):
    given = f"given: {{x: {{from: 1, to: 99, length: {length}}}}}"
    text = given + "\nsteps: {z: x / sd(x), m: sum(z)}"
    lines = read_lines(solve(text, "m"))
    assert len(lines) == 2
    assert max(map(len, lines)) < 500


@pytest.mark.parametrize("precision", ["figures: 7", "tolerance: 0.00001", "figures: exact"])
def test_the_value_that_is_shown_earns_the_mark(precision):
    settings = load(f"{{given: {{a: 1240}}, steps: {{v: {{is: a / 8093, {precision}}}}}}}")
    (line,) = read_lines(write_solution(settings.draw, ["v"], settings.steps))
    values = [
        re.sub(r"\\tfrac\{(\d+)\}\{(\d+)\}", r"\1/\2", item)
        for item in re.split(r" = | \\approx ", line)
    ]
    typed = values[-2] if "exact" in precision else values[-1]
    assert StepMarker(settings.draw).mark("v", typed, settings.steps["v"]).verdict is Verdict.RIGHT


def test_the_numbers_that_are_shown_lead_to_the_value_that_is_shown():
    """Read back by the learner's own reader, which shares nothing with the solution."""
    checked = 0
    for text in (
        exercises.TWO_SAMPLE_T,
        exercises.BAYES,
        exercises.CONFUSION,
        exercises.DERIVATIVE,
    ):
        settings = load(text)
        for drawn in settings.draw_pool("seed").draws[:5]:
            html = write_solution(Draw(settings.plan, drawn.given), settings.steps, settings.steps)
            for line in read_lines(html):
                stages = re.split(r" = | \\approx ", line)
                if "P" not in line and "t_" not in line:
                    worked, shown = read_number(stages[2]), read_number(stages[-1])
                    assert abs(worked.value - shown.value) <= unit(shown.last_place) / 2, line
                    checked += 1
    assert checked > 45


@pytest.mark.parametrize("answer", ["s / n", "(xbar - mu) * (xbar + mu) * (s - n) + 1000 * s"])
def test_an_answer_with_no_name_is_worked_without_a_symbol(answer):
    settings = load(ONE_SAMPLE_T)
    plan = settings.plan.add_step("_value", settings.plan.read(answer))
    (line,) = read_lines(write_solution(Draw(plan, settings.drawn), ["_value"], {}))
    assert "value" not in line
    assert line.count(" = ") == 2


def test_a_division_that_is_already_the_exact_value_is_written_once():
    html = solve("{given: {V: 8400, m: 37}, steps: {r: V / m}}", "r")
    assert read_lines(html) == [r"r = \frac{V}{m} = \frac{8400}{37} \approx 227.0"]


def pose(settings, prompt=""):
    kind = settings.pop("kind", "number")
    stored = KINDS[kind].model_validate(settings).stored
    return PosedVariant("q", kind, stored, QuestionTexts(prompt, [], ""), {})


def test_a_solution_says_what_its_names_stand_for():
    settings = {"given": {"t": -2, "lam": 6, "unused": 1}, "answer": "3 * t^2 - lam"}
    assert read_lines(pose(settings).write_solution())[:2] == ["t = -2", r"\lambda = 6"]


@pytest.mark.parametrize(
    ("prompt", "is_shown"), [("{{y[1]}} and {{y[2]}}", True), ("{{y[1]}} and so on", False)]
)
def test_a_list_that_is_shown_entry_by_entry_counts_as_given(prompt, is_shown):
    settings = {"given": {"noise": [1, 2]}, "steps": {"y": "noise + 3"}, "answer": "mean(y)"}
    solution = pose(settings, prompt).write_solution()
    assert ("noise" not in solution) == is_shown
    assert "length" not in solution


def test_a_label_stands_for_a_wordy_name_that_no_later_step_uses():
    steps = "{by_w: {is: 2 * a, label: Slope}, new: by_w + 1}"
    text = f"{{given: {{a: 3}}, steps: {steps}}}"
    assert "by" not in solve(text, "by_w")
    assert read_lines(solve(text, "new"))[0].startswith(r"\mathrm{by\_w} =")


def test_a_formula_is_typeset_with_its_drawn_constants():
    settings = {"kind": "formula", "given": {"a": 3}, "variables": ["x"], "answer": "2a(ax - 8)"}
    assert read_lines(pose(settings).write_solution()) == [r"\displaystyle 6 \, (3 \, x - 8)"]


def test_relu_works_entry_by_entry():
    (line,) = read_lines(solve("{given: {z: [-1, 2]}, steps: {h: relu(z)}}", "h"))
    assert line.endswith("= [0, 2]")
