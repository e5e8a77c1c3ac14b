"""A learner's settings, and the cards that depend on them."""

from collections.abc import Mapping

from django.db import transaction

from accounts.models import Learner
from common.refusal import Refusal
from quizzes.log import request_replay
from review.scheduling import list_cards_to_replay

_MOVE_DUE_DATES = {"retention", "longest_interval_days"}


@transaction.atomic
def change_preferences(learner: Learner, values: Mapping[str, object]) -> None:
    if values.get("reminders") and not learner.email and not learner.reminders:
        remedy = "so sign up first" if learner.is_guest else "and an LMS account has no address"
        raise Refusal("invalid", f"Reminders come by e-mail, {remedy}.", field="reminders")
    changed = {name for name, value in values.items() if getattr(learner, name) != value}
    for name in changed:
        setattr(learner, name, values[name])
    learner.save(update_fields=changed)
    if changed & _MOVE_DUE_DATES:
        request_replay(list_cards_to_replay(learner.pk))
