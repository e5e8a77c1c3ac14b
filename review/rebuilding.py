"""Derives every card again from the log, while the site is serving. It changes no mark."""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import Learner
from accounts.services import lock_learners
from common.inserting import insert
from quizzes.log import CardKey, note_unscheduled
from review.scheduling import BATCH_SIZE, catch_up, list_cards_to_replay

LEARNERS_AT_ONCE = 20


def rebuild_cards() -> int:
    """Return the number of learners. Progress is read from the cards, so it follows."""
    count = last_id = 0
    all_ids = Learner.objects.order_by("pk").values_list("pk", flat=True)
    while learner_ids := list(all_ids.filter(pk__gt=last_id)[:LEARNERS_AT_ONCE]):
        cards = list_cards_to_replay(*learner_ids)
        for start in range(0, len(cards), BATCH_SIZE):
            _queue(cards[start : start + BATCH_SIZE])
            catch_up(*learner_ids)
        count, last_id = count + len(learner_ids), learner_ids[-1]
    return count


@transaction.atomic
def _queue(cards: Sequence[CardKey]) -> None:
    # A learner may have been deleted since their cards were listed.
    present = {row[0] for row in lock_learners(list({learner for learner, _ in cards}))}
    insert(note_unscheduled(card for card in cards if card[0] in present))
