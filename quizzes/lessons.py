"""Joins a lesson's stored blocks to the questions that they stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from courses.markup.html import fill_question_slots
from courses.models import LessonRevision
from quizzes.models import Slot
from quizzes.variants import Shown, show_questions

Block = dict[str, Any]


@dataclass(frozen=True)
class LessonBody:
    blocks: list[Block]
    questions: list[Shown]


def assemble_bodies(revisions: Sequence[LessonRevision]) -> list[LessonBody]:
    """Return the bodies of live revisions, in their order."""
    slots = Slot.objects.filter(lesson_revision__in=revisions).order_by("position")
    rows = list(slots.values_list("lesson_revision_id", "position", "question_id"))
    shown = show_questions([question_id for _, _, question_id in rows])
    placed: dict[int, dict[int, Shown]] = {revision.pk: {} for revision in revisions}
    for revision_id, position, question_id in rows:
        # An edit may have retired it since the revision was read.
        if question_id in shown:
            placed[revision_id][position] = shown[question_id]
    return [
        LessonBody(_fill(revision.blocks, placed[revision.pk]), list(placed[revision.pk].values()))
        for revision in revisions
    ]


def list_block_ids(blocks: Sequence[Block]) -> set[str]:
    return {block["id"] for block in blocks}.union(
        *(list_block_ids(block["blocks"]) for block in blocks if "blocks" in block)
    )


def _fill(blocks: Sequence[Block], questions: Mapping[int, Shown]) -> list[Block]:
    prompts = {position: shown.variant.prompt_html for position, shown in questions.items()}
    filled = []
    for block in blocks:
        block = block | {"html": fill_question_slots(block["html"], prompts)}
        if "blocks" in block:
            block["blocks"] = _fill(block["blocks"], questions)
        if block["type"] == "question":
            shown = questions.get(block.pop("position"))
            if shown is None:
                continue
            block |= {"question": shown.variant.question_id, "key": shown.variant.key}
        filled.append(block)
    return filled
