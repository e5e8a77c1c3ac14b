from typing import Any

from django.core.management import BaseCommand, CommandError

from authoring.bundled import LIBRARY, update_bundled_courses
from authoring.locking import ContentBusy
from authoring.parsing.faults import Faulty
from common.database import prepare_database
from courses.graph import natural_key


class Command(BaseCommand):
    help = "Add and update the bundled courses. Whatever was changed on this site stays as it is."

    def handle(self, **options: Any) -> None:
        prepare_database()
        try:
            update = update_bundled_courses()
        except (Faulty, ContentBusy) as error:
            raise CommandError(f"Nothing was changed.\n{error}") from error
        for warning in update.warnings:
            self.stderr.write(str(warning))
        for verb, codes in (("added", update.added), ("updated", update.updated)):
            listed = f" ({', '.join(sorted(codes, key=natural_key))})" if codes else ""
            self.stdout.write(f"Lessons {verb}: {len(codes)}{listed}.")
        for change in update.other_changes:
            self.stdout.write(f"Also changed, in {change}.")
        for name, reason in update.left.items():
            self.stdout.write(f"Left {name}: {reason}")
        if update.left:
            self.stdout.write(f"To compare, the library's own files are in {LIBRARY}.")
