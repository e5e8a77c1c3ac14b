"""The accounts that an LMS logs in, and their memberships of its courses' classes."""

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import EmailState, Learner
from classes.lti.messages import Message, RosterEntry
from classes.lti.models import Identity
from classes.members import add_member
from classes.models import Classroom, Member
from classes.signals import announce_scores


def find_account(issuer: str, subject: str, time_zone: str) -> Learner:
    """Find or make the account. It has no address, so it can't be staff or be claimed by mail."""
    identities = Identity.objects.filter(issuer=issuer, subject=subject).select_related("learner")
    if identity := identities.first():
        return identity.learner
    try:
        with transaction.atomic():
            learner = Learner.objects.create(
                password=make_password(None), email_state=EmailState.LMS, time_zone=time_zone
            )
            Identity.objects.create(learner=learner, issuer=issuer, subject=subject)
            return learner
    except IntegrityError:
        # Another request made it first, as when two frames on one page of the LMS launch at once.
        return identities.get().learner


def follow_lms(classroom: Classroom, learner: Learner, person: Message | RosterEntry) -> None:
    """Add, update or remove a learner's membership of the class, to match the LMS."""
    member = classroom.members.filter(learner=learner).first()
    is_in = member is not None and member.removed_at is None
    if person.role is None:
        if member and is_in:
            take_out(member)
        return
    if classroom.archived_at and member and is_in:
        # Members may still read an archived class, but one whose role has changed is removed.
        if member.role != person.role:
            take_out(member)
        return
    name = person.full_name or (member and member.name) or f"LMS user {person.subject}"[:50]
    number = person.student_number or (member.student_number if member else "")
    if (
        member
        and is_in
        and (member.role, member.name, member.student_number) == (person.role, name, number)
    ):
        return
    with transaction.atomic():
        added = add_member(classroom, learner, person.role, name, number)
        if member and not (is_in and member.role == person.role):
            # Their scores weren't sent while they weren't a student, so send them now.
            for assignment_id in classroom.assignments.values_list("pk", flat=True):
                announce_scores(assignment_id, [added.pk])


def take_out(member: Member) -> None:
    """Remove a member, even the last teacher: the next teacher to launch takes the class over."""
    Member.objects.filter(pk=member.pk).update(removed_at=timezone.now())
