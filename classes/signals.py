"""Tells code above this package, such as the LTI outbox, when to read scores again."""

from collections.abc import Collection

from django.dispatch import Signal

from classes.models import Assignment

# Sent inside the transaction that makes the change, with `assignment_id` and `member_ids`.
# `member_ids` is None where any student's score may have changed.
scores_changed = Signal()


def announce_scores(assignment_id: int, member_ids: Collection[int] | None = None) -> None:
    scores_changed.send(Assignment, assignment_id=assignment_id, member_ids=member_ids)
