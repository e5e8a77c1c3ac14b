import json
from unittest.mock import ANY

from accounts.limits import get_counters
from accounts.mailing.models import Letter
from feedback.models import Note, Reply, Report
from feedback.triage import add_note, send_reply
from tests.support.client import Api
from tests.support.content import LINES, lesson, question


def test_a_report_needs_no_token(anyone, asked):
    anyone.post("tell-us/", {"lesson": "T.1", "message": "A typo", "block": "lines"}, 201)
    report = Report.objects.get()
    assert (report.learner, report.block, report.status) == (None, "lines", "open")


def test_a_report_about_an_answer_ties_to_its_question(learner, asked):
    answer = learner.answer(asked["seven"], {"value": "8"})
    learner.post("tell-us/", {"lesson": "T.1", "message": "Why?", "answer": answer["id"]}, 201)
    assert Report.objects.get().question_id == asked["seven"]["id"]


def test_a_report_about_a_block_since_edited_ties_to_the_revision_read(publish, anyone, asked):
    block = anyone.get("lessons/T.1/")["blocks"][1]["id"]
    publish(LINES.replace("Some prose", "Better prose"))
    anyone.post("tell-us/", {"lesson": "T.1", "message": "Unclear", "block": block}, 201)
    assert Report.objects.get().revision.number == 1


def test_a_report_cannot_point_outside_its_lesson(publish, anyone, asked):
    publish(lesson("T.2", question("other")))
    body = {"lesson": "T.2", "message": "Hello"}
    assert anyone.post("tell-us/", body | {"block": "lines"}, 400)["field"] == "block"
    assert (
        anyone.post("tell-us/", body | {"question": asked["fit"]["id"]}, 400)["field"] == "question"
    )


def test_a_learner_reads_their_own_reports_newest_first_and_never_a_note(
    learner, anyone, asked, admin_user
):
    answer = learner.answer(asked["seven"], {"value": "8"})
    first = learner.post("tell-us/", {"lesson": "T.1", "message": "A", "answer": answer["id"]}, 201)
    learner.post("tell-us/", {"lesson": "T.1", "message": "B"}, 201)
    anyone.post("tell-us/", {"lesson": "T.1", "message": "Anonymous"}, 201)
    Api.guest().post("tell-us/", {"lesson": "T.1", "message": "Another's"}, 201)
    row = Report.objects.get(pk=first["id"])
    add_note(row, admin_user, "A secret")
    send_reply(row, admin_user, "Thank you")
    newer, older = learner.all("tell-us/?limit=1")
    assert (newer["message"], newer["block"], newer["replies"]) == ("B", None, [])
    assert older == first | {"replies": [{"message": "Thank you", "created_at": ANY}]}
    assert (older["block"], older["answer"]) == ("seven", answer["id"])
    exported = json.loads(b"".join(learner.send("GET", "me/export/")))["reports"]
    assert [item["message"] for item in exported] == ["B", "A"]
    assert "Thank you" in json.dumps(exported)
    assert "secret" not in json.dumps(exported)
    anyone.get("tell-us/", 401)


def test_a_report_about_an_answer_ties_to_the_wording_that_was_answered(publish, learner, asked):
    answer = learner.answer(asked["seven"], {"value": "8"})
    publish(LINES.replace("answer: 7", "answer: 9"))
    learner.post("tell-us/", {"lesson": "T.1", "message": "Why?", "answer": answer["id"]}, 201)
    assert Report.objects.get().revision.number == 1


def test_one_sender_runs_out_of_reports_without_silencing_the_class(
    learner, anyone, asked, settings
):
    settings.RATE_LIMIT_FACTOR = 0.1
    get_counters.cache_clear()
    body = {"lesson": "T.1", "message": "Hello"}
    for sender in (learner, Api.guest()):
        statuses = [sender.send("POST", "tell-us/", body).status_code for _ in range(4)]
        assert statuses == [201, 201, 201, 429]
    # Readers without a token can't be told apart, so they share what is left of the address's 60.
    statuses = [anyone.send("POST", "tell-us/", body).status_code for _ in range(55)]
    assert statuses == [201] * 54 + [429]


def test_a_message_past_the_limit_is_refused(anyone, asked):
    refusal = anyone.post("tell-us/", {"lesson": "T.1", "message": "x" * 5001}, 400)
    assert (refusal["field"], Report.objects.count()) == ("message", 0)


def test_reports_and_their_letters_go_with_their_sender(learner, asked, admin_user):
    learner.post("tell-us/", {"lesson": "T.1", "message": "Hi", "email": "a@example.com"}, 201)
    report = Report.objects.get()
    send_reply(report, admin_user, "Thanks")
    add_note(report, admin_user, "Noted")
    admin_user.delete()
    assert learner.get("tell-us/")["results"][0]["replies"][0]["message"] == "Thanks"
    report.learner.delete()
    assert [model.objects.count() for model in (Report, Reply, Note, Letter)] == [0, 0, 0, 0]
