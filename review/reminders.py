"""The daily e-mail that says that reviews are due."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils import timezone

from accounts.mailing.models import Letter
from accounts.mailing.outbox import queue_letter
from accounts.models import Learner
from review.queue import load_queue
from review.scheduling import catch_up

# If the site was down at a learner's hour, their reminder may still go out within this time.
LATEST = timedelta(hours=3)

_SALT = "unsubscribe"


def queue_reminders() -> None:
    now = timezone.now()
    wanting = Learner.objects.reachable().filter(reminders=True)
    for learner in wanting.iterator():
        hour = _find_last_hour(learner, now)
        if now - hour.astimezone(UTC) >= LATEST:
            continue
        name = f"reminder {learner.pk} {learner.study_date_at(hour)}"
        if not Letter.objects.filter(name=name).exists():
            catch_up(learner.pk)
            queue = load_queue(learner)
            # A card missed today is in the queue too, but its learner is already at work.
            if queue.due and queue.length:
                _queue_reminder(learner, queue.length, name)


def unsubscribe(code: str) -> bool:
    """Switch off the reminders of the learner that a link was made for, if the link is valid."""
    try:
        learner_id = signing.Signer(salt=_SALT).unsign(code)
    except signing.BadSignature:
        return False
    Learner.objects.filter(pk=learner_id).update(reminders=False)
    return True


def _find_last_hour(learner: Learner, now: datetime) -> datetime:
    zone = ZoneInfo(learner.time_zone)
    today = datetime.combine(now.astimezone(zone).date(), time(learner.reminder_hour), zone)
    return today if today.astimezone(UTC) <= now else today - timedelta(days=1)


def _queue_reminder(learner: Learner, due: int, name: str) -> None:
    assert learner.email is not None
    code = signing.Signer(salt=_SALT).sign(str(learner.pk))
    link = settings.SITE_URL + reverse("unsubscribe", args=[code])
    amount = "1 question" if due == 1 else f"{due} questions"
    queue_letter(
        learner.email,
        f"{amount} to review today",
        f"You have {amount} to review today:\n{settings.SITE_URL}/review/\n\n"
        f"To stop these reminders:\n{link}\n",
        learner_id=learner.pk,
        name=name,
        headers={
            "List-Unsubscribe": f"<{link}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
        useful_for=timedelta(hours=12),
        is_reminder=True,
    )
