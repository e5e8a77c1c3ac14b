"""Turns a teacher's choice of lessons and questions into the questions that can be set."""

from collections.abc import Mapping, Sequence

from django.db.models import Q, QuerySet

from common.refusal import Refusal
from courses.models import Course, Lesson
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Question, QuestionRevision, Slot

MOST_QUESTIONS = 100

# A question's id, or its key with or without its lesson, as in `ML01.4.1#residual`.
QuestionName = int | str


def choose_questions(
    course: Course,
    lesson_codes: Sequence[str],
    names: Sequence[QuestionName],
    accepted: Mapping[QuestionName, Question] | None = None,
) -> list[Question]:
    """Return the lessons' questions that can be set, in reading order, and then the named ones.

    Names in `accepted` aren't looked up or checked.
    """
    accepted = accepted or {}
    in_lessons = [item for item in list_in_lessons(course, lesson_codes) if can_be_set(item.live)]
    found = _find_named(course, [name for name in names if name not in accepted])
    return list(
        dict.fromkeys([*in_lessons, *(accepted.get(name) or found[name] for name in names)])
    )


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
    """Return those that the course's lessons ask."""
    asked = _select_slots(course).values("question")
    return Question.objects.filter(pk__in=asked).select_related("live", "lesson")


def list_in_lessons(course: Course, codes: Sequence[str], field: str = "lessons") -> list[Question]:
    lessons = Lesson.objects.public().filter(course=course, code__in=codes)
    revisions = dict(lessons.values_list("code", "live"))
    if unknown := next((code for code in codes if code not in revisions), None):
        message = f"{course.code} has no lesson “{unknown}” that learners can open."
        raise Refusal("invalid", message, field=field)
    order = {revisions[code]: position for position, code in enumerate(dict.fromkeys(codes))}
    slots = (
        _select_slots(course)
        .filter(lesson_revision__in=order)
        .select_related("question__live", "question__lesson")
    )
    in_order = sorted(slots, key=lambda item: (order[item.lesson_revision_id], item.position))
    return list(dict.fromkeys(item.question for item in in_order))


def _select_slots(course: Course) -> QuerySet[Slot]:
    """A lesson may borrow from another course, but a class can't open one that is restricted."""
    return Slot.objects.filter(
        Q(question__course=course) | Q(question__course__classes_only=False),
        lesson_revision__in=Lesson.objects.public().filter(course=course).values("live"),
        question__live__isnull=False,
    )


def _find_named(course: Course, names: Sequence[QuestionName]) -> dict[QuestionName, Question]:
    keys = [name.rpartition("#")[2] for name in names if isinstance(name, str)]
    ids = [name for name in names if isinstance(name, int)]
    found: dict[QuestionName, Question] = {}
    for item in select_live_questions(course).filter(Q(pk__in=ids) | Q(key__in=keys)):
        found |= dict.fromkeys([item.pk, item.key, f"{item.lesson.code}#{item.key}"], item)
    for name in names:
        if name not in found:
            message = f"{course.code} has no question “{name}” that learners can open."
            raise Refusal("invalid", message, field="questions")
        if not can_be_set(found[name].live):
            message = f"“{found[name].key}” can't be set. {explain_left_out(found[name].live)}"
            raise Refusal("invalid", message, field="questions")
    return found
