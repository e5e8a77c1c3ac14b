"""Works the figures out in the background, and decides when to do so again."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from authoring.insight.logs import find_window_end, read_logs
from authoring.insight.models import Survey
from authoring.insight.sums import Sums
from authoring.insight.syllabus import load_syllabus
from courses.models import LessonRevision
from quizzes.models import Event, Mark
from review.practice.models import Prediction

SLICE_SECONDS = 1.0
SHORTEST_REST = timedelta(minutes=1)
# The rest after a walk is so many times its work, which holds the job to a share of one core.
REST_FACTOR = 50
# Learners become idle, and leave, without adding to the log.
LONGEST_REST = timedelta(days=1)


def get_survey() -> Survey:
    return Survey.objects.get_or_create(pk=1)[0]


def request_survey() -> None:
    """Have the figures worked out again straight away, or straight after the present walk."""
    Survey.objects.update(rests_until=None, log_ends=[])


def advance_survey(seconds: float = SLICE_SECONDS) -> None:
    """Do about so much of the walk, if one is due. Safe to repeat, and to run twice at once."""
    began = time.monotonic()
    survey = get_survey()
    if survey.began_at is None and _is_due(survey):
        Survey.objects.filter(began_at=None).update(
            began_at=timezone.now(), reached_learner=0, work_seconds=0, log_ends=_find_log_ends()
        )
        survey.refresh_from_db()
    if survey.began_at is None:
        return
    sums, reached = Sums(load_syllabus(), survey.began_at), survey.reached_learner
    deadline = time.monotonic() + seconds
    while (end := find_window_end(reached)) is not None:
        for log in read_logs(reached, end):
            sums.add(log)
        reached = end
        if time.monotonic() > deadline:
            break
    _commit(survey, sums, None if end is None else reached, time.monotonic() - began)


@transaction.atomic
def _commit(read: Survey, sums: Sums, reached: int | None, seconds: float) -> None:
    """Store a slice, unless another worker stored it first. With no `reached`, it was the last."""
    survey = Survey.objects.select_for_update().get()
    if (survey.began_at, survey.reached_learner) != (read.began_at, read.reached_learner):
        return
    survey.work_seconds += seconds
    if reached is not None:
        sums.store()
        survey.reached_learner = reached
    else:
        sums.publish()
        rest = max(SHORTEST_REST, timedelta(seconds=REST_FACTOR * survey.work_seconds))
        survey.rests_until = timezone.now() + min(rest, LONGEST_REST) if survey.log_ends else None
        survey.figures_at, survey.began_at = survey.began_at, None
    survey.save()


def _is_due(survey: Survey) -> bool:
    now = timezone.now()
    if survey.rests_until is None or survey.figures_at is None:
        return True
    if now < survey.rests_until:
        return False
    if now > survey.figures_at + LONGEST_REST or survey.log_ends != _find_log_ends():
        return True
    Survey.objects.filter(rests_until=survey.rests_until).update(rests_until=now + SHORTEST_REST)
    return False


def _find_log_ends() -> list[int | None]:
    tables = Mark.objects, Event.objects, LessonRevision.objects
    ends = [table.aggregate(last=Max("pk"))["last"] for table in tables]
    # Predictions are made a little after their answers, and have no order of their own.
    return [*ends, Prediction.objects.count()]
