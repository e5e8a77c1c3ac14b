from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from review.practice.evaluation import measure_log_loss, predict_in_order, read_log


class Command(BaseCommand):
    help = "Print the learner model's log loss on a log of answers. The database isn't used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("log", type=Path, metavar="LOG.csv")
        parser.add_argument(
            "--predictions", type=Path, metavar="FILE", help="write each row's probability to it"
        )

    def handle(self, *, log: Path, predictions: Path | None, **options: Any) -> None:
        try:
            rows = read_log(log)
            chances = predict_in_order(rows)
            if predictions:
                predictions.write_text("".join(f"{chance!r}\n" for chance in chances))
        except (OSError, ValueError) as error:
            raise CommandError(str(error)) from error
        scored = sum(row.scored for row in rows)
        self.stdout.write(f"Log loss: {measure_log_loss(rows, chances):.4f} over {scored} rows")
