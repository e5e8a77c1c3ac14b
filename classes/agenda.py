"""A member's own view of their classes and assignments."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import Learner
from classes.joining import write_join_link
from classes.members import select_members
from classes.models import Assignment, Classroom, Member, Role
from classes.scores import Score, find_scores


@dataclass(frozen=True)
class OwnClass:
    member: Member
    teachers: list[str]
    students: int

    @property
    def join_code(self) -> str | None:
        return self.member.classroom.join_code if self.member.is_teacher else None

    @property
    def join_link(self) -> str | None:
        return write_join_link(self.member.classroom) if self.member.is_teacher else None


def describe_classes(places: Sequence[Member]) -> list[OwnClass]:
    everyone = select_members().filter(classroom__in=[place.classroom_id for place in places])
    students = everyone.filter(role=Role.STUDENT).values_list("classroom")
    counts = dict(students.annotate(Count("pk")))
    teachers = list_teachers_names([place.classroom for place in places])
    return [
        OwnClass(place, teachers[place.classroom_id], counts.get(place.classroom_id, 0))
        for place in places
    ]


def list_teachers_names(classrooms: Sequence[Classroom]) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {classroom.pk: [] for classroom in classrooms}
    teachers = select_members().filter(classroom__in=classrooms, role=Role.TEACHER).exclude(name="")
    for classroom_id, name in teachers.order_by("pk").values_list("classroom", "name"):
        names[classroom_id].append(name)
    return names


def select_assignments(member: Member) -> QuerySet[Assignment]:
    assignments = member.classroom.assignments.all()
    return assignments if member.is_teacher else assignments.filter(_is_open())


def select_homework(learner: Learner) -> QuerySet[Assignment]:
    """Return what has been set for a student, in all their classes that aren't archived."""
    places = select_members().filter(
        learner=learner, role=Role.STUDENT, classroom__archived_at=None
    )
    assignments = Assignment.objects.filter(_is_open(), classroom__in=places.values("classroom"))
    return assignments.select_related("classroom")


def list_own_scores(learner: Learner, assignments: Sequence[Assignment]) -> list[Score]:
    places = learner.memberships.filter(classroom__in={item.classroom_id for item in assignments})
    member_ids = dict(places.values_list("classroom", "pk"))
    scores = find_scores(list(member_ids.values()), assignments)
    return [scores[member_ids[item.classroom_id], item.pk] for item in assignments]


def _is_open() -> Q:
    return Q(opens_at=None) | Q(opens_at__lte=timezone.now())
