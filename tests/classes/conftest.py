import pytest

from classes.signals import scores_changed
from tests.classes.school import LESSON, School


@pytest.fixture
def school(publish, clock):
    publish(LESSON)
    return School()


@pytest.fixture
def student(school):
    return school.enrol()


@pytest.fixture
def announced():
    """What `scores_changed` has been sent with."""
    heard = []

    def listen(sender, assignment_id, member_ids, **_):
        heard.append((assignment_id, member_ids and list(member_ids)))

    scores_changed.connect(listen)
    yield heard
    scores_changed.disconnect(listen)
