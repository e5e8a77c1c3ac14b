"""A learner's weakest lessons, and what to practise there."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from statistics import fmean

from django.utils import timezone

from accounts.models import Learner
from quizzes.variants import Shown, select_last_variant, show_for_review
from review.numbers import Position, list_seen_today, show_unseen
from review.practice.learner_model import Encounter
from review.practice.models import Weights
from review.practice.store import StoredModel
from review.practice.training import MARKED_KINDS
from review.queue import select_active_cards
from review.scheduling import catch_up

PRACTICE_LENGTH = 10
# With room for a change of time zone. Answers are indexed by their time, not by their study date.
_LONGEST_STUDY_DATE = timedelta(days=3)


@dataclass(frozen=True)
class WeakLesson:
    course: str
    code: str
    title: str
    # The mean chance of being right today, over its questions that the learner has met.
    chance: float
    # Each question's own chance, by its id.
    questions: dict[int, float]


@dataclass(frozen=True)
class Practice:
    question: Shown
    chance: float


def predict_chances(learner: Learner, lesson_ids: Mapping[int, int]) -> dict[int, float]:
    """Return the chance of a right answer today to each question, given its lesson's id."""
    day = learner.today().toordinal()
    encounters = {
        key: Encounter(learner.pk, key, lesson_id, day) for key, lesson_id in lesson_ids.items()
    }
    model = StoredModel(Weights.objects.first(), encounters.values())
    return {key: model.predict(encounter) for key, encounter in encounters.items()}


def list_weakest(learner: Learner) -> list[WeakLesson]:
    catch_up(learner.pk)
    cards = select_active_cards(learner).filter(question__live__kind__in=MARKED_KINDS)
    rows = list(
        cards.values_list(
            *("question_id", "question__lesson_id", "question__course__code"),
            *("question__lesson__code", "question__lesson__live__title"),
        )
    )
    chances = predict_chances(learner, {key: lesson_id for key, lesson_id, *_ in rows})
    by_lesson: dict[tuple[str, str, str], dict[int, float]] = defaultdict(dict)
    for key, _, course, code, title in rows:
        by_lesson[course, code, title][key] = chances[key]
    lessons = [
        WeakLesson(course, code, title, fmean(questions.values()), questions)
        for (course, code, title), questions in by_lesson.items()
    ]
    return sorted(lessons, key=lambda lesson: (lesson.chance, lesson.code))


def list_practice(learner: Learner, course: str | None = None) -> list[Practice]:
    """Return questions from the weakest lessons, less any that were answered today."""
    recent = learner.answers.filter(answered_at__gte=timezone.now() - _LONGEST_STUDY_DATE)
    done = set(recent.filter(study_date__gte=learner.today()).values_list("question", flat=True))
    chosen = [
        (key, chance)
        for lesson in list_weakest(learner)
        if course in (None, lesson.course)
        for key, chance in sorted(lesson.questions.items(), key=lambda item: item[::-1])
        if key not in done
    ][:PRACTICE_LENGTH]
    shown = show_for_practice(learner, [key for key, _ in chosen], may_repeat=True)
    return [Practice(shown[key], chance) for key, chance in chosen if key in shown]


def show_for_practice(
    learner: Learner, question_ids: Collection[int], *, may_repeat: bool
) -> dict[int, Shown]:
    """Return questions with numbers that the learner hasn't seen today.

    Avoid the numbers that Review shows next if there are others, since an open page or an offline
    client may hold them already. Without `may_repeat`, a question with no unseen numbers is left
    out, even if its options could be shuffled.
    """
    cards = learner.cards.filter(question__in=question_ids)
    met = cards.annotate(last=select_last_variant()).values_list("question", "reviews", "last")
    # Treat a question with no card as reviewed once, so that its numbers differ from its lesson's.
    positions = {key: Position(key, 1, None) for key in question_ids}
    positions |= {row[0]: Position(*row) for row in met}
    seen = list_seen_today(learner, question_ids)
    in_review = show_unseen(learner.pk, positions.values(), seen)
    spared = {key: {*seen.get(key, ()), item.variant.name} for key, item in in_review.items()}
    fresh = in_review | show_unseen(learner.pk, (positions[key] for key in spared), spared)
    if may_repeat:
        return show_for_review(learner.pk, positions.values()) | fresh
    return {
        key: item for key, item in fresh.items() if not (item.variant.is_reshuffle and key in seen)
    }
