"""Moves a guest's work into the account that they log in to."""

from django.db import transaction

from accounts.models import Learner
from common.inserting import insert
from quizzes.log import note_unscheduled
from review.practice.store import adopt_estimates


@transaction.atomic
def merge_guest(guest: Learner, account: Learner) -> None:
    # A full lock also holds back the guest's answers in flight. They then fail as unauthenticated
    # and are sent again, where otherwise they could be acknowledged and deleted with the guest.
    if not Learner.objects.select_for_update().filter(pk=guest.pk, email=None).first():
        return
    questions = set(guest.answers.values_list("question_id", flat=True))
    questions |= set(guest.events.exclude(question=None).values_list("question_id", flat=True))
    for rows in (guest.answers, guest.events, guest.reports):
        rows.update(learner=account)
    adopt_estimates(guest, account)
    insert(note_unscheduled((account.pk, question_id) for question_id in questions))
    guest.delete()
