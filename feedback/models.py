from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from courses.models import LessonRevision
from quizzes.models import Answer, Question

MAX_MESSAGE_LENGTH = 5000


class Report(models.Model):
    """A "tell us" message, tied to the wording that was live when it was sent."""

    class Category(models.TextChoices):
        MISTAKE = "mistake", "Something is wrong"
        MARKING = "marking", "My answer was marked wrongly"
        UNCLEAR = "unclear", "Something is unclear"
        TYPO = "typo", "A typo"
        IDEA = "idea", "A suggestion"
        OTHER = "other", "Other"

    class Status(models.TextChoices):
        OPEN = "open", "Open"
        IN_PROGRESS = "in_progress", "In progress"
        RESOLVED = "resolved", "Resolved"
        DECLINED = "declined", "Declined"

    CLOSED = (Status.RESOLVED, Status.DECLINED)

    revision = models.ForeignKey(LessonRevision, models.PROTECT, related_name="reports")
    block = models.CharField(max_length=100, blank=True)
    question = models.ForeignKey(Question, models.PROTECT, null=True, related_name="reports")
    answer = models.ForeignKey(Answer, models.SET_NULL, null=True, related_name="reports")
    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="reports"
    )
    email = models.EmailField(blank=True)
    category = models.CharField(max_length=12, choices=Category, default=Category.OTHER)
    message = models.TextField()
    created_at = models.DateTimeField("sent", default=timezone.now, db_index=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    fixed_in = models.ForeignKey(
        LessonRevision, models.PROTECT, null=True, blank=True, related_name="+"
    )
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    in_digest = models.BooleanField(default=False)
    # Chosen by the client, so that a report that is sent again is filed once.
    key = models.UUIDField(null=True, unique=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["status", "created_at"], name="reports_by_status"),
            models.Index(
                fields=["created_at"], condition=Q(in_digest=False), name="reports_to_digest"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status__in=["resolved", "declined"], closed_at__isnull=False)
                | Q(status__in=["open", "in_progress"], closed_at=None),
                name="closed_has_a_time",
            ),
            models.CheckConstraint(
                condition=Q(fixed_in=None) | Q(status="resolved"), name="fixed_is_resolved"
            ),
        ]

    def __str__(self) -> str:
        return f"Report {self.pk}"


class Remark(models.Model):
    """What a member of staff wrote about a report."""

    is_private = False

    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    message = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["pk"]


class Reply(Remark):
    report = models.ForeignKey(Report, models.CASCADE, related_name="replies")
    read_at = models.DateTimeField(null=True, editable=False)

    class Meta(Remark.Meta):
        verbose_name_plural = "replies"

    def __str__(self) -> str:
        return f"Reply to report {self.report_id}"


class Note(Remark):
    """For staff only. Notes have a table of their own, so that no query of replies can leak one."""

    is_private = True

    report = models.ForeignKey(Report, models.CASCADE, related_name="notes")

    def __str__(self) -> str:
        return f"Note on report {self.report_id}"
