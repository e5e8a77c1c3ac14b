"""Joins a lesson's stored blocks to the questions that they stand for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from courses.content_version import cached_until_content_changes
from courses.markup.html import fill_question_slots
from courses.models import Lesson, LessonRevision, Prerequisite
from quizzes.models import Slot
from quizzes.variants import Shown, show_questions

Block = dict[str, Any]

_PICTURE = re.compile(r'<img [^>]*?src="(/figures/[0-9a-f]{64})"')


@dataclass(frozen=True)
class LessonBody:
    blocks: list[Block]
    questions: list[Shown]


def assemble_bodies(
    revisions: Sequence[LessonRevision], hidden: frozenset[str] = frozenset()
) -> list[LessonBody]:
    """Return the bodies of live revisions, in their order, without hidden courses' questions."""
    slots = Slot.objects.filter(lesson_revision__in=revisions).order_by("position")
    slots = slots.exclude(question__course__code__in=hidden)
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


def list_related_courses(course_code: str) -> frozenset[str]:
    """Return the codes of a course and of all others whose titles or questions its lessons show.

    Only these can change what a learner gets of it, so only these belong in a cache's key.
    """
    return frozenset({course_code, *_map_related_courses().get(course_code, ())})


@cached_until_content_changes(1)
def _map_related_courses() -> dict[str, set[str]]:
    edges = Prerequisite.objects.exclude(lesson__course=F("needs__course"))
    borrowed = Slot.objects.filter(
        question_revision=None, lesson_revision__in=Lesson.objects.public().values("live")
    )
    related: dict[str, set[str]] = defaultdict(set)
    for one, other in (
        *edges.values_list("lesson__course__code", "needs__course__code"),
        *borrowed.values_list("lesson_revision__lesson__course__code", "question__course__code"),
    ):
        related[one].add(other)
        related[other].add(one)
    return related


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
        elif block["type"] == "figure" and (picture := _PICTURE.search(block["html"])):
            block["src"] = picture[1]
        if block["type"] == "question":
            shown = questions.get(block.pop("position"))
            if shown is None:
                continue
            block |= {"question": shown.variant.question_id, "key": shown.variant.key}
        filled.append(block)
    return filled
