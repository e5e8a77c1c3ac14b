"""Stored statistics. All are derived from the log, and none points at a learner."""

from django.db import models
from django.db.models import Q

from courses.models import Course
from quizzes.models import Question


class QuestionStatistics(models.Model):
    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    learners = models.PositiveIntegerField()
    first_try_rate = models.FloatField(null=True)
    difficulty = models.FloatField(null=True)
    discrimination = models.FloatField(null=True)
    stopped = models.PositiveIntegerField()
    is_flagged = models.BooleanField("flag")
    detail = models.JSONField()

    class Meta:
        verbose_name = "question"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.question.lesson.code} {self.question.key}"


class CourseStatistics(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    learners = models.PositiveIntegerField()
    finished = models.PositiveIntegerField("reached the end")
    stopped = models.PositiveIntegerField()
    detail = models.JSONField()

    class Meta:
        verbose_name = "course"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return str(self.course)


class StatisticsRun(models.Model):
    """The one run through all learners that works the statistics out, a slice at a time."""

    began_at = models.DateTimeField(null=True, help_text="Empty between runs.")
    reached_learner = models.BigIntegerField(default=0)
    work_seconds = models.FloatField(default=0)
    log_ends = models.JSONField(default=list, help_text="How far the log went as the run began.")
    statistics_at = models.DateTimeField(null=True, help_text="When the last whole run began.")
    rests_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_statistics_run")]

    def __str__(self) -> str:
        return "the statistics run"


class Subtotal(models.Model):
    """A question's or a course's sums over the learners that the run has reached."""

    name = models.CharField(max_length=40, primary_key=True)
    sums = models.TextField(help_text="JSON, which is parsed only if a slice adds to it.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
