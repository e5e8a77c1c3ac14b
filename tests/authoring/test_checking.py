import io

import pytest
from django.core.management import CommandError, call_command

from tests.support.content import FOUR_POINTS, lesson, question, write_course

FIT = f"kind: least_squares\n{FOUR_POINTS}\n"
CHOICE = "kind: choice\nchoices: [{key: a, text: A, correct: true}, {key: b, text: B}]\n"
DESCENT = f"kind: descent\n{FOUR_POINTS}\nrate: 0.1\nsteps: [slope, {{ask: loss, value: true}}]\n"


@pytest.fixture
def check(tmp_path):
    """No test here has the `db` fixture, so a query would fail it."""

    def run(*lessons, options=(), files=None):
        output, folder = io.StringIO(), write_course(tmp_path / "T", lessons, files=files)
        try:
            call_command("check_course", folder, *options, stdout=output)
        except CommandError:
            return False, output.getvalue()
        return True, output.getvalue()

    return run


def cell(source, output=None, opening="python"):
    return f"```{opening}\n{source}\n```\n" + (f"\n```output\n{output}\n```\n" if output else "")


def test_faults_within_and_between_lessons_are_all_listed_at_once(check):
    passed, output = check(
        lesson("T.1", "$\\nope$\n", "[a](lesson:T.9)\n", question("q"), needs=["T.8"]),
        lesson("T.2", question("q"), question("r", FIT.replace("1, 2, 3, 4", "3, 3, 3, 3"))),
    )
    assert not passed
    for expected in (
        "1.md:5: there is no lesson T.8",
        "1.md:8: the formula",
        "1.md:10: there is no",
    ):
        assert expected in output
    assert "#q is already used" in output
    assert "every x is 3" in output


def test_a_lesson_with_bad_front_matter_is_not_also_reported_missing(check):
    _, output = check(lesson("T.1", status="live"), lesson("T.2", "[a](T.1.md)", needs=["T.1"]))
    assert len(output.splitlines()) == 1


def test_missing_alt_text_fails_only_a_strict_check(check):
    text, files = lesson("T.1", "![](a.svg)"), {"a.svg": "<svg/>"}
    passed, output = check(text, files=files)
    assert passed
    assert "warning: a.svg has no alt text" in output
    assert not check(text, options=["--strict"])[0]


@pytest.mark.parametrize(
    ("settings", "right", "wrong"),
    [
        (FIT, "{slope: 7/5, intercept: 0.5, mse: 0.05}", "{slope: 7/5, mse: 0.06}"),
        (FIT, "{sum_uv: 7, variance_x: 1.25}", "{sum_uv: 7.2}"),
        (FIT, "{residuals: [-0.1, 0.3, -0.3, 0.1]}", "{residuals: [0.1, -0.3, 0.3, -0.1]}"),
        (FIT, "{line: y = 1.4x + 0.5}", "{line: y = 1.4x + 2}"),
        (FIT + "ask: slope\ntolerance: 0.5\n", "1.4", "1.5"),
        (FIT + "model: through_origin\n", "{slope: 1.567, mse: 11/120}", "{slope: 1.566}"),
        ("kind: number\nanswer: 174\n", "174", "170"),
        ("kind: formula\nanswer: 2x\nvariables: x\n", "x + x", "x^2"),
        (CHOICE, "a", "b"),
        (DESCENT, "[up]", "{1: down}"),
    ],
)
def test_an_expected_value_has_to_be_the_recomputed_key(check, settings, right, wrong):
    assert check(lesson("T.1", question("q", f"{settings}expect: {right}")))[0]
    passed, output = check(lesson("T.1", question("q", f"{settings}expect: {wrong}")))
    assert not passed
    assert "the key is" in output


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (FIT + "expect: 1.4", "name each value's part"),
        (FIT + "expect: {slop: 1.4}", "“slop” can't be asked"),
        (FIT + "expect: {slope: steep}", "The key is 1.4"),
        (FIT + "expect: {slope: {a: b}}", "`expect.slope`"),
        (CHOICE + "expect: {pick: a}", "no such part"),
        (DESCENT + "expect: [up, 1, 2]", "from 1 to 2"),
        ("kind: recall\nexpect: good", "has no key"),
    ],
)
def test_an_expectation_that_makes_no_sense_says_why(check, settings, message):
    assert message in check(lesson("T.1", question("q", settings, solution="So.")))[1]


def test_cells_share_their_state_and_run_beside_the_lessons_files(check):
    text = lesson(
        "T.1",
        cell("n = int(open('n.txt').read())"),
        cell("#| eval: false\nn = never"),
        cell("print(n)\nn + 1", "6\n7", opening="{python}"),
    )
    passed, output = check(text, options=["--run-code"], files={"n.txt": "6"})
    assert passed
    assert "Python cells: 2." in output


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (cell("print(1); print(2)", "1\n3"), ":14: the cell prints “2” where its output has “3”"),
        (cell("a = 1\na / 0"), ":10: this cell fails: ZeroDivisionError"),
        (cell("a = 1\nb = ("), ":10: this cell fails: SyntaxError"),
        (cell("raise SystemExit"), ":8: this cell ends Python"),
        (cell("while True: print('x' * 999)"), "can print at most"),
    ],
)
def test_a_cell_that_goes_wrong_is_reported_at_its_line(check, body, message):
    passed, output = check(lesson("T.1", body), options=["--run-code"])
    assert not passed
    assert message in output


def test_a_cell_that_never_ends_is_stopped(check):
    text = lesson("T.1", cell("while True: pass"))
    assert "limit of 0.5 seconds" in check(text, options=["--run-code", "--time-limit=0.5"])[1]


def test_no_code_runs_unless_that_is_asked_for(check, tmp_path):
    assert check(lesson("T.1", cell(f"open({str(tmp_path / 'ran')!r}, 'w')")))[0]
    assert not (tmp_path / "ran").exists()
