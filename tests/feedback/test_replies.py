"""Sending a report twice, and the ways that a reply gets back to its sender."""

import uuid

import pytest

from accounts.mailing.models import Letter
from accounts.mailing.tasks import send_letters
from accounts.models import EmailState, Learner
from feedback.models import Report
from feedback.triage import handle_report, handle_reports, send_reply
from tests.support.client import Api


def write(message="Unclear"):
    return {"lesson": "T.1", "message": message, "key": str(uuid.uuid4())}


def test_a_key_files_one_report_and_shows_it_to_nobody_else(learner, anyone, asked):
    body = write()
    first = learner.post("tell-us/", body, 201)
    assert learner.post("tell-us/", body, 200) == first
    learner.post("tell-us/", body | {"message": "Other words"}, 409)
    for other in (anyone, Api.guest()):
        assert other.post("tell-us/", body, 409)["field"] == "key"
    assert Report.objects.count() == 1
    nameless = write()
    assert anyone.post("tell-us/", nameless, 201) == anyone.post("tell-us/", nameless, 200)


def test_only_the_replies_that_were_shown_count_as_read(learner, asked, admin_user):
    other = Api.guest()
    for sender in (other, learner):
        report = Report.objects.get(pk=sender.post("tell-us/", write(), 201)["id"])
        assert sender.all("tell-us/?unread=true") == []
        send_reply(report, admin_user, "First")
    (shown,) = learner.all("tell-us/?unread=true")
    send_reply(report, admin_user, "Second")
    learner.post("tell-us/read/", {"until": shown["replies"][0]["created_at"]}, 204)
    (shown,) = learner.all("tell-us/?unread=true")
    learner.post("tell-us/read/", {"until": shown["replies"][1]["created_at"]}, 204)
    assert learner.all("tell-us/?unread=true") == []
    assert len(other.all("tell-us/?unread=true")) == 1


def test_a_reply_arrives_by_smtp_once_and_without_the_note(anyone, asked, admin_user, smtp):
    anyone.post("tell-us/", write("Is θ right?") | {"email": "pupil@example.com"}, 201)
    handle_report(Report.objects.get(), admin_user, {"reply": "Yes, θ is.", "note": "A secret"})
    for _ in range(2):
        send_letters.apply()
    (letter,) = smtp.messages
    assert smtp.recipients_tried == ["pupil@example.com"]
    assert letter["Subject"] == "A reply to your report on About T.1"
    assert letter.get_content().startswith("Yes, θ is.")
    assert "about T.1" in letter.get_content()
    assert "secret" not in letter.get_content()


@pytest.mark.parametrize(
    ("own_address", "state", "is_quoted"),
    [
        ("pupil@example.com", EmailState.CONFIRMED, True),
        ("pupil@example.com", EmailState.UNCONFIRMED, False),
        ("pupil@example.com", EmailState.UNASKED, False),
        ("other@example.com", EmailState.CONFIRMED, False),
        (None, EmailState.UNASKED, False),
    ],
)
def test_a_senders_words_are_mailed_only_to_their_own_confirmed_address(
    learner, asked, admin_user, own_address, state, is_quoted
):
    Learner.objects.filter(email=None).update(email=own_address, email_state=state)
    learner.post("tell-us/", write("Buy my pills") | {"email": "Pupil@example.com"}, 201)
    send_reply(Report.objects.get(), admin_user, "Thanks")
    letter = Letter.objects.get()
    assert letter.body.startswith("Thanks")
    assert ("pills" in letter.subject + letter.body) == is_quoted


def test_one_reply_to_many_reports_is_one_letter_to_each_address(anyone, asked, admin_user, clock):
    clock("2030-03-01 12:00")
    for name in ("ann", "Ann", "ann", "bob"):
        anyone.post("tell-us/", write() | {"email": f"{name}@example.com"}, 201)
    for reply in ("Thanks", "Fixed", "Thanks"):
        handle_reports(Report.objects.all(), admin_user, {"reply": reply})
    letters = Letter.objects.order_by("pk")
    assert [letter.to for letter in letters] == ["ann@example.com", "bob@example.com"] * 3
