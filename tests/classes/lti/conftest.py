from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.utils import timezone

from classes.lti import services
from tests.classes.lti.lms import LINKING, Lms, make_key, read_tool_message
from tests.support.content import lesson, question

HOMEWORK = lesson("T.1", question("seven"), question("eight", "kind: number\nanswer: 8"))


@pytest.fixture(autouse=True)
def forget_access_tokens(monkeypatch):
    monkeypatch.setattr(services, "_tokens", {})


@pytest.fixture
def one_tool_key(monkeypatch):
    """Making a key, and loading a new one, is most of what a short test would cost."""
    key = make_key("tool")
    monkeypatch.setattr(rsa, "generate_private_key", lambda **_: key)


@pytest.fixture
def start_lms(db):
    started = []

    def start():
        started.append(Lms())
        return started[-1]

    yield start
    for lms in started:
        lms.stop()


@pytest.fixture
def lms(clock, start_lms, publish, one_tool_key):
    publish(HOMEWORK)
    return start_lms().register()


@pytest.fixture
def set_homework(lms):
    """As a teacher does from the LMS. Returns them, with the `assignment` and its `link`."""

    def set_and_link(course="c1", days=7, title="Homework"):
        teacher = lms.ask_for_link(course=course)
        teacher.classroom = teacher.get(teacher.launch)["classroom"]["id"]
        due_at = (timezone.now() + timedelta(days=days)).isoformat()
        body = {"title": title, "lessons": ["T.1"], "due_at": due_at}
        teacher.assignment = teacher.post(f"classes/{teacher.classroom}/assignments/", body, 201)[
            "id"
        ]
        reply = teacher.post(f"{teacher.launch}link/", {"assignment": teacher.assignment})
        (teacher.link,) = read_tool_message(reply["jwt"], lms.url)[f"{LINKING}content_items"]
        return teacher

    return set_and_link
