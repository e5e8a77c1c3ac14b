"""How likely a learner is to get a question right, learned one answer at a time.

Elo ratings give a first estimate. A small Bayesian logistic regression starts out trusting it, and
learns from the site's own answers how much weight to give recent results, practice and time away.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

ELO_STEP = 0.4
ELO_SLOWING = 0.05
# Each residual sum is kept twice: over about the last two answers, and about the last ten.
FAST_DECAY, SLOW_DECAY = 0.5, 0.9
# Before any answer, a weight is believed to be within about 0.1 of where it starts.
PRIOR_VARIANCE = 0.01
# Weights may drift, so that the model never stops learning.
DRIFT_VARIANCE = 1e-7

FEATURE_COUNT = 18

ABILITY = "ability"

# The learner that an estimate is about, if any, and its name.
Key = tuple[Hashable, str]


@dataclass(frozen=True)
class Encounter:
    """A learner meeting a question on a day. On a site, the skill is the question's lesson."""

    learner: Hashable
    question: Hashable
    skill: Hashable
    day: int

    def list_keys(self) -> list[Key]:
        question, skill = f"question {self.question}", f"skill {self.skill}"
        return [
            (self.learner, ABILITY),
            (self.learner, skill),
            (None, question),
            (None, skill),
            (self.learner, question),
        ]


@dataclass
class Estimate:
    # In logits. Higher means more likely to be right, so a hard question's is negative.
    rating: float = 0.0
    seen: int = 0
    fast_residuals: float = 0.0
    slow_residuals: float = 0.0
    day_residuals: float = 0.0
    last_day: int = 0


@dataclass
class Regression:
    weights: NDArray[np.float64] = field(default_factory=lambda: np.eye(FEATURE_COUNT)[0])
    covariance: NDArray[np.float64] = field(
        default_factory=lambda: PRIOR_VARIANCE * np.eye(FEATURE_COUNT)
    )


class LearnerModel:
    def __init__(self, regression: Regression | None = None) -> None:
        self.regression = regression or Regression()
        self.estimates: dict[Key, Estimate] = defaultdict(Estimate)

    def predict(self, encounter: Encounter) -> float:
        return self._predict(self._describe(encounter))

    def learn(self, encounter: Encounter, correct: bool) -> float:
        """Take in an outcome, and return the chance that was predicted before it."""
        features = self._describe(encounter)
        predicted = self._predict(features)
        self._update_regression(features, correct)
        self._update_estimates(encounter.list_keys(), encounter.day, correct, features[0])
        return predicted

    def learn_about_learner(
        self, encounter: Encounter, correct: bool, shared_rating: float
    ) -> None:
        """Move the learner's own estimates as `learn` would have, and nothing that is shared."""
        own_keys = [key for key in encounter.list_keys() if key[0] is not None]
        rating = self.estimates[encounter.learner, ABILITY].rating + shared_rating
        self._update_estimates(own_keys, encounter.day, correct, rating)

    def add_up_shared_ratings(self, encounter: Encounter) -> float:
        return sum(self.estimates[key].rating for key in encounter.list_keys() if key[0] is None)

    def is_out_of_order(self, encounter: Encounter) -> bool:
        """Whether it has already learned from a later day, or from this question on this day."""
        learner, *_, own_question = (self.estimates[key] for key in encounter.list_keys())
        return learner.last_day > encounter.day or own_question.last_day == encounter.day

    def _update_estimates(self, keys: list[Key], day: int, correct: bool, rating: float) -> None:
        residual = correct - _logistic(rating)
        for estimate in (self.estimates[key] for key in keys):
            estimate.rating += ELO_STEP / (1 + ELO_SLOWING * estimate.seen) * residual
            estimate.seen += 1
            estimate.fast_residuals = FAST_DECAY * estimate.fast_residuals + residual
            estimate.slow_residuals = SLOW_DECAY * estimate.slow_residuals + residual
            same_day = estimate.last_day == day
            estimate.day_residuals = SLOW_DECAY * estimate.day_residuals * same_day + residual
            estimate.last_day = day

    def _describe(self, encounter: Encounter) -> NDArray[np.float64]:
        learner, own_skill, question, skill, own_question = (
            self.estimates[key] for key in encounter.list_keys()
        )
        away = max(encounter.day - own_skill.last_day, 0) if own_skill.seen else 0
        return np.array(
            [
                learner.rating + skill.rating + question.rating,
                1.0,
                learner.rating,
                question.rating,
                learner.fast_residuals,
                learner.slow_residuals,
                learner.day_residuals * (learner.last_day == encounter.day),
                own_skill.rating,
                own_skill.fast_residuals,
                own_skill.slow_residuals,
                skill.rating,
                skill.slow_residuals,
                question.slow_residuals,
                own_question.fast_residuals,
                own_question.seen > 0,
                own_skill.seen == 0,
                math.log1p(own_skill.seen),
                math.log1p(away),
            ]
        )

    def _predict(self, features: NDArray[np.float64]) -> float:
        # Uncertainty about the weights pulls the prediction towards a half.
        variance = features @ self.regression.covariance @ features
        return _logistic(self.regression.weights @ features / math.sqrt(1 + math.pi * variance / 8))

    def _update_regression(self, features: NDArray[np.float64], correct: bool) -> None:
        """One Newton step on this answer alone, with the weights' covariance kept in full."""
        regression = self.regression
        chance = _logistic(regression.weights @ features)
        curvature = chance * (1 - chance)
        direction = regression.covariance @ features
        damping = 1 + curvature * (features @ direction)
        regression.weights = regression.weights + direction * (correct - chance) / damping
        regression.covariance = (
            regression.covariance
            - np.outer(direction, direction) * curvature / damping
            + DRIFT_VARIANCE * np.eye(FEATURE_COUNT)
        )


def _logistic(logit: Any) -> float:
    return 1 / (1 + math.exp(-min(max(logit, -20), 20)))
