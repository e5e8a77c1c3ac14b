from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from courses.models import Course, Lesson
from quizzes.models import Variant


class Scope(models.Model):
    """A course's lessons and all that they need, as they stood when a placement began.

    Credit is worked out on this, so a later edit of the course neither adds credit nor removes any.
    """

    digest = models.CharField(max_length=64, primary_key=True)
    lessons = models.JSONField(help_text="For each: its id, course, module and prerequisites.")

    def __str__(self) -> str:
        return self.digest


class Placement(models.Model):
    """One attempt to find a learner's level in a course. Each reply is an event in the log."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="placements")
    course = models.ForeignKey(Course, models.PROTECT, related_name="+")
    scope = models.ForeignKey(Scope, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    answered = models.PositiveSmallIntegerField(default=0)
    asking = models.ForeignKey(
        Variant,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty at the end, and between a reply and the choice of the next question.",
    )
    asking_about = models.ForeignKey(Lesson, models.PROTECT, null=True, related_name="+")
    finished = models.BooleanField(default=False)
    credit = models.JSONField(
        default=list, help_text="Lessons' ids, the least sure first. Derived from the log."
    )
    evidence_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the replies and marks that `credit` rests on."
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(finished=False) | Q(asking=None), name="nothing_asked_after_the_end"
            )
        ]

    def __str__(self) -> str:
        return f"placement {self.pk}"
