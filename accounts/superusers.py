"""Keeps a site from being left with nobody who can run it."""

from http import HTTPStatus

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from accounts.models import Learner
from common.refusal import Refusal


def refuse_last_superuser(learner: Learner) -> None:
    """Call this in the transaction that deletes or demotes the learner, before it locks them."""
    superusers = Learner.objects.filter(is_superuser=True, is_staff=True, is_active=True).exclude(
        password__startswith=UNUSABLE_PASSWORD_PREFIX
    )
    # Without the lock, the last two could each step down while counting on the other.
    locked = superusers.order_by("-pk").select_for_update(no_key=True)
    if list(locked.values_list("pk", flat=True)) == [learner.pk]:
        raise Refusal(
            "last_superuser",
            "This is the site's only superuser. Make someone else a superuser first.",
            status=HTTPStatus.CONFLICT,
        )
