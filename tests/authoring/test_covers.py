import pytest

from authoring.exporting import export_course
from authoring.importing import import_courses
from authoring.parsing.faults import Faulty
from courses.models import Course
from quizzes.models import Edit, QuestionRevision
from tests.review.covering import covering
from tests.support.content import lesson, question, write_course

BASE = lesson("T.1", question("residual"))
NEEDS_U = "outside: [{code: U.1, title: Elsewhere}]"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (covering("a", "T.1#residaul"), "no question #residaul in T.1. Did you mean #residual?"),
        (covering("a", "T.9#residual"), "there is no lesson T.9"),
        (covering("a", "T.2#a"), "can't cover itself"),
        (covering("a", "a"), "can't cover itself"),
        (covering("a", "b") + covering("b", "c") + covering("c", "a"), "#a → #b → #c → #a"),
        (covering("a", "{T.1: residual}"), "`covers` lists questions"),
        (covering("a", "T.1#"), "`covers` lists questions"),
        (covering("a", *(f"q{at}" for at in range(21))), "at most 20"),
    ],
)
def test_a_faulty_entry_is_refused_at_its_line(publish, body, message):
    with pytest.raises(Faulty) as raised:
        publish(BASE, lesson("T.2", body))
    (fault,) = raised.value.faults
    assert message in fault.message
    assert lesson("T.2", body).splitlines()[fault.line - 1].startswith("covers:")


def test_editing_covers_makes_no_new_revision_of_the_question(publish, anyone):
    publish(BASE, lesson("T.2", covering("a")))
    before = anyone.questions("T.2")
    assert publish(lesson("T.2", covering("a", "T.1#residual"))).changed == ["T.2"]
    assert anyone.questions("T.2") == before
    assert (QuestionRevision.objects.count(), Edit.objects.count()) == (2, 0)


def test_courses_that_are_imported_together_may_come_in_any_order(db, tmp_path):
    upper = write_course(tmp_path / "U", [lesson("U.1", covering("a", "T.1#residual"))], "U")
    assert import_courses([upper, write_course(tmp_path / "T", [BASE])]).warnings == []


def test_a_course_that_comes_later_is_checked_against_what_covers_it(publish):
    assert publish(lesson("T.1", covering("a", "U.1#b")), settings=NEEDS_U).warnings == []
    with pytest.raises(Faulty, match="#b → #a → #b"):
        publish(lesson("U.1", covering("b", "T.1#a")), code="U")
    (warning,) = publish(lesson("U.1", question("c")), code="U").warnings
    assert "T.1#a covers #b, which learners won't find" in warning.message


def test_a_covered_question_may_move_to_another_lesson_of_its_course(publish):
    publish(BASE, lesson("T.2", covering("a", "T.1#residual")))
    assert publish(lesson("T.1"), lesson("T.3", question("residual"))).warnings == []


def test_covering_a_draft_is_a_warning(publish):
    draft = lesson("T.1", question("residual"), status="draft")
    (warning,) = publish(draft, lesson("T.2", covering("a", "T.1#residual"))).warnings
    assert "isn't public in T.1" in warning.message


def test_an_export_keeps_covers(publish, tmp_path):
    publish(BASE, lesson("T.2", covering("a", "T.1#residual")))
    export_course(Course.objects.get(), tmp_path / "exported")
    assert "covers: [T.1#residual]" in (tmp_path / "exported" / "T.2.md").read_text()
    assert import_courses([tmp_path / "exported"]).changed == []
