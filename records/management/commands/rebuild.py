from typing import Any

from django.core.management import BaseCommand

from common.database import prepare_database
from review.placement.credit import forget_credit
from review.practice.training import retrain
from review.rebuilding import rebuild_cards


class Command(BaseCommand):
    help = "Derive cards, progress and the learner model again from the log, even while serving."

    def handle(self, **options: Any) -> None:
        prepare_database()
        forget_credit()
        self.stdout.write(f"Rebuilt the cards of {rebuild_cards()} learner(s).")
        retrain()
        self.stdout.write("Trained the learner model again.")
