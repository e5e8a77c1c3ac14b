"""Turns a teacher's choice of lessons and questions into the questions that can be set."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from common.refusal import Refusal
from courses.models import PUBLIC_STATUSES, Course, Lesson
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Question, QuestionRevision, Slot

MOST_QUESTIONS = 100

# A question's id, or its key with or without its lesson, as in `ML01.4.1#residual`.
QuestionName = int | str


def choose_questions(
    course: Course, lesson_codes: Sequence[str], names: Sequence[QuestionName]
) -> list[Question]:
    """Return the lessons' questions that can be set, in reading order, and then the named ones."""
    in_lessons = [item for item in list_in_lessons(course, lesson_codes) if can_be_set(item.live)]
    named = _find_named(course, names)
    if unmarkable := next((item for item in named if not can_be_set(item.live)), None):
        message = f"“{unmarkable.key}” can't be set. {explain_left_out(unmarkable.live)}"
        raise Refusal("invalid", message, field="questions")
    return list(dict.fromkeys([*in_lessons, *named]))


def check_size(count: int) -> None:
    if not count:
        message = "Choose a lesson that has a question to mark, or choose a question."
        raise Refusal("invalid", message, field="lessons")
    if count > MOST_QUESTIONS:
        message = f"That is {count} questions, and an assignment takes {MOST_QUESTIONS}. Split it."
        raise Refusal("invalid", message, field="lessons")


def can_be_set(revision: QuestionRevision | None) -> bool:
    if revision is None:
        return False
    kind = KINDS[revision.kind]
    return kind.makes_card and (not kind.self_rated or is_marked_by_hand(revision))


def is_marked_by_hand(revision: QuestionRevision | None) -> bool:
    return revision is not None and "essay" in KINDS[revision.kind].inputs


def explain_left_out(revision: QuestionRevision | None) -> str:
    if revision and KINDS[revision.kind].self_rated:
        return "Learners rate it themselves, and a self-rating earns no credit."
    return "It shows each step's answer as it goes, so it is for practice only."


def select_live_questions(course: Course) -> QuerySet[Question]:
    live = course.questions.filter(live__isnull=False, lesson__live__status__in=PUBLIC_STATUSES)
    return live.select_related("live", "lesson")


def list_in_lessons(course: Course, codes: Sequence[str], field: str = "lessons") -> list[Question]:
    lessons = Lesson.objects.public().filter(course=course, code__in=codes)
    revisions = dict(lessons.values_list("code", "live"))
    if unknown := next((code for code in codes if code not in revisions), None):
        message = f"{course.code} has no lesson “{unknown}” that learners can open."
        raise Refusal("invalid", message, field=field)
    order = {revisions[code]: position for position, code in enumerate(dict.fromkeys(codes))}
    slots = Slot.objects.filter(
        lesson_revision__in=order, question__live__isnull=False, question__course=course
    ).select_related("question__live", "question__lesson")
    in_order = sorted(slots, key=lambda item: (order[item.lesson_revision_id], item.position))
    return list(dict.fromkeys(item.question for item in in_order))


def _find_named(course: Course, names: Sequence[QuestionName]) -> list[Question]:
    keys = [name.rpartition("#")[2] for name in names if isinstance(name, str)]
    ids = [name for name in names if isinstance(name, int)]
    found: dict[QuestionName, Question] = {}
    for item in select_live_questions(course).filter(Q(pk__in=ids) | Q(key__in=keys)):
        found |= dict.fromkeys([item.pk, item.key, f"{item.lesson.code}#{item.key}"], item)
    for name in names:
        if name not in found:
            message = f"{course.code} has no question “{name}” that learners can open."
            raise Refusal("invalid", message, field="questions")
    return [found[name] for name in names]
