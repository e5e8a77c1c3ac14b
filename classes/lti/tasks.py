from datetime import timedelta

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from accounts.models import Token
from classes.lti.choosing import LAUNCH_LIFETIME
from classes.lti.keys import rotate_keys
from classes.lti.logins import LOGIN_LIFETIME
from classes.lti.models import Identity, Launch, RegistrationLink
from classes.lti.outbox import queue_changed_scores
from classes.lti.sending import send_waiting
from classes.lti.syncing import sync_due_courses

# Kept a while after they expire, so that a refusal can still say why.
_GRACE = timedelta(hours=1)
# Each launch makes a token, and nobody logs out before they close its tab.
_IDLE_TOKEN_TIME = timedelta(days=7)


@shared_task
def send_lms_scores() -> None:
    queue_changed_scores()
    send_waiting()


@shared_task
def sync_lms_courses() -> None:
    sync_due_courses()


@shared_task
def tidy_lms_keys_and_launches() -> None:
    rotate_keys()
    then = timezone.now() - _GRACE
    is_abandoned = Q(learner=None, began_at__lt=then - LOGIN_LIFETIME)
    Launch.objects.filter(is_abandoned | Q(began_at__lt=then - LAUNCH_LIFETIME)).delete()
    RegistrationLink.objects.filter(expires_at__lt=then).delete()
    launched = Token.objects.filter(learner__in=Identity.objects.values("learner"))
    launched.filter(last_used_on__lt=(then - _IDLE_TOKEN_TIME).date()).delete()
