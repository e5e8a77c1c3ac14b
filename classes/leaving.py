"""What happens to a learner's memberships when they merge, or delete their account."""

from http import HTTPStatus

from accounts.models import Learner
from accounts.services import lock_learners
from classes.classrooms import lock_class
from classes.members import select_members, select_students, select_teachers
from classes.models import Extension, Member, Override, OwnVariant, Role, Try
from classes.signals import announce_score
from common.refusal import Refusal


def merge_memberships(guest: Learner, account: Learner) -> None:
    """Give the account the guest's memberships. In a class that has both, their work is joined.

    Their tries at a question then count as one person's, in the order that they arrived. So joining
    twice and merging gains no tries. The caller holds the transaction.
    """
    lock_learners([account.pk])
    theirs = {member.classroom_id: member for member in account.memberships.all()}
    for member in guest.memberships.select_related("classroom"):
        if kept := theirs.get(member.classroom_id):
            _fold_into(kept, member)
        else:
            kept, member.learner = member, account
            member.save(update_fields=["learner"])
        for assignment in kept.classroom.assignments.all():
            announce_score(kept, assignment)


def release_classes(learner: Learner) -> None:
    """Before an account is deleted: refuse if that would leave students without a teacher.

    Students keep their marks in a class that is archived. A class that nobody else has ever been
    in is deleted. The caller holds the transaction.
    """
    taught = select_members().filter(learner=learner, role=Role.TEACHER)
    in_use = []
    for member in taught.select_related("classroom").order_by("classroom"):
        classroom = member.classroom
        lock_class(classroom)
        if not classroom.members.exclude(pk=member.pk).exists():
            classroom.delete()
        elif classroom.archived_at is None and list(select_teachers(classroom)) == [member]:
            if select_students(classroom).exists():
                in_use.append(f"“{classroom.title}”")
            classroom.join_code = None
            classroom.save(update_fields=["join_code"])
    if in_use:
        message = (
            f"This account is the only teacher of {', '.join(in_use)}. First add another teacher, "
            "or download the gradebook and archive the class."
        )
        raise Refusal("last_teacher", message, status=HTTPStatus.CONFLICT)


def _fold_into(kept: Member, other: Member) -> None:
    _move_variants(kept, other)
    Override.objects.filter(member=other).update(member=kept)
    extended = Extension.objects.filter(member=kept).values("assignment")
    Extension.objects.filter(member=other).exclude(assignment__in=extended).update(member=kept)
    if other.removed_at is None:
        if kept.removed_at or other.is_teacher:
            kept.role = other.role
        kept.removed_at = None
    kept.name = kept.name or other.name
    kept.student_number = kept.student_number or other.student_number
    kept.joined_at = min(kept.joined_at, other.joined_at)
    kept.save()
    other.delete()


def _move_variants(kept: Member, other: Member) -> None:
    """Where both have a variant of a question, the one that was answered first is shown."""
    both = OwnVariant.objects.filter(member__in=[kept, other])
    tries = Try.objects.filter(own_variant__in=both).order_by("-pk")
    shown = dict(both.filter(spare=False).order_by("-pk").values_list("assigned", "pk"))
    shown |= dict(tries.values_list("own_variant__assigned", "own_variant"))
    both.update(member=kept, spare=True)
    both.filter(pk__in=shown.values()).update(spare=False)
