"""Works the statistics out in the background, and decides when to do so again."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from authoring.insight.logs import find_window_end, read_logs
from authoring.insight.models import StatisticsRun
from authoring.insight.sums import Sums
from authoring.insight.syllabus import load_syllabus
from courses.models import LessonRevision
from quizzes.models import Event, Mark
from review.practice.models import Prediction

SLICE_SECONDS = 1.0
SHORTEST_REST = timedelta(minutes=1)
# After a run, the job rests this many times as long as it worked, which limits its use of the CPU.
REST_FACTOR = 50
# Run at least this often, since learners become idle without adding to the log.
LONGEST_REST = timedelta(days=1)


def get_run() -> StatisticsRun:
    return StatisticsRun.objects.get_or_create(pk=1)[0]


def request_run() -> None:
    """Have the statistics worked out again straight away, or straight after the present run."""
    StatisticsRun.objects.update(rests_until=None, log_ends=[])


def advance_run(seconds: float = SLICE_SECONDS) -> None:
    """Work on the run for a short while, if one is due.

    Safe to repeat, and to run twice at once.
    """
    began = time.monotonic()
    run = get_run()
    if run.began_at is None and _is_due(run):
        StatisticsRun.objects.filter(began_at=None).update(
            began_at=timezone.now(), reached_learner=0, work_seconds=0, log_ends=_find_log_ends()
        )
        run.refresh_from_db()
    if run.began_at is None:
        return
    sums, reached = Sums(load_syllabus(), run.began_at), run.reached_learner
    deadline = time.monotonic() + seconds
    while (end := find_window_end(reached)) is not None:
        for log in read_logs(reached, end):
            sums.add(log)
        reached = end
        if time.monotonic() > deadline:
            break
    _commit(run, sums, None if end is None else reached, time.monotonic() - began)


@transaction.atomic
def _commit(read: StatisticsRun, sums: Sums, reached: int | None, seconds: float) -> None:
    """Store a slice, unless another worker stored it first.

    `reached` is None for the last slice.
    """
    run = StatisticsRun.objects.select_for_update().get()
    if (run.began_at, run.reached_learner) != (read.began_at, read.reached_learner):
        return
    run.work_seconds += seconds
    if reached is not None:
        sums.store()
        run.reached_learner = reached
    else:
        sums.publish()
        rest = max(SHORTEST_REST, timedelta(seconds=REST_FACTOR * run.work_seconds))
        run.rests_until = timezone.now() + min(rest, LONGEST_REST) if run.log_ends else None
        run.statistics_at, run.began_at = run.began_at, None
    run.save()


def _is_due(run: StatisticsRun) -> bool:
    now = timezone.now()
    if run.rests_until is None or run.statistics_at is None:
        return True
    if now < run.rests_until:
        return False
    if now > run.statistics_at + LONGEST_REST or run.log_ends != _find_log_ends():
        return True
    StatisticsRun.objects.filter(rests_until=run.rests_until).update(
        rests_until=now + SHORTEST_REST
    )
    return False


def _find_log_ends() -> list[int | None]:
    tables = Mark.objects, Event.objects, LessonRevision.objects
    ends = [table.aggregate(last=Max("pk"))["last"] for table in tables]
    # Predictions are written a little after their answers and have no rising id, so count them.
    return [*ends, Prediction.objects.count()]
