"""Sending a report twice, and the ways that a reply gets back to its sender."""

import uuid

from accounts.mailing.tasks import send_letters
from feedback.models import Report
from feedback.triage import handle_report, send_reply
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
    assert "> Is θ right?" in letter.get_content()
    assert "secret" not in letter.get_content()
