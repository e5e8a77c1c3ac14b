"""Variants, loaded and ready to show or mark. They never change, so each process caches them."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Protocol
from weakref import WeakValueDictionary

from django.db.models import BigIntegerField, ExpressionWrapper, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast

from accounts.models import Learner
from common.prepared import prepared
from common.quick_json import write_json
from common.refusal import Refusal
from courses.catalogue import LessonLink
from courses.content_version import cached_until_content_changes
from courses.visibility import is_shut_out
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
_MOST_CACHED_NAMES = 20_000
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

    @property
    def is_homework(self) -> bool:
        return self.number is None

    @property
    def course_code(self) -> str:
        """Only for a variant that came from `load_variants`."""
        return str(vars(self._row)["course_code"])

    @property
    def is_reshuffle(self) -> bool:
        """Whether it differs from the author's own only in the order of its options."""
        return bool(self.number) and not self._row.changes

    def under(self, revision: QuestionRevision) -> "LoadedVariant":
        """Return this variant's numbers, to be marked against another revision's key."""
        if revision.pk == self.revision_id:
            return self
        if revision.pk not in self._rekeyed:
            self._rekeyed[revision.pk] = LoadedVariant(self._row, revision)
        return self._rekeyed[revision.pk]

    @property
    def kind(self) -> Kind:
        return (_load_first_kind if self.number == 0 else _load_later_kind)(self)

    def mark(self, response: CheckedResponse) -> Marking:
        """Raises Malformed or AskAgain."""
        text = write_json(response)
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


# A kind is many times as large as what is shown of it, and grows as it marks, so fewer are kept.
# Every reader of a lesson answers its first variants, so Review's don't push those out.
_load_first_kind = lru_cache(maxsize=400)(LoadedVariant.load_kind)
_load_later_kind = lru_cache(maxsize=200)(LoadedVariant.load_kind)


@lru_cache(maxsize=1000)
def _mark_cached(variant: LoadedVariant, response: str) -> Marking:
    """Worth caching, because most learners send one of the same few responses."""
    return variant.kind.mark_checked(json.loads(response))


@dataclass(frozen=True)
class Shown:
    """A question as it is put to a learner."""

    variant: LoadedVariant
    lesson: LessonLink


_loaded: dict[str, LoadedVariant] = {}
_revisions: WeakValueDictionary[object, QuestionRevision] = WeakValueDictionary()


def load_variants(names: Iterable[str]) -> dict[str, LoadedVariant]:
    """Return those of the named variants that are released, whoever they are for."""
    wanted = {name: _loaded.get(name) for name in names}
    found = {name: variant for name, variant in wanted.items() if variant}
    if missing := wanted.keys() - found.keys():
        rows = Variant.objects.filter(name__in=missing, revision__released=True)
        rows = rows.annotate(course_code=F("revision__question__course__code"))
        fresh = {
            row.name: LoadedVariant(_share_revision(row))
            for row in rows.select_related("revision__question")
        }
        if len(_loaded) > _MOST_CACHED_VARIANTS:
            _make_room()
        _loaded.update(fresh)
        found |= fresh
    return found


def _share_revision(variant: Variant) -> Variant:
    """Give a pool's variants one copy of their revision, which is most of their size."""
    revision = variant.revision
    identity = (revision.pk, revision.digest, revision.question_id, revision.question.key)
    variant.revision = _revisions.setdefault(identity, revision)
    return variant


def _make_room() -> None:
    """Empty the cache, but keep the first variants, which every reader of a lesson needs."""
    firsts = {name: variant for name, variant in _loaded.copy().items() if variant.number == 0}
    _loaded.clear()
    if 2 * len(firsts) <= _MOST_CACHED_VARIANTS:
        _loaded.update(firsts)


def find_variant_for(learner: Learner | None, question_id: int, name: str) -> LoadedVariant:
    """Return a variant that this learner, or a visitor, may use in self-study."""
    variant = find_variant(question_id, name)
    if is_shut_out(learner, variant.course_code):
        raise Refusal(
            "not_found", "No question has this id.", field="question", status=HTTPStatus.NOT_FOUND
        )
    return variant


def find_variant(question_id: int, name: str) -> LoadedVariant:
    """Refuses homework, which only the package that knows its rules may mark or reveal."""
    variant = _loaded.get(name) or load_variants([name]).get(name)
    if variant is not None and variant.question_id == question_id:
        if variant.is_homework:
            message = "This is homework. Only its student can answer it, in its assignment."
            raise Refusal("homework", message, field="variant", status=HTTPStatus.FORBIDDEN)
        return variant
    if Question.objects.filter(pk=question_id, revisions__released=True).exists():
        at_fault, message = "variant", "This question has no such variant. Fetch the lesson again."
    else:
        at_fault, message = "question", "No question has this id."
    raise Refusal("not_found", message, field=at_fault, status=HTTPStatus.NOT_FOUND)


def show_questions(question_ids: Collection[int]) -> dict[int, Shown]:
    """Return live questions by id, with their authors' first numbers."""
    live = _get_live()
    return _show(live, dict.fromkeys(live.find_pools(question_ids), 0))


class Met(Protocol):
    """A question that a learner has answered."""

    @property
    def question_id(self) -> int: ...
    @property
    def reviews(self) -> int: ...
    @property
    def last_variant(self) -> int | None: ...


def show_for_review(learner_id: int, questions: Iterable[Met]) -> dict[int, Shown]:
    """Return live questions by id, each with the next variant in this learner's order."""
    met = {item.question_id: item for item in questions}
    live = _get_live()
    numbers = {
        key: pick_variant(f"{learner_id} {key}", pool.size, met[key].reviews, met[key].last_variant)
        for key, pool in live.find_pools(met).items()
    }
    return _show(live, numbers)


def select_last_variant() -> Subquery:
    """Return, for a row with a learner and a question, the number of the variant last answered."""
    answers = Answer.objects.filter(learner=OuterRef("learner"), question=OuterRef("question"))
    latest = answers.order_by("-study_date", "-answered_at", "-id")
    return Subquery(latest.values("variant__number")[:1])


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


@dataclass(frozen=True)
class _Live:
    """What has been looked up so far about the live questions."""

    pools: dict[int, _Pool] = field(default_factory=dict)
    # Variants' names, by the integer that combines a revision's id and a variant's number.
    names: dict[int, str] = field(default_factory=dict)

    def find_pools(self, question_ids: Collection[int]) -> dict[int, _Pool]:
        if missing := set(question_ids) - self.pools.keys():
            self.pools.update(_load_pools(missing))
        return {key: self.pools[key] for key in question_ids if key in self.pools}


def _show(live: _Live, numbers: Mapping[int, int]) -> dict[int, Shown]:
    pools = live.pools
    names = [pools[key].first_name for key, number in numbers.items() if not number]
    if later := {pools[key].revision_id: number for key, number in numbers.items() if number}:
        places = [revision_id * _PLACES + number for revision_id, number in later.items()]
        known = live.names
        found = {place: known.get(place, "") for place in places}
        if not all(found.values()):
            found = dict(_select_names(list(later), places))
            if len(known) > _MOST_CACHED_NAMES:
                known.clear()
            known.update(found)
        names += found.values()
    return {
        variant.question_id: Shown(variant, pools[variant.question_id].lesson)
        for variant in load_variants(names).values()
    }


@prepared
def _select_names(revision_ids: list[int], places: list[int]) -> QuerySet[Variant, tuple[int, str]]:
    place = Cast("revision", BigIntegerField()) * _PLACES + F("number")
    variants = Variant.objects.annotate(place=ExpressionWrapper(place, BigIntegerField()))
    return variants.filter(revision__in=revision_ids, place__in=places).values_list("place", "name")


@cached_until_content_changes(1)
def _get_live() -> _Live:
    return _Live()


def _load_pools(question_ids: Iterable[int]) -> dict[int, _Pool]:
    variants = Variant.objects.filter(revision=OuterRef("live"), number__isnull=False)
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
