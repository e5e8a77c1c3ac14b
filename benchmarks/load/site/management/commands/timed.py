import json
import time
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from authoring.insight.updating import advance_run, get_run, request_run
from benchmarks.load.memory import read_peak_mib
from benchmarks.load.site.course import import_course
from quizzes.models import Answer, Unscheduled
from quizzes.regrading.models import Regrade
from quizzes.regrading.services import advance, start_uncounted
from quizzes.regrading.tally import read_tally
from review.rebuilding import rebuild_cards
from review.tasks import find_unscheduled


def _rebuild() -> int:
    rebuild_cards()
    return Answer.objects.count()


def _regrade() -> int:
    regrade = start_uncounted(lowers_marks=False)
    while regrade.state == Regrade.State.RUNNING:
        regrade = advance(regrade.pk)
    return read_tally(regrade).examined


def _repair() -> int:
    find_unscheduled()
    assert not Unscheduled.objects.exists()
    return read_tally(Regrade.objects.get()).examined


def _statistics() -> int:
    request_run()
    advance_run()
    while get_run().began_at is not None:
        advance_run()
    return Answer.objects.count()


_JOBS = {"rebuild": _rebuild, "regrade": _regrade, "repair": _repair, "statistics": _statistics}


class Command(BaseCommand):
    help = "Do a job that walks the log, and print its answers, seconds and peak memory."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", choices=_JOBS)

    def handle(self, *, job: str, **options: Any) -> None:
        if job == "regrade":
            import_course(is_corrected=True)
        began = time.perf_counter()
        answers = _JOBS[job]()
        seconds = time.perf_counter() - began
        facts = {"items": answers, "seconds": seconds, "mib": read_peak_mib("self")}
        self.stdout.write(json.dumps(facts))
