"""Turns a teacher's choice of lessons and questions into the questions that can be set."""

from collections.abc import Sequence
from dataclasses import dataclass

from common.refusal import Refusal
from courses.models import PUBLIC_STATUSES, Course, Lesson
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Question, Slot

MOST_QUESTIONS = 100

# A question's id, or its key with or without its lesson, as in `ML01.4.1#residual`.
QuestionName = int | str


@dataclass(frozen=True)
class Choice:
    questions: list[Question]
    # The lessons' other questions, which nobody can mark.
    left_out: list[Question]


def choose_questions(
    course: Course, lesson_codes: Sequence[str], names: Sequence[QuestionName]
) -> Choice:
    """Return the lessons' questions in reading order, and then the named ones."""
    in_lessons = _list_in_lessons(course, lesson_codes)
    named = _find_named(course, names)
    if unmarkable := next((item for item in named if not can_be_set(item)), None):
        message = f"“{unmarkable.key}” can't be set. {explain_left_out(unmarkable)}"
        raise Refusal("invalid", message, field="questions")
    questions = list(dict.fromkeys([*filter(can_be_set, in_lessons), *named]))
    return Choice(questions, [item for item in in_lessons if not can_be_set(item)])


def check_size(count: int) -> None:
    if not count:
        message = "Choose a lesson that has a question to mark, or choose a question."
        raise Refusal("invalid", message, field="lessons")
    if count > MOST_QUESTIONS:
        message = f"That is {count} questions, and an assignment takes {MOST_QUESTIONS}. Split it."
        raise Refusal("invalid", message, field="lessons")


def can_be_set(question: Question) -> bool:
    assert question.live is not None
    kind = KINDS[question.live.kind]
    return kind.makes_card and (not kind.self_rated or is_marked_by_hand(question))


def is_marked_by_hand(question: Question) -> bool:
    assert question.live is not None
    return "essay" in KINDS[question.live.kind].inputs


def explain_left_out(question: Question) -> str:
    assert question.live is not None
    if KINDS[question.live.kind].self_rated:
        return "Learners rate it themselves, and a self-rating earns no credit."
    return "It shows each step's answer as it goes, so it is for practice only."


def _list_in_lessons(course: Course, codes: Sequence[str]) -> list[Question]:
    lessons = Lesson.objects.public().filter(course=course, code__in=codes)
    revisions = dict(lessons.values_list("code", "live"))
    if unknown := next((code for code in codes if code not in revisions), None):
        message = f"{course.code} has no lesson “{unknown}” that learners can open."
        raise Refusal("invalid", message, field="lessons")
    order = {revisions[code]: position for position, code in enumerate(dict.fromkeys(codes))}
    slots = Slot.objects.filter(
        lesson_revision__in=order, question__live__isnull=False, question__course=course
    ).select_related("question__live", "question__lesson")
    in_order = sorted(slots, key=lambda item: (order[item.lesson_revision_id], item.position))
    return list(dict.fromkeys(item.question for item in in_order))


def _find_named(course: Course, names: Sequence[QuestionName]) -> list[Question]:
    live = course.questions.filter(live__isnull=False, lesson__live__status__in=PUBLIC_STATUSES)
    keys = [name.rpartition("#")[2] for name in names if isinstance(name, str)]
    ids = [name for name in names if isinstance(name, int)]
    found: dict[QuestionName, Question] = {}
    for item in (live.filter(pk__in=ids) | live.filter(key__in=keys)).select_related(
        "live", "lesson"
    ):
        found |= dict.fromkeys([item.pk, item.key, f"{item.lesson.code}#{item.key}"], item)
    for name in names:
        if name not in found:
            message = f"{course.code} has no question “{name}” that learners can open."
            raise Refusal("invalid", message, field="questions")
    return [found[name] for name in names]
