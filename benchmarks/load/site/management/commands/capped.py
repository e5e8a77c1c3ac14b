import json
import time
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from benchmarks.load.memory import cap_growth, read_peak_mib
from benchmarks.load.site.growth import JOBS


class Command(BaseCommand):
    help = "Do a job under a memory cap, and print its items, seconds and added memory."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", choices=JOBS)
        parser.add_argument("mib", type=int, help="How much the process may grow.")

    def handle(self, *, job: str, mib: int, **options: Any) -> None:
        cap_growth(mib)
        mib_before, began = read_peak_mib("self"), time.perf_counter()
        items = JOBS[job]()
        seconds, added = time.perf_counter() - began, read_peak_mib("self") - mib_before
        self.stdout.write(json.dumps({"items": items, "seconds": seconds, "mib": added}))
