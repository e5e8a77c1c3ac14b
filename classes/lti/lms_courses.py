"""An LMS course, and the class that stands for it."""

from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from classes.classrooms import create_class
from classes.lti.messages import ADD_COLUMNS, READ_COLUMNS, Context, Message
from classes.lti.models import LmsCourse, Platform
from classes.models import Assignment, Classroom
from common.refusal import Refusal
from courses.models import TITLE_LENGTH, Course
from courses.outlines import select_public_courses
from courses.visibility import list_restricted_courses


def note_launch(platform: Platform, message: Message, context: Context) -> LmsCourse:
    """Return the LMS course, locked until the transaction ends."""
    lms_course, _ = LmsCourse.objects.select_for_update(no_key=True).get_or_create(
        issuer=platform.issuer,
        deployment_id=message.deployment_id,
        context_id=context.id,
        defaults={"platform": platform, "title": "LMS course"},
    )
    lms_course.title = (context.title or context.label or lms_course.title)[:TITLE_LENGTH]
    lms_course.launched_at = timezone.now()
    roster_url, grades = message.roster.context_memberships_url, message.grades
    # A request for a deep link may name no services, and Open edX blocks differ in which they name.
    # So keep the known services unless this launch offers some.
    takes_over = platform.pk == lms_course.platform_id or not lms_course.roster_url
    if roster_url or (grades.lineitems and takes_over):
        lms_course.platform, lms_course.roster_url = platform, roster_url
        lms_course.may_add_columns = ADD_COLUMNS in grades.scope
        may_read = lms_course.may_add_columns or READ_COLUMNS in grades.scope
        lms_course.columns_url = grades.lineitems if may_read else ""
    lms_course.save()
    return lms_course


def select_offered_courses(platform: Platform) -> QuerySet[Course]:
    """A course for classes only is offered to a platform's teachers only if an admin allows it."""
    allowed = frozenset(platform.courses.values_list("code", flat=True))
    return select_public_courses(list_restricted_courses() - allowed).order_by("code")


def find_offered_course(platform: Platform, code: str, field: str | None = None) -> Course:
    course = select_offered_courses(platform).filter(code=code).first()
    if course is None:
        message = f"No course with the code “{code}” is offered to {platform}."
        raise Refusal("not_found", message, field=field, status=HTTPStatus.NOT_FOUND)
    return course


def make_class(lms_course: LmsCourse, course: Course, time_zone: str) -> Classroom:
    """The LMS says who is in it, so it has no join code."""
    lms_course.classroom = create_class(course, lms_course.title, time_zone, joinable=False)
    lms_course.next_sync_at = timezone.now()
    lms_course.save(update_fields=["classroom", "next_sync_at"])
    return lms_course.classroom


def find_own_assignment(classroom: Classroom, assignment_id: int, field: str) -> Assignment:
    assignment = classroom.assignments.filter(pk=assignment_id).first()
    if assignment is None:
        message = "This class has no assignment with this id."
        raise Refusal("not_found", message, field=field, status=HTTPStatus.NOT_FOUND)
    return assignment


def find_lms_course(classroom: Classroom) -> LmsCourse | None:
    return LmsCourse.objects.filter(classroom=classroom).select_related("platform").first()
