"""Lets each process cache what it has read of the courses, until anything in them changes.

The database itself gives the content a new version on every write: see `authoring.triggers`.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db.models import QuerySet

from common.prepared import prepared
from courses.models import ContentVersion

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def lock_content_version() -> None:
    """Make other transactions that change content wait until this one ends."""
    ContentVersion.objects.select_for_update().get_or_create(pk=1)


def cached_until_content_changes(
    most: int,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Cache up to `most` of a function's results. They are shared between requests."""

    def decorate(read: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @lru_cache(maxsize=most)
        def read_once(version: tuple[object, ...], *arguments: Any, **named: Any) -> Result:
            return read(*arguments, **named)

        @wraps(read)
        def read_current(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            # The version is read first, so what is cached under it is never older than it.
            return read_once(tuple(_select_version()), *arguments, **named)  # type: ignore[arg-type]

        return read_current

    return decorate


@prepared
def _select_version() -> QuerySet[ContentVersion, tuple[str]]:
    return ContentVersion.objects.values_list("stamp")
