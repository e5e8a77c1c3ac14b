"""The ways into a class: making it, its join code, and being added as a co-teacher."""

import re
from http import HTTPStatus
from unicodedata import normalize
from uuid import UUID

from django.conf import settings
from django.db import transaction

from accounts.emails import normalize_email
from accounts.limits import HOUR, MINUTE, Rate, count, count_shared, refund, refund_shared
from accounts.models import Learner
from accounts.services import lock_learners
from classes.classrooms import create_class, lock_class
from classes.members import add_member, may_make_classes, select_teachers
from classes.models import Classroom, Member, Role
from common.refusal import Refusal
from courses.models import Course
from courses.outlines import select_public_courses

WHAT_TEACHERS_SEE = (
    "This class's teachers will see the name and student number that you give, your homework "
    "answers with their times and the help that you used, and how you are doing in this course: "
    "the mistakes that you make, and the lessons that you haven't finished or are forgetting. "
    "They won't see your e-mail address, or your work in any other course."
)

# Only wrong codes count. A hall of students may share an address, and mistype a few each.
_WRONG_CODES_BY_LEARNER = Rate("join-codes", 10, 10 * MINUTE)
_WRONG_CODES_BY_ADDRESS = Rate("join-codes-address", 600, HOUR)


def start_class(
    teacher: Learner,
    course_code: str,
    title: str,
    time_zone: str = "",
    name: str = "",
    request_id: UUID | None = None,
) -> Member:
    """Any invited teacher may teach any course, a restricted one too."""
    check_may_make_classes(teacher)
    course = next((item for item in list_teachable_courses() if item.code == course_code), None)
    if course is None:
        raise Refusal("invalid", "No course with lessons has this code.", field="course")
    with transaction.atomic():
        if earlier := find_made_earlier(teacher, request_id):
            return earlier
        classroom = create_class(
            course, title, time_zone or teacher.time_zone, request_id=request_id
        )
        return add_member(classroom, teacher, Role.TEACHER, name)


def find_made_earlier(teacher: Learner, request_id: UUID | None) -> Member | None:
    """Return the teacher's membership of the class, if this same request has made one before.

    The caller holds the transaction, and a copy of the request waits until that ends.
    """
    lock_learners([teacher.pk])
    classroom = Classroom.objects.filter(request_id=request_id).first() if request_id else None
    place = select_teachers(classroom).filter(learner=teacher).first() if classroom else None
    if classroom and not place:
        message = "Another request has this id. Give each a new UUID."
        raise Refusal("id_conflict", message, field="request_id", status=HTTPStatus.CONFLICT)
    return place


def check_may_make_classes(learner: Learner) -> None:
    if not may_make_classes(learner):
        message = "Only teachers can make a class. Ask this site's operator for an invitation."
        raise Refusal("teachers_only", message, status=HTTPStatus.FORBIDDEN)


def list_teachable_courses() -> list[Course]:
    return list(select_public_courses(frozenset()).filter(retired=False).order_by("code"))


def write_join_link(classroom: Classroom) -> str | None:
    return f"{settings.SITE_URL}/join/#{classroom.join_code}" if classroom.join_code else None


def find_by_code(code: str, learner: Learner | None, address: str) -> Classroom:
    """Take a code as people type it, or the whole link. Raises TooMany after many wrong ones."""
    who = str(learner.pk) if learner else None
    if who:
        count(_WRONG_CODES_BY_LEARNER, who)
    count_shared(_WRONG_CODES_BY_ADDRESS, address)
    letters = re.sub(r"[\W_]", "", normalize("NFKC", code).rpartition("#")[2]).upper()
    classroom = Classroom.objects.filter(join_code=letters, archived_at=None).first()
    if classroom is None:
        message = "No open class has this code. Check it, or ask your teacher for the current one."
        raise Refusal("not_found", message, field="code", status=HTTPStatus.NOT_FOUND)
    if who:
        refund(_WRONG_CODES_BY_LEARNER, who)
    refund_shared(_WRONG_CODES_BY_ADDRESS, address)
    return classroom


@transaction.atomic
def join_class(
    classroom: Classroom, learner: Learner, name: str, student_number: str = ""
) -> tuple[Member, bool]:
    """Return the learner's membership, and whether they are new to the class.

    Only a teacher can change a name or number that is on the roster, since marks are reported under
    them.
    """
    lock_class(classroom)
    known = classroom.members.filter(learner=learner).first()
    if known is None:
        return add_member(classroom, learner, Role.STUDENT, name, student_number), True
    is_back = known.removed_at is not None
    role = Role.STUDENT if is_back else Role(known.role)
    name, student_number = known.name or name, known.student_number or student_number
    return add_member(classroom, learner, role, name, student_number), is_back


def add_teacher(classroom: Classroom, email: str, name: str = "") -> Member:
    account = Learner.objects.filter(email=normalize_email(email), is_active=True).first()
    if account is None or not may_make_classes(account):
        message = "No teacher has this address. Ask this site's operator to invite them first."
        raise Refusal("invalid", message, field="email")
    return add_member(classroom, account, Role.TEACHER, name)
