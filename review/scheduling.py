"""Brings cards up to date with the log. Background jobs and reads both come through here.

Cards are replayed with no lock held, and then stored in a short transaction. Each replay takes all
the `Unscheduled` rows that its card had beforehand, and is stored only if it can delete them all.
So of two replays of one card at once, the one that read the older log can't be the last to write.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Learner
from accounts.services import lock_learners
from common.inserting import Rows, insert
from common.prepared import prepared
from quizzes.grading.kinds.registry import KINDS
from quizzes.history import History
from quizzes.log import ANSWER_COLUMNS, EVENT_COLUMNS, CardKey, build_histories
from quizzes.models import Answer, Event, Unscheduled
from review.models import Card
from review.replay import CardState, Preferences, replay

# One transaction takes about this many `Unscheduled` rows, so other writers never wait long.
BATCH_SIZE = 1000

_KINDS_WITH_CARDS = [name for name, kind in KINDS.items() if kind.makes_card]

# The ids of each card's `Unscheduled` rows.
_Waiting = dict[CardKey, list[int]]


def catch_up(*learner_ids: int) -> None:
    """Schedule all of the learners' unscheduled answers. Safe to repeat, or run twice at once."""
    while rows := _select_waiting(list(learner_ids)):
        if all(_store(batch, replay_cards(batch)) for batch in _split_into_batches(rows)):
            return


def list_cards_to_replay(*learner_ids: int) -> list[CardKey]:
    """Return every card that the learners have, or ought to have."""
    answered = Answer.objects.filter(learner__in=learner_ids).values_list("learner", "question")
    held = Card.objects.filter(learner__in=learner_ids).values_list("learner", "question")
    return sorted(answered.union(held))


def replay_cards(cards: Collection[CardKey]) -> dict[CardKey, CardState | None]:
    """Work cards out from the log, and store nothing. None means that there should be no card."""
    rows = _select_preferences(list({learner for learner, _ in cards}))
    preferences = {pk: Preferences(retention, longest) for pk, retention, longest in rows}
    histories = load_histories(cards)
    return {
        (learner, question): replay(
            histories[learner, question], preferences[learner], f"{learner}:{question}"
        )
        for learner, question in cards
        if learner in preferences
    }


def load_histories(cards: Collection[CardKey]) -> dict[CardKey, History]:
    by_learner = _group_by_learner(cards)
    # Not by a join to `Unscheduled`: a table that keeps emptying misleads PostgreSQL's planner.
    answers = (row for item in by_learner.items() for row in _select_answers(*item))
    events = _select_events(list(by_learner), list({question for _, question in cards}))
    return build_histories(answers, events)


def _split_into_batches(rows: Iterable[tuple[int, int, int]]) -> Iterator[_Waiting]:
    waiting: _Waiting = defaultdict(list)
    for row_id, learner, question in rows:
        waiting[learner, question].append(row_id)
    batch: _Waiting = {}
    size = 0
    for card in sorted(waiting):
        if size >= BATCH_SIZE:
            yield batch
            batch, size = {}, 0
        batch[card] = waiting[card]
        size += len(batch[card])
    yield batch


@transaction.atomic
def _store(waiting: _Waiting, states: Mapping[CardKey, CardState | None]) -> bool:
    """Store replayed cards, unless another replay, a merge or a deletion got there first."""
    lock_learners(list({learner for learner, _ in waiting}))
    row_ids = [row_id for own in waiting.values() for row_id in own]
    # By id: an answer that arrived meanwhile keeps its row, and gets its own turn.
    deleted = sum(
        Unscheduled.objects.filter(pk__in=row_ids[start : start + 2 * BATCH_SIZE]).delete()[0]
        for start in range(0, len(row_ids), 2 * BATCH_SIZE)
    )
    if deleted < len(row_ids):
        transaction.set_rollback(True)
        return False
    cards = [
        {"learner_id": learner, "question_id": question, **vars(state)}
        for (learner, question), state in states.items()
        if state
    ]
    insert(Rows(Card, cards, replacing=("learner_id", "question_id")))
    gone = (card for card, state in states.items() if state is None)
    for learner, questions in _group_by_learner(gone).items():
        Card.objects.filter(learner=learner, question__in=questions).delete()
    return True


def _group_by_learner(cards: Iterable[CardKey]) -> dict[int, list[int]]:
    questions = defaultdict(list)
    for learner, question in cards:
        questions[learner].append(question)
    return questions


@prepared
def _select_waiting(learner_ids: list[int]) -> QuerySet[Unscheduled, tuple[int, int, int]]:
    rows = Unscheduled.objects.filter(learner__in=learner_ids)
    return rows.values_list("pk", "learner", "question")


@prepared
def _select_preferences(learner_ids: list[int]) -> QuerySet[Learner, tuple[int, float, int]]:
    learners = Learner.objects.filter(pk__in=learner_ids)
    return learners.values_list("pk", "retention", "longest_interval_days")


@prepared
def _select_answers(learner_id: int, question_ids: list[int]) -> QuerySet[Answer, tuple[Any, ...]]:
    answers = Answer.objects.filter(
        learner=learner_id, question__in=question_ids, marks__revision__kind__in=_KINDS_WITH_CARDS
    )
    return answers.order_by("marks").values_list(*ANSWER_COLUMNS)


@prepared
def _select_events(
    learner_ids: list[int], question_ids: list[int]
) -> QuerySet[Event, tuple[Any, ...]]:
    events = Event.objects.filter(learner__in=learner_ids, question__in=question_ids)
    return events.order_by("happened_at", "pk").values_list(*EVENT_COLUMNS)
