"""Appends new marks to the log."""

from collections.abc import Sequence

from django.utils import timezone

from accounts.services import lock_learners
from common.inserting import Rows, insert
from quizzes.log import marks_replaced, note_unscheduled
from quizzes.models import Mark
from quizzes.regrading.remarking import Change, select_standing_marks


class OwnerChanged(Exception):
    """A guest was merged after their answer was read, so the batch has to be read again."""


def store_changes(changes: Sequence[Change]) -> list[Change]:
    """Add the marks, have the cards repaired, and return the changes that still applied.

    The caller holds the transaction.
    """
    # The locks keep out a deletion, a merge and another regrade of the same answers.
    lock_learners(list({change.learner_id for change in changes}))
    standing = select_standing_marks().filter(pk__in=[change.replaces_id for change in changes])
    owners = dict(standing.values_list("pk", "answer__learner"))
    kept = [change for change in changes if change.replaces_id in owners]
    if any(owners[change.replaces_id] != change.learner_id for change in kept):
        raise OwnerChanged
    now = timezone.now()
    marks = [vars(item.mark) | {"answer_id": item.answer_id, "created_at": now} for item in kept]
    cards = {(item.learner_id, item.question_id) for item in kept}
    insert(Rows(Mark, marks), note_unscheduled(cards))
    marks_replaced.send(Mark, answer_ids=[item.answer_id for item in kept])
    return kept
