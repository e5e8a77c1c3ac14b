"""Links in an LMS that open an assignment, and what becomes of them when its course is copied."""

import secrets
from datetime import date

from django.db.models import QuerySet

from classes.copying import copy_assignment
from classes.lti.messages import Custom
from classes.lti.models import AssignmentLink, LmsCourse
from classes.lti.outbox import POINTS
from classes.models import Assignment, Classroom


def make_link(lms_course: LmsCourse, assignment: Assignment) -> AssignmentLink:
    """Make a link with an unguessable key, so that no teacher can copy a stranger's assignment."""
    return AssignmentLink.objects.get_or_create(
        assignment=assignment, defaults={"lms_course": lms_course, "key": secrets.token_hex(16)}
    )[0]


def describe_column(link: AssignmentLink) -> dict[str, object]:
    """The column that the LMS should make, in the form of a line item."""
    return {"label": get_assignment(link).title, "scoreMaximum": POINTS, "resourceId": link.key}


def find_original(lms_course: LmsCourse, custom: Custom) -> AssignmentLink | None:
    """Return the link that this one was copied from, unless it already has its own assignment."""
    if not custom.assignment or lms_course.links.filter(key=custom.assignment).exists():
        return None
    found = _select_live().filter(key=custom.assignment, lms_course__issuer=lms_course.issuer)
    by_context = {link.lms_course.context_id: link for link in found}
    # A copy of a copy should follow last term's changes, if the LMS says which course that was.
    ancestors = [name.strip() for name in custom.copied_from.split(",")]
    nearest = next((by_context[name] for name in ancestors if name in by_context), None)
    return nearest or next(iter(by_context.values()), None)


def list_companions(lms_course: LmsCourse, original: AssignmentLink) -> list[AssignmentLink]:
    """Return the original course's other links that have no assignment in this one yet."""
    others = _select_live().filter(lms_course=original.lms_course).exclude(pk=original.pk)
    return list(others.exclude(key__in=lms_course.links.values("key")))


def copy_links(
    lms_course: LmsCourse, classroom: Classroom, originals: list[AssignmentLink], due_on: date
) -> None:
    """The first becomes due on that day, and the others move by as many days."""
    first = get_assignment(originals[0])
    days = (due_on - first.due_at.astimezone(first.classroom.zone).date()).days
    for original in originals:
        copy = copy_assignment(get_assignment(original), classroom, days)
        lms_course.links.create(key=original.key, assignment=copy)


def get_assignment(link: AssignmentLink) -> Assignment:
    assert link.assignment is not None
    return link.assignment


def _select_live() -> QuerySet[AssignmentLink]:
    links = AssignmentLink.objects.exclude(assignment=None).order_by("pk")
    return links.select_related("lms_course", "assignment__classroom__course")
