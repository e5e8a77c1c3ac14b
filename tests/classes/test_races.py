"""Homework requests that arrive together."""

import threading
from concurrent.futures import ThreadPoolExecutor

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
