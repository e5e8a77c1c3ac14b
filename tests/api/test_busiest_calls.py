"""What the busiest calls cost in statements, and that their shortcuts change no reply."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.renderers import JSONRenderer

from accounts.models import Learner
from api.progress import HomeSerializer
from api.review import DueSerializer
from review.progress.home import describe_home
from review.queue import list_due
from tests.support.client import answer_body
from tests.support.content import LINES, RIGHT, lesson, question, write_course

LONG_AGO = "2020-01-01T12:00:00Z"


def count_statements(call):
    call()
    with CaptureQueriesContext(connection) as queries:
        call()
    return sum("SAVEPOINT" not in query["sql"] for query in queries)


@pytest.fixture
def under_way(learner, asked):
    for key in ("fit", "way", "fact"):
        learner.answer(asked[key], RIGHT[key], answered_at=LONG_AGO)
    learner.post("lessons/T.1/events/", {"kind": "visit", "block": "lines"}, 204)
    return learner


@pytest.mark.parametrize(
    ("path", "statements"), [("lessons/T.1/", 2), ("review/due/", 6), ("progress/", 11)]
)
def test_a_read_takes_a_fixed_few_statements(under_way, path, statements):
    assert count_statements(lambda: under_way.get(path)) == statements


def test_one_answer_and_a_hundred_take_a_fixed_few_statements(learner, asked):
    inserts = 1 if connection.vendor == "postgresql" else 3

    def upload():
        answers = [answer_body(asked["seven"], {"value": str(n)}) for n in range(100)]
        learner.post("answers/batch/", {"answers": answers})

    assert count_statements(lambda: learner.answer(asked["fit"], RIGHT["fit"])) == 1 + inserts
    assert count_statements(upload) == 3 + inserts


def test_the_quick_writer_gives_what_the_serializers_give(under_way):
    def render(serializer):
        return json.loads(JSONRenderer().render(serializer.data))

    due, row = under_way.all("review/due/"), Learner.objects.get()
    assert len(due) == 3
    assert due == render(DueSerializer(list_due(row), many=True))
    assert under_way.get("progress/") == render(HomeSerializer(describe_home(row)))


def test_a_server_shows_at_once_what_another_process_imported(site):
    def publish(*lessons):
        folder = write_course(site.folder / "course", lessons)
        assert site.run("import_course", folder).returncode == 0

    publish(LINES)
    site.serve()
    token = site.guest()
    assert site.call("lessons/T.1/").json()["unlocks"] == []
    assert len(site.call("progress/", token=token).json()["lessons"]) == 1

    publish(lesson("T.1", question("new")), lesson("T.2", needs=["T.1"]))

    shown = site.call("lessons/T.1/").json()
    assert [item["key"] for item in shown["questions"]] == ["new"]
    assert [item["code"] for item in shown["unlocks"]] == ["T.2"]
    assert len(site.call("progress/", token=token).json()["lessons"]) == 2
