"""The staff's side of reports: statuses, assignment, notes and replies."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from accounts.emails import normalize_email
from accounts.mailing.outbox import queue_letter
from accounts.models import Learner
from accounts.services import lock_learners
from courses.digest import digest_of
from courses.models import LessonRevision
from feedback.models import Note, Reply, Report

_LONGEST_QUOTATION = 300


def list_handlers(also: int | None = None) -> QuerySet[Learner]:
    """Return the staff who may work on reports, and the one named by `also`, who may no longer."""
    allowed = ModelBackend().with_perm("feedback.change_report").filter(is_staff=True)
    return Learner.objects.filter(Q(pk__in=allowed) | Q(pk=also)).order_by("email")


def list_possible_fixes(report: Report) -> QuerySet[LessonRevision]:
    """Return the revisions that could have fixed a report, in its lesson or its question's."""
    lesson_id = report.revision.lesson_id
    later = Q(lesson=lesson_id, number__gt=report.revision.number)
    if report.question and report.question.lesson_id != lesson_id:
        later |= Q(lesson=report.question.lesson_id, created_at__gt=report.created_at)
    revisions = LessonRevision.objects.filter(later).exclude(status="draft")
    revisions = revisions.select_related("lesson").defer("source", "blocks", "front")
    return revisions.order_by("-pk")


def set_status(reports: QuerySet[Report], status: str, staff: Learner) -> int:
    """Return how many reports that changed."""
    closed = status in Report.CLOSED
    return reports.exclude(status=status).update(
        status=status,
        fixed_in=None,
        closed_at=timezone.now() if closed else None,
        closed_by=staff if closed else None,
    )


def name_fix(reports: QuerySet[Report], revision: LessonRevision | None) -> None:
    reports.filter(status=Report.Status.RESOLVED).update(fixed_in=revision)


def assign(reports: QuerySet[Report], staff: Learner | None) -> int:
    return reports.update(assignee=staff)


def lock_report(report: Report) -> Report | None:
    """Return the report as it is now, locked until the transaction ends, unless it is gone."""
    # Lock the sender first, in the same order as deleting or merging an account does.
    if report.learner_id is not None:
        lock_learners([report.learner_id])
    return Report.objects.select_for_update(no_key=True).filter(pk=report.pk).first()


@transaction.atomic
def handle_report(report: Report, staff: Learner, changes: Mapping[str, Any]) -> None:
    """Apply any of `reply`, `note`, `status`, `fixed_in` and `assignee`."""
    row, current = Report.objects.filter(pk=report.pk), lock_report(report)
    if current is None:
        return
    if changes.get("reply"):
        send_reply(current, staff, changes["reply"])
    if changes.get("note"):
        add_note(current, staff, changes["note"])
    if changes.get("status"):
        set_status(row, changes["status"], staff)
    if "fixed_in" in changes:
        name_fix(row, changes["fixed_in"])
    if "assignee" in changes:
        assign(row, changes["assignee"])


def handle_reports(reports: Iterable[Report], staff: Learner, changes: Mapping[str, Any]) -> None:
    """Apply the same changes to each. With `name_fix`, each gets its own lesson's live revision."""
    # Always in the same order, so that two calls can't deadlock.
    for report in sorted(reports, key=lambda item: (item.learner_id or 0, item.pk)):
        fix = _find_live_fix(report) if "name_fix" in changes else None
        handle_report(report, staff, {**changes, "fixed_in": fix} if fix else changes)


def _find_live_fix(report: Report) -> LessonRevision | None:
    """Return the live revision of what the report is about, if it is newer than the report."""
    lesson = report.question.lesson if report.question else report.revision.lesson
    return list_possible_fixes(report).filter(pk=lesson.live_id or 0).first()


def add_note(report: Report, staff: Learner, message: str) -> Note:
    return report.notes.create(author=staff, message=message)


@transaction.atomic
def send_reply(report: Report, staff: Learner, message: str) -> Reply:
    """Show the sender a reply, and mail it if they left an address."""
    last = report.replies.last()
    if last and last.message == message:
        # A reply to many reports may include one that has had it already. Don't send it twice.
        return last
    reply = report.replies.create(author=staff, message=message)
    if report.email:
        address, body = normalize_email(report.email), _write_letter(report, message)
        queue_letter(
            report.email,
            f"A reply to your report on {report.revision.title}",
            body,
            learner_id=report.learner_id,
            # One reply to many reports that all name one address mustn't fill that mailbox.
            name=f"reply:{digest_of([address, body, report.replies.count()])}",
        )
    return reply


def _write_letter(report: Report, message: str) -> str:
    about = f"{report.revision.lesson.code} on {report.created_at:%Y-%m-%d}"
    sender = report.learner
    # Anyone can leave any address. Quoting the report would let them send their own text to a
    # stranger in the site's name.
    if not (sender and sender.email_confirmed and sender.email == normalize_email(report.email)):
        return (
            f"{message}\n\n"
            f"This address was left with a report about {about}, at {settings.SITE_URL}/\n"
            "If that wasn't you, do nothing. It is used only for replies to that report.\n"
        )
    quotation = Truncator(" ".join(report.message.split())).chars(_LONGEST_QUOTATION)
    return (
        f"{message}\n\n"
        f"You wrote about {about}:\n\n"
        f"{textwrap.fill(quotation, initial_indent='> ', subsequent_indent='> ')}\n\n"
        f"Your reports are at {settings.SITE_URL}/reports/\n"
    )
