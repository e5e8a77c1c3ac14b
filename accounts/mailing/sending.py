"""Hands queued letters to the mail server."""

import hashlib
import smtplib
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, Q
from django.utils import timezone

from accounts.mailing.models import Letter

RETRY_AFTER = timedelta(minutes=1)
LETTERS_PER_TURN = 200
# A server may check a letter for this long before it acknowledges it (RFC 5321, 4.5.3.2.6).
_LONGEST_ACKNOWLEDGEMENT = timedelta(minutes=10)
# How long a letter's name is remembered after it would have been given up.
_KEPT_FOR = timedelta(days=7)
_FIRST_PERMANENT_CODE = 500

_IS_WANTED = Q(is_reminder=False) | Q(
    learner__reminders=True, learner__is_active=True, learner__email=F("to")
)


class MailError(OSError):
    """Some mail wasn't sent. The message holds no address, so it may be logged and shown."""


def send_waiting() -> None:
    """Send what is due, then raise MailError if any of it failed."""
    now = timezone.now()
    if (expired := Letter.objects.filter(give_up_at__lt=now - _KEPT_FOR)).exists():
        expired.delete()
    waiting = Letter.objects.filter(next_try_at__lte=now, give_up_at__gt=now)
    # Someone may be waiting for a reset link, so the morning's reminders go last.
    letters = list(waiting.order_by("is_reminder", "next_try_at", "pk")[:LETTERS_PER_TURN])
    if not letters:
        return
    connection = get_connection()
    try:
        connection.open()
    except OSError as error:
        # Wait longer before retrying a server that hangs or refuses than one that isn't running.
        if isinstance(error, TimeoutError | smtplib.SMTPException):
            waiting.update(next_try_at=now + RETRY_AFTER)
        raise MailError(f"The mail server can't be used, so mail waits ({_name(error)}).") from None
    if smtp := getattr(connection, "connection", None):
        smtp.sock.settimeout(_LONGEST_ACKNOWLEDGEMENT.total_seconds())
    failure = None
    try:
        for letter in letters:
            failure = _send(letter, connection) or failure
            if smtp and not smtp.sock:
                break  # The server hung up. The rest keep their place for the next turn.
    finally:
        with suppress(OSError):
            connection.close()
    if failure:
        raise failure


def _send(letter: Letter, connection: BaseEmailBackend) -> MailError | None:
    row = Letter.objects.filter(pk=letter.pk)
    # Claiming it keeps other senders off it. If this process dies, the claim runs out.
    claimed_until = timezone.now() + _LONGEST_ACKNOWLEDGEMENT + RETRY_AFTER
    if not row.filter(next_try_at=letter.next_try_at).update(next_try_at=claimed_until):
        return None
    # The body may hold a link that resets a password, so it is erased once it isn't needed.
    finished: dict[str, object] = {"next_try_at": None, "body": "", "headers": {}}
    if not row.filter(_IS_WANTED).exists():
        row.update(**finished)
        return None
    headers = {**letter.headers, "Message-ID": _make_message_id(letter)}
    try:
        EmailMessage(
            letter.subject, letter.body, to=[letter.to], headers=headers, connection=connection
        ).send()
    except (OSError, ValueError) as error:
        if _is_permanent(error):
            row.update(refused_at=timezone.now(), **finished)
            return MailError(f"A letter was refused for good ({_name(error)}).")
        row.update(next_try_at=timezone.now() + RETRY_AFTER)
        return MailError(f"A letter wasn't taken, and will be tried again ({_name(error)}).")
    row.update(sent_at=timezone.now(), **finished)
    return None


def _make_message_id(letter: Letter) -> str:
    """Return the same id on every try, so that a mailbox can drop a letter that arrives twice."""
    digest = hashlib.sha256(f"{letter.name} {letter.give_up_at.timestamp()}".encode()).hexdigest()
    return f"<{digest[:32]}@{urlsplit(settings.SITE_URL).hostname}>"


def _find_code(error: Exception) -> int | None:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return min(code for code, _ in error.recipients.values())
    return error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else None


def _is_permanent(error: Exception) -> bool:
    # A refused sender is a fault in the site's settings. Once that is mended, the letter can go.
    if isinstance(error, smtplib.SMTPSenderRefused):
        return False
    return not isinstance(error, OSError) or (_find_code(error) or 0) >= _FIRST_PERMANENT_CODE


def _name(error: Exception) -> str:
    return f"{type(error).__name__} {_find_code(error) or ''}".strip()
