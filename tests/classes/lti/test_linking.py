"""Deep linking, and links that come with a copied course."""

from datetime import timedelta

from classes.models import Assignment, Classroom
from tests.classes.lti.lms import CLAIM, LINKING, STUDENT, TEACHER, read_tool_message
from tests.support.content import lesson, question


def test_a_link_opens_the_assignment_lesson_or_class_that_was_picked(lms, set_homework):
    teacher = set_homework()
    assert teacher.link["lineItem"]["scoreMaximum"] == 100
    assert lms.launch(custom=teacher.link["custom"]).path == f"/assignments/{teacher.assignment}/"
    asked = lms.ask_for_link(asked={"data": "opaque", "accept_lineitem": False})
    for choice, path in [
        ({"lesson": "T.1"}, "/lessons/T.1/"),
        ({}, f"/classes/{teacher.classroom}/"),
        ({"assignment": teacher.assignment}, f"/assignments/{teacher.assignment}/"),
    ]:
        reply = asked.post(f"{asked.launch}link/", choice)
        message = read_tool_message(reply["jwt"], audience=lms.url)
        assert reply["url"] == f"{lms.url}/return?id=3"
        assert (message["iss"], message[f"{CLAIM}deployment_id"]) == ("tool", "7")
        assert message[f"{LINKING}data"] == "opaque"
        (item,) = message[f"{LINKING}content_items"]
        assert "lineItem" not in item
        assert lms.launch(custom=item["custom"]).path == path


def test_only_this_courses_teacher_can_link_and_only_to_its_own_things(lms, set_homework, clock):
    mine, theirs = set_homework(), set_homework(course="c2")
    mine.post(f"{mine.launch}link/", {"assignment": theirs.assignment}, 404)
    mine.post(f"{mine.launch}link/", {"lesson": "none"}, 404)
    lms.launch("s1").get(mine.launch, 404)
    assert lms.ask_for_link("s1", STUDENT, status=403)["code"] == "not_allowed"
    elsewhere = {"deep_link_return_url": "https://other.example/"}
    assert lms.ask_for_link(asked=elsewhere, status=400)["code"] == "wrong_address"
    lms.launch("t1", STUDENT)
    mine.post(f"{mine.launch}link/", {}, 403)
    theirs.get(theirs.launch)
    clock("2030-03-02 12:00")
    theirs.get(theirs.launch, 404)


def test_the_course_can_be_changed_until_there_is_an_assignment(lms, publish):
    publish(lesson("U.1", question("other")), code="U")
    first, second = lms.ask_for_link("t1"), lms.ask_for_link("t2")
    assert first.post(f"{first.launch}link/", {}, 409)["code"] == "no_class"
    first.patch(first.launch, {"course": "T"})
    classroom = second.patch(second.launch, {"course": "U"})["classroom"]
    assert Classroom.objects.get().course.code == classroom["course"]["code"] == "U"
    body = {"title": "A", "lessons": ["U.1"], "due_at": "2099-01-01T00:00:00Z"}
    first.post(f"classes/{classroom['id']}/assignments/", body, 201)
    assert first.patch(first.launch, {"course": "T"}, 409)["code"] == "has_assignments"


def test_a_copied_course_gets_its_own_class_and_assignments_with_new_dates(lms, set_homework):
    first, second = set_homework(title="First"), set_homework(title="Second", days=14)
    originals = list(Assignment.objects.order_by("pk"))
    assert (
        lms.launch("s9", course="c2", custom=first.link["custom"], status=409)["code"]
        == "not_set_up"
    )
    teacher = lms.launch("t2", TEACHER, course="c2", custom=first.link["custom"])
    offer = teacher.get(teacher.launch)["copy"]
    assert (offer["title"], offer["others"]) == ("First", 1)
    choice = {"due_on": str(originals[0].due_at.date() + timedelta(days=200)), "with_others": True}
    path = teacher.patch(teacher.launch, choice)["path"]
    assert teacher.patch(teacher.launch, choice)["path"] == path
    copies = list(Assignment.objects.exclude(classroom=first.classroom).order_by("pk"))
    moves = [(new.due_at - old.due_at).days for old, new in zip(originals, copies, strict=True)]
    assert (path, moves) == (f"/assignments/{copies[0].pk}/", [200, 200])
    student = lms.launch("s9", course="c2", custom=second.link["custom"])
    assert student.path == f"/assignments/{copies[1].pk}/"
    for outsider in (student, teacher):
        outsider.get(f"assignments/{second.assignment}/", 404)

    # A copy of the copy follows the course that it was made from.
    Assignment.objects.filter(pk=copies[0].pk).update(title="First, improved")
    custom = first.link["custom"] | {"copied_from": "c2,c1"}
    later = lms.launch("t2", TEACHER, course="c3", custom=custom)
    assert later.get(later.launch)["copy"]["title"] == "First, improved"


def test_a_link_from_another_lms_or_to_a_deleted_assignment_opens_nothing(
    lms, set_homework, start_lms
):
    teacher = set_homework()
    stranger = start_lms().register()
    stranger.launch("t1", TEACHER, custom=teacher.link["custom"], status=404)
    lms.launch("t2", TEACHER, course="c2", custom={"assignment": teacher.assignment}, status=404)
    teacher.call("DELETE", f"assignments/{teacher.assignment}/", None, 204)
    assert "was deleted" in lms.launch(custom=teacher.link["custom"], status=404)["detail"]
