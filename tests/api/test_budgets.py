"""Whose allowance a request is taken from."""

import uuid

import pytest

from accounts.limits import get_counters
from api.lanes import TURN_KEY, Turn
from tests.support.client import Api, answer_body, point_at

POINTS = {"x": [1, 2, 3], "y": [2, 3, 5]}


@pytest.fixture(autouse=True)
def real_limits(settings):
    settings.RATE_LIMIT_FACTOR = 1
    get_counters.cache_clear()
    yield
    get_counters.cache_clear()


@pytest.fixture
def costing(monkeypatch):
    """Have each look at the processor's clock find it so many seconds further on."""

    def set_cost(seconds):
        readings = iter(range(10**6))
        monkeypatch.setattr("api.budgets.thread_time", lambda: next(readings) * seconds)

    return set_cost


def fit(visitor, body=POINTS):
    return visitor.send("POST", "fit/", body).status_code


def test_a_learner_who_spends_their_budget_stops_only_that_call_of_their_own(
    learner, anyone, asked, costing, clock
):
    classmate = Api.guest()
    costing(7)
    assert [fit(learner) for _ in range(4)] == [200, 200, 200, 429]
    assert 0 < int(learner.send("POST", "fit/", POINTS)["Retry-After"]) <= 60
    assert (fit(classmate), fit(anyone)) == (200, 200)
    learner.answer(asked["seven"], {"value": "7"})
    clock("2030-03-01 12:01:30")
    assert fit(learner) == 200


def test_a_spent_address_stops_its_heavy_users_and_not_their_classmates(db, costing):
    *heavy, modest = (Api.guest() for _ in range(5))
    costing(15)
    assert [fit(guest) for guest in heavy] == [200] * 4
    assert fit(heavy[-1]) == 429
    costing(0.1)
    assert [fit(modest) for _ in range(5)] == [200] * 5


def test_marking_that_ends_in_422_is_charged(anyone, asked, costing):
    costing(11)
    body = {**point_at(asked["seven"]), "response": {"value": "1/0"}}
    assert [anyone.send("POST", "grade/", body).status_code for _ in range(3)] == [422, 422, 429]


def test_an_export_is_charged_for_the_time_that_writing_it_takes(learner, costing):
    costing(21)
    assert b"".join(learner.send("GET", "me/export/").streaming_content)
    learner.get("me/export/", 429)


def test_malformed_calls_take_nothing_from_an_address(anyone, settings, costing):
    settings.RATE_LIMIT_FACTOR = 0.001
    costing(30)
    for _ in range(3):
        anyone.post("guests/", {"time_zone": "Nowhere"}, 400)
        assert fit(anyone, {}) == 400
    assert [fit(anyone), fit(anyone)] == [200, 429]
    costing(0)
    assert [anyone.send("POST", "guests/", {}).status_code for _ in range(2)] == [201, 429]


def test_readers_are_never_refused_a_lesson(anyone, asked, costing):
    costing(100)
    assert anyone.get("lessons/T.1/") == anyone.get("lessons/T.1/")


@pytest.mark.parametrize(("is_busy", "marked"), [(False, 9), (True, 3)])
def test_a_batch_stops_even_if_every_answer_is_a_422(
    learner, asked, client, costing, is_busy, marked
):
    costing(1)
    answers = [answer_body(asked["seven"], {"value": f"{number}/0"}) for number in range(20)]
    reply = client.post(
        "/api/v1/answers/batch/",
        {"answers": answers},
        "application/json",
        headers={"Authorization": f"Bearer {learner.token}"},
        **{TURN_KEY: Turn(are_others_waiting=lambda: is_busy)},
    )
    statuses = [outcome["status"] for outcome in reply.json()["results"]]
    assert statuses == [422] * marked + [429] * (20 - marked)


@pytest.mark.parametrize("path", ["guests/", "auth/signup/", "tell-us/"])
def test_a_flood_of_valid_calls_slows_a_school_for_seconds_and_spares_its_old_learners(
    anyone, asked, settings, clock, path
):
    def call(visitor):
        body = {"email": f"{uuid.uuid4()}@example.com", "password": "a long enough phrase"}
        return visitor.send("POST", path, body | {"lesson": "T.1", "message": "Hello"})

    clock("2030-03-01 09:00:00")
    classmate = Api.guest()
    clock("2030-03-01 12:00:00")
    settings.RATE_LIMIT_FACTOR = 0.004
    *_, last = [call(anyone) for _ in range(5)]
    assert (last.status_code, int(last["Retry-After"]) <= 10) == (429, True)
    assert call(classmate).status_code == 201
    clock("2030-03-01 12:00:11")
    assert [call(anyone).status_code for _ in range(2)] == [201, 429]
