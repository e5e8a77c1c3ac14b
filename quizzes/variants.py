"""Variants, loaded and ready to show or mark. They never change, so each process caches them."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from django.db.models import BigIntegerField, ExpressionWrapper, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast

from common.prepared import prepared
from common.refusal import Refusal
from courses.catalogue import LessonLink
from courses.content_version import cached_until_content_changes
from quizzes.grading.carrying import carry_numbers
from quizzes.grading.kinds.base import Kind
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.pools import pick_variant
from quizzes.grading.posing import PosedVariant, QuestionTexts
from quizzes.grading.responses import CheckedResponse
from quizzes.grading.results import Marking
from quizzes.grading.templates import fill_html
from quizzes.models import Answer, Question, QuestionRevision, Variant

_MOST_CACHED_VARIANTS = 2000
_LONGEST_CACHED_RESPONSE = 300
# More than a variant's number can be, so a revision and a number make one integer.
_PLACES = 2**16


class LoadedVariant(PosedVariant):
    def __init__(self, variant: Variant, revision: QuestionRevision | None = None) -> None:
        revision = revision or variant.revision
        written = QuestionTexts(revision.prompt_html, revision.hints_html, revision.solution_html)
        changes = _carry_changes(variant, revision)
        super().__init__(variant.name, revision.kind, revision.settings, written, changes)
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


def _carry_changes(variant: Variant, revision: QuestionRevision) -> dict[str, Any]:
    """Return the changes to a revision's settings that give it the variant's numbers."""
    shown = variant.revision
    changes: dict[str, Any] = variant.changes
    if revision.pk == shown.pk or "drawn" not in shown.settings:
        return changes
    drawn = (shown.settings | changes)["drawn"]
    carried = carry_numbers(load_kind(shown), shown.prompt_html, drawn, load_kind(revision))
    return changes | {"drawn": carried}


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


def show_questions(question_ids: Collection[int]) -> dict[int, Shown]:
    """Return live questions by id, with their authors' first numbers."""
    pools = _get_pools(question_ids)
    return _show(pools, dict.fromkeys(pools, 0))


def show_for_review(learner_id: int, reviews: Mapping[int, int]) -> dict[int, Shown]:
    """Return live questions by id, given on how many study dates each has been answered.

    Each has the variant that follows, in this learner's order, the last one that they answered.
    """
    pools = _get_pools(reviews.keys())
    varied = [question_id for question_id, pool in pools.items() if pool.size > 1]
    last = dict(_select_last_variants(learner_id, varied)) if varied else {}
    numbers = {
        question_id: pick_variant(
            f"{learner_id} {question_id}", pool.size, reviews[question_id], last.get(question_id)
        )
        for question_id, pool in pools.items()
    }
    return _show(pools, numbers)


def load_kind(revision: QuestionRevision) -> Kind:
    """Return a revision's settings as they are stored, with {{name}} still in their texts."""
    return KINDS[revision.kind].model_validate(revision.settings)


def write_first_prompt(revision: QuestionRevision) -> str:
    """Return the author's prompt with the numbers that the lesson shows."""
    if "{{" not in revision.prompt_html:
        return revision.prompt_html
    numbers = KINDS[revision.kind].read_numbers(revision.settings)
    return fill_html(revision.prompt_html, numbers.draw)


@dataclass(frozen=True)
class _Pool:
    lesson: LessonLink
    revision_id: int
    size: int
    first_name: str


def _show(pools: Mapping[int, _Pool], numbers: Mapping[int, int]) -> dict[int, Shown]:
    names = [pool.first_name for question_id, pool in pools.items() if not numbers[question_id]]
    if later := {pools[key].revision_id: number for key, number in numbers.items() if number}:
        places = [revision_id * _PLACES + number for revision_id, number in later.items()]
        names += [name for (name,) in _select_names(list(later), places)]
    return {
        variant.question_id: Shown(variant, pools[variant.question_id].lesson)
        for variant in load_variants(names).values()
    }


@prepared
def _select_names(revision_ids: list[int], places: list[int]) -> QuerySet[Variant, tuple[str]]:
    place = Cast("revision", BigIntegerField()) * _PLACES + F("number")
    variants = Variant.objects.alias(place=ExpressionWrapper(place, BigIntegerField()))
    return variants.filter(revision__in=revision_ids, place__in=places).values_list("name")


@prepared
def _select_last_variants(
    learner_id: int, question_ids: list[int]
) -> QuerySet[Question, tuple[int, int | None]]:
    answers = Answer.objects.filter(learner=learner_id, question=OuterRef("pk"))
    latest = answers.order_by("-study_date", "-answered_at", "-id").values("variant__number")[:1]
    questions = Question.objects.filter(pk__in=question_ids)
    return questions.annotate(last=Subquery(latest)).values_list("pk", "last")


def _get_pools(question_ids: Collection[int]) -> dict[int, _Pool]:
    pools = _get_known_pools()
    if missing := set(question_ids) - pools.keys():
        pools.update(_load_pools(missing))
    return {key: pools[key] for key in question_ids if key in pools}


@cached_until_content_changes(1)
def _get_known_pools() -> dict[int, _Pool]:
    """Return a cache of live questions' pools, which the caller fills as it needs them."""
    return {}


def _load_pools(question_ids: Iterable[int]) -> dict[int, _Pool]:
    variants = Variant.objects.filter(revision=OuterRef("live"))
    rows = (
        Question.objects.filter(pk__in=question_ids, live__isnull=False)
        .annotate(
            last=Subquery(variants.order_by("-number").values("number")[:1]),
            first_name=Subquery(variants.filter(number=0).values("name")),
        )
        .values_list("pk", "lesson__code", "lesson__live__title", "live", "last", "first_name")
    )
    return {
        question_id: _Pool(LessonLink(code, title), revision_id, last + 1, first_name)
        for question_id, code, title, revision_id, last, first_name in rows
    }
