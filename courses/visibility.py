"""Which courses a learner may see: all but the retired, and the restricted ones that exclude them.

A restricted course is one that is `classes_only`. This layer knows nothing of classes, so the
package that does says who is let in, with `admit_with`.
"""

from collections.abc import Callable
from typing import Any

from django.db.models import CharField, Exists, F, Func, OuterRef, Q, QuerySet, Subquery, Value

from accounts.models import Learner
from courses.content_version import cached_until_content_changes
from courses.models import Course

# Takes a learner's id and a course's, each a value or an expression. Its result has rows if the
# learner may see the course.
Admission = Callable[[Any, Any], QuerySet[Any]]

_NOTED = "hidden_courses"


def _select_if_staff(learner_id: Any, course_id: Any) -> QuerySet[Learner]:
    return Learner.objects.filter(pk=learner_id, is_staff=True)


_admissions: list[Admission] = [_select_if_staff]


def admit_with(admission: Admission) -> None:
    _admissions.append(admission)


def list_hidden_courses(learner: Learner | None) -> frozenset[str]:
    """Return the codes of the courses that this learner, or a visitor, may not see."""
    if learner is None:
        return _list_hidden_from_visitors()
    noted: frozenset[str] | None = vars(learner).get(_NOTED)
    return _list_codes(_select_hidden(learner.pk)) if noted is None else noted


def is_shut_out(learner: Learner | None, course_code: str) -> bool:
    """Whether the course is restricted and excludes this learner. Being retired doesn't count."""
    if course_code not in list_hidden_courses(learner):
        return False
    shut = _shuts_out(learner.pk) if learner else Q(classes_only=True)
    return Course.objects.filter(shut, code=course_code).exists()


@cached_until_content_changes(1)
def list_restricted_courses() -> frozenset[str]:
    return _list_codes(Course.objects.filter(classes_only=True))


def select_course_access(learner_column: str) -> tuple[Subquery, Exists]:
    """Return two columns to add to the query that finds a learner.

    The first is for `note_hidden_courses`. The second says if any restricted course admits them.
    """
    learner_id = OuterRef(OuterRef(learner_column))
    codes = _select_hidden(learner_id).values(codes=_Join(F("code"), Value(" ")))
    admitting = Course.objects.filter(_admits(learner_id), classes_only=True)
    return Subquery(codes), Exists(admitting)


def note_hidden_courses(learner: Learner, codes: str | None) -> None:
    """Cache the hidden courses on this learner instance, to save `list_hidden_courses` a query."""
    vars(learner)[_NOTED] = frozenset((codes or "").split())


@cached_until_content_changes(1)
def _list_hidden_from_visitors() -> frozenset[str]:
    return _list_codes(Course.objects.filter(Q(retired=True) | Q(classes_only=True)))


def _select_hidden(learner_id: object) -> QuerySet[Course]:
    return Course.objects.filter(Q(retired=True) | _shuts_out(learner_id))


def _shuts_out(learner_id: object) -> Q:
    return Q(classes_only=True) & ~_admits(learner_id)


def _admits(learner_id: object) -> Q:
    return Q(
        *(Exists(select(learner_id, OuterRef("pk"))) for select in _admissions), _connector=Q.OR
    )


def _list_codes(courses: QuerySet[Course]) -> frozenset[str]:
    return frozenset(courses.values_list("code", flat=True))


class _Join(Func):
    """Django has this aggregate for PostgreSQL only. As a plain function it adds no GROUP BY."""

    function = "string_agg"
    output_field = CharField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="group_concat", **context)
