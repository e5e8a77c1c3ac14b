"""Finds the part of a lesson that a report is about."""

from collections.abc import Iterator, Sequence

from django.urls import reverse
from django.utils.http import urlencode

from courses.markup.html import fill_question_slots
from feedback.models import Report
from quizzes.lessons import Block
from quizzes.models import Edit, QuestionRevision, Slot
from quizzes.variants import write_first_prompt


def walk_blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk_blocks(block.get("blocks", ()))


def draw_block(report: Report) -> str | None:
    """Return the HTML of the report's block as it read then, unless the block is a question."""
    block = _find_block(report)
    if block is None or block["type"] == "question":
        return None
    slots = report.revision.slots.select_related("question_revision")
    prompts = {
        slot.position: write_first_prompt(wording)
        for slot in slots
        if (wording := _find_wording(slot, report))
    }
    return fill_question_slots(block["html"], prompts)


def find_question_as_read(report: Report) -> QuestionRevision | None:
    slots = report.revision.slots
    if report.question_id:
        slot = slots.filter(question=report.question_id).first()
    elif (block := _find_block(report)) and block["type"] == "question":
        slot = slots.filter(position=block["position"]).first()
    else:
        return None
    return _find_wording(slot, report) if slot else None


def link_editor(report: Report) -> str:
    """Return the editor's address, at the block. A borrowed question opens in its own lesson."""
    lesson_id, block = report.revision.lesson_id, report.block
    if report.question and report.question.lesson_id != lesson_id:
        lesson_id, block = report.question.lesson_id, report.question.key
    address = reverse("admin:courses_lesson_change", args=[lesson_id])
    return f"{address}?{urlencode({'block': block})}" if block else address


def _find_block(report: Report) -> Block | None:
    blocks = walk_blocks(report.revision.blocks)
    return next((block for block in blocks if block["id"] == report.block), None)


def _find_wording(slot: Slot, report: Report) -> QuestionRevision | None:
    if slot.question_revision:
        return slot.question_revision
    # A borrowed question is edited in its own lesson. The first edit after the report has the old
    # wording.
    since = Edit.objects.filter(question=slot.question_id, created_at__gt=report.created_at)
    edit = since.order_by("pk").first()
    return edit.before if edit else slot.question.live
