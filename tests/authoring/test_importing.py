import io

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from authoring.parsing.faults import Faulty
from courses.models import ContentVersion, Course, Lesson
from quizzes.models import Question
from tests.support.content import LINES, lesson, question, write_course

BORROWER = lesson("T.2", '::: {.question from="T.1#q"}\n:::')


def dump_content():
    """All but the stamp, which only tells processes to read the content again."""
    models = [
        *apps.get_app_config("courses").get_models(),
        *apps.get_app_config("quizzes").get_models(),
    ]
    return {
        model: list(model.objects.order_by("pk").values())
        for model in models
        if model is not ContentVersion
    }


def test_importing_twice_changes_nothing(publish):
    lessons = LINES, lesson("T.2", needs=["T.1"]), lesson("T.3", question("q"), status="draft")
    publish(*lessons, settings="modules: [{code: T, title: All}]")
    before = dump_content()
    assert publish(*lessons, settings="modules: [{code: T, title: All}]").changed == []
    assert dump_content() == before


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(publish):
    publish(LINES)
    assert publish(files={"T.1.md": "\ufeff" + LINES.replace("\n", "\r\n")}).changed == []


def test_editing_prose_leaves_the_questions_and_other_blocks_as_they_were(publish, anyone, asked):
    before = [block["id"] for block in anyone.get("lessons/T.1/")["blocks"]]
    publish(LINES.replace("## Lines", "A new opening.\n\n## Lines"))
    assert [block["id"] for block in anyone.get("lessons/T.1/")["blocks"]][1:] == before
    assert anyone.questions("T.1") == asked


def test_a_changed_macro_or_data_file_makes_a_new_revision(publish):
    text = lesson("T.1", r"$\v$", question("q", "kind: least_squares\ndata: d.csv"))
    publish(text, settings="macros: {v: a}", files={"d.csv": "x,y\n1,2\n2,3\n"})
    assert publish(text, settings="macros: {v: b}").changed == ["T.1"]
    assert publish(text, settings="macros: {v: b}", files={"d.csv": "x,y\n1,2\n2,4\n"}).changed


def test_a_draft_never_moves_the_live_lesson(publish, anyone, asked):
    before = anyone.get("lessons/T.1/")
    publish(lesson("T.0"), lesson("T.1", "Rewritten.", status="draft", needs=["T.0"]))
    assert anyone.get("lessons/T.1/") == before


def test_a_question_keeps_its_identity_when_it_moves(publish, anyone):
    publish(lesson("T.1"), lesson("T.2", question("q")))
    before = anyone.questions("T.2")["q"]
    publish(lesson("T.1", question("q")), lesson("T.2"))
    after = anyone.questions("T.1")["q"]
    assert (after["id"], after["lesson"]["code"]) == (before["id"], "T.1")


def test_a_question_that_leaves_the_text_is_retired_and_keeps_its_answers(publish, learner, asked):
    learner.answer(asked["seven"], {"value": "7"}, answered_at="2020-01-01T12:00:00Z")
    publish(lesson("T.1"))
    assert Question.objects.get(key="seven").live is None
    assert (len(learner.all("answers/")), learner.due_keys()) == (1, [])
    publish(LINES)
    assert learner.due_keys() == ["seven"]


def test_a_fault_in_one_folder_imports_nothing_from_any(db, tmp_path):
    good = write_course(tmp_path / "good", [lesson("G.1")], "G")
    bad = write_course(tmp_path / "bad", [lesson("B.1", needs=["G.1", "NOPE"])], "B")
    with pytest.raises(CommandError, match=r"B\.1\.md:5: there is no lesson NOPE"):
        call_command("import_course", good, bad)
    assert not Course.objects.exists()


def test_folders_may_need_each_other_in_any_order(db, tmp_path):
    later = write_course(tmp_path / "later", [lesson("B.1", needs=["A.1"])], "B")
    earlier = write_course(tmp_path / "earlier", [lesson("A.1")], "A")
    output = io.StringIO()
    call_command("import_course", later, earlier, stdout=output)
    assert "Lessons changed: 2" in output.getvalue()


def test_a_folder_that_is_no_course_says_so(db, tmp_path):
    with pytest.raises(CommandError, match=r"there is no file course\.yaml"):
        call_command("import_course", tmp_path / "absent")


def test_a_cycle_is_refused_with_its_loop_spelled_out(publish):
    with pytest.raises(Faulty, match=r"T\.1\.md:5: .*T\.1 → T\.3 → T\.2 → T\.1"):
        publish(
            lesson("T.1", needs=["T.3"]), lesson("T.2", needs=["T.1"]), lesson("T.3", needs=["T.2"])
        )


def test_a_lesson_cannot_need_itself(publish):
    with pytest.raises(Faulty, match=r"T\.1 → T\.1"):
        publish(lesson("T.1", needs=["T.1"]))


def test_a_cycle_through_a_stored_course_is_refused(publish):
    publish(lesson("A.1"), code="A")
    publish(lesson("T.1", needs=["A.1"]))
    with pytest.raises(Faulty, match=r"A\.1 → T\.1 → A\.1"):
        publish(lesson("A.1", needs=["T.1"]), code="A")
    assert Lesson.objects.get(code="A.1").revisions.count() == 1


def test_a_draft_cannot_hide_a_cycle_in_the_live_lessons(publish):
    publish(lesson("T.1"), lesson("T.2", needs=["T.1"]))
    with pytest.raises(Faulty, match="loop"):
        publish(lesson("T.1", needs=["T.2"]), lesson("T.2", status="draft"))


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        ([lesson("T.1", question("q")), lesson("T.2", question("q"))], "#q is already used at"),
        ([lesson("T.1", question("q"), question("q"))], "#q is already used at"),
        ([lesson("T.1"), BORROWER], "there is no question #q"),
        ([lesson("T.1", question("q"), status="draft"), BORROWER], "#q isn't public"),
    ],
)
def test_keys_and_reused_questions_are_checked(publish, lessons, message):
    with pytest.raises(Faulty, match=message):
        publish(*lessons)


def test_a_code_belongs_to_one_course(publish):
    publish(lesson("T.1"))
    with pytest.raises(Faulty, match="belongs to the course T"):
        publish(lesson("T.1"), code="U")


def test_a_question_cannot_leave_while_another_course_asks_it(publish):
    publish(lesson("T.1", question("q")))
    publish(BORROWER, code="U")
    with pytest.raises(Faulty, match=r"T\.2 still asks"):
        publish(lesson("T.1"))


def test_a_lesson_whose_file_is_gone_stays_with_a_warning(publish, tmp_path, anyone):
    publish(lesson("T.1"), lesson("T.2"))
    (tmp_path / "T" / "T.2.md").unlink()
    (warning,) = publish().warnings
    assert "T.2 isn't in this folder" in warning.message
    assert anyone.get("lessons/T.2/")


def test_a_figure_is_served_where_it_cannot_run_script(publish, anyone, client):
    publish(lesson("T.1", "![A dot](figures/a.svg)"), files={"figures/a.svg": "<svg/>"})
    url = anyone.get("lessons/T.1/")["blocks"][0]["html"].split('"')[1]
    response = client.get(url)
    assert (response.content, response["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert "sandbox" in response["Content-Security-Policy"]


def test_a_lesson_cannot_reach_a_file_outside_its_folder(publish, tmp_path):
    (tmp_path / "private.svg").write_text("<svg/>")
    with pytest.raises(Faulty, match="outside the course folder"):
        publish(lesson("T.1", "![A](../private.svg)"))
    (tmp_path / "T" / "link.svg").symlink_to(tmp_path / "private.svg")
    with pytest.raises(Faulty, match="outside the course folder"):
        publish(lesson("T.1", "![A](link.svg)"))


def test_a_file_that_is_not_utf8_is_refused_at_its_line(publish):
    with pytest.raises(Faulty, match=r"T\.1\.md:8: this isn't UTF-8"):
        publish(files={"T.1.md": lesson("T.1", "Café").encode("latin-1")})
