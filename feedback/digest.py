"""One e-mail a day to the staff who handle reports."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from accounts.mailing.outbox import queue_letter
from accounts.models import Learner
from feedback.models import Report
from feedback.triage import list_handlers

MOST_LISTED = 50


def send_digest() -> None:
    """Tell of the reports sent before today (UTC) that no digest has covered. Safe to repeat."""
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    untold = Report.objects.filter(in_digest=False, created_at__lt=today)
    if not untold.exists():
        return
    with transaction.atomic():
        new = untold.exclude(status__in=Report.CLOSED)
        if count := new.count():
            listed = new.select_related("revision__lesson").order_by("created_at")
            body = _write_list(list(listed[:MOST_LISTED]), count)
            waiting = Report.objects.exclude(status__in=Report.CLOSED)
            total = waiting.count()
            for staff in list_handlers() & Learner.objects.reachable():
                queue_letter(
                    str(staff.email),
                    f"Slopewise: {count:,} new report{'s' if count > 1 else ''}",
                    f"{body}\nWaiting in all: {total:,}. "
                    f"Assigned to you: {waiting.filter(assignee=staff).count():,}.\n"
                    f"{settings.SITE_URL}{reverse('admin:feedback_report_changelist')}\n",
                    learner_id=staff.pk,
                    name=f"digest:{today:%Y-%m-%d}:{staff.pk}",
                    headers={"Auto-Submitted": "auto-generated"},
                    useful_for=timedelta(days=2),
                )
        untold.update(in_digest=True)


def _write_list(reports: Sequence[Report], count: int) -> str:
    entries = [
        f"{report.revision.lesson.code} {report.block}".strip()
        + f": {report.get_category_display()}\n"
        # On one quoted line, a sender's text can't pass for the digest's own.
        + f"> {Truncator(' '.join(report.message.split())).chars(200)}\n"
        + f"{settings.SITE_URL}{reverse('admin:feedback_report_change', args=[report.pk])}\n"
        for report in reports
    ]
    if count > len(reports):
        entries.append(f"And {count - len(reports):,} more.\n")
    return "\n".join(entries)
