import json

import pytest
from django.apps import apps

from accounts.models import Learner
from feedback.models import Report
from records.tasks import clear_idle_guests
from review.practice.models import Estimate
from review.practice.tasks import train_learner_model
from tests.support.client import Api
from tests.support.content import RIGHT

LOGIN = {"email": "learner@example.com", "password": "a long enough phrase"}


@pytest.fixture
def busy(learner, asked):
    """A guest who has done one of everything."""
    learner.reveal(asked["seven"], "hint")
    answer = learner.answer(asked["seven"], RIGHT["seven"])
    learner.post("lessons/T.1/events/", {"kind": "visit", "block": "lines"}, 204)
    learner.post("tell-us/", {"lesson": "T.1", "message": "Héllo", "answer": answer["id"]}, 201)
    learner.get("progress/")
    train_learner_model()
    return learner


def export(learner):
    return json.loads(b"".join(learner.send("GET", "me/export/").streaming_content))


def test_logging_in_as_a_guest_merges_both_logs(busy, anyone, asked):
    account = Api(anyone.post("auth/signup/", LOGIN, 201)["token"])
    account.answer(asked["seven"], {"value": "8"}, answered_at="2020-01-01T12:00:00Z")
    account.answer(asked["way"], RIGHT["way"])
    merged = Api(busy.post("auth/login/", LOGIN)["token"])
    data = export(merged)
    assert [len(data[name]) for name in ("answers", "events", "cards", "reports")] == [3, 2, 2, 1]
    assert merged.card(asked["seven"])["reviews"] == 2
    assert (Learner.objects.count(), len(data["estimates"])) == (1, 3)
    busy.get("me/", 401)


def test_a_failed_login_leaves_the_guest_as_they_were(busy, anyone):
    anyone.post("auth/signup/", LOGIN, 201)
    busy.post("auth/login/", LOGIN | {"password": "wrong"}, 401)
    assert len(busy.all("answers/")) == 1


def test_logging_in_from_one_account_to_another_merges_nothing(busy, anyone):
    first = Api(busy.post("auth/signup/", LOGIN | {"email": "first@example.com"}, 201)["token"])
    anyone.post("auth/signup/", LOGIN, 201)
    second = Api(first.post("auth/login/", LOGIN)["token"])
    assert (len(first.all("answers/")), len(second.all("answers/"))) == (1, 0)


def test_an_export_holds_the_learners_own_data_and_no_secret(busy, asked):
    Api.guest().answer(asked["way"], RIGHT["way"])
    data = export(busy)
    (answer,) = data["answers"]
    assert (answer["question_key"], answer["response"]) == ("seven", {"value": "7"})
    assert (answer["marks"][0]["correct"], answer["predicted_chance"]) == (True, 0.5)
    assert [event["kind"] for event in data["events"]] == ["hint", "visit"]
    assert data["reports"][0]["message"] == "Héllo"
    assert data["progress"] == [{"lesson": "T.1", "state": "started"}]
    for secret in ("password", "digest", busy.token):
        assert secret not in json.dumps(data)


def test_deleting_a_learner_leaves_nothing_of_theirs(busy, asked):
    busy.call("DELETE", "me/", None, 204)
    busy.get("me/", 401)
    for name in (
        *("accounts.Learner", "accounts.Token", "quizzes.Answer", "quizzes.Mark", "quizzes.Event"),
        *("review.Card", "feedback.Report", "practice.Prediction"),
    ):
        assert not apps.get_model(name).objects.exists(), name
    assert not Estimate.objects.exclude(learner=None).exists()


def test_only_idle_guests_who_never_answered_are_removed(asked, anyone, clock):
    answered, returning, idle = Api.guest(), Api.guest(), Api.guest()
    account = Api(anyone.post("auth/signup/", LOGIN, 201)["token"])
    answered.answer(asked["seven"], {"value": "8"})
    idle.post("tell-us/", {"lesson": "T.1", "message": "A typo"}, 201)
    clock("2030-03-30 12:00")
    clear_idle_guests()
    assert Learner.objects.count() == 4
    returning.get("me/")
    clock("2030-04-02 12:00")
    clear_idle_guests()
    statuses = [who.send("GET", "me/").status_code for who in (answered, returning, account, idle)]
    assert statuses == [200, 200, 200, 401]
    assert Report.objects.get().learner is None
