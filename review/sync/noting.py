"""Tells feeds which questions to look at again."""

import secrets
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Learner
from common.inserting import Rows
from common.prepared import prepared
from quizzes.log import CardKey
from review.sync.models import Unsynced, Update


def make_stamp() -> str:
    # Random, because a count would repeat after a restore.
    return secrets.token_hex(16)


def note_for_feeds(cards: Collection[CardKey]) -> Rows:
    """Return the rows to insert for those learners who have a feed. The caller has locked them."""
    followed = {pk for (pk,) in _select_with_feed(list({learner for learner, _ in cards}))}
    return note_unsynced(card for card in cards if card[0] in followed)


def note_unsynced(cards: Iterable[CardKey]) -> Rows:
    stamp = make_stamp()
    rows = [{"learner_id": who, "question_id": what, "stamp": stamp} for who, what in cards]
    return Rows(Unsynced, rows, replacing=("learner_id", "question_id"))


@prepared
def _select_with_feed(learner_ids: list[int]) -> QuerySet[Learner, tuple[int]]:
    has_feed = Exists(Update.objects.filter(learner=OuterRef("pk")))
    return Learner.objects.filter(has_feed, pk__in=learner_ids).values_list("pk")
