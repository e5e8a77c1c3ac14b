"""Corrects the learner model when the log has changed behind it.

Every outcome moves estimates that all learners share, so changed marks mean starting again. Late
or merged answers change only the order of one learner's outcomes, so only their own estimates are
derived again.
"""

import time

from django.db import transaction
from django.db.models import F, Q

from common.inserting import Rows, insert
from quizzes.regrading.models import Regrade
from review.practice.learner_model import Encounter, LearnerModel
from review.practice.models import Estimate, OutdatedEstimates, Prediction, Weights
from review.practice.store import write_estimate
from review.practice.turns import claim_turn
from review.replay import is_remembered
from review.scheduling import load_histories

DELETIONS_PER_TURN = 5000


def count_regrades() -> int:
    """Count the regrades that have changed a mark, and have ended."""
    return Regrade.objects.filter(
        Q(tally__up__answers__gt=0) | Q(tally__down__answers__gt=0, lowers_marks=True),
        state__in=[Regrade.State.DONE, Regrade.State.STOPPED],
        started_at__isnull=False,
    ).count()


def start_again() -> None:
    """Have the next turns of training forget everything, and then read the log from its start."""
    Weights.objects.update(is_forgetting=True, regrades=count_regrades(), turns=F("turns") + 1)


def forget_some(weights: Weights) -> None:
    """Delete some of what was learned. Once nothing is left, training starts from the beginning."""
    for model in (Prediction, Estimate, OutdatedEstimates):
        if row_ids := list(model.objects.values_list("pk", flat=True)[:DELETIONS_PER_TURN]):
            began = time.monotonic()
            with transaction.atomic():
                if claim_turn(weights):
                    model.objects.filter(pk__in=row_ids).delete()
            # SQLite's waiting writers poll and don't queue, so they need gaps between the turns.
            time.sleep(time.monotonic() - began)
            return
    claim_turn(
        weights, is_forgetting=False, weights=[], covariance=[], learned_until=None, resume_at=None
    )


def repair_next_learner(weights: Weights) -> bool:
    """Derive one learner's own estimates again, in order of time. Say whether any was waiting."""
    learner_id = OutdatedEstimates.objects.order_by("pk").values_list("learner", flat=True).first()
    if learner_id is None:
        return False
    # By id, and before the log is read: a merge that happens meanwhile keeps its row.
    requests = OutdatedEstimates.objects.filter(learner=learner_id)
    request_ids = list(requests.values_list("pk", flat=True))
    predictions = Prediction.objects.filter(answer__learner=learner_id)
    rows = list(
        predictions.order_by("answer__answered_at", "answer").values_list(
            "answer", "answer__question", "answer__question__lesson", "correct", "shared_rating"
        )
    )
    histories = load_histories({(learner_id, row[1]) for row in rows})
    answers = {answer.id: answer for history in histories.values() for answer in history.answers}
    model, seen, not_first, helped = LearnerModel(), set(), [], []
    for answer_id, question_id, lesson_id, was_correct, shared_rating in rows:
        # It is missing if the learner has been merged or deleted since the predictions were read.
        if answer := answers.get(answer_id):
            encounter = Encounter(learner_id, question_id, lesson_id, answer.study_date.toordinal())
            if encounter in seen:
                not_first.append(answer_id)
                continue
            seen.add(encounter)
            # The other half of a merged log may show that they had seen the solution.
            if was_correct and answer.saw_solution:
                helped.append(answer_id)
            model.learn_about_learner(encounter, is_remembered(answer), shared_rating)
    with transaction.atomic():
        if claim_turn(weights, [learner_id]):
            Prediction.objects.filter(pk__in=not_first).delete()
            Prediction.objects.filter(pk__in=helped).update(correct=False)
            Estimate.objects.filter(learner=learner_id).delete()
            insert(Rows(Estimate, [write_estimate(*item) for item in model.estimates.items()]))
            OutdatedEstimates.objects.filter(pk__in=request_ids).delete()
    return True
