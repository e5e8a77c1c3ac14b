"""The standard that the library's lessons are held to, and a learner's way through them."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from unittest import mock

import pytest

from authoring.bundled import LIBRARY
from authoring.checking import draws
from authoring.checking.running import check_cells
from authoring.parsing.consistency import find_conflicts
from authoring.parsing.faults import FaultLog
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.results import AskAgain
from quizzes.variants import find_variant
from tests.library.reading import FAULTS, list_marked, read_lessons
from tests.library.released_site import RECORD as RELEASED
from tests.support.pools import draw_pool_once

# These two have forms of their own, which `check_full_lessons` describes.
FULL_LESSONS = ("ML01.4.2", "ML01.5.1")


def walk(blocks):
    for block in blocks:
        yield block
        yield from walk(block.get("blocks", []))


def list_covered(lesson):
    """Return the lesson and key of each question that this lesson's questions cover."""
    owners = {
        (item.course.code, question.key): code
        for code, item in read_lessons().items()
        for question in item.own_questions
    }
    return {
        (target.lesson_code or owners[lesson.course.code, target.key], target.key)
        for question in lesson.own_questions
        for target in question.covers
    }


def test_there_is_no_fault_or_warning_and_every_cell_prints_its_output():
    lessons = list(read_lessons().values())
    faults = FAULTS + find_conflicts(lessons, {})
    with mock.patch.object(draws, "draw_pool", draw_pool_once):
        for lesson in lessons:
            for question in lesson.own_questions:
                draws.check_draws(question, FaultLog(lesson.shown_path, faults))
            faults += check_cells(lesson, 120) if lesson.cells else []
    assert faults == []


def test_it_is_large_uses_every_kind_and_mostly_takes_fresh_numbers():
    lessons = read_lessons().values()
    questions = [question for lesson in lessons for question in lesson.own_questions]
    assert len(lessons) >= 21
    assert len(questions) >= 140
    assert {question.kind_name for question in questions} == set(KINDS)
    marked = [question.kind for lesson in lessons for question in list_marked(lesson)]
    fresh = [kind for kind in marked if kind.draws_numbers or getattr(kind, "fresh", False)]
    assert len(fresh) >= 0.8 * len(marked)


def test_each_lesson_has_a_figure_an_example_pitfalls_and_six_marked_questions():
    for code, lesson in read_lessons().items():
        assert lesson.front.status == "in_review", code
        if code not in FULL_LESSONS:
            types = Counter(block["type"] for block in walk(lesson.content["blocks"]))
            assert types["figure"] >= 1, code
            assert types["pitfall"] >= 2, code
            assert "\n## Worked example\n" in lesson.source, code
            assert len(list_marked(lesson)) >= 6, code
            assert all(question.hints_html for question in list_marked(lesson)), code


def test_questions_cover_only_lessons_that_come_before():
    lessons, before = read_lessons(), {}
    needs = {code: lesson.front.prerequisites for code, lesson in lessons.items()}
    for code in TopologicalSorter(needs).static_order():
        before[code] = set(needs[code]).union(*(before[other] for other in needs[code]))
        covered = {other for other, _ in list_covered(lessons[code])} - {code}
        assert covered <= before[code], code
        assert covered or not needs[code] or code in FULL_LESSONS, code


def test_a_site_that_keeps_a_released_lesson_has_all_that_the_others_cover_in_it():
    for code, lesson in read_lessons().items():
        for other, key in list_covered(lesson):
            if other != code and other in RELEASED["right"]:
                assert key in RELEASED["right"][other], code


def test_released_lessons_keep_their_prerequisites_keys_and_first_answers():
    questions = {
        (lesson.course.code, question.key): question.kind
        for lesson in read_lessons().values()
        for question in lesson.own_questions
    }
    for code, responses in RELEASED["right"].items():
        lesson = read_lessons()[code]
        assert set(lesson.front.prerequisites) == set(RELEASED["prerequisites"][code])
        assert responses.keys() <= {question.key for question in lesson.questions}
        for key, response in responses.items():
            assert questions[lesson.course.code, key].pose().mark(response).correct, key


def test_every_colour_of_every_figure_has_a_dark_form():
    figures = list(LIBRARY.glob("*/figures/*.svg"))
    assert figures
    for figure in figures:
        style, drawing = figure.read_text().split("</style>")
        assert "prefers-color-scheme: dark" in style, figure.name
        for colour in set(re.findall(r'(?:fill|stroke)="#\w+"', drawing)):
            assert f"[{colour}]" in style, (figure.name, colour)


def test_the_slope_through_the_origin_has_to_be_exact():
    kinds = {question.key: question.kind for question in read_lessons()["ML01.4.2"].own_questions}
    with pytest.raises(AskAgain, match="exact"):
        kinds["through-the-origin"].mark({"slope": "1.567", "mse": "11/120"})


def test_following_the_next_lesson_completes_them_all(library, learner):
    check_full_lessons(learner)
    offered = []
    while code := learner.get("progress/")["next_lesson"]:
        assert code not in offered
        assert set(read_lessons()[code].front.prerequisites) <= set(offered)
        offered.append(code)
        for key, question in learner.questions(code).items():
            kind = find_variant(question["id"], question["variant"]).kind
            if kind.makes_card:
                receipt = learner.answer(question, kind.model_response())
                assert receipt["correct"], key
                assert receipt["solution_html"], key
                assert not re.search(r"\{\{\w", question["prompt_html"] + receipt["solution_html"])
    assert sorted(offered) == sorted(read_lessons())
    assert set(learner.states().values()) == {"completed"}


def check_full_lessons(reader):
    lesson = reader.get("lessons/ML01.4.2/")
    assert len(lesson["objectives"]) == 5
    types = Counter(block["type"] for block in lesson["blocks"])
    assert [types[name] for name in ("result", "details", "pitfall", "summary")] == [1, 1, 4, 1]
    figures = [block for block in walk(lesson["blocks"]) if block["type"] == "figure"]
    assert [figure["number"] for figure in figures] == [1, 2, 3, 4, 1]
    assert all(300 < len(figure["alt"]) <= 800 for figure in figures)
    assert [item["kind"] for item in lesson["questions"]].count("recall") == 5
    earlier = {item["id"] for item in reader.questions("ML01.4.1").values()}
    assert {item["id"] for item in lesson["questions"][:2]} < earlier

    lesson = reader.get("lessons/ML01.5.1/")
    headings = [block["text"] for block in lesson["blocks"] if block["type"] == "heading"]
    assert [text.split(".")[0] for text in headings] == list("12345678")
    check = reader.questions("ML01.5.1")["mse-of-residuals"]
    assert find_variant(check["id"], check["variant"]).kind.residual == "target-minus-prediction"
