"""Invitations, which are how people become staff or teachers."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from accounts.claiming import prepare_claim, settle_claim
from accounts.confirming import assigning_address
from accounts.emails import normalize_email
from accounts.guessing import Visitor
from accounts.mailing.outbox import queue_letter
from accounts.models import EmailState, Invitation, Learner
from accounts.services import Session, digest_secret, start_session
from common.refusal import Refusal

# The one group whose members aren't staff, and so can't open the admin.
TEACHER_GROUP = "teacher"
LIFETIME = timedelta(days=7)


def check_invitable(email: str) -> None:
    switched_off = Learner.objects.filter(email=normalize_email(email), is_active=False)
    if switched_off.exclude(email_state=EmailState.UNCONFIRMED).exists():
        raise Refusal(
            "inactive", "This account is switched off. An admin must make it active first."
        )


@transaction.atomic
def invite(email: str, group: Group) -> tuple[Invitation, str]:
    """Mail a link that replaces any earlier one to this group, and return it for handing over."""
    email = normalize_email(email)
    check_invitable(email)
    now, code = timezone.now(), secrets.token_hex(24)
    Invitation.objects.filter(expires_at__lte=now).delete()
    Invitation.objects.filter(email=email, group=group).delete()
    invitation = Invitation.objects.create(
        email=email, group=group, digest=digest_secret(code), expires_at=now + LIFETIME
    )
    link = f"{settings.SITE_URL}/invitation/#{code}"
    queue_letter(
        email,
        "You are invited to Slopewise",
        f"You are invited to join the group “{group}”. "
        f"To accept, open this link within {LIFETIME.days} days:\n{link}\n\n"
        "It is for you alone: whoever has it can log in under your address.\n",
        useful_for=LIFETIME,
    )
    return invitation, link


def find_invitation(code: str, *, lock: bool = False) -> Invitation:
    invitations = Invitation.objects.select_for_update() if lock else Invitation.objects.all()
    found = invitations.filter(digest=digest_secret(code), expires_at__gt=timezone.now()).first()
    if found is None:
        raise Refusal(
            "bad_code",
            "This invitation is used up, withdrawn or too old. Ask for another.",
            field="code",
        )
    return found


def accept_invitation(code: str, password: str, visitor: Visitor) -> Session:
    email = find_invitation(code).email
    check_invitable(email)
    claim = prepare_claim(email, password, visitor)
    with assigning_address("code"):
        invitation = find_invitation(code, lock=True)
        learner = settle_claim(claim)
        learner.groups.add(invitation.group)
        if gives_admin_access(invitation.group):
            learner.is_staff = True
            learner.save(update_fields=["is_staff"])
        invitation.delete()
        return start_session(learner, visitor)


def gives_admin_access(group: Group) -> bool:
    return group.name != TEACHER_GROUP
