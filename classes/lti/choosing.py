"""What a teacher chooses after a launch: a course, a copy's date, or what a link opens."""

import secrets
from dataclasses import dataclass
from datetime import date, timedelta
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import Learner
from classes.classrooms import check_not_archived, lock_class
from classes.lti.addresses import locate
from classes.lti.keys import sign
from classes.lti.launching import choose_page
from classes.lti.links import (
    copy_links,
    describe_column,
    find_original,
    get_assignment,
    list_companions,
    make_link,
)
from classes.lti.lms_courses import (
    find_offered_course,
    find_own_assignment,
    make_class,
    select_offered_courses,
)
from classes.lti.messages import CLAIM, LINKING_CLAIM, VERSION, Message
from classes.lti.models import Launch, LmsCourse
from classes.lti.people import follow_lms
from classes.members import check_teaches, find_membership
from classes.models import Classroom
from common.refusal import Refusal
from courses.models import Course, Lesson

LAUNCH_LIFETIME = timedelta(hours=8)

_LINK_TYPE = "ltiResourceLink"


@dataclass(frozen=True)
class CopyOffer:
    title: str
    source_class: str
    was_due_on: date
    others: int


@dataclass(frozen=True)
class Choices:
    platform: str
    title: str
    wants_link: bool
    classroom: Classroom | None
    # The courses that the class may be made on, or moved to while it has no assignment.
    courses: list[Course]
    copy: CopyOffer | None
    # Where to go, once nothing is left to choose.
    path: str | None


@dataclass(frozen=True)
class LinkReply:
    url: str
    jwt: str


@dataclass(frozen=True)
class Visit:
    """A teacher's launch that waits for their choice."""

    launch: Launch
    message: Message
    lms_course: LmsCourse
    teacher: Learner

    def get_class(self) -> Classroom:
        if self.lms_course.classroom is None:
            raise Refusal("no_class", "Choose a course first.", status=HTTPStatus.CONFLICT)
        return self.lms_course.classroom


def find_visit(teacher: Learner, launch_id: int) -> Visit:
    launches = Launch.objects.filter(
        pk=launch_id,
        learner=teacher,
        message__isnull=False,
        platform__is_active=True,
        began_at__gt=timezone.now() - LAUNCH_LIFETIME,
    )
    launch = launches.select_related("platform", "lms_course__classroom__course").first()
    if launch is None or launch.lms_course is None:
        message = "This launch is over. Open the link in your LMS again."
        raise Refusal("not_found", message, status=HTTPStatus.NOT_FOUND)
    visit = Visit(launch, Message.model_validate(launch.message), launch.lms_course, teacher)
    _check_still_teaches(visit)
    return visit


def list_choices(visit: Visit) -> Choices:
    lms_course, classroom = visit.lms_course, visit.lms_course.classroom
    copy = None
    if original := find_original(lms_course, visit.message.custom):
        assignment = get_assignment(original)
        due_on = assignment.due_at.astimezone(assignment.classroom.zone).date()
        others = len(list_companions(lms_course, original))
        copy = CopyOffer(assignment.title, assignment.classroom.title, due_on, others)
    is_settled = classroom is not None and classroom.assignments.exists()
    return Choices(
        platform=visit.launch.platform.name,
        title=lms_course.title,
        wants_link=visit.message.link_request is not None,
        classroom=classroom,
        courses=[] if is_settled else list(select_offered_courses(visit.launch.platform)),
        copy=copy,
        path=choose_page(visit.launch, visit.message),
    )


@transaction.atomic
def choose_course(visit: Visit, code: str) -> None:
    course = find_offered_course(visit.launch.platform, code, "course")
    _lock(visit)
    if visit.lms_course.classroom is None:
        classroom = make_class(visit.lms_course, course, visit.teacher.time_zone)
        follow_lms(classroom, visit.teacher, visit.message)
    else:
        _move_class(visit.lms_course.classroom, course)


@transaction.atomic
def copy_assignments(visit: Visit, due_on: date, *, with_others: bool) -> None:
    """Doing this twice copies nothing more."""
    _lock(visit)
    if original := find_original(visit.lms_course, visit.message.custom):
        classroom, code = visit.get_class(), get_assignment(original).classroom.course.code
        if classroom.course.code != code:
            _move_class(classroom, find_offered_course(visit.launch.platform, code))
        others = list_companions(visit.lms_course, original) if with_others else []
        copy_links(visit.lms_course, classroom, [original, *others], due_on)


def write_link(visit: Visit, lesson: str | None = None, assignment: int | None = None) -> LinkReply:
    """Return what the browser posts to the LMS. With no choice, the link opens the class."""
    request, platform = visit.message.link_request, visit.launch.platform
    if request is None or _LINK_TYPE not in request.accept_types:
        message = "The LMS didn't ask for a link that opens Slopewise. Add an external tool there."
        raise Refusal("no_link_wanted", message, status=HTTPStatus.CONFLICT)
    item = {"type": _LINK_TYPE, "url": locate("launch"), **_describe(visit, lesson, assignment)}
    if not request.accept_lineitem:
        item.pop("lineItem", None)
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        f"{CLAIM}deployment_id": visit.message.deployment_id,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": VERSION,
        f"{LINKING_CLAIM}content_items": [item],
    }
    echo = {} if request.data is None else {f"{LINKING_CLAIM}data": request.data}
    return LinkReply(request.deep_link_return_url, sign(claims | echo))


def _describe(visit: Visit, lesson_code: str | None, assignment_id: int | None) -> dict[str, Any]:
    classroom = visit.get_class()
    if assignment_id is not None:
        assignment = find_own_assignment(classroom, assignment_id, "assignment")
        link = make_link(visit.lms_course, assignment)
        return {
            "title": assignment.title,
            "custom": {"assignment": link.key},
            "lineItem": describe_column(link),
        }
    if lesson_code is not None:
        lesson = Lesson.objects.public().filter(course=classroom.course, code=lesson_code).first()
        if lesson is None or lesson.live is None:
            message = f"{classroom.course.code} has no such lesson."
            raise Refusal("not_found", message, field="lesson", status=HTTPStatus.NOT_FOUND)
        return {"title": lesson.live.title, "custom": {"lesson": lesson.code}}
    return {"title": classroom.course.title, "custom": {"course": classroom.course.code}}


def _lock(visit: Visit) -> None:
    visit.lms_course.refresh_from_db(from_queryset=LmsCourse.objects.select_for_update(no_key=True))
    _check_still_teaches(visit)


def _check_still_teaches(visit: Visit) -> None:
    if (classroom := visit.lms_course.classroom) is None:
        return
    # A colleague may have made the class since this teacher's launch.
    if not classroom.members.filter(learner=visit.teacher).exists():
        follow_lms(classroom, visit.teacher, visit.message)
    check_teaches(find_membership(visit.teacher, classroom.pk))


def _move_class(classroom: Classroom, course: Course) -> None:
    lock_class(classroom)
    check_not_archived(classroom)
    if classroom.course != course and classroom.assignments.exists():
        raise Refusal(
            "has_assignments",
            f"This class has assignments in “{classroom.course.title}”, so it can't move to "
            f"“{course.title}”. An LMS course has one class, and a class has one course.",
            status=HTTPStatus.CONFLICT,
        )
    classroom.course = course
    classroom.save(update_fields=["course"])
