import pytest

from accounts.mailing.models import Letter
from accounts.mailing.outbox import queue_letter
from accounts.mailing.tasks import send_letters


@pytest.fixture
def send_at(clock):
    def send(time):
        clock(f"2030-03-01 {time}")
        send_letters.apply()

    return send


def test_a_slow_acknowledgement_is_waited_for(smtp, send_at, settings):
    settings.EMAIL_TIMEOUT, smtp.seconds_to_acknowledge = 1, 1.5
    queue_letter("a@example.com", "Hello", "Text")
    send_at("12:01")
    send_at("13:00")
    assert len(smtp.messages) == 1
    assert Letter.objects.get().sent_at


def test_a_letter_whose_acknowledgement_was_lost_keeps_its_message_id(smtp, send_at):
    for address in ("a@example.com", "b@example.com"):
        queue_letter(address, "Hello", "Text")
    smtp.hangs_up_on_data = True
    send_at("12:01")
    smtp.hangs_up_on_data = False
    send_at("12:03")
    lost, other, again = ((item["To"], item["Message-ID"]) for item in smtp.messages)
    assert lost == again
    assert other[1] != lost[1]


def test_only_a_temporary_refusal_is_tried_again(smtp, send_at, admin_client):
    smtp.refusals = {"gone@example.com": "550 No such user", "full@example.com": "452 Full"}
    for name in ("full", "gone", "fine"):
        queue_letter(f"{name}@example.com", "Hello", "A link")
    send_at("12:01")
    page = admin_client.get("/admin/operations/jobrun/").text
    assert "refused for good (SMTPRecipientsRefused 550)" in page
    assert "gone@" not in page
    smtp.refusals = {}
    send_at("12:03")
    send_at("18:00")
    assert [item["To"] for item in smtp.messages] == ["fine@example.com", "full@example.com"]
    assert smtp.recipients_tried.count("gone@example.com") == 1
    assert set(Letter.objects.values_list("body", flat=True)) == {""}


def test_staff_see_that_the_mail_server_refuses_connections(smtp, send_at, admin_client):
    smtp.stop()
    queue_letter("a@example.com", "Hello", "Text")
    send_at("12:01")
    page = admin_client.get("/admin/operations/jobrun/").text
    assert "mail waits (ConnectionRefusedError)" in page
    smtp.start()
    send_at("12:01:05")
    assert len(smtp.messages) == 1


def test_a_letter_is_not_lost_with_the_process_that_was_sending_it(smtp, send_at, monkeypatch):
    queue_letter("a@example.com", "Hello", "Text")
    with monkeypatch.context() as patch:
        patch.setattr("django.core.mail.EmailMessage.send", lambda message: 1 / 0)
        send_at("12:01")
    send_at("12:05")
    assert smtp.messages == []
    send_at("12:13")
    assert len(smtp.messages) == 1
