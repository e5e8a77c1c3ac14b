"""Queues e-mail in the database, so that a slow or absent mail server holds up no request."""

import uuid
from datetime import timedelta

from django.utils import timezone

from accounts.mailing.models import Letter


def queue_letter(
    to: str,
    subject: str,
    body: str,
    *,
    learner_id: int | None = None,
    name: str | None = None,
    headers: dict[str, str] | None = None,
    useful_for: timedelta = timedelta(days=7),
    is_reminder: bool = False,
) -> None:
    """Queue a plain-text e-mail. Of all the letters given one `name`, only the first is sent."""
    letter = Letter(
        learner_id=learner_id,
        to=to,
        subject=" ".join(subject.split())[:200],
        body=body,
        headers=headers or {},
        name=name or uuid.uuid4().hex,
        give_up_at=timezone.now() + useful_for,
        is_reminder=is_reminder,
    )
    Letter.objects.bulk_create([letter], ignore_conflicts=True)
