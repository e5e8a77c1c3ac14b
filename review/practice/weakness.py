"""A learner's weakest lessons, and what to practise there."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from accounts.models import Learner
from quizzes.variants import Shown, select_last_variant, show_for_review
from review.practice.learner_model import Encounter
from review.practice.models import Weights
from review.practice.store import StoredModel
from review.practice.training import MARKED_KINDS
from review.queue import select_active_cards
from review.scheduling import catch_up

PRACTICE_LENGTH = 10


@dataclass(frozen=True)
class _Chance:
    question_id: int
    last_reviewed: date
    chance: float


@dataclass(frozen=True)
class WeakLesson:
    code: str
    title: str
    # The mean chance of being right today, over its questions that the learner has met.
    chance: float
    questions: list[_Chance]


@dataclass(frozen=True)
class Practice:
    question: Shown
    chance: float


def list_weakest(learner: Learner) -> list[WeakLesson]:
    catch_up(learner.pk)
    day = learner.today().toordinal()
    cards = select_active_cards(learner.pk).filter(question__live__kind__in=MARKED_KINDS)
    rows = {
        Encounter(learner.pk, question_id, lesson_id, day): (question_id, code, title, last)
        for question_id, lesson_id, code, title, last in cards.values_list(
            "question_id",
            "question__lesson_id",
            "question__lesson__code",
            "question__lesson__live__title",
            "last_reviewed",
        )
    }
    model = StoredModel(Weights.objects.first(), rows)
    by_lesson: dict[tuple[str, str], list[_Chance]] = defaultdict(list)
    for encounter, (question_id, code, title, last) in rows.items():
        by_lesson[code, title].append(_Chance(question_id, last, model.predict(encounter)))
    lessons = [
        WeakLesson(code, title, fmean(item.chance for item in questions), questions)
        for (code, title), questions in by_lesson.items()
    ]
    return sorted(lessons, key=lambda lesson: (lesson.chance, lesson.code))


def list_practice(learner: Learner) -> list[Practice]:
    """Return questions from the weakest lessons, less any that were answered today."""
    today = learner.today()
    chosen = [
        item
        for lesson in list_weakest(learner)
        for item in sorted(lesson.questions, key=lambda item: (item.chance, item.question_id))
        if item.last_reviewed < today
    ][:PRACTICE_LENGTH]
    cards = select_active_cards(learner.pk).filter(
        question__in=[item.question_id for item in chosen]
    )
    met = cards.annotate(last_variant=select_last_variant())
    shown = show_for_review(learner.pk, met.only("question", "reviews"))
    return [
        Practice(shown[item.question_id], item.chance)
        for item in chosen
        if item.question_id in shown
    ]
