from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from authoring.exporting import InTheWay, export_course
from authoring.locking import ContentBusy
from common.database import prepare_database
from courses.models import Course


class Command(BaseCommand):
    help = "Write a course as a folder that import_course reads back with nothing lost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("code", metavar="CODE")
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace files that were never imported"
        )

    def handle(self, *, code: str, folder: Path, overwrite: bool, **options: Any) -> None:
        prepare_database()
        course = Course.objects.filter(code=code).first()
        if course is None:
            codes = ", ".join(Course.objects.order_by("code").values_list("code", flat=True))
            raise CommandError(f"There is no course {code}. This site has: {codes or 'none'}.")
        try:
            exported = export_course(course, folder, overwrite=overwrite)
        except (InTheWay, ContentBusy) as error:
            raise CommandError(f"Nothing was exported. {error}") from error
        except OSError as error:
            raise CommandError(f"Can't write {error.filename}: {error.strerror}.") from error
        for warning in exported.warnings:
            self.stderr.write(f"warning: {warning}")
        self.stdout.write(f"Lessons written to {folder}: {exported.lesson_count}.")
