from django.conf import settings
from django.db import models

from quizzes.models import Question


class Card(models.Model):
    """What a learner's log says about one question. Derived, so it can always be rebuilt."""

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="cards", db_index=False
    )
    question = models.ForeignKey(Question, models.PROTECT, related_name="cards")
    due = models.DateField()
    last_reviewed = models.DateField()
    stability = models.FloatField(help_text="Days until the chance of recall falls to 90%.")
    difficulty = models.FloatField(help_text="From 1 to 10.")
    reviews = models.PositiveIntegerField(help_text="Study dates on which it was answered.")
    lapses = models.PositiveIntegerField(help_text="Reviews, after the first, that were missed.")
    known_at = models.DateTimeField(null=True, help_text="When it was first answered right.")
    recalled = models.BooleanField(help_text="It was also recalled on a later study date.")
    missed_on = models.DateField(null=True, help_text="It was missed then, and not yet put right.")
    suspended = models.BooleanField()
    covered_on = models.DateField(
        null=True, help_text="Another question's review counted for it, since it was last answered."
    )
    covered_by = models.ForeignKey(
        Question, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "question"], name="one_card")]
        indexes = [models.Index(fields=["learner", "due"], name="cards_by_due_date")]

    def __str__(self) -> str:
        return f"{self.question}, due {self.due}"
