"""A course that only its classes can see."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from courses.models import Course
from tests.classes.school import School
from tests.support.client import Api, answer_body, point_at
from tests.support.content import FOUR_POINTS, lesson, question

DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>'
RIGHT = {"value": "7"}
LISTS = (
    *("courses/", "courses/T/", "courses/T/bundle/", "lessons/T.1/", "lessons/T.2/"),
    *("search/?q=about", "search/?q=zebra", "/", "/lessons/T.1/", "/lessons/T.2/"),
)
OWN_LISTS = (
    *("progress/", "progress/path/T.2/", "progress/weakest/", "progress/mistakes/"),
    *("review/due/", "review/cards/", "review/practice/"),
)


@pytest.fixture
def school(publish, clock):
    run = question("run", f"kind: descent\n{FOUR_POINTS}\nrate: 0.05\nsteps: [loss]")
    body = "Zebra. ![A dot](dot.svg) [The data](data.csv)\n"
    publish(lesson("T.1", question("open")))
    publish(
        lesson("HID.1", body, question("seven", prompt="A zebra."), run, needs=["T.1"]),
        code="HID",
        settings="visibility: classes",
        files={"dot.svg": DOT, "data.csv": "x\n1\n"},
    )
    publish(lesson("T.1", question("open")), lesson("T.2", question("later"), needs=["HID.1"]))
    return School("HID")


def read(api, path):
    reply = api.send("GET", path)
    return reply.status_code, reply.getvalue().decode()


def list_files(student):
    html = str(student.get("lessons/HID.1/")["blocks"])
    return sorted(set(re.findall(r'"(/(?:figures|downloads)/[^"]+)"', html)))


def test_to_outsiders_the_course_does_not_exist(school, student, anyone, learner):
    asked = student.questions("HID.1")
    # A member goes first each time, so that every cache holds the course.
    for path in LISTS:
        assert read(student, path)[0] == 200
        for outsider in (anyone, learner):
            status, text = read(outsider, path)
            assert (status, "HID" in text) == (200, False), path
    for path in OWN_LISTS:
        assert "HID" not in read(learner, path)[1], path
    for path in ("courses/{}/", "courses/{}/bundle/", "lessons/{}.1/", "/lessons/{}.1/"):
        assert read(student, path.format("HID"))[0] == 200
        for outsider in (anyone, learner):
            assert read(outsider, path.format("HID")) == read(outsider, path.format("NONE"))
    for outsider in (anyone, learner):
        outsider.post("grade/", {**point_at(asked["seven"]), "response": RIGHT}, 404)
        outsider.reveal(asked["seven"], "solution", 404)
        outsider.post("tell-us/", {"lesson": "HID.1", "message": "Hello"}, 404)
    learner.answer(asked["seven"], RIGHT, 404)
    learner.post("lessons/HID.1/events/", {"kind": "known"}, 404)
    for path in (f"runs/{asked['run']['id']}/", "progress/path/HID.1/", "answers/?lesson=HID.1"):
        student.get(path)
        learner.get(path, 404)
    for path in ("courses/", "lessons/T.1/", "courses/T/bundle/", "search/?q=zebra", "progress/"):
        assert "HID.1" in read(student, path)[1], path


def test_removal_closes_the_course_at_once(school, student, clock):
    shown, files = student.questions("HID.1")["seven"], list_files(student)
    student.answer(shown, {"value": "500"})
    etag = student.send("GET", "courses/HID/bundle/")["ETag"]
    school.teacher.call("DELETE", f"{school.path}members/{student.member}/", None, 204)
    clock("2030-03-05 12:00")
    assert student.send("GET", "courses/HID/bundle/", **{"If-None-Match": etag}).status_code == 404
    assert [read(student, path)[0] for path in files] == [404, 404]
    student.answer(shown, RIGHT, 404)
    for path in OWN_LISTS:
        assert "zebra" not in (text := read(student, path)[1]), path
        assert "About HID" not in text, path
    assert len(student.all("answers/")) == 1


def test_a_browser_gets_files_by_a_cookie_that_ends_with_the_token(school, student, anyone):
    browser, files = Client(), list_files(student)
    assert len(files) == 2
    for path in files:
        assert read(student, path)[0] == 200
        assert read(anyone, path)[0] == read(Api.guest(), path)[0] == 404
    browser.get("/lessons/HID.1/", headers={"Authorization": f"Bearer {student.token}"})
    for path in files:
        reply = browser.get(path)
        assert (reply.status_code, reply["Cache-Control"]) == (200, "private, no-cache")
    assert browser.get("/api/v1/lessons/HID.1/").status_code == 404
    student.post("auth/logout/", status=204)
    assert browser.get(files[1], headers={"If-None-Match": reply["ETag"]}).status_code == 404


def test_restricting_a_course_takes_effect_at_once_and_costs_an_answer_nothing(
    school, student, learner
):
    hidden, open_to_all = student.questions("HID.1")["seven"], learner.questions("T.1")["open"]

    def count(api, shown):
        api.answer(shown, RIGHT)
        with CaptureQueriesContext(connection) as queries:
            api.answer(shown, RIGHT)
        return sum("SAVEPOINT" not in query["sql"] for query in queries)

    inserts = 1 if connection.vendor == "postgresql" else 3
    assert count(student, hidden) == count(learner, open_to_all) == 1 + inserts
    assert not learner.send("GET", "lessons/T.1/").cookies
    Course.objects.filter(code="T").update(classes_only=True)
    learner.post("answers/", answer_body(open_to_all, RIGHT), 404)
    learner.get("lessons/T.1/", 404)
