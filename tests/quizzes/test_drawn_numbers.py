"""Questions with `given` and `steps`, through the API."""

import json
import math
import re
from itertools import pairwise

import pytest

from authoring.exporting import export_course
from authoring.importing import import_courses
from courses.markup.html import to_plain_text
from courses.models import Course
from quizzes.grading.pools import pick_variant
from quizzes.models import Edit, Mark, Variant
from quizzes.regrading import services
from tests.support.client import Api
from tests.support.content import lesson, question
from tests.support.drawn import SAMPLE, STANDARD_ERROR, standard_error

WRONG_STEP = STANDARD_ERROR.replace("s / sqrt(n)", "s / n")


@pytest.fixture
def ask(publish, anyone):
    def publish_question(text, **options):
        publish(lesson("T.1", text), **options)
        (asked,) = anyone.questions("T.1").values()
        return asked

    return publish_question


def read_numbers(asked):
    return [float(n) for n in re.findall(r"-?[\d.]*\d", to_plain_text(asked["prompt_html"]))]


def solve(asked):
    n, s = read_numbers(asked)
    return {"value": f"{s / math.sqrt(n):.6g}"}


def next_in_review(learner):
    (item,) = learner.all("review/due/")
    return item["question"]


def miss_and_return(learner, asked):
    learner.answer(asked, {"value": "1000"})
    return next_in_review(learner)


def regrade():
    services.advance(services.start_uncounted(lowers_marks=True).pk, seconds=60)


def test_a_lesson_shows_the_first_numbers_and_review_shows_others(ask, learner):
    asked = ask(
        standard_error(hints=["Divide {{s}}."], solution="It is $\\frac{{s}}{\\sqrt{{n}}}$.")
    )
    assert read_numbers(asked) == [25, 6.2]
    assert asked["parts"][0]["label"] == "Standard error"
    again = miss_and_return(learner, asked)
    n, s = read_numbers(again)
    assert (n, s) != (25, 6.2)
    assert f"Divide {s:g}." in learner.reveal(again, "hint")["html"]
    answer = learner.answer(again, solve(again))
    assert answer["correct"]
    assert rf"\frac{{{s:g}}}{{\sqrt{{{n:g}}}}}" in answer["solution_html"]
    assert Variant.objects.count() == 101


def test_no_learner_meets_the_same_numbers_twice_running_and_each_has_an_order(ask, clock):
    first = ask(standard_error())
    orders = []
    for learner in (Api.guest(), Api.guest()):
        clock("2030-03-01 12:00")
        met = [first]
        for day in (2, 3, 4):
            # Missed, so it comes again on the same day, and then on the next.
            met.append(miss_and_return(learner, met[-1]))
            learner.answer(met[-1], {"value": "1000"})
            clock(f"2030-03-0{day} 12:00")
            met.append(next_in_review(learner))
            assert next_in_review(learner) == met[-1]
        orders.append([tuple(read_numbers(item)) for item in met])
        assert len(set(orders[-1])) == len(met)
    assert orders[0] != orders[1]


@pytest.mark.parametrize("size", [2, 3, 6, 13, 101])
def test_an_order_goes_through_every_variant_before_it_repeats(size):
    for seed in "abc":
        met = [0]
        for reviews in range(1, 2 * size):
            met.append(pick_variant(seed, size, reviews, met[-1]))
        assert sorted(met[:size]) == list(range(size))
        assert all(before != after for before, after in pairwise(met))


def test_a_value_reaches_the_client_only_where_the_text_shows_it(ask, anyone):
    prompt = SAMPLE + r" $\underline{\phantom{{{se}}}} \ignore{{{se}}} {{n}} % {{se}}" + "\n+1$"
    asked = ask(
        standard_error(prompt=prompt + " <!-- {{se}} -->", solution="{{se}}"),
        settings="macros: {ignore: '\\phantom{#1}'}",
    )
    sent = json.dumps([asked, anyone.get("lessons/T.1/"), anyone.get("courses/T/bundle/")])
    assert "1.24" not in sent
    assert "{{" not in sent.replace("}}", "")


def test_names_work_in_macros_tables_and_code_and_other_braces_stay(ask):
    settings = "kind: recall\ngiven: {a: 1, b: -3, n: 12, A: [[1, 2], [3, 4]]}"
    prompt = r"$\norm{{a}} + \hat{{y}}^{{n}}$ ${{a}}x + {{b}}$ `f({{b}}) < {{A}}` {{A}} {{A[2, 1]}}"
    asked = ask(question("q", settings, prompt, solution="."), settings=r"macros: {norm: '\|#1\|'}")
    assert to_plain_text(asked["prompt_html"]) == (
        r"\|1\| + \hat{ {y}}^{12} x - 3 f(-3) < [[1, 2], [3, 4]] "
        r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} 3"
    )
    assert "<mtable" in asked["prompt_html"]


def test_an_edit_to_wording_keeps_the_draws(ask):
    ask(standard_error())
    ask(standard_error(STANDARD_ERROR.replace("Standard error", "SE"), f"Now: {SAMPLE}"))
    changes = list(Variant.objects.order_by("revision", "number").values_list("changes", flat=True))
    assert changes[:101] == changes[101:]


def test_correcting_a_step_regrades_each_answer_on_its_own_numbers(ask, learner):
    first = ask(standard_error(WRONG_STEP))
    assert not learner.answer(first, solve(first))["correct"]
    later = next_in_review(learner)
    assert not learner.answer(later, solve(later))["correct"]
    # The ranges and the first numbers change too, so no new variant has the old numbers.
    moved = "{first: 16.2, from: 14, to: 19"
    ask(standard_error(STANDARD_ERROR.replace("{first: 6.2, from: 4, to: 9", moved)))
    regrade()
    assert [mark.correct for mark in Mark.objects.order_by("pk")] == [False, False, True, True]
    # A page that was open all along gets the corrected key as well.
    assert learner.answer(later, solve(later))["correct"]


def test_changing_a_range_changes_no_mark(ask, learner):
    first = ask(standard_error())
    ask(standard_error(STANDARD_ERROR.replace("first: 6.2", "first: 7").replace("49", "64")))
    edit = Edit.objects.get()
    assert (edit.carries_answers_over, edit.changes_marking) == (True, False)
    assert learner.answer(first, solve(first))["correct"]


@pytest.mark.parametrize(
    ("prompt", "old", "new", "is_raised"),
    [
        ("{{m}} kg", "g: 8", "g: 10", True),
        ("{{m}} kg, where g = {{g}}", "g: 8", "g: 10", False),
        ("{{w}} N", "w: m * g", "w: m * g * 10/8", False),
    ],
)
def test_a_correction_counts_only_if_the_learner_saw_none_of_it(
    ask, learner, prompt, old, new, is_raised
):
    settings = (
        "kind: number\ngiven: {m: {first: 3, from: 2, to: 9}, g: 8}\nsteps: {w: m * g}\nanswer: w"
    )
    learner.answer(ask(question("q", settings, prompt)), {"value": "30"})
    ask(question("q", settings.replace(old, new), prompt))
    regrade()
    assert Mark.objects.latest("pk").correct is is_raised


def test_a_corrected_step_with_no_value_on_old_numbers_leaves_their_marks(ask, learner, caplog):
    first = ask(standard_error())
    learner.answer(first, solve(first))
    changed = STANDARD_ERROR.replace("sqrt(n)", "(n - 25)").replace(
        "25, one_of: [16, 25", "16, one_of: [16"
    )
    ask(standard_error(changed))
    regrade()
    assert Mark.objects.get().correct
    assert not learner.answer(first, {"value": "5"})["correct"]
    assert "grader failed" not in caplog.text


def test_search_shows_the_first_numbers(ask, anyone):
    ask(standard_error())
    found = json.dumps(anyone.get("search/?q=sample")["results"])
    assert " of 25 has" in found
    assert "{{" not in found


def test_an_exported_course_imports_as_it_was(ask, tmp_path):
    ask(standard_error())
    export_course(Course.objects.get(), tmp_path / "exported")
    assert STANDARD_ERROR.strip() in (tmp_path / "exported" / "T.1.md").read_text()
    import_courses([tmp_path / "exported"])
    assert Variant.objects.count() == 101
