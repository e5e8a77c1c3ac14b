"""Trains the learner model on new answers, in the background."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from common.inserting import Row, Rows, insert
from quizzes.grading.kinds.registry import KINDS
from quizzes.log import select_latest_mark
from quizzes.models import Answer, Event
from review.practice.learner_model import Encounter
from review.practice.models import Prediction, Weights
from review.practice.store import StoredModel

BATCH_SIZE = 1000
# An answer is stamped before it commits, so each turn also looks this far behind the last.
LOOK_BACK = timedelta(minutes=1)

MARKED_KINDS = [name for name, kind in KINDS.items() if kind.makes_card and not kind.self_rated]


def learn_from_new_answers() -> bool:
    """Learn from one batch, and say whether more are waiting."""
    now = timezone.now()
    weights, _ = Weights.objects.get_or_create(pk=1, defaults={"weights": [], "covariance": []})
    rows = _select_unlearned(weights).values_list(
        *("id", "learner", "question", "question__lesson", "study_date", "answered_at"),
        *("received_at", "saw_solution", "asked_for_solution", "is_correct"),
        named=True,
    )
    batch = list(rows.order_by("received_at", "answered_at")[:BATCH_SIZE])
    unchanged = Weights.objects.filter(turns=weights.turns)
    if not batch:
        if weights.learned_until is None or weights.learned_until < now - LOOK_BACK:
            unchanged.update(learned_until=now)
        return False
    # Learning is the slow part, so it is done with no lock held.
    model, predictions = _learn(weights, batch)
    more = len(batch) == BATCH_SIZE
    until = batch[-1].received_at if more else now
    with transaction.atomic():
        # Of two trainers that began from the same weights, only the first keeps its work.
        if not unchanged.update(turns=weights.turns + 1, learned_until=until):
            return False
        insert(Rows(Prediction, predictions))
        model.save()
    return more


def _learn(weights: Weights, batch: list[Any]) -> tuple[StoredModel, list[Row]]:
    firsts: dict[Encounter, Any] = {}
    for row in sorted(batch, key=lambda row: (row.answered_at, row.id)):
        day = row.study_date.toordinal()
        firsts.setdefault(Encounter(row.learner, row.question, row.question__lesson, day), row)
    model = StoredModel(weights, firsts)
    predictions: list[Row] = []
    for encounter, row in firsts.items():
        correct = row.is_correct and not (row.saw_solution or row.asked_for_solution)
        chance = model.learn(encounter, correct)
        predictions.append({"answer_id": row.id, "probability": chance, "correct": correct})
    return model, predictions


def _select_unlearned(weights: Weights) -> QuerySet[Any]:
    same_card_and_day = {name: OuterRef(name) for name in ("learner", "question", "study_date")}
    answers = Answer.objects.filter(
        ~Exists(Answer.objects.filter(prediction__isnull=False, **same_card_and_day)),
        variant__revision__kind__in=MARKED_KINDS,
    )
    if weights.learned_until:
        answers = answers.filter(received_at__gte=weights.learned_until - LOOK_BACK)
    solutions = Event.objects.filter(
        kind=Event.Kind.SOLUTION, happened_at__lte=OuterRef("answered_at"), **same_card_and_day
    )
    return answers.annotate(
        is_correct=select_latest_mark("correct"), asked_for_solution=Exists(solutions)
    )
