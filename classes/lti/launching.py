"""What a launch does once it is known to be genuine: the account, the class, and where to go."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote

from django.db import transaction

from accounts.guessing import Visitor
from accounts.models import Learner
from accounts.services import Session, start_session
from classes.joining import WHAT_TEACHERS_SEE
from classes.lti import logins
from classes.lti.links import find_original
from classes.lti.lms_courses import (
    find_offered_course,
    make_class,
    note_launch,
    select_offered_courses,
)
from classes.lti.messages import SEND_SCORES, Message
from classes.lti.models import Launch, LmsCourse
from classes.lti.outbox import keep_column
from classes.lti.people import find_account, follow_lms
from classes.lti.syncing import sync_if_stale
from classes.members import select_students
from classes.models import Role
from common.refusal import Refusal
from courses.models import Course, Lesson


@dataclass(frozen=True)
class Arrival:
    session: Session
    # The page to open.
    path: str
    # What a student is told on first coming to a class.
    notice: str | None


def finish_launch(
    state: str, id_token: str, verifier: str, time_zone: str, visitor: Visitor
) -> Arrival:
    with _blaming("state"):
        launch = logins.find_open_launch(state)
    with _blaming("verifier"):
        logins.check_browser(launch, verifier)
    with _blaming("id_token"):
        # This may call the platform, so it comes before the transaction.
        message = logins.read_message(launch, id_token)
        logins.use_up(launch)
    with transaction.atomic():
        learner = launch.learner = _admit(launch, message, time_zone)
        if message.context:
            launch.lms_course = note_launch(launch.platform, message, message.context)
            _join_class(launch, launch.lms_course, message, learner)
        path = choose_page(launch, message)
        if path is None:
            launch.message = message.model_dump(mode="json", by_alias=True)
            path = f"/lti/choose/{launch.pk}/"
        launch.save()
        notice = WHAT_TEACHERS_SEE if _is_new_student(launch, learner) else None
        return Arrival(start_session(learner, visitor), path, notice)


def choose_page(launch: Launch, message: Message) -> str | None:
    """Return the page that a launch opens, or None if its teacher has to choose something first."""
    lms_course, custom = launch.lms_course, message.custom
    if lms_course is None or message.role is None:
        if custom.assignment or message.link_request:
            raise _forbid("The LMS doesn't list you as a student or teacher of this course.")
        return _locate_lesson(custom.lesson) if custom.lesson else "/"
    is_teacher = message.role == Role.TEACHER
    if message.link_request:
        if not is_teacher:
            raise _forbid("Only the course's teachers can choose what a link opens.")
        return None
    if custom.assignment:
        return _open_assignment(launch, lms_course, message)
    if custom.lesson:
        return _locate_lesson(custom.lesson)
    if lms_course.classroom_id:
        return f"/classes/{lms_course.classroom_id}/"
    if is_teacher:
        return None
    raise _refuse_as_early()


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.field = field
        raise


def _admit(launch: Launch, message: Message, time_zone: str) -> Learner:
    learner = find_account(launch.platform.issuer, message.subject, time_zone)
    if not learner.is_active:
        raise _forbid("Your account here is switched off. Slopewise's admin can switch it on.")
    if learner.last_login is None and learner.time_zone != time_zone:
        # The account was made from a roster, which gives no time zone.
        learner.time_zone = time_zone
        learner.save(update_fields=["time_zone"])
    return learner


def _join_class(launch: Launch, lms_course: LmsCourse, message: Message, learner: Learner) -> None:
    classroom = lms_course.classroom
    if classroom is None:
        course = _infer_course(launch, lms_course, message) if message.role else None
        if course is None:
            return
        classroom = make_class(lms_course, course, learner.time_zone)
    follow_lms(classroom, learner, message)
    if message.role == Role.TEACHER:
        sync_if_stale(lms_course)


def _is_new_student(launch: Launch, learner: Learner) -> bool:
    """Say whether this is a student's first launch since they were added to the class."""
    if launch.lms_course is None or launch.lms_course.classroom is None:
        return False
    member = select_students(launch.lms_course.classroom).filter(learner=learner).first()
    return member is not None and not (learner.last_login and learner.last_login > member.joined_at)


def _infer_course(launch: Launch, lms_course: LmsCourse, message: Message) -> Course | None:
    """Return the course that the link names or, if it names none, the only one that there is."""
    custom = message.custom
    if custom.assignment:
        original = find_original(lms_course, custom)
        if original is None or original.assignment is None:
            return None
        return find_offered_course(launch.platform, original.assignment.classroom.course.code)
    offered = select_offered_courses(launch.platform)
    if custom.lesson:
        lessons = Lesson.objects.public().filter(code=custom.lesson)
        return offered.filter(pk__in=lessons.values("course")).first()
    if custom.course:
        return find_offered_course(launch.platform, custom.course)
    return offered.first() if offered.count() == 1 else None


def _open_assignment(launch: Launch, lms_course: LmsCourse, message: Message) -> str | None:
    link = lms_course.links.filter(key=message.custom.assignment).first()
    if link and link.assignment_id:
        if message.grades.lineitem and SEND_SCORES in message.grades.scope:
            keep_column(lms_course, launch.platform, message.grades.lineitem, link.assignment_id)
        return f"/assignments/{link.assignment_id}/"
    if find_original(lms_course, message.custom) is None:
        raise Refusal(
            "not_found",
            "This link's assignment was deleted, or was never on this site. "
            "A teacher can edit the link in the LMS, and choose another.",
            status=HTTPStatus.NOT_FOUND,
        )
    # It was copied from another course, with dates that have probably passed.
    if message.role == Role.TEACHER:
        return None
    raise _refuse_as_early()


def _locate_lesson(code: str) -> str:
    return f"/lessons/{quote(code, safe='')}/"


def _forbid(message: str) -> Refusal:
    return Refusal("not_allowed", message, status=HTTPStatus.FORBIDDEN)


def _refuse_as_early() -> Refusal:
    message = "This isn't ready yet. A teacher of the course has to open the link once first."
    return Refusal("not_set_up", message, status=HTTPStatus.CONFLICT)
