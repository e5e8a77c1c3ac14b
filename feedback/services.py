"""The learner's side of reports: filing one, and reading what came of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import Learner
from common.refusal import Refusal
from courses.catalogue import find_public_lesson
from courses.models import PUBLIC_STATUSES, Lesson, LessonRevision
from feedback.blocks import walk_blocks
from feedback.models import Reply, Report
from quizzes.lessons import list_block_ids
from quizzes.models import Answer, Slot

# How many revisions to search for the block, since the reader may have had an old copy.
_REVISIONS_SEARCHED = 20


@dataclass(frozen=True)
class Message:
    lesson: str
    message: str
    block: str | None = None
    question: int | None = None
    answer: UUID | None = None
    category: str = Report.Category.OTHER
    email: str | None = None
    key: UUID | None = None


@dataclass(frozen=True)
class OwnReply:
    message: str
    created_at: datetime


@dataclass(frozen=True)
class OwnReport:
    """All that its sender may see of a report."""

    id: int
    lesson: str
    block: str | None
    question: int | None
    answer: UUID | None
    category: str
    message: str
    status: str
    created_at: datetime
    fixed_in_revision: int | None
    replies: list[OwnReply]


def find_earlier_copy(sent: Message, learner: Learner | None) -> Report | None:
    """Return the report that this message made when it was sent before, if it was."""
    earlier = Report.objects.filter(key=sent.key).first() if sent.key else None
    return earlier and _check_same(earlier, sent, learner)


def file_report(sent: Message, learner: Learner | None) -> Report:
    lesson, revision = find_public_lesson(sent.lesson, learner, field="lesson")
    block = sent.block or ""
    if block and block not in list_block_ids(revision.blocks):
        revision = _find_revision_with(lesson, block)
    answer = _find_own_answer(sent, learner)
    question_id = answer.question_id if answer else sent.question
    if question_id is not None:
        slot = _find_slot(lesson, question_id, answer)
        if slot is None:
            field = "question" if sent.question else "answer"
            raise Refusal("invalid", "This lesson doesn't ask that question.", field=field)
        own_block = _name_block(slot)
        if block in ("", own_block):
            revision, block = slot.lesson_revision, own_block
    fields = {
        "revision": revision,
        "block": block,
        "question_id": question_id,
        "answer": answer,
        "learner": learner,
        "email": sent.email or "",
        "category": sent.category,
        "message": sent.message,
    }
    if sent.key is None:
        return Report.objects.create(**fields)
    # Two copies may arrive together, and then neither has found the other.
    report, _ = Report.objects.get_or_create(key=sent.key, defaults=fields)
    return _check_same(report, sent, learner)


def select_with_unread_reply(learner: Learner) -> QuerySet[Report]:
    unread = Reply.objects.filter(report=OuterRef("pk"), read_at=None)
    return learner.reports.filter(Exists(unread))


def note_replies_read(learner: Learner, until: datetime) -> None:
    shown = Reply.objects.filter(report__learner=learner, created_at__lte=until, read_at=None)
    shown.update(read_at=timezone.now())


def describe_reports(reports: Sequence[Report]) -> list[OwnReport]:
    replies: dict[int, list[OwnReply]] = defaultdict(list)
    for reply in Reply.objects.filter(report__in=reports):
        replies[reply.report_id].append(OwnReply(reply.message, reply.created_at))
    mentioned = {pk for report in reports for pk in (report.revision_id, report.fixed_in_id) if pk}
    rows = LessonRevision.objects.filter(pk__in=mentioned)
    revisions = rows.select_related("lesson").only("number", "lesson__code").in_bulk()
    return [
        OwnReport(
            id=report.pk,
            lesson=revisions[report.revision_id].lesson.code,
            block=report.block or None,
            question=report.question_id,
            answer=report.answer_id,
            category=report.category,
            message=report.message,
            status=report.status,
            created_at=report.created_at,
            fixed_in_revision=revisions[report.fixed_in_id].number if report.fixed_in_id else None,
            replies=replies[report.pk],
        )
        for report in reports
    ]


def _check_same(earlier: Report, sent: Message, learner: Learner | None) -> Report:
    if (earlier.learner_id, earlier.message) != (learner and learner.pk, sent.message):
        message = "Another report has this key. Send this one with a new key."
        raise Refusal("conflict", message, field="key", status=HTTPStatus.CONFLICT)
    return earlier


def _find_own_answer(sent: Message, learner: Learner | None) -> Answer | None:
    if sent.answer is None:
        return None
    answer = learner.answers.filter(pk=sent.answer).first() if learner else None
    if answer is None:
        raise Refusal("invalid", "You have no answer with this id.", field="answer")
    if sent.question not in (None, answer.question_id):
        raise Refusal("invalid", "That answer is to another question.", field="answer")
    return answer


def _find_slot(lesson: Lesson, question_id: int, answer: Answer | None) -> Slot | None:
    """Return where the lesson last asked the question, worded as it was answered if possible."""
    asked = Slot.objects.filter(
        question=question_id,
        lesson_revision__lesson=lesson,
        lesson_revision__status__in=PUBLIC_STATUSES,
    ).order_by("lesson_revision__number")
    as_answered = answer and asked.filter(question_revision=answer.variant.revision_id).last()
    return as_answered or asked.last()


def _name_block(slot: Slot) -> str:
    blocks = walk_blocks(slot.lesson_revision.blocks)
    ids = {block["position"]: block["id"] for block in blocks if block["type"] == "question"}
    return str(ids.get(slot.position, ""))


def _find_revision_with(lesson: Lesson, block_id: str) -> LessonRevision:
    revisions = lesson.revisions.filter(status__in=PUBLIC_STATUSES).order_by("-number")
    for revision in revisions[:_REVISIONS_SEARCHED]:
        if block_id in list_block_ids(revision.blocks):
            return revision
    raise Refusal("invalid", "This lesson has no block with this id.", field="block")
