"""The questions that can stand for a lesson, in a placement and in the check that follows it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from courses.content_version import cached_until_content_changes
from courses.models import Lesson
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Slot


@dataclass(frozen=True)
class OwnQuestion:
    id: int
    is_marked: bool


@cached_until_content_changes(1)
def list_own_questions() -> Mapping[int, Sequence[OwnQuestion]]:
    """Return each lesson's own questions that make cards, by its id, the most typical first.

    A lesson tends to open with a warm-up and close with a challenge, so the middle ones come first.
    """
    slots = Slot.objects.filter(
        lesson_revision__in=Lesson.objects.public().values("live"), question_revision__isnull=False
    )
    in_order = defaultdict(list)
    for lesson_id, question_id, kind in slots.order_by("position").values_list(
        "lesson_revision__lesson", "question", "question_revision__kind"
    ):
        if KINDS[kind].makes_card:
            in_order[lesson_id].append(OwnQuestion(question_id, not KINDS[kind].self_rated))
    return {lesson_id: _order_from_middle(own) for lesson_id, own in in_order.items()}


def _order_from_middle(questions: list[OwnQuestion]) -> list[OwnQuestion]:
    middle = (len(questions) - 1) / 2
    return [questions[at] for at in sorted(range(len(questions)), key=lambda at: abs(at - middle))]
