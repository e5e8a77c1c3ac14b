"""The coming days' cards with their variants, for a client to hold while it is offline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from accounts.models import Learner
from quizzes.variants import Shown, show_for_review
from review.memory import Memory
from review.numbers import Position
from review.ordering import Waiting, map_covered_cards
from review.planning import PlannedCard, plan_reviews
from review.queue import DueCard, describe_cards, load_queue, load_structure, load_waiting
from review.replay import Preferences
from review.scheduling import catch_up, make_seed

PAGE_SIZE = 500


@dataclass(frozen=True)
class LaterReview:
    date: date
    question: Shown


@dataclass(frozen=True)
class ComingCard(DueCard):
    offered_on: date | None
    later: list[LaterReview]


@dataclass(frozen=True)
class Ahead:
    today: date
    cards: list[ComingCard]
    # The id of this page's last question, if there are more.
    more_after: int | None


def list_ahead(learner: Learner, days: int, course: str | None = None, after: int = 0) -> Ahead:
    """Return the cards that come up today or in the next `days` days, each once.

    Pages go by the questions' ids, which stay put while the learner works. Each is sorted by date.
    """
    catch_up(learner.pk)
    queue = load_queue(learner)
    today, last = queue.today, queue.today + timedelta(days=days)
    coming = [
        card
        for card in load_waiting(learner, today, last, to_show=True)
        if (card.due <= last or card.again) and course in (None, card.course)
    ]
    rooms = [(today + timedelta(days=ahead), learner.daily_limit) for ahead in range(1, days + 1)]
    structure = load_structure()
    preferences = Preferences(learner.retention, learner.longest_interval_days)
    planned = plan_reviews(
        _add_memories(learner, coming), [(today, queue.room), *rooms], structure, preferences
    )
    left = sorted((card for card in coming if card.question_id > after), key=_get_id)
    page = left[:PAGE_SIZE]
    dates = {_get_id(card): [today] * card.again + planned.get(_get_id(card), []) for card in page}
    cards = describe_cards(learner, page, map_covered_cards(coming, structure))
    first = {card.question.variant.question_id: card for card in cards}
    later = _show_later_reviews(learner, page, first, dates)
    results = [
        ComingCard(**vars(card), offered_on=min(dates[key], default=None), later=later[key])
        for key, card in first.items()
    ]
    results.sort(key=lambda card: card.due)
    return Ahead(today, results, page[-1].question_id if len(left) > len(page) else None)


def _get_id(card: Waiting) -> int:
    return card.question_id


def _add_memories(learner: Learner, cards: Sequence[Waiting]) -> list[PlannedCard]:
    rows = learner.cards.filter(due__lte=max((card.due for card in cards), default=date.min))
    columns = "question", "stability", "difficulty", "last_reviewed", "covered_on"
    states = {
        key: Memory(stability, difficulty, covered_on or reviewed_on, interval_days=0)
        for key, stability, difficulty, reviewed_on, covered_on in rows.values_list(*columns)
    }
    return [
        PlannedCard(card, states.get(card.question_id), make_seed(learner.pk, card.question_id))
        for card in cards
    ]


def _show_later_reviews(
    learner: Learner,
    cards: Sequence[Waiting],
    first: Mapping[int, DueCard],
    dates: Mapping[int, Sequence[date]],
) -> dict[int, list[LaterReview]]:
    later: dict[int, list[LaterReview]] = {key: [] for key in first}
    shown = {key: card.question for key, card in first.items()}
    # Putting today's miss right isn't a review.
    reviews = {card.question_id: card.reviews - card.again for card in cards}
    for count in range(1, max(map(len, dates.values()), default=0)):
        positions = [
            Position(key, reviews[key] + count, question.variant.number)
            for key, question in shown.items()
            if count < len(dates[key])
        ]
        shown = show_for_review(learner.pk, positions)
        for key, question in shown.items():
            later[key].append(LaterReview(dates[key][count], question))
    return later
