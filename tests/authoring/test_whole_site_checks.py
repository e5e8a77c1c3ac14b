"""A check sees drafts and shared files too, so that a site can import its own export."""

import io
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from authoring.checking.folders import check_courses
from authoring.exporting import export_course, gather_course
from authoring.importing import import_courses
from courses.models import Course
from tests.authoring.steps import change_course, find, forget_codes, post, save, upload
from tests.support.content import lesson, question

ASKS = '::: {.question from="T.1#q"}\n:::\n'


def export_files():
    return {path: file.content for path, file in gather_course(find().course).files.items()}


@pytest.fixture
def author(staff, publish):
    publish(lesson("T.1", "## Here\n\n", question("q")), lesson("T.2"), lesson("T.3"))
    return staff("author")


@pytest.fixture
def import_own_export(tmp_path):
    def export_and_import():
        export_course(Course.objects.get(), folder := tmp_path / "export")
        assert all(fault.is_warning for fault in check_courses([folder]).faults)
        assert import_courses([folder]).changed == []

    return export_and_import


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (
            lesson("T.2", needs=["T.3"]),
            lesson("T.3", needs=["T.2"]),
            "T.3 → T.2 → T.3. Remove one of these. It runs through the draft of T.2.",
        ),
        (lesson("T.2", question("new")), lesson("T.3", question("new")), "in the draft of T.2"),
        (
            lesson("T.2", question("new")),
            lesson("T.3", question("new"), status="in_review"),
            "in the draft of T.2",
        ),
        (lesson("T.2", ASKS), lesson("T.1", status="in_review"), "the draft of T.2 still asks"),
    ],
    ids=["loop", "key", "live key", "borrowed"],
)
def test_a_save_that_conflicts_with_another_draft_is_refused_by_name(
    author, import_own_export, first, second, message
):
    save(author, first, "T.2")
    code = second.split("code: ")[1][:3]
    assert message in save(author, second, code).text
    assert find(code).latest.number == 1
    import_own_export()


def test_an_export_imports_after_a_save_broke_a_link(author, import_own_export):
    save(author, lesson("T.2", "[a](T.1.md#here)", status="in_review"), "T.2")
    save(author, lesson("T.3", "[a](T.1.md#here)"), "T.3")
    assert "no longer find" in save(author, lesson("T.1", status="in_review")).text
    import_own_export()


def test_an_author_can_move_a_course_whose_published_lesson_has_a_broken_link(author, publish):
    publish(lesson("T.2", "[a](T.1.md#here)"))
    save(author, lesson("T.1", status="in_review"))
    files = export_files()
    forget_codes()
    assert "T.1 has no block #here" in send_zip(author, files)
    assert find("T.2").proposed


def test_an_export_imports_when_a_new_lesson_asks_another_drafts_question(
    author, import_own_export
):
    save(author, lesson("T.2", question("new")), "T.2")
    text = lesson("T.4", ASKS.replace("T.1#q", "T.2#new"), status="draft")
    author.post("/admin/courses/lesson/add/", {"course": find().course_id, "text": text})
    assert find("T.4").draft.question_count == 1
    import_own_export()


def test_a_loop_that_an_earlier_version_stored_stops_no_other_save(author):
    for code in ("T.2", "T.3"):
        save(author, lesson(code, "Edited."), code)
    for code, other in (("T.2", "T.3"), ("T.3", "T.2")):
        draft = find(code).draft
        draft.front["needs"] = [other]
        draft.save()
    save(author, lesson("T.1", question("q"), needs=["T.2"]))
    assert find().draft


def test_a_data_file_cannot_be_replaced_by_one_that_breaks_a_lesson(author):
    upload(author, "d.csv", "x,y\n1,2\n2,5\n")
    save(author, lesson("T.2", question("fit", "kind: least_squares\ndata: d.csv")), "T.2")
    assert "This breaks T.2, line" in upload(author, "d.csv", "x,y\n1,2\n", replace="on").text
    assert export_files()["d.csv"] == b"x,y\n1,2\n2,5\n"


def test_after_a_restore_each_lesson_keeps_its_own_form_of_a_shared_figure(author, publish):
    texts = {code: lesson(code, "![A](a.svg)", status="in_review") for code in ("T.2", "T.3")}
    publish(*texts.values(), files={"a.svg": "<svg>old</svg>"})
    old = find("T.2").live.files
    publish(files={"a.svg": "<svg>new</svg>"})
    new = find("T.3").live.files

    def edit_both(words):
        for code, text in texts.items():
            save(author, f"{text}\n\n{words}", code)
        return [find(code).live.files for code in texts]

    assert "other lessons use a newer a.svg" in post(author, "restore/2/", "T.2").text
    assert edit_both("More.") == [old, new]
    upload(author, "a.svg", "<svg>new</svg>", replace="on")
    assert edit_both("Again.") == [new, new]


def send_zip(client, files):
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    form = {"file": SimpleUploadedFile("T.zip", stream.getvalue())}
    return client.post("/admin/courses/course/import/", form).text


def test_a_zip_that_changes_no_lesson_says_what_it_did_change(author):
    files = export_files()
    assert "Also changed" not in send_zip(author, files)
    files |= {"course.yaml": "code: T\ntitle: Renamed", "b.svg": "<svg/>"}
    assert "Also changed, in T: title, b.svg." in send_zip(author, files)


def test_the_admin_is_told_of_its_tick_box_and_not_of_a_command_line_option(author):
    files = export_files()
    change_course(author, title="From the admin")
    assert "merge the two, or tick Overwrite." in send_zip(author, files)
