"""Forms that were open while someone else saved, or that are sent twice."""

import pytest

from accounts.models import Learner
from courses.models import Course, Lesson
from feedback.models import Report
from tests.authoring.steps import (
    change_course,
    course_url,
    find,
    lesson_url,
    read_form,
    save,
    send,
)
from tests.support.content import lesson

TEXT = lesson("T.1", "One.\n\nTwo.\n\nThree.\n", status="draft")


@pytest.fixture
def ann(staff, publish):
    publish(TEXT, settings="macros: {v: a}")
    return staff("author", "support")


@pytest.fixture
def bob(staff):
    return staff("author", "support")


@pytest.fixture
def report_url(ann):
    report = Report.objects.create(revision=find().latest, message="Help")
    return f"/admin/feedback/report/{report.pk}/change/"


def test_edits_to_different_paragraphs_are_merged(ann, bob):
    page = ann.get(lesson_url("change/"))
    save(bob, TEXT.replace("Three", "Bob's"))
    assert "merged with revision 2" in send(ann, page, text=TEXT.replace("One", "Ann's")).text
    assert find().latest.source.endswith("Ann's.\n\nTwo.\n\nBob's.\n")


def test_a_conflict_shows_both_sides_and_cannot_be_saved_until_it_is_settled(ann, bob):
    page = ann.get(lesson_url("change/"))
    save(bob, TEXT.replace("One", "Bob").replace("Three", "Bob again"))
    page = send(ann, send(ann, page, text=TEXT.replace("One", "Ann")))
    shown = read_form(page)["text"].replace("\r\n", "\n")
    marked = "<<<<<<< Your text\nAnn.\n=======\nBob.\n>>>>>>> Saved meanwhile"
    assert (marked in shown, find().latest.number) == (True, 2)
    send(ann, page, text=shown.replace(marked, "Both."))
    assert find().latest.source.endswith("Both.\n\nTwo.\n\nBob again.\n")


@pytest.mark.parametrize("based_on", ["", "99", "x", "9" * 30])
def test_a_form_with_no_known_version_replaces_nothing(ann, based_on):
    assert "My words" in save(ann, TEXT.replace("One", "My words"), based_on=based_on).text
    assert find().latest.number == 1


def test_a_save_that_is_sent_again_does_not_undo_what_came_between(ann, bob):
    page, edited = ann.get(lesson_url("change/")), TEXT.replace("One", "Ann")
    send(ann, page, text=edited, _save="")
    save(bob, TEXT)
    assert "saved already" in send(ann, page, text=edited, _continue="").text
    assert find().latest.source == TEXT


def test_adding_twice_adds_once_and_shows_no_error(ann):
    course, new = ann.get("/admin/courses/course/add/"), ann.get("/admin/courses/lesson/add/")
    for _ in range(2):
        assert "errornote" not in send(ann, new).text
        assert "errornote" not in send(ann, course, code="N", title="New").text
    assert (Course.objects.count(), Lesson.objects.count()) == (2, 2)


def test_a_page_is_not_saved_in_the_name_of_whoever_logged_in_since(ann, bob):
    refused = send(bob, ann.get(lesson_url("change/")), text=TEXT + "Ann's words")
    assert (refused.status_code, find().latest.number) == (409, 1)


def test_two_peoples_changes_to_a_course_are_merged(ann, bob):
    page = ann.get(course_url("change/"))
    change_course(bob, title="Bob's", binding_locks="on", macros="v: a\nw: b", module_list="M: M")
    send(ann, page, summary="Ann's", macros="u: c\r\nv: a\r\n")
    course = Course.objects.get()
    assert (course.title, course.summary, course.binding_locks) == ("Bob's", "Ann's", True)
    assert (set(course.macros), course.modules.count()) == ({"u", "v", "w"}, 1)


def test_a_title_that_both_changed_is_replaced_only_once_it_has_been_seen(ann, bob):
    page = ann.get(course_url("change/"))
    change_course(bob, title="First", summary="Kept")
    page = send(ann, page, title="Second")
    assert ("changed this to “First”" in page.text, Course.objects.get().title) == (True, "First")
    send(ann, page)
    assert Course.objects.values_list("title", "summary").get() == ("Second", "Kept")


def test_an_old_outline_keeps_the_text_and_prerequisites_that_were_saved_since(ann, bob, publish):
    publish(lesson("U.1"), code="U")
    page = ann.get(course_url("outline/"))
    save(bob, lesson("T.1", "Bob's words.", needs=["U.1"], status="draft"))
    send(ann, page, **{f"lesson-{find().pk}-order": "4"})
    latest = find().latest
    assert (latest.order, latest.front["needs"], "Bob's" in latest.source) == (4, ["U.1"], True)


def test_a_note_and_a_reply_that_are_sent_twice_are_stored_once(ann, bob, report_url):
    page = ann.get(report_url)
    send(ann, page, note="Mine", reply="Thanks", status="in_progress")
    send(bob, bob.get(report_url), reply="Later", status="declined")
    send(ann, page, note="Mine", reply="Thanks", status="in_progress")
    report = Report.objects.get()
    assert (report.notes.count(), report.replies.count(), report.status) == (1, 2, "declined")


def test_an_old_report_page_does_not_replace_a_colleagues_status(ann, bob, report_url):
    page = ann.get(report_url)
    send(bob, bob.get(report_url), status="declined")
    page = send(ann, page, status="resolved", note="My note")
    assert "changed this to “Declined”" in page.text
    assert (read_form(page)["note"], Report.objects.get().status) == ("My note", "declined")
    send(ann, page)
    assert (Report.objects.get().status, Report.objects.get().notes.count()) == ("resolved", 1)


def test_a_note_for_many_reports_that_is_sent_twice_is_stored_once(ann, report_url):
    chosen = {"action": "handle_together", "_selected_action": Report.objects.get().pk}
    page = ann.post("/admin/feedback/report/", chosen, follow=True)
    for _ in range(2):
        send(ann, page, note="For all", apply="")
    assert Report.objects.get().notes.count() == 1


def test_the_admin_explains_a_refusal_without_naming_a_constraint(
    admin_client, admin_user, learner
):
    guest = Learner.objects.get(email=None)
    page = admin_client.get(f"/admin/accounts/learner/{guest.pk}/change/")
    for typed in ({"is_staff": "on"}, {"email": admin_user.email.upper()}, {"day_starts_at": 30}):
        refused = send(admin_client, page, **typed).text
        assert "errorlist" in refused
        assert "Constraint" not in refused
