from django.conf import settings
from django.db import models
from django.db.models import Q

from quizzes.models import Answer


class Prediction(models.Model):
    """The chance that the learner model gave an answer, before it learned how that went.

    There is one for the first answer of a study date to each question that the server marks.
    """

    answer = models.OneToOneField(
        Answer, models.CASCADE, primary_key=True, related_name="prediction"
    )
    probability = models.FloatField()
    correct = models.BooleanField(help_text="Right, and without having seen the solution.")
    shared_rating = models.FloatField(
        default=0, help_text="The ratings of the question and its lesson at that time, added up."
    )

    def __str__(self) -> str:
        return f"{self.probability:.0%}"


class Estimate(models.Model):
    """What the learner model holds about a question or a lesson, for everyone or one learner."""

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        related_name="estimates",
        db_index=False,
    )
    name = models.CharField(
        max_length=40, help_text="`ability`, `question ID` or `skill LESSON_ID`."
    )
    rating = models.FloatField(help_text="In logits. Higher is more likely to be right.")
    seen = models.PositiveIntegerField()
    fast_residuals = models.FloatField()
    slow_residuals = models.FloatField()
    day_residuals = models.FloatField()
    last_day = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "name"], name="one_own_estimate"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(learner=None), name="one_shared_estimate"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class OutdatedEstimates(models.Model):
    """Flags a learner whose estimates were learned from answers that were out of time order.

    That happens when answers are uploaded late, or come from a merged guest.
    """

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"outdated estimates of learner {self.learner_id}"


class Weights(models.Model):
    """The model's one regression, and how far its training has come."""

    weights = models.JSONField()
    covariance = models.JSONField()
    learned_until = models.DateTimeField(
        null=True, help_text="Every answer that was received before this has been read."
    )
    resume_at = models.DateTimeField(
        null=True, help_text="How far it has read into answers that are too recent to be sure of."
    )
    is_forgetting = models.BooleanField(
        default=False, help_text="It is deleting what it learned, in order to start again."
    )
    regrades = models.PositiveIntegerField(
        default=0, help_text="How many regrades had changed marks when it last started again."
    )
    turns = models.PositiveBigIntegerField(default=0, help_text="How many batches it has learned.")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_regression")]

    def __str__(self) -> str:
        return "the learner model's weights"
