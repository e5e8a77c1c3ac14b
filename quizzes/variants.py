"""Variants, loaded and ready to show or mark. They never change, so each process caches them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus

from common.refusal import Refusal
from courses.catalogue import LessonLink
from courses.content_version import cached_until_content_changes
from quizzes.grading.posing import PosedVariant, QuestionTexts
from quizzes.grading.responses import CheckedResponse
from quizzes.grading.results import Marking
from quizzes.models import Question, QuestionRevision, Variant

_MOST_CACHED_VARIANTS = 2000
_LONGEST_CACHED_RESPONSE = 300


class LoadedVariant(PosedVariant):
    def __init__(self, variant: Variant, revision: QuestionRevision | None = None) -> None:
        revision = revision or variant.revision
        written = QuestionTexts(revision.prompt_html, revision.hints_html, revision.solution_html)
        super().__init__(variant.name, revision.kind, revision.settings, written, variant.changes)
        self._row = variant
        self.id = variant.pk
        self.number = variant.number
        self.revision_id = revision.pk
        self.question_id = revision.question_id
        self.key = variant.revision.question.key
        self._rekeyed: dict[int, LoadedVariant] = {}

    def under(self, revision: QuestionRevision) -> "LoadedVariant":
        """Return this variant's numbers, to be marked against another revision's key."""
        if revision.pk == self.revision_id:
            return self
        if revision.pk not in self._rekeyed:
            self._rekeyed[revision.pk] = LoadedVariant(self._row, revision)
        return self._rekeyed[revision.pk]

    def mark(self, response: CheckedResponse) -> Marking:
        """Raises Malformed or AskAgain."""
        text = json.dumps(response)
        return (
            _mark_cached(self, text)
            if len(text) <= _LONGEST_CACHED_RESPONSE
            else self.kind.mark_checked(response)
        )


@lru_cache(maxsize=2000)
def _mark_cached(variant: LoadedVariant, response: str) -> Marking:
    """Worth caching, because most learners send one of the same few responses."""
    return variant.kind.mark_checked(json.loads(response))


@dataclass(frozen=True)
class Shown:
    """A question as it is put to a learner."""

    variant: LoadedVariant
    lesson: LessonLink


_loaded: dict[str, LoadedVariant] = {}


def load_variants(names: Iterable[str]) -> dict[str, LoadedVariant]:
    """Return those of the named variants that learners may see."""
    wanted = {name: _loaded.get(name) for name in names}
    found = {name: variant for name, variant in wanted.items() if variant}
    if missing := wanted.keys() - found.keys():
        rows = Variant.objects.filter(name__in=missing, revision__released=True)
        fresh = {row.name: LoadedVariant(row) for row in rows.select_related("revision__question")}
        if len(_loaded) > _MOST_CACHED_VARIANTS:
            _loaded.clear()
        _loaded.update(fresh)
        found |= fresh
    return found


def find_variant(question_id: int, name: str) -> LoadedVariant:
    variant = load_variants([name]).get(name)
    if variant is not None and variant.question_id == question_id:
        return variant
    if Question.objects.filter(pk=question_id, revisions__released=True).exists():
        field, message = "variant", "This question has no such variant. Fetch the lesson again."
    else:
        field, message = "question", "No question has this id."
    raise Refusal("not_found", message, field=field, status=HTTPStatus.NOT_FOUND)


def show_questions(reviews: Mapping[int, int]) -> dict[int, Shown]:
    """Return live questions by id, given on how many study dates each has been answered.

    A learner first gets the author's numbers, and then the pool's next variant at each review.
    """
    pools = _get_pools()
    if missing := reviews.keys() - pools.keys():
        pools.update(_load_pools(missing))
    chosen = {
        pool.names[_pick(count, len(pool.names))]: pool.lesson
        for question_id, count in reviews.items()
        if (pool := pools.get(question_id))
    }
    return {
        variant.question_id: Shown(variant, chosen[name])
        for name, variant in load_variants(chosen).items()
    }


@dataclass(frozen=True)
class _Pool:
    lesson: LessonLink
    names: list[str]


@cached_until_content_changes(1)
def _get_pools() -> dict[int, _Pool]:
    """Return a cache of live questions' variants, which the caller fills as it needs them."""
    return {}


def _load_pools(question_ids: Iterable[int]) -> dict[int, _Pool]:
    live = Question.objects.filter(pk__in=question_ids).values("live")
    pools: dict[int, _Pool] = {}
    for question_id, name, code, title in (
        Variant.objects.filter(revision__in=live)
        .order_by("number")
        .values_list(
            "revision__question_id",
            "name",
            "revision__question__lesson__code",
            "revision__question__lesson__live__title",
        )
    ):
        pools.setdefault(question_id, _Pool(LessonLink(code, title), [])).names.append(name)
    return pools


def _pick(reviews: int, pool_size: int) -> int:
    return 1 + (reviews - 1) % (pool_size - 1) if reviews and pool_size > 1 else 0
