"""Chooses a day's reviews."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet, Subquery

from accounts.models import MAX_DAILY_LIMIT, Learner
from common.prepared import prepared
from courses.catalogue import LessonLink, list_entries
from courses.content_version import cached_until_content_changes
from courses.graph import measure_depths
from courses.models import Lesson, Prerequisite
from courses.visibility import list_hidden_courses
from quizzes.variants import Shown, select_last_variant, show_for_review
from review.covering import load_cover_graph
from review.models import Card
from review.numbers import list_seen_today, show_unseen
from review.ordering import Structure, Waiting, choose, map_covered_cards
from review.placement.checks import list_checks
from review.scheduling import catch_up

# A card is a leech once it has lapsed this often, until its stability reaches three weeks.
LEECH_LAPSES = 3
LEECH_RECOVERED_DAYS = 21

_IN_USE = Q(suspended=False, question__live__isnull=False)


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

    def narrow_to(self, course: str | None) -> "Queue":
        """Keep one course's cards, or all. The daily limit is shared by all courses."""
        if course is None:
            return self
        due = [card for card in self.due if card.course == course]
        missed = [card for card in self.missed if card.course == course]
        return replace(self, due=due, missed=missed)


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
    # The ids of the other waiting questions that it covers.
    covers: list[int]
    # Whether it is the check of a placed lesson.
    placed: bool


def select_visible_cards(learner: Learner) -> QuerySet[Card]:
    return learner.cards.exclude(question__course__code__in=list_hidden_courses(learner))


def select_active_cards(learner: Learner) -> QuerySet[Card]:
    """Return the cards that can come due. Those of retired questions and hidden courses can't."""
    return select_visible_cards(learner).filter(_IN_USE)


def list_due(learner: Learner, course: str | None = None) -> list[DueCard]:
    catch_up(learner.pk)
    queue = load_queue(learner, to_show=True).narrow_to(course)
    structure = load_structure() if queue.due else Structure({}, {})
    cards = choose(queue.due, structure, queue.room) + queue.missed
    return describe_cards(learner, cards, map_covered_cards(queue.due, structure))


def describe_cards(
    learner: Learner, cards: Sequence[Waiting], covers: Mapping[int, list[int]]
) -> list[DueCard]:
    """Give each card the variant that comes next for this learner."""
    shown = show_for_review(learner.pk, cards)
    if missed := [card for card in cards if card.again]:
        seen = list_seen_today(learner, [card.question_id for card in missed])
        shown |= show_unseen(learner.pk, missed, seen)
    leeches = {card.lesson_id for card in cards if card.is_leech}
    needs = _list_prerequisites(learner, leeches) if leeches else {}
    today = learner.today()
    return [
        DueCard(
            question,
            today if card.again else card.due,
            card.again,
            Leech(question.lesson, needs[card.lesson_id]) if card.is_leech else None,
            covers.get(card.question_id, []),
            placed=not card.reviews,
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
    cards = load_waiting(learner, today, today, to_show=to_show)
    due = [card for card in cards if card.due <= today]
    answered = [card for card in cards if card.due > today]
    # The first answer to a question, in its lesson, doesn't count towards the limit.
    done = sum(card.reviews > 1 for card in answered)
    missed = [card for card in answered if card.again]
    return Queue(today, due, missed[:MAX_DAILY_LIMIT], max(learner.daily_limit - done, 0))


def load_waiting(learner: Learner, today: date, until: date, *, to_show: bool) -> list[Waiting]:
    """Return the cards and checks that are due by `until`, and the cards answered today."""
    hidden = list_hidden_courses(learner)
    rows = (_select_to_show if to_show else _select_to_count)(learner.pk, today, until)
    return [
        Waiting(key, lesson, course, due, reviews, leech, bool(covered), missed == today, *last)
        for key, lesson, course, due, reviews, leech, covered, missed, *last in rows
        if course not in hidden
    ] + load_checks(learner, today, until)


def load_checks(learner: Learner, today: date, until: date) -> list[Waiting]:
    """Return the questions by which placed lessons enter Review. They have no cards yet."""
    checks = list_checks(learner, today, (until - today).days)
    courses = {entry.id: entry.course for entry in list_entries()} if checks else {}
    return [
        Waiting(check.question_id, check.lesson_id, courses[check.lesson_id], check.due, reviews=0)
        for check in checks
        if check.lesson_id in courses
    ]


@cached_until_content_changes(1)
def load_structure() -> Structure:
    needs = defaultdict(list)
    for lesson_id, needed_id in Prerequisite.objects.values_list("lesson_id", "needs_id"):
        needs[lesson_id].append(needed_id)
    return Structure(measure_depths(needs), load_cover_graph().covers)


@prepared
def _select_to_count(learner_id: int, today: date, until: date) -> QuerySet[Card, tuple[Any, ...]]:
    return _select_waiting(learner_id, today, until)


@prepared
def _select_to_show(learner_id: int, today: date, until: date) -> QuerySet[Card, tuple[Any, ...]]:
    return _select_waiting(learner_id, today, until, select_last_variant())


def _select_waiting(
    learner_id: int, today: date, until: date, *more: Subquery
) -> QuerySet[Card, tuple[Any, ...]]:
    return (
        Card.objects.filter(_IN_USE, learner=learner_id)
        .filter(Q(due__lte=until) | Q(last_reviewed=today))
        .order_by("question_id")
        .annotate(leech=Q(lapses__gte=LEECH_LAPSES, stability__lt=LEECH_RECOVERED_DAYS))
        .values_list(
            *("question_id", "question__lesson_id", "question__course__code", "due", "reviews"),
            *("leech", "covered_by", "missed_on"),
            *more,
        )
    )


def _list_prerequisites(learner: Learner, lesson_ids: set[int]) -> dict[int, list[LessonLink]]:
    needs = defaultdict(list)
    visible = Lesson.objects.public().exclude(course__code__in=list_hidden_courses(learner))
    edges = Prerequisite.objects.filter(lesson__in=lesson_ids, needs__in=visible)
    for lesson_id, code, title in edges.values_list("lesson", "needs__code", "needs__live__title"):
        needs[lesson_id].append(LessonLink(code, title))
    return needs
