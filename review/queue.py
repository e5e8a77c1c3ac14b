"""Chooses a day's reviews."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet, Subquery

from accounts.models import MAX_DAILY_LIMIT, Learner
from common.prepared import prepared
from courses.catalogue import LessonLink
from courses.content_version import cached_until_content_changes
from courses.graph import measure_depths
from courses.models import Lesson, Prerequisite
from quizzes.variants import Shown, select_last_variant, show_for_review
from review.models import Card
from review.scheduling import catch_up

# A card is a leech once it has lapsed this often, until its stability reaches three weeks.
LEECH_LAPSES = 3
LEECH_RECOVERED_DAYS = 21


@dataclass(frozen=True)
class Waiting:
    question_id: int
    lesson_id: int
    due: date
    reviews: int
    is_leech: bool
    # Missed earlier today, and offered once more.
    again: bool
    last_variant: int | None = None


@dataclass(frozen=True)
class Queue:
    """The cards that wait for a learner today."""

    today: date
    due: list[Waiting]
    missed: list[Waiting]
    # How many more reviews the daily limit allows. Missed cards come again whatever it is.
    room: int

    @property
    def length(self) -> int:
        return min(len(self.due), self.room) + len(self.missed)

    @property
    def held_back(self) -> int:
        return max(len(self.due) - self.room, 0)


@dataclass(frozen=True)
class Leech:
    """Where to go back to, for a card that keeps failing."""

    lesson: LessonLink
    prerequisites: list[LessonLink]


@dataclass(frozen=True)
class DueCard:
    question: Shown
    due: date
    again: bool
    leech: Leech | None


def select_active_cards(learner_id: int) -> QuerySet[Card]:
    """Return the cards that can come due. A retired question keeps its card, but never does."""
    return Card.objects.filter(learner=learner_id, suspended=False, question__live__isnull=False)


def list_due(learner: Learner) -> list[DueCard]:
    catch_up(learner.pk)
    queue = load_queue(learner, to_show=True)
    depths = _measure_lesson_depths() if queue.due else {}
    # When there are too many, lessons that other lessons depend on are taken first.
    due = sorted(
        queue.due, key=lambda card: (depths.get(card.lesson_id, 0), card.due, card.question_id)
    )
    cards = _interleave(due[: queue.room]) + queue.missed
    shown = show_for_review(learner.pk, cards)
    leeches = {card.lesson_id for card in cards if card.is_leech}
    needs = _list_prerequisites(leeches) if leeches else {}
    return [
        DueCard(
            question,
            queue.today if card.again else card.due,
            card.again,
            Leech(question.lesson, needs[card.lesson_id]) if card.is_leech else None,
        )
        for card in cards
        if (question := shown.get(card.question_id))
    ]


def count_due(learner: Learner) -> int:
    """Return the length of today's queue. Call `catch_up` first."""
    return load_queue(learner).length


def load_queue(learner: Learner, *, to_show: bool = False) -> Queue:
    """Call `catch_up` first, or recent answers are missed."""
    today = learner.today()
    due, missed, done = [], [], 0
    rows = (_select_to_show if to_show else _select_to_count)(learner.pk, today)
    for question_id, lesson_id, day, reviews, leech, missed_on, *last in rows:
        card = Waiting(question_id, lesson_id, day, reviews, leech, missed_on == today, *last)
        if day <= today:
            due.append(card)
            continue
        # The first answer to a question, in its lesson, doesn't count towards the limit.
        done += reviews > 1
        if card.again:
            missed.append(card)
    return Queue(today, due, missed[:MAX_DAILY_LIMIT], max(learner.daily_limit - done, 0))


@prepared
def _select_to_count(learner_id: int, today: date) -> QuerySet[Card, tuple[Any, ...]]:
    return _select_todays(learner_id, today)


@prepared
def _select_to_show(learner_id: int, today: date) -> QuerySet[Card, tuple[Any, ...]]:
    return _select_todays(learner_id, today, select_last_variant())


def _select_todays(
    learner_id: int, today: date, *more: Subquery
) -> QuerySet[Card, tuple[Any, ...]]:
    return (
        select_active_cards(learner_id)
        .filter(Q(due__lte=today) | Q(last_reviewed=today))
        .order_by("question_id")
        .annotate(leech=Q(lapses__gte=LEECH_LAPSES, stability__lt=LEECH_RECOVERED_DAYS))
        .values_list(
            "question_id", "question__lesson_id", "due", "reviews", "leech", "missed_on", *more
        )
    )


@cached_until_content_changes(1)
def _measure_lesson_depths() -> dict[int, int]:
    needs = defaultdict(list)
    for lesson_id, needed_id in Prerequisite.objects.values_list("lesson_id", "needs_id"):
        needs[lesson_id].append(needed_id)
    return measure_depths(needs)


def _list_prerequisites(lesson_ids: set[int]) -> dict[int, list[LessonLink]]:
    needs = defaultdict(list)
    edges = Prerequisite.objects.filter(lesson__in=lesson_ids, needs__in=Lesson.objects.public())
    for lesson_id, code, title in edges.values_list("lesson", "needs__code", "needs__live__title"):
        needs[lesson_id].append(LessonLink(code, title))
    return needs


def _interleave(cards: list[Waiting]) -> list[Waiting]:
    """Deal one card from each lesson in turn, so that no answer is cued by the one before."""
    dealt: Counter[int] = Counter()

    def take_turn(card: Waiting) -> int:
        dealt[card.lesson_id] += 1
        return dealt[card.lesson_id]

    return sorted(cards, key=take_turn)
