from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from benchmarks.load.site import growth
from benchmarks.load.site.history import analyse_tables
from common.database import prepare_database


class Command(BaseCommand):
    help = "Fill an empty site for the jobs of `capped`, at so many times their usual size."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("times", type=int)

    def handle(self, *, times: int, **options: Any) -> None:
        prepare_database()
        # The baseline's table has no migration, and an export reads it too.
        call_command("migrate", run_syncdb=True, verbosity=0)
        growth.prepare(times)
        analyse_tables()
        self.stdout.write("{}")
