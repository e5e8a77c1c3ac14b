"""Removing a learner for good."""

from datetime import timedelta

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import EmailState, Learner, Token
from accounts.superusers import refuse_last_superuser
from classes.leaving import release_classes
from classes.members import select_members
from quizzes.models import Answer

GUEST_IDLE_TIME = timedelta(days=30)
GUESTS_PER_TURN = 200


@transaction.atomic
def delete_learner(learner: Learner) -> None:
    """Delete the learner and every row that is theirs. What they did as staff stays."""
    if learner.is_superuser:
        refuse_last_superuser(learner)
    release_classes(learner)
    # The lock keeps out an answer in flight, which would otherwise fail the deletion.
    if Learner.objects.select_for_update().filter(pk=learner.pk).first():
        _detach_admin_log(learner)
        learner.delete()


def _detach_admin_log(learner: Learner) -> None:
    about = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Learner), object_id=str(learner.pk)
    )
    about.update(object_repr="a deleted learner")
    actions = LogEntry.objects.filter(user=learner)
    if actions.exists():
        # Django's log needs a user in each entry, so an empty account takes their place.
        stand_in = Learner.objects.create(
            password=make_password(None), is_active=False, email_state=EmailState.DELETED
        )
        actions.update(user=stand_in)


def remove_idle_guests() -> int:
    """Remove some of the guests who have no answer and no class, and return how many."""
    with transaction.atomic():
        locked = _select_idle_guests().select_for_update(skip_locked=True)[:GUESTS_PER_TURN]
        # Asked again under the lock, in case a first answer landed just before it.
        guests = list(_select_idle_guests().filter(pk__in=[guest.pk for guest in locked]))
        for guest in guests:
            # What they told the staff stays, as an anonymous report.
            guest.reports.update(learner=None)
            guest.delete()
    return len(guests)


def _select_idle_guests() -> QuerySet[Learner]:
    since = timezone.now() - GUEST_IDLE_TIME
    return Learner.objects.filter(
        ~Exists(Answer.objects.filter(learner=OuterRef("pk"))),
        ~Exists(select_members().filter(learner=OuterRef("pk"))),
        ~Exists(Token.objects.filter(learner=OuterRef("pk"), last_used_on__gte=since.date())),
        email=None,
        lost_email="",
        joined_at__lt=since,
    ).exclude(email_state__in=[EmailState.DELETED, EmailState.LMS])
