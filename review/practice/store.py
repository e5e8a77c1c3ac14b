"""Moves the learner model between the database and memory, a few estimates at a time."""

from collections.abc import Iterable
from dataclasses import fields

import numpy as np
from django.db.models import Q

from common.inserting import Rows, insert
from review.practice import learner_model
from review.practice.learner_model import Encounter, Key, LearnerModel, Regression
from review.practice.models import Estimate, Weights

_FIELDS = [field.name for field in fields(learner_model.Estimate)]


class StoredModel(LearnerModel):
    """The model, with just the estimates that some encounters need."""

    def __init__(self, weights: Weights | None, encounters: Iterable[Encounter]) -> None:
        super().__init__(
            Regression(np.array(weights.weights), np.array(weights.covariance))
            if weights and weights.weights
            else None
        )
        keys = {key for encounter in encounters for key in encounter.list_keys()}
        own = Q(learner__in={who for who, _ in keys if who is not None})
        rows = Estimate.objects.filter(own | Q(learner=None), name__in={name for _, name in keys})
        self._row_ids: dict[Key, int] = {}
        for row_id, who, name, *values in rows.values_list("pk", "learner", "name", *_FIELDS):
            if (who, name) in keys:
                self._row_ids[who, name] = row_id
                self.estimates[who, name] = learner_model.Estimate(*values)

    def save(self) -> None:
        Weights.objects.update(
            weights=self.regression.weights.tolist(), covariance=self.regression.covariance.tolist()
        )
        old, new = [], []
        for key, estimate in self.estimates.items():
            row = write_estimate(key, estimate)
            if key in self._row_ids:
                old.append(row | {"id": self._row_ids[key]})
            else:
                new.append(row)
        insert(Rows(Estimate, old, replacing=("id",)), Rows(Estimate, new))


def write_estimate(key: Key, estimate: learner_model.Estimate) -> dict[str, object]:
    return {"learner_id": key[0], "name": key[1], **vars(estimate)}
