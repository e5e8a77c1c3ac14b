from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from quizzes.models import Edit, Question


class QuestionEdit(Edit):
    """Gives edits their permissions and their admin pages in this app."""

    class Meta:
        proxy = True


class Regrade(models.Model):
    """Two passes through the marks: the first counts what would change, and the second changes it.

    The row holds all of a pass's progress, so any process can carry it on.
    """

    class State(models.TextChoices):
        COUNTING = "counting"
        COUNTED = "counted", "Counted, not started"
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    WALKING = (State.COUNTING, State.RUNNING)

    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, db_index=True)
    lowers_marks = models.BooleanField(default=False)
    notice = models.TextField(blank=True, help_text="Why it stopped, or is counting again.")
    keys = models.JSONField(help_text="A digest of each question's corrections, by its id.")
    grader_version = models.PositiveSmallIntegerField()

    reached_mark = models.BigIntegerField(default=0)
    last_mark = models.BigIntegerField()
    tally = models.JSONField()
    # One bit for each learner's id. A row for each would double the writes, and complicate deleting
    # an account.
    learners_up = models.BinaryField(default=b"")
    learners_down = models.BinaryField(default=b"")

    created_at = models.DateTimeField(default=timezone.now)
    worked_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(reached_mark__lte=F("last_mark")), name="a_walk_ends_at_its_last_mark"
            )
        ]

    def __str__(self) -> str:
        return f"Regrade {self.pk}"

    @property
    def percent_done(self) -> int:
        return 100 * self.reached_mark // self.last_mark if self.last_mark else 100
