"""Homework requests that arrive together."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from classes.models import Member
from tests.classes.school import School
from tests.support.client import Api, answer_body
from tests.support.content import lesson, question

pytestmark = pytest.mark.django_db(transaction=True)


def send_together(requests):
    start = threading.Barrier(len(requests))

    def send(request):
        api, *arguments = request
        start.wait()
        try:
            return api.send(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def test_requests_at_once_share_one_variant_three_send_backs_and_one_last_try(publish):
    publish(lesson("T.1", question("third", "kind: number\nanswer: 1/3")))
    school, student = School(), Api.guest()
    homework = school.assign("third", tries=1, due_at="2150-01-01T12:00")
    joining = "POST", "classes/join/", {"code": school.code, "name": "A"}
    joined = send_together(
        [(api, *joining) for api in (student, student, Api.guest(), Api.guest())]
    )
    assert sorted(reply.status_code for reply in joined) == [200, 201, 201, 201]
    assert sorted(Member.objects.values_list("seat", flat=True)) == [0, 1, 2, 3]

    opened = send_together([(student, "GET", homework.path)] * 4)
    (shown,) = opened[0].json()["questions"]
    assert {reply.json()["questions"][0]["variant"] for reply in opened} == {shown["variant"]}

    close = [(student, "POST", "answers/", answer_body(shown, {"value": "0.3"})) for _ in range(8)]
    statuses = sorted(reply.status_code for reply in send_together(close))
    assert statuses == [201, *[409] * 4, *[422] * 3]
    assert len(student.all("answers/")) == 1


@pytest.mark.parametrize("doomed", ["assignment", "class"])
def test_a_deletion_waits_for_an_answer_that_is_being_stored_and_sees_its_mark(
    publish, monkeypatch, doomed
):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite runs one writing transaction at a time")
    publish(lesson("T.1", question("seven")))
    school = School()
    homework, student = school.assign("seven", due_at="2150-01-01T12:00"), school.enrol()
    shown = homework.open(student)["seven"]
    path = homework.path if doomed == "assignment" else school.path
    deletions = []

    def delete_before_the_answer_commits(*_):
        deletions.append(pool.submit(send_together, [(school.teacher, "DELETE", path)]))
        while not wait(deletions, timeout=0.01).done and not is_anyone_waiting_for_a_lock():
            pass

    monkeypatch.setattr("classes.answering.announce_score", delete_before_the_answer_commits)
    with ThreadPoolExecutor(1) as pool:
        student.answer(shown, {"value": "7"})
    (refusal,) = deletions[0].result()
    assert refusal.json()["code"] == "has_marks"
    assert homework.score(student) == 1


def is_anyone_waiting_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks"
            " WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone() is not None
