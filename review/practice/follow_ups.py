"""What to practise after a miss, or in a lesson of the learner's choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from itertools import takewhile

from django.db.models import Q, QuerySet

from accounts.models import Learner
from common.refusal import Refusal
from courses.catalogue import find_public_lesson
from courses.models import Prerequisite
from courses.visibility import list_hidden_courses
from quizzes.grading.kinds.registry import KINDS
from quizzes.models import Question
from quizzes.variants import Shown
from review.covering import load_cover_graph
from review.practice.training import MARKED_KINDS
from review.practice.weakness import PRACTICE_LENGTH, Practice, predict_chances, show_for_practice
from review.progress.locks import check_open, list_closed
from review.scheduling import catch_up, load_histories

MISSES_BEFORE_STEPPING_BACK = 2


class Link(StrEnum):
    COVERED = "covered"
    PREREQUISITE = "prerequisite"


@dataclass(frozen=True)
class StepBack:
    question: Shown
    link: Link


@dataclass(frozen=True)
class AfterMiss:
    misses: int
    retry: Shown | None
    step_back: StepBack | None


def follow_up_miss(learner: Learner, question_id: int) -> AfterMiss:
    catch_up(learner.pk)
    open_questions = _select_open_questions(learner)
    question = open_questions.filter(pk=question_id).first()
    if question is None:
        message = "No question that you can practise has this id."
        raise Refusal("not_found", message, field="question", status=HTTPStatus.NOT_FOUND)
    misses = _count_misses_in_a_row(learner, question_id)
    retry = show_for_practice(learner, [question_id], may_repeat=False).get(question_id)
    if misses < MISSES_BEFORE_STEPPING_BACK:
        return AfterMiss(misses, retry, None)
    return AfterMiss(misses, retry, _step_back(learner, question, open_questions))


def list_lesson_practice(learner: Learner, code: str) -> list[Practice]:
    """Return a lesson's questions, weakest first, with other numbers wherever they have some."""
    lesson, revision = find_public_lesson(code, learner, field="lesson")
    check_open(lesson.course, code, learner)
    catch_up(learner.pk)
    kinds = [name for name, kind in KINDS.items() if kind.makes_card]
    questions = Question.objects.filter(slots__lesson_revision=revision, live__kind__in=kinds)
    chances = _rank_weakest_first(learner, questions)
    chosen = list(chances)[:PRACTICE_LENGTH]
    shown = show_for_practice(learner, chosen, may_repeat=True)
    return [Practice(shown[key], chances[key]) for key in chosen if key in shown]


def _select_open_questions(learner: Learner) -> QuerySet[Question]:
    return (
        Question.objects.filter(live__isnull=False)
        .exclude(course__code__in=list_hidden_courses(learner))
        .exclude(lesson__code__in=list(list_closed(learner)))
    )


def _count_misses_in_a_row(learner: Learner, question_id: int) -> int:
    """Count today's wrong answers since the last right one, practice included."""
    card, today = (learner.pk, question_id), learner.today()
    history = load_histories([card])[card]
    left_out = history.undone | history.pending
    newest_first = (one for one in reversed(history.answers) if one.id not in left_out)
    return len(
        list(takewhile(lambda one: one.study_date >= today and not one.correct, newest_first))
    )


def _step_back(
    learner: Learner, missed: Question, open_questions: QuerySet[Question]
) -> StepBack | None:
    covered = load_cover_graph().covers.get(missed.pk, frozenset())
    needed = Prerequisite.objects.filter(lesson=missed.lesson_id).values("needs")
    suspended = learner.cards.filter(suspended=True).values("question")
    candidates = open_questions.filter(
        Q(pk__in=covered) | Q(lesson__in=needed), live__kind__in=MARKED_KINDS
    ).exclude(pk__in=suspended)
    # A question that has run out of numbers today gives way to the next weakest.
    for key in _rank_weakest_first(learner, candidates, first_among_equals=list(covered)):
        if shown := show_for_practice(learner, [key], may_repeat=False).get(key):
            return StepBack(shown, Link.COVERED if key in covered else Link.PREREQUISITE)
    return None


def _rank_weakest_first(
    learner: Learner, questions: QuerySet[Question], first_among_equals: Sequence[int] = ()
) -> dict[int, float]:
    """Return the chance of a right answer to each question, weakest first."""
    chances = predict_chances(learner, dict(questions.values_list("pk", "lesson")))
    cards = learner.cards.filter(question__in=chances)
    rows = list(cards.values_list("question", "stability", "missed_on"))
    stabilities = {key: stability for key, stability, _ in rows}
    # On a young site the model knows how hard a question is, but hardly who misses which.
    missed = {key for key, _, missed_on in rows if missed_on}

    def weigh(key: int) -> tuple[bool, float, float, bool, int]:
        # The model learns in the background and may lag behind, so the cards break ties.
        stability = stabilities.get(key, float("inf"))
        return key not in missed, chances[key], stability, key not in first_among_equals, key

    return {key: chances[key] for key in sorted(chances, key=weigh)}
