"""The questions that can stand for a lesson, in a placement and in the check that follows it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from courses.content_version import cached_until_content_changes
from courses.models import Lesson
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Slot


class OwnQuestion(NamedTuple):
    id: int
    is_marked: bool
    usual_guess_chance: float


@cached_until_content_changes(1)
def list_own_questions() -> Mapping[int, Sequence[OwnQuestion]]:
    """Return each lesson's own questions that make cards, by its id, the most typical first.

    A lesson tends to open with a warm-up and close with a challenge, so the middle ones come first.
    """
    slots = Slot.objects.filter(
        lesson_revision__in=Lesson.objects.public().values("live"), question_revision__isnull=False
    )
    in_order = defaultdict(list)
    for lesson_id, question_id, name in slots.order_by("position").values_list(
        "lesson_revision__lesson", "question", "question_revision__kind"
    ):
        if (kind := KINDS[name]).makes_card:
            question = OwnQuestion(question_id, not kind.self_rated, kind.usual_guess_chance)
            in_order[lesson_id].append(question)
    return {lesson_id: _order_from_middle(own) for lesson_id, own in in_order.items()}


@cached_until_content_changes(1)
def list_marked_questions() -> Mapping[int, Sequence[OwnQuestion]]:
    """Return those that a placement can ask, in the same order."""
    return {
        lesson_id: [question for question in own if question.is_marked]
        for lesson_id, own in list_own_questions().items()
    }


def _order_from_middle(questions: list[OwnQuestion]) -> list[OwnQuestion]:
    return [questions[at] for at in _list_from_middle(len(questions))]


@cache
def _list_from_middle(count: int) -> list[int]:
    return sorted(range(count), key=lambda at: abs(at - (count - 1) / 2))
