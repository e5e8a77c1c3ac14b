from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from authoring.locking import ContentBusy, reserve_content
from common.database import prepare_database
from courses.models import Course


class Command(BaseCommand):
    help = "Take a course away from learners, and keep its lessons and everyone's history."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("code", metavar="CODE")
        parser.add_argument("--undo", action="store_true", help="bring a retired course back")

    def handle(self, *, code: str, undo: bool, **options: Any) -> None:
        prepare_database()
        try:
            # An import that is under way would save the course as it first read it.
            with reserve_content():
                is_found = Course.objects.filter(code=code).update(retired=not undo)
        except ContentBusy as error:
            raise CommandError(f"Nothing was changed. {error}") from error
        if not is_found:
            codes = ", ".join(Course.objects.order_by("code").values_list("code", flat=True))
            raise CommandError(f"There is no course {code}. This site has: {codes or 'none'}.")
        self.stdout.write(
            f"{code} is open to learners again."
            if undo
            else f"{code} is retired. Nobody's history is lost, and --undo brings it back."
        )
