from django.conf import settings
from django.db import models
from django.db.models import Q

from courses.models import Course, Lesson


class Aim(models.Model):
    """A course that a learner has chosen, or their one goal lesson."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="aims")
    course = models.ForeignKey(Course, models.PROTECT, null=True, related_name="+")
    goal = models.ForeignKey(Lesson, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(course=None) ^ Q(goal=None), name="aim_is_a_course_or_a_goal"
            ),
            models.UniqueConstraint(fields=["learner", "course"], name="course_chosen_once"),
            models.UniqueConstraint(
                fields=["learner"], condition=Q(goal__isnull=False), name="one_goal"
            ),
        ]

    def __str__(self) -> str:
        return str(self.course or self.goal)
