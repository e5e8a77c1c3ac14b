from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from authoring.importing import import_courses
from authoring.locking import ContentBusy
from authoring.parsing.faults import Faulty
from common.database import prepare_database


class Command(BaseCommand):
    help = "Import course folders: all of them or, if there is any error, nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace lessons that were edited in the admin"
        )

    def handle(self, *, folders: list[Path], overwrite: bool, **options: Any) -> None:
        prepare_database()
        try:
            result = import_courses(folders, overwrite=overwrite)
        except (Faulty, ContentBusy) as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        for warning in result.warnings:
            self.stderr.write(str(warning))
        unchanged = len(result.lessons) - len(result.changed)
        changed = f" ({', '.join(result.changed)})" if result.changed else ""
        self.stdout.write(
            f"Lessons changed: {len(result.changed)}{changed}. Unchanged: {unchanged}."
        )
        for change in result.other_changes:
            self.stdout.write(f"Also changed, in {change}.")
