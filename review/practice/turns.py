"""Keeps two trainers from both storing work that began from the same state of the model."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from accounts.services import lock_learners
from review.practice.models import Weights


def load_weights() -> Weights:
    return Weights.objects.get_or_create(pk=1, defaults={"weights": [], "covariance": []})[0]


@transaction.atomic(savepoint=False)
def claim_turn(read: Weights, learner_ids: Collection[int] = (), **changes: Any) -> bool:
    """Say whether work that began from `read` may be stored, and if so make `changes` to it.

    It may not if another trainer has stored work since, or if one of the learners has been merged
    or deleted. If there is work to store, call this first in the same transaction.
    """
    if len(lock_learners(list(learner_ids))) < len(learner_ids):
        return False
    return bool(Weights.objects.filter(turns=read.turns).update(turns=read.turns + 1, **changes))
