"""Sends e-mail through the database, so that a slow or absent mail server holds up no request."""

import logging
import smtplib
import uuid
from contextlib import suppress
from datetime import timedelta

from django.core.mail import EmailMessage, get_connection
from django.utils import timezone

from accounts.mailing.models import Letter

RETRY_AFTER = timedelta(minutes=1)
LETTERS_PER_TURN = 200
# How long a letter's name is remembered after it would have been given up.
_KEPT_FOR = timedelta(days=7)

logger = logging.getLogger(__name__)


def queue_letter(
    to: str,
    subject: str,
    body: str,
    *,
    learner_id: int | None = None,
    name: str | None = None,
    headers: dict[str, str] | None = None,
    useful_for: timedelta = timedelta(days=7),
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
    )
    Letter.objects.bulk_create([letter], ignore_conflicts=True)


def send_waiting() -> None:
    now = timezone.now()
    Letter.objects.filter(give_up_at__lt=now - _KEPT_FOR).delete()
    waiting = Letter.objects.filter(next_try_at__lte=now, give_up_at__gt=now)
    letters = list(waiting.order_by("next_try_at", "pk")[:LETTERS_PER_TURN])
    if not letters:
        return
    connection = get_connection()
    try:
        connection.open()
    except OSError as error:
        logger.warning("The mail server can't be reached, so mail waits: %s", error)
        # A server that hangs costs a whole timeout, so it isn't tried as often as one that refuses.
        if isinstance(error, TimeoutError | smtplib.SMTPException):
            waiting.update(next_try_at=now + RETRY_AFTER)
        return
    for letter in letters:
        row = Letter.objects.filter(pk=letter.pk)
        # Claiming it first means that neither a second worker nor a crash sends it twice.
        if not row.filter(next_try_at=letter.next_try_at).update(next_try_at=None):
            continue
        message = EmailMessage(
            letter.subject,
            letter.body,
            to=[letter.to],
            headers=letter.headers,
            connection=connection,
        )
        try:
            message.send()
        except (OSError, ValueError) as error:
            logger.warning("Letter %s was not taken (%s).", letter.pk, type(error).__name__)
            row.update(next_try_at=now + (10 if _is_refusal(error) else 1) * RETRY_AFTER)
        else:
            # The body may hold a link that resets a password.
            row.update(sent_at=timezone.now(), body="", headers={})
    with suppress(OSError):
        connection.close()


def _is_refusal(error: Exception) -> bool:
    return isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException)
