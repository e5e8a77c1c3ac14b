import re

import pytest
from django.test import Client

from accounts.mailing.models import Letter
from accounts.mailing.tasks import send_letters
from review.tasks import send_reminders
from tests.accounts.people import Mailbox, sign_up
from tests.support.content import RIGHT


@pytest.fixture
def subscriber(asked, clock, mailoutbox):
    """In New York, with a card due from 3 March and a reminder at 02:00."""
    account = sign_up("learner@example.com", confirm_from=Mailbox(mailoutbox))
    mailoutbox.clear()
    account.answer(asked["seven"], RIGHT["seven"])
    account.patch("me/", {"time_zone": "America/New_York", "day_starts_at": 0})
    account.patch("me/", {"reminders": True, "reminder_hour": 2})
    return account


@pytest.fixture
def count_sent_by(clock, mailoutbox):
    def run_jobs(moment):
        clock(moment)
        send_reminders()
        send_letters()
        return len(mailoutbox)

    return run_jobs


def test_a_reminder_goes_once_a_day_at_the_hour_and_only_when_something_is_due(
    subscriber, count_sent_by, mailoutbox
):
    moments = [
        "03-02 07:00",
        "03-03 06:59",
        "03-03 07:00",
        "03-03 07:30",
        "03-03 20:00",
        "03-04 07:01",
    ]
    assert [count_sent_by(f"2030-{moment}") for moment in moments] == [0, 0, 1, 1, 1, 2]
    assert mailoutbox[0].subject == "1 question to review today"


def test_missing_a_question_just_after_the_hour_brings_no_reminder(
    subscriber, count_sent_by, asked
):
    assert count_sent_by("2030-03-02 07:00") == 0
    subscriber.answer(asked["way"], {"choice": ["down"]})
    assert subscriber.get("progress/")["due_count"] == 1
    assert count_sent_by("2030-03-02 07:01") == 0


def test_an_hour_that_the_clocks_skip_still_has_its_reminder(subscriber, count_sent_by):
    assert [count_sent_by(f"2030-03-10 0{hour}:00") for hour in (6, 7, 8)] == [0, 1, 1]


def test_reminders_are_off_by_default_and_need_an_address(learner):
    assert learner.get("me/")["reminders"] is False
    assert learner.patch("me/", {"reminders": True}, 400)["field"] == "reminders"


def test_one_post_unsubscribes_but_a_scanners_fetch_does_not(subscriber, count_sent_by, mailoutbox):
    count_sent_by("2030-03-03 07:00")
    link = re.fullmatch("<(.*)>", mailoutbox[0].extra_headers["List-Unsubscribe"])[1]
    assert link in mailoutbox[0].body
    stranger = Client(enforce_csrf_checks=True)
    stranger.get(link)
    assert stranger.post(f"{link[:-5]}/").status_code == 404
    assert subscriber.get("me/")["reminders"] is True
    assert "Reminders are off" in stranger.post(link, {"List-Unsubscribe": "One-Click"}).text
    assert count_sent_by("2030-03-04 07:00") == 1


def test_a_queued_reminder_is_not_sent_once_reminders_are_off(subscriber, clock, mailoutbox):
    clock("2030-03-03 07:00")
    send_reminders()
    assert Letter.objects.filter(is_reminder=True).count() == 1
    subscriber.patch("me/", {"reminders": False})
    send_letters()
    assert [letter for letter in mailoutbox if "to review" in letter.subject] == []
